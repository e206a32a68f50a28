import { isStiffCloth } from '../body/cloth.ts';
import { isRetargeted, mayBeOnTerrain } from '../core/clip.ts';
import { type Ground, planeGround } from '../core/ground.ts';
import { placePoints, type SkinPoint, skinPointOf } from '../core/skinning.ts';
import { min } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { UP } from '../math/vector.ts';
import { memoize } from '../support/memoize.ts';
import { type AuditContext, type Inspector, percentOf, type Trial } from './context.ts';
import { CORRECT_THE_RIG, quoted } from './fault.ts';
import { centreOf, isSparse, reachOf, type Segment, strideFor, type World } from './segments.ts';

/** In heights. A hem or the tip of a tail may brush through the floor by less. */
const DEEPEST = 0.045;
const SCATTERED = 0.5;
/** A segment whose box is in the floor has about this many vertices of each mesh skinned. */
const SKINNED_VERTICES = 40;

function clearanceOf(points: readonly SkinPoint[], world: World, ground: Ground): number {
  const placed = placePoints(points, world);
  let lowest = Infinity;
  for (let at = 0; at < placed.length; at += 3)
    lowest = Math.min(lowest, placed[at + 1] - (ground.heightAt(placed[at], placed[at + 2]) ?? -Infinity));
  return lowest;
}

const verticesOf = ({ patches }: Segment): SkinPoint[] =>
  patches.flatMap(({ part, vertices }) => {
    const stride = strideFor(vertices.length, SKINNED_VERTICES);
    return Array.from(
      vertices.filter((_, at) => at % stride === 0),
      (vertex) => skinPointOf(part, vertex),
    );
  });

/**
 * The shape of what a clip walks on, and the height to add to it. Where the soles are lower, their height is taken,
 * since sinking soles have a limit of their own. In a retargeted clip only planted ones do.
 */
function groundOf(
  { rig, soles }: AuditContext,
  poses: readonly World[],
  trial: Trial,
): { shape: Ground; level: number } {
  const { groundGradient } = trial.clip.metadata ?? {};
  const terrain = mayBeOnTerrain(trial.clip.metadata) ? trial.ground : undefined;
  const shape = terrain ?? planeGround(0, groundGradient);
  if (isRetargeted(trial.clip)) return { shape, level: rig.floor };
  const lowest = min(poses.flatMap((world) => soles.map((sole) => clearanceOf(sole, world, shape))));
  return { shape, level: Math.min(lowest, terrain ? 0 : groundGradient ? Infinity : rig.floor) };
}

/** A belly, a tail, a wing or a prop in the floor. */
export function floorInspector(context: AuditContext): Inspector {
  const { body, skeleton, rig, armature, wings, height } = context;
  const vertices = new Map<Segment, SkinPoint[]>();
  // A few vertices that lie far apart are stray weights, and the floor hides those that go into it.
  const solid = body.filter((segment) => !(segment.span > SCATTERED * height && isSparse(segment)));
  const firm = solid.filter(({ joint }) => !isStiffCloth(skeleton.joints[joint]));
  const centre = new Vector3();
  const isInTail = (joint: number): boolean => rig.tails.some(([base]) => armature.carriedBy(base).has(joint));
  return (poses, trial) => {
    if (trial.clip.metadata?.gait === 'fall' || trial.clip.metadata?.underFloor) return undefined;
    const { shape, level } = groundOf(context, poses, trial);
    const isCarriedOver = isRetargeted(trial.clip);
    const sunk: { joint: number; depth: number }[] = [];
    for (const world of poses) {
      for (const segment of isCarriedOver ? firm : solid) {
        const { x, y, z } = centreOf(segment, world, centre);
        const under = shape.heightAt(x, z) ?? -Infinity;
        // A box is drawn round few vertices, so one that is only half deep enough is looked into as well.
        if (level + under - y + reachOf(segment, world, UP) < (DEEPEST * height) / 2) continue;
        const points = memoize(vertices, segment, () => verticesOf(segment));
        const depth = level - clearanceOf(points, world, shape);
        if (depth > DEEPEST * height) sunk.push({ joint: segment.joint, depth });
      }
    }
    if (!sunk.length) return undefined;
    const [{ joint, depth }] = sunk.sort((a, b) => b.depth - a.depth);
    const setting = wings.has(joint) ? 'wingFold' : isInTail(joint) && 'tailDroop';
    const remedy = setting
      ? `Try a lower --set ${setting}.`
      : 'Give a --stance in which it stands clear, or look at its legs with "gaitbake inspect".';
    return {
      kind: 'floor',
      joints: sunk.map((part) => part.joint),
      amount: depth,
      seen: `${quoted(skeleton, joint)} goes into the ground by ${percentOf(context, depth)}`,
      remedy: isCarriedOver ? `This body cannot take that pose and stay clear. ${CORRECT_THE_RIG}` : remedy,
      blamesRig: !setting && !isCarriedOver,
    };
  };
}

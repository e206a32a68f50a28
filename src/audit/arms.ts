import { type Arm, chestOf, legJoints, shouldersOf, trunkOf } from '../core/rig.ts';
import { positionOf } from '../core/skeleton.ts';
import { max, mean, min, radians } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { between, leftOf } from '../math/vector.ts';
import type { AuditContext, Inspector } from './context.ts';
import { CORRECT_THE_RIG, quoted } from './fault.ts';
import { centreOf, reachOf, type World } from './segments.ts';

/** An arm is held out when it is this near to straight sideways: in a T, or, if it was not found, in an A. */
const IN_A_T = radians(28);
const IN_AN_A = radians(55);
/** An arm that stays this near to how it was modelled has not been lowered. */
const UNMOVED = radians(20);
/** In heights: an arm that was not found reaches at least this far sideways. */
const SHORTEST = 0.15;
/** If it is of one piece, it is at least this many times as long as it is deep from front to back. */
const SLENDER = 1.5;
/** In heights: no two shoulders differ by this much in how far out they are. */
const LOPSIDED = 0.1;

/** A limb from its top to its far end, which is a point in the space of the joint `end`. */
interface ArmLine {
  top: number;
  end: number;
  tip: Vector3;
  elbow?: number;
  isFound: boolean;
}

/** The limb that `top` carries, as far as the middle of its farthest segment, or else its farthest joint. */
function limbFrom({ armature, body }: AuditContext, top: number): ArmLine {
  const { world, origins } = armature;
  const carried = armature.carriedBy(top);
  const solid = body.filter(({ joint }) => carried.has(joint));
  const ends = solid.length ? solid : [...carried].map((joint) => ({ joint, centre: new Vector3() }));
  const distances = ends.map(({ joint, centre }) => centre.clone().applyMatrix4(world[joint]).distanceTo(origins[top]));
  const { joint, centre } = ends[distances.indexOf(max(distances))];
  return { top, end: joint, tip: centre, isFound: true };
}

/** Long branches of a two-legged trunk, on a side where the rig has no arm and no wing. */
function unfoundArms(context: AuditContext, left: Vector3): ArmLine[] {
  const { rig, armature, body, height } = context;
  const { world, origins, carriers } = armature;
  if (rig.legs.length > 2) return [];
  const limbs = [...rig.arms, ...rig.wings];
  const known = [...rig.legs.flatMap(legJoints), ...shouldersOf(rig), ...rig.tails.flat()];
  const trunk = armature.carriersOf([...trunkOf(rig), ...known]);
  const ends = new Set([rig.head, ...known]);
  const tops = [...armature.carriedBy(rig.pelvis)].filter(
    (joint) => !trunk.has(joint) && trunk.has(carriers[joint]) && !ends.has(carriers[joint]),
  );
  return tops.flatMap((top) => {
    const carried = armature.carriedBy(top);
    const segments = body.filter(({ joint }) => carried.has(joint));
    const offsets = segments.map((each) => between(origins[rig.pelvis], centreOf(each, world)).dot(left));
    const side = mean(offsets) > 0 ? 'left' : 'right';
    if (!segments.length || limbs.some((limb) => limb.side === side)) return [];
    const outwards = offsets.map((offset) => (side === 'left' ? offset : -offset));
    const farthest = max(segments.map((each, at) => outwards[at] + reachOf(each, world, left)));
    const nearest = min(segments.map((each, at) => outwards[at] - reachOf(each, world, left)));
    const width = farthest - nearest;
    // What spans both sides, as a cape or a yoke does, is no arm. Nor is a single lump, such as a shoulder pad.
    if (width < SHORTEST * height || nearest < -width / 4) return [];
    if (segments.length === 1 && width < SLENDER * 2 * reachOf(segments[0], world, rig.forward)) return [];
    // What the hand holds may point anywhere, so the limb ends where it is farthest out.
    const { joint, centre } = segments[outwards.indexOf(max(outwards))];
    return [{ top, end: joint, tip: centre, isFound: false }];
  });
}

/** The upper arm that is left out where an elbow was taken for a shoulder, which is then far outside its twin. */
function unfoundUpperArm({ rig, armature: { origins, carriers }, height }: AuditContext, left: Vector3): ArmLine[] {
  if (rig.arms.length !== 2) return [];
  const outwards = ({ shoulder }: Arm): number => Math.abs(between(origins[rig.pelvis], origins[shoulder]).dot(left));
  const [inner, outer] = rig.arms.toSorted((a, b) => outwards(a) - outwards(b));
  if (outwards(outer) - outwards(inner) < LOPSIDED * height) return [];
  return [{ top: carriers[outer.shoulder], end: outer.shoulder, tip: new Vector3(), isFound: false }];
}

/** Arms that are in a T throughout, or that were not found and stay in an A. */
export function armsInspector(context: AuditContext): Inspector {
  const { rig, armature, skeleton } = context;
  const left = leftOf(rig.forward);
  const limbs = [
    // What a hand holds may point anywhere.
    ...rig.arms.map(({ shoulder, elbow, wrist }) =>
      wrist === undefined
        ? limbFrom(context, shoulder)
        : { top: shoulder, end: wrist, tip: new Vector3(), elbow, isFound: true },
    ),
    ...unfoundArms(context, left),
    ...unfoundUpperArm(context, left),
  ];
  const chest = chestOf(rig);
  // Directions are taken as the chest sees them, since a strafe or a pivot turns the body.
  const directionOf = ({ top, end, tip }: ArmLine, world: World): Vector3 =>
    between(positionOf(world[top]), tip.clone().applyMatrix4(world[end]))
      .transformDirection(world[chest].clone().invert())
      .transformDirection(armature.world[chest]);
  const modelled = limbs.map((limb) => directionOf(limb, armature.world));
  const isHeldOut = (limb: ArmLine, at: number, poses: readonly World[]): boolean =>
    poses.every((world) => {
      const direction = directionOf(limb, world);
      // A stout body's arm that is lowered as far as it goes, and turned out at the elbow, is in no T.
      const upper = limb.elbow === undefined ? direction : directionOf({ ...limb, end: limb.elbow }, world);
      if (limb.isFound) return [direction, upper].every((line) => Math.abs(line.dot(left)) > Math.cos(IN_A_T));
      return Math.abs(modelled[at].dot(left)) > Math.cos(IN_AN_A) && direction.angleTo(modelled[at]) < UNMOVED;
    });
  return (poses, { clip, posesArms }) => {
    // An arm that is left unkeyed is another clip's to move.
    // A move's arms are its loops', which are looked at, and a fall flings them out.
    const isFlung = clip.metadata?.move !== undefined || clip.metadata?.gait === 'fall';
    const isOurs = ({ top, isFound }: ArmLine): boolean =>
      !isFound || (!posesArms && !isFlung && clip.tracks.some(({ joint }) => joint === top));
    const held = limbs.filter((limb, at) => isOurs(limb) && isHeldOut(limb, at, poses));
    if (!held.length) return undefined;
    const [{ top, isFound }] = held;
    return {
      kind: 'arms',
      joints: held.map((limb) => limb.top),
      amount: held.length,
      seen: `${quoted(skeleton, top)} stays held out to the side${isFound ? '' : ', and is not among the arms'}`,
      remedy: isFound ? 'Give a --stance in which the arms are down.' : CORRECT_THE_RIG,
    };
  };
}

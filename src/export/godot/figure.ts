// The body and its footsteps, in the space of a Godot character. Importers rename nodes and may change their axes, so
// the script finds each by its name and its place at rest, and takes all else into that node's own space.
import type { Body } from '../../body/body.ts';
import type { Character } from '../../core/character.ts';
import type { Clip } from '../../core/clip.ts';
import { sampleClip } from '../../core/interpolate.ts';
import { lineage, positionOf, worldMatrices } from '../../core/skeleton.ts';
import type { NodeRef, StoredBody } from '../../core/stored-body.ts';
import { rounded } from '../../math/rounding.ts';
import { clamp, mean, min, range, square, sum } from '../../math/scalar.ts';
import { Matrix4, Vector3 } from '../../math/three.ts';

/** The feet are tabled this often in a second, and no more often than the second in a clip. */
const SAMPLES = { perSecond: 30, most: 48 };
/** In matching poses, a wrong contact counts as this many sizes. */
const WRONG_CONTACT = 0.25;

const listOf = (vector: Vector3): number[] => [...vector].map((part) => rounded(part));

/** From the file's world to a Godot character's space, where it stands on the origin and faces −Z. */
export const characterSpaceOf = ({ forward, centre }: Body): Matrix4 =>
  new Matrix4()
    .makeRotationY(Math.PI - Math.atan2(forward.x, forward.z))
    .multiply(new Matrix4().makeTranslation(centre.clone().negate()));

function jointOf({ skeleton: { joints }, sceneRoots }: Character, ref: NodeRef): number {
  if (typeof ref !== 'string')
    return ref.reduce((parent, place) => (joints[parent]?.children ?? sceneRoots).at(-1 - place) ?? -1, -1);
  const bone = joints.findIndex(({ name, inSkin }) => inSkin && name === ref);
  return bone >= 0 ? bone : joints.findIndex(({ name }) => name === ref);
}

export function figureOf(character: Character, body: Body, stored?: StoredBody) {
  const { skeleton } = character;
  const space = characterSpaceOf(body);
  const found = stored?.nodes.map((ref) => jointOf(character, ref)) ?? [];
  // A clip from an earlier bake may speak of nodes that are gone.
  const known = found.includes(-1) ? undefined : stored;
  const [root] = body.rig.roots;
  const joints = [...(known ? found : []), body.rig.pelvis, root];
  const rest = worldMatrices(skeleton, skeleton.rest).map((world) => world.premultiply(space));
  const place = (world: readonly Matrix4[], node: number, local: number[]): Vector3 =>
    new Vector3().fromArray(local).applyMatrix4(world[joints[node]]);
  const legs = (known?.legs ?? []).map((leg) => ({
    ...leg,
    last: leg.joints[leg.joints.length - 1],
    points: leg.sole.map((flat) => range(flat.length / 5, (at) => flat.slice(5 * at, 5 * at + 5))),
  }));
  const needed = new Set(joints.flatMap((joint) => lineage(skeleton, joint)));
  const order = skeleton.order.filter((joint) => needed.has(joint));

  // Godot moves a mesh that hangs on a bone only at the end of the frame, so a rigid sole goes by that bone.
  const posed = new Set(legs.flatMap(({ joints: chain, foot }) => [...chain, foot]));
  const carriers = new Set(legs.flatMap(({ points }) => points.flat().map(([node]) => node)));
  const anchors = joints.map((joint, node) => {
    const bone = lineage(skeleton, joint).find(
      (above) => skeleton.joints[above].inSkin || posed.has(joints.indexOf(above)),
    );
    return carriers.has(node) ? (bone ?? joint) : joint;
  });

  const data = {
    nodes: anchors.map((joint) => ({ name: skeleton.joints[joint].name, place: listOf(positionOf(rest[joint])) })),
    pelvis: joints.length - 2,
    root: joints.length - 1,
    masks: known?.masks ?? {},
    legs: legs.map(({ joints: chain, axes, foot = -1, last, end, points }) => ({
      joints: chain,
      axes: axes.map((axis, at) => listOf(new Vector3().fromArray(axis).transformDirection(rest[joints[chain[at]]]))),
      foot,
      end: listOf(place(rest, last, end)),
      sole: points.map((parts) =>
        parts.map(([node, weight, ...local]) => [node, weight, ...listOf(place(rest, node, local))]),
      ),
    })),
  };

  /**
   * By leg, a clip's contacts, and its `homes`, where each leg ends in mid-stance as [right, forward]. At even times,
   * `feet` has for each leg its end's right and forward, its sole's height and its contact, in sizes. They are nearest
   * to their homes at the time `passing`.
   */
  function footstepsOf({ tracks, duration, metadata, name }: Clip, isStill: boolean) {
    const inPlace = {
      name,
      duration,
      tracks: tracks.filter(({ joint }) => needed.has(joint) && !(metadata?.rootMotion && joint === root)),
    };
    const contacts = legs.map((leg) =>
      (metadata?.contacts ?? []).filter((own) => own.leg === leg.name).map(({ start, end }) => [start, end]),
    );
    const steps = isStill ? 1 : clamp(Math.round(SAMPLES.perSecond * duration), 1, SAMPLES.most);
    const samples = range(steps + 1, (step) => {
      const time = (duration * step) / steps;
      const world = worldMatrices(skeleton, sampleClip(inPlace, skeleton.rest, time), order).map((matrix) =>
        matrix.premultiply(space),
      );
      return legs.map(({ last, end, points }, leg) => {
        const { x, z } = place(world, last, end);
        const heights = points.map((parts) =>
          sum(parts.map(([node, weight, ...local]) => weight * place(world, node, local).y)),
        );
        const isDown = contacts[leg].some(([start, stop]) => start - 1e-3 <= time && time <= stop + 1e-3);
        return { right: x, forward: -z, lift: isDown ? 0 : Math.max(0, min(heights)), isDown };
      });
    });
    const homes = legs.map((_, leg) => {
      const stance = samples.map((feet) => feet[leg]).filter(({ isDown }) => isDown);
      return (['right', 'forward'] as const).map((axis) => rounded(mean(stance.map((foot) => foot[axis])) || 0, 4));
    });
    const gaps = samples.map((feet) =>
      rounded(
        sum(feet.map(({ right, forward }, leg) => square(right - homes[leg][0]) + square(forward - homes[leg][1]))),
        4,
      ),
    );
    return {
      contacts,
      homes,
      passing: rounded((duration * gaps.indexOf(min(gaps))) / steps),
      feet: samples.map((feet) =>
        feet.flatMap(({ right, forward, lift, isDown }) => [
          ...[right, forward, lift].map((length) => rounded(length / body.size, 2)),
          isDown ? WRONG_CONTACT : 0,
        ]),
      ),
    };
  }
  return { data, footstepsOf };
}

import { lineage } from '../core/skeleton.ts';
import { Matrix4, type Vector3 } from '../math/three.ts';
import type { AuditContext, Inspector } from './context.ts';
import { quoted } from './fault.ts';
import { boundsOf, centreOf, gapBetween, isSparse, type Segment, type World } from './segments.ts';

/** In heights: what is smaller goes unseen, and what is larger is scenery. */
const SMALLEST = 0.03;
const LARGEST = 2;
/** In heights: the thickness of a shadow, and the top of a stand or a marker on the root. */
const FLAT = 0.03;
const LOW = 0.2;
/** In heights: what is this near to the body touches it, and what moves less than this stands still. */
const TOUCHING = 0.01;
const STILL = 1e-4;

/** What belongs with the body and is not carried by it: it is part of the body's skin, or lies on the body. */
export function propsOf({ body, others, skins, rest, rig, skeleton, height }: AuditContext): Segment[] {
  if (!others.length) return [];
  const abovePelvis = new Set(lineage(skeleton, rig.pelvis));
  const floor = Math.max(boundsOf(body, rest).min.y, rig.floor);
  const near = TOUCHING * height;
  return others.filter((other) => {
    const { joint, span, patches } = other;
    const bounds = boundsOf([other], rest);
    const isLow = bounds.max.y < floor + LOW * height;
    const isFlat = bounds.max.y - bounds.min.y < FLAT * height;
    if (span < SMALLEST * height || (isLow && (isFlat || abovePelvis.has(joint)))) return false;
    // Stray weights show as torn skin, if they show at all.
    if (patches.some(({ part }) => skins.has(part.bones))) return !isSparse(other);
    // A mesh with a skeleton of its own is another character.
    if (span > LARGEST * height || patches.every(({ part }) => part.bones.length > 1)) return false;
    // What stands on the floor or lies under it may be furniture or ground, unless the body is in it.
    if (bounds.max.y < floor + FLAT * height) return false;
    const stands = bounds.min.y < floor + FLAT * height;
    return body.some((segment) =>
      stands ? bounds.containsPoint(centreOf(segment, rest)) : gapBetween(other, segment, rest, near) <= near,
    );
  });
}

/** Props and pieces of the body that stay where they are while it walks. */
export function leftBehindInspector(context: AuditContext): Inspector {
  const { skeleton, rig, height } = context;
  const abovePelvis = new Set(lineage(skeleton, rig.pelvis));
  const props = propsOf(context).map((segment) => ({
    segment,
    base: lineage(skeleton, segment.joint).find((joint) => abovePelvis.has(joint)) ?? -1,
  }));
  return (poses) => {
    // Root motion carries a prop along with the joint that it hangs from, but that is not holding it.
    const isLeft = ({ segment, base }: (typeof props)[number]): boolean => {
      const placeIn = (world: World): Vector3 =>
        centreOf(segment, world).applyMatrix4(new Matrix4().copy(world[base] ?? new Matrix4()).invert());
      const [first, ...later] = poses.map(placeIn);
      const scale = poses[0][base]?.getMaxScaleOnAxis() ?? 1;
      return later.every((place) => scale * place.distanceTo(first) < STILL * height);
    };
    const joints = props.filter(isLeft).map(({ segment }) => segment.joint);
    if (!joints.length) return undefined;
    // Exporters put a mesh on a nameless node, under the one that its maker named.
    const named = joints.map((joint) => lineage(skeleton, joint).find((at) => skeleton.joints[at].name) ?? joint);
    return {
      kind: 'left-behind',
      joints: named,
      amount: joints.length,
      seen: `${quoted(skeleton, named[0])} stays behind while the body moves`,
      remedy: 'Parent it to the joint that should carry it, or move it away from the body, and export again.',
    };
  };
}

import { significant, sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import type { AuditContext, Inspector } from './context.ts';
import { quoted } from './fault.ts';
import { centreOf, type Segment, type World } from './segments.ts';

/** No bending of joints changes the length of a body's bones by this factor. */
const MAX_GROWTH = 1.6;

/** Each segment with the nearest one above it, by `parentOf`. */
export function hangingPairs(segments: readonly Segment[], parentOf: (joint: number) => number): [Segment, Segment][] {
  const byJoint = new Map(segments.map((segment) => [segment.joint, segment]));
  return segments.flatMap((segment): [Segment, Segment][] => {
    let joint = parentOf(segment.joint);
    while (joint >= 0 && !byJoint.has(joint)) joint = parentOf(joint);
    const above = byJoint.get(joint);
    return above ? [[segment, above]] : [];
  });
}

/** A body that grows or collapses: its joints spread or close up, or its segments are scaled. */
export function sizeInspector({ body, wings, armature, rest, skeleton, rig }: AuditContext): Inspector {
  // A wing that doubles back does bring its parts together.
  const pairs = hangingPairs(body, (joint) => armature.carriers[joint]).filter(([{ joint }]) => !wings.has(joint));
  const [from, to] = [new Vector3(), new Vector3()];
  const lengthIn = (world: World): number =>
    sum(pairs.map(([a, b]) => centreOf(a, world, from).distanceTo(centreOf(b, world, to))));
  const scaleIn = (world: World): number => (body.length ? world[body[0].joint].getMaxScaleOnAxis() : 0);
  const [length, scale] = [lengthIn(rest), scaleIn(rest)];
  return (poses) => {
    const factors = poses.flatMap((world) => [
      length ? lengthIn(world) / length : 1,
      scale ? scaleIn(world) / scale : 1,
    ]);
    const amount = Math.max(...factors, 1 / Math.min(...factors));
    if (amount <= MAX_GROWTH) return undefined;
    const change = factors.includes(amount)
      ? `grows to ${significant(amount, 2)} times`
      : `collapses to ${significant(100 / amount, 2)}% of`;
    return {
      kind: 'size',
      joints: [rig.pelvis],
      amount,
      seen: `the body that ${quoted(skeleton, rig.pelvis)} carries ${change} its size at rest`,
      remedy: 'Apply the scales of the armature and its meshes and export again, or try --stance rest.',
      blamesRig: true,
    };
  };
}

/** A clip that moves no vertex: the joints that walk are not those that the mesh follows. */
export function stillInspector({ body, others, rest, skeleton, rig }: AuditContext): Inspector {
  const segments = [...body, ...others];
  return (poses) => {
    const isMoved = ({ joint }: Segment): boolean => poses.some((world) => !world[joint].equals(poses[0][joint]));
    if (!segments.length || (body.length && (segments.some(isMoved) || !isAtRest(segments, poses[0], rest))))
      return undefined;
    return {
      kind: 'still',
      joints: [rig.pelvis],
      amount: 1,
      seen: `no vertex moves with ${quoted(skeleton, rig.pelvis)} or the joints below it`,
      remedy: 'Skin the mesh to these joints, and export it with its weights.',
    };
  };
}

/** Shares of a segment's span that are the rounding of a key. */
const ROUNDING = 1e-4;

const isAtRest = (segments: readonly Segment[], world: World, rest: World): boolean =>
  segments.every((segment) => centreOf(segment, world).distanceTo(centreOf(segment, rest)) <= ROUNDING * segment.span);

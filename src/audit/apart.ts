import { range } from '../math/scalar.ts';
import { type AuditContext, type Inspector, percentOf } from './context.ts';
import { CORRECT_THE_RIG, quoted } from './fault.ts';
import { centreOf, gapBetween, type Segment, type World } from './segments.ts';
import { hangingPairs } from './whole-body.ts';

/** In heights: segments this near at rest touch, and this far apart in a clip have parted. */
const TOUCHING = 0.01;
const PARTED = 0.1;

/** Two segments that belong together, by their places in the body's list. */
interface Bond {
  a: number;
  b: number;
  /** The gap at which it has opened. */
  far: number;
  /** They touch, and the file hangs one from the other. */
  isJoint: boolean;
}

/** Segments that hang from one another, in the file or in the rig. */
function hangingBonds({ body, rest, skeleton, armature, wings, height }: AuditContext): Bond[] {
  const [near, far] = [TOUCHING * height, PARTED * height];
  const places = new Map(body.map((segment, at) => [segment, at]));
  const hung = (parentOf: (joint: number) => number, isOfFile: boolean): Bond[] =>
    hangingPairs(body, parentOf).map(([below, above]) => {
      const gap = gapBetween(above, below, rest, near);
      // A gap that holds a joint widens as the joint bends.
      const reach = wings.has(below.joint) ? Infinity : far + 2 * gap;
      return { a: places.get(above) ?? 0, b: places.get(below) ?? 0, far: reach, isJoint: isOfFile && gap <= near };
    });
  const bonds = hung((joint) => skeleton.joints[joint].parent, true);
  if (armature.carriers.some((carrier, joint) => carrier !== skeleton.joints[joint].parent))
    bonds.push(...hung((joint) => armature.carriers[joint], false));
  return bonds;
}

/** Every two segments that touch at rest. */
function contactBonds({ body, rest, height }: AuditContext): Bond[] {
  const [near, far] = [TOUCHING * height, PARTED * height];
  const bonds: Bond[] = [];
  const centres = body.map((segment) => centreOf(segment, rest));
  for (let b = 0; b < body.length; b++) {
    for (let a = 0; a < b; a++) {
      if (centres[a].distanceTo(centres[b]) > (body[a].span + body[b].span) / 2 + near) continue;
      if (gapBetween(body[a], body[b], rest, near) <= near) bonds.push({ a, b, far, isJoint: false });
    }
  }
  return bonds;
}

/**
 * The bonds that have opened and left a piece on its own, or that are joints. A hand may leave the thigh that it lay
 * on, since the arm still holds it.
 */
function partings(body: readonly Segment[], bonds: readonly Bond[], world: World): (Bond & { gap: number })[] {
  const leaders = range(body.length, (at) => at);
  const pieceOf = (at: number): number => {
    while (leaders[at] !== at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  const open: (Bond & { gap: number })[] = [];
  for (const bond of bonds) {
    const { a, b, far, isJoint } = bond;
    if (!isJoint && pieceOf(a) === pieceOf(b)) continue;
    const gap = gapBetween(body[a], body[b], world, far);
    if (gap > far) open.push({ ...bond, gap });
    else leaders[pieceOf(b)] = pieceOf(a);
  }
  return open.filter(({ a, b, isJoint }) => isJoint || pieceOf(a) !== pieceOf(b));
}

/** Parts that touch at rest and fly apart. */
export function apartInspector(context: AuditContext): Inspector {
  const { body, skeleton } = context;
  const hanging = hangingBonds(context);
  // Where all segments hang from one, their contacts matter only once a bond has opened.
  const isOnePiece = new Set(hanging.map(({ b }) => b)).size === body.length - 1;
  let all: Bond[] | undefined;
  const partingsIn = (world: World): (Bond & { gap: number })[] => {
    if (isOnePiece && !partings(body, hanging, world).length) return [];
    all ??= [...hanging, ...contactBonds(context)];
    return partings(body, all, world);
  };
  return (poses) => {
    const open = poses.flatMap(partingsIn);
    if (!open.length) return undefined;
    const [{ a, b, gap }] = open.sort((one, two) => two.gap - one.gap);
    const [piece, holder] = [b, a].map((at) => quoted(skeleton, body[at].joint));
    return {
      kind: 'apart',
      joints: open.map((bond) => body[bond.b].joint),
      amount: gap,
      seen: `${piece} comes away from ${holder} by ${percentOf(context, gap)}`,
      remedy: `A pivot or a parent may be misread. ${CORRECT_THE_RIG}`,
      blamesRig: true,
    };
  };
}

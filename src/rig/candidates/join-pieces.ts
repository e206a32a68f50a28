import { max, min, square, sum } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between } from '../../math/vector.ts';
import {
  type BodyJoint,
  type BodyTree,
  COINCIDENT,
  forkOf,
  hang,
  heightOf,
  MAX_PIECES,
  measure,
  piecesOf,
  solidsOf,
} from '../body-tree.ts';
import { distanceToSegment, girth } from '../geometry.ts';
import { best, similarity } from '../score.ts';
import { sortBareJoints } from './bare-joints.ts';
import { areStrangers, movesApart } from './kinship.ts';
import { turnTailRound } from './tail-first.ts';
import { joinTwinsAlike } from './twin-pieces.ts';

/** A joint within this share of a bone's length from its end carries on from that bone. */
const AT_END = 0.4;
/** A piece further than this share of the body's size from every bone floats free. */
const MAX_GAP = 0.25;
/** Shorter bones than this share of the body's size have no detached feet. */
const MIN_SHIN = 0.05;

/** A piece hangs from another loose one only if the trunk is this many times as far: manes and twins lie close by. */
const TRUNK_PULL = 3;
/** Twin pieces are this alike in bulk, which is only sampled, and in length. */
const TWIN_BULK = 0.7;
const TWIN_REACH = 0.99;
/** In choosing the trunk, a piece with a twin counts for this share of its bulk, since a leg can outweigh the trunk. */
const TWINNED = 0.1;
/** A detached foot lies in this lowest share of the body. */
const FOOT_HEIGHT = 1 / 3;

/** A joint in this lowest share of the body is on the floor. */
const FLOOR = 0.1;
/** A piece this long against a bone may be a limb of its own, and not that bone's hand or foot. */
const LIMB_LIKE = 0.8;

const boneLength = ({ at, end }: BodyJoint): number => at.distanceTo(end);

/** From a joint to the end of `bone`, as its mesh or a weightless end joint shows it. */
function gapToEnd(joint: BodyJoint, bone: BodyJoint): number {
  const ends = bone.children.filter((child) => !child.solid && child.at.distanceTo(bone.at) > boneLength(bone) / 2);
  return min([bone.end, ...ends.map(({ at }) => at)].map((end) => end.distanceTo(joint.at)));
}

/** Roughly the volume of a piece's mesh, or else its length. */
function bulkOf(piece: BodyJoint): number {
  const volumes = solidsOf(piece)
    .map(({ vertexSamples }) => girth(vertexSamples))
    .map((radius) => radius * square(radius));
  return sum(volumes) || solidsOf(piece).length;
}

/**
 * Whether a piece already hangs well: close under a weightless pelvis, and nearer to it than `bone` is. So a thigh
 * stays where it is although a hand dangles beside it. A root on the floor is no pelvis.
 */
function isSeated(body: BodyTree, piece: BodyJoint, bone: BodyJoint): boolean {
  const hub = forkOf(piece, bone);
  if (!hub?.isBone || piece.depth > hub.depth + 2 || hub.at.y - body.bottom < (piece.at.y - body.bottom) / 2)
    return false;
  const gap = piece.at.distanceTo(hub.at);
  return (
    gap < bone.at.distanceTo(hub.at) &&
    gap < piece.reach + boneLength(piece) &&
    hub.at.y > body.bottom + FLOOR * heightOf(body)
  );
}

/** Whether a piece starts beside the end of a bone, clear of its mesh, as a block figure's leg does beside its hand. */
function isBeside(piece: BodyJoint, { at, end, vertexSamples }: BodyJoint): boolean {
  const offAxis = (point: Vector3): number => between(at, point).cross(between(at, end)).length();
  const isLimb = piece.reach + boneLength(piece) > LIMB_LIKE * at.distanceTo(end);
  return isLimb && vertexSamples.length > 0 && offAxis(piece.at) > max(vertexSamples.map(offAxis));
}

/** Hangs pieces from the bones at whose ends they start, the closest fits first. */
function joinEndToEnd(body: BodyTree, pieces: BodyJoint[]): void {
  const solids = body.joints.filter(({ solid }) => solid);
  const fits = pieces.flatMap((piece) => {
    const own = new Set(solidsOf(piece));
    if (own.size > solids.length / 2) return [];
    const misfit = (bone: BodyJoint): number => gapToEnd(piece, bone) / boneLength(bone);
    const bones = solids.filter(
      (bone) =>
        !own.has(bone) &&
        misfit(bone) < AT_END &&
        !areStrangers(piece, bone) &&
        !isSeated(body, piece, bone) &&
        !isBeside(piece, bone),
    );
    const bone = best(bones, (candidate) => -gapToEnd(piece, candidate));
    return bone && !movesApart(body, piece, bone) ? [{ piece, bone, misfit: misfit(bone) }] : [];
  });
  for (const { piece, bone } of fits.sort((a, b) => a.misfit - b.misfit)) hang(piece, bone);
}

/** Hangs the remaining pieces from the nearest bones of the largest. */
function joinToTrunk(body: BodyTree, pieces: BodyJoint[]): void {
  const bulks = new Map(pieces.map((piece) => [piece, bulkOf(piece)]));
  const areTwins = (a: BodyJoint, b: BodyJoint): boolean =>
    a !== b &&
    similarity(bulks.get(a) ?? 0, bulks.get(b) ?? 0) > TWIN_BULK &&
    similarity(a.reach + body.size, b.reach + body.size) > TWIN_REACH;
  const trunk = best(bulks, ([piece, bulk]) =>
    pieces.some((other) => areTwins(piece, other)) ? TWINNED * bulk : bulk,
  )?.[0];
  if (!trunk) return;
  const links = new Map(pieces.map((piece) => [piece, { cost: Infinity, bone: trunk }]));
  for (let joined: BodyJoint | undefined = trunk; joined; ) {
    links.delete(joined);
    for (const bone of solidsOf(joined)) {
      for (const [piece, link] of links) {
        if (areStrangers(piece, bone) || (joined !== trunk && areTwins(piece, joined))) continue;
        const ends = [bone.end, ...bone.branches.map(({ at }) => at)];
        const gap = min(ends.map((end) => distanceToSegment(piece.at, bone.at, end)));
        const cost = joined === trunk ? gap : TRUNK_PULL * gap;
        if (gap < MAX_GAP * body.size && cost < link.cost) Object.assign(link, { cost, bone });
      }
    }
    const next = best(links, ([, { cost }]) => -cost);
    if (!next) return;
    const [piece, { bone }] = next;
    // A piece stays on a weightless joint at hip height, which is the pelvis, but not on a root at the floor.
    const hub = forkOf(piece, trunk);
    const isPelvis = hub?.isBone && hub.at.y - body.bottom > (trunk.at.y - body.bottom) / 2;
    const stays =
      (isPelvis && bone.depth <= trunk.depth + 1 && piece.depth <= hub.depth + 2) || isSeated(body, piece, bone);
    if (!stays) hang(piece, bone !== trunk && movesApart(body, piece, bone) ? trunk : bone);
    joined = piece;
  }
}

/** Feet, or their controls, that hang from a solid root or body, far from it and right at the end of a bone that leads nowhere. */
function joinDetachedFeet(body: BodyTree): void {
  let hasMoved = false;
  const shins = body.joints.filter(
    (joint) => joint.solid && !joint.branches.length && boneLength(joint) > MIN_SHIN * body.size,
  );
  for (const foot of body.joints.filter(
    ({ solid, branches, at, end }) =>
      (solid || branches.length) && (at.y + Math.min(at.y, end.y)) / 2 < body.bottom + FOOT_HEIGHT * heightOf(body),
  )) {
    // A claw may hang by way of a control of its own.
    const isControl = (joint?: BodyJoint): boolean =>
      !!joint && foot.solid && !joint.solid && joint.branches.length === 1;
    const parent = isControl(foot.parent) ? foot.parent?.parent : foot.parent;
    if (!parent || parent.branches.length < (parent.solid ? 3 : 2) || shins.length > MAX_PIECES) continue;
    const fits = (shin: BodyJoint): boolean =>
      shin !== foot &&
      shin.at.y > foot.at.y - COINCIDENT * body.size &&
      shin.parent !== parent &&
      !areStrangers(foot, shin) &&
      (gapToEnd(foot, shin) < AT_END * boneLength(shin) || foot.at.distanceTo(shin.at) < COINCIDENT * body.size) &&
      gapToEnd(foot, shin) < foot.at.distanceTo(parent.at) / 2;
    const shin = best(shins.filter(fits), (candidate) => -gapToEnd(foot, candidate));
    if (shin && !movesApart(body, foot, shin)) hasMoved = hang(foot, shin) || hasMoved;
  }
  if (hasMoved) measure(body);
}

/** Makes one tree of a body whose file hangs feet from the root, or limbs from controls. */
export function joinPieces(body: BodyTree): void {
  if (!body.hasMesh) {
    sortBareJoints(body);
    measure(body);
  }
  const pieces = piecesOf(body);
  if (pieces.length > MAX_PIECES) return;
  if (pieces.length > 1) {
    joinEndToEnd(
      body,
      pieces.filter((piece) => !turnTailRound(body, piece, pieces)),
    );
    measure(body);
    joinToTrunk(body, piecesOf(body));
    measure(body);
    joinTwinsAlike(body, pieces);
    measure(body);
  }
  joinDetachedFeet(body);
}

import { least, square, sum } from '../math/scalar.ts';
import {
  type BodyJoint,
  type BodyTree,
  below,
  COINCIDENT,
  forkOf,
  hang,
  isUnder,
  longestLine,
  measure,
} from './body.ts';
import { best, distanceToSegment, girth, likeness } from './geometry.ts';

/** A joint within this share of a bone's length from its end carries on from that bone. */
const AT_END = 0.4;
/** A piece further than this share of the body's size from every bone floats free. */
const MOST_GAP = 0.25;
/** Shorter bones than this share of the body's size have no detached feet. */
const LEAST_SHIN = 0.05;
/** The share of the body's height that counts as "on the floor" in a bare skeleton. */
const FLOOR_BAND = 0.15;
/** No character has more loose pieces than this, and a whole scene would take long to join up. */
const MOST_PIECES = 500;

/** A piece hangs from another loose one only if the trunk is this many times as far: manes and twins lie close by. */
const TRUNK_PULL = 3;
/** Twin pieces are this alike in bulk, which is only sampled, and in length. */
const TWIN_BULK = 0.7;
const TWIN_REACH = 0.99;

const boneLength = ({ at, end }: BodyJoint): number => at.distanceTo(end);

/** From a joint to the end of `bone`, as its flesh or a weightless end joint shows it. */
function gapToEnd(joint: BodyJoint, bone: BodyJoint): number {
  const ends = bone.children.filter((child) => !child.solid && child.at.distanceTo(bone.at) > boneLength(bone) / 2);
  return least([bone.end, ...ends.map(({ at }) => at)].map((end) => end.distanceTo(joint.at)));
}

/** The solid joints that hang from nothing solid. */
function piecesOf(body: BodyTree): BodyJoint[] {
  const carried = new Set<BodyJoint | undefined>();
  for (const joint of body.joints) if (joint.solid || carried.has(joint.parent)) carried.add(joint);
  return body.joints.filter((joint) => joint.solid && !carried.has(joint.parent));
}

const solidsOf = (piece: BodyJoint): BodyJoint[] => below(piece).filter(({ solid }) => solid);

/** Roughly the volume of a piece's flesh, or else its length. */
function bulkOf(piece: BodyJoint): number {
  const volumes = solidsOf(piece)
    .map(({ flesh }) => girth(flesh))
    .map((radius) => radius * square(radius));
  return sum(volumes) || solidsOf(piece).length;
}

/** Hangs pieces from the bones at whose ends they start, the closest fits first. */
function joinEndToEnd(body: BodyTree, pieces: BodyJoint[]): void {
  const solids = body.joints.filter(({ solid }) => solid);
  const fits = pieces.flatMap((piece) => {
    const own = new Set(solidsOf(piece));
    if (own.size > solids.length / 2) return [];
    const misfit = (bone: BodyJoint): number => gapToEnd(piece, bone) / boneLength(bone);
    const bones = solids.filter((bone) => !own.has(bone) && misfit(bone) < AT_END);
    const bone = best(bones, (candidate) => -gapToEnd(piece, candidate));
    return bone ? [{ piece, bone, misfit: misfit(bone) }] : [];
  });
  for (const { piece, bone } of fits.sort((a, b) => a.misfit - b.misfit)) hang(piece, bone);
}

/** Hangs the remaining pieces from the nearest bones of the largest. */
function joinToTrunk(body: BodyTree, pieces: BodyJoint[]): void {
  const bulks = new Map(pieces.map((piece) => [piece, bulkOf(piece)]));
  const areTwins = (a: BodyJoint, b: BodyJoint): boolean =>
    a !== b &&
    likeness(bulks.get(a) ?? 0, bulks.get(b) ?? 0) > TWIN_BULK &&
    likeness(a.reach + body.size, b.reach + body.size) > TWIN_REACH;
  // A leg can outweigh the trunk, but it has a twin.
  const trunk = best(bulks, ([piece, bulk]) =>
    pieces.some((other) => areTwins(piece, other)) ? bulk / 10 : bulk,
  )?.[0];
  if (!trunk) return;
  const links = new Map(pieces.map((piece) => [piece, { cost: Infinity, bone: trunk }]));
  for (let joined: BodyJoint | undefined = trunk; joined; ) {
    links.delete(joined);
    for (const bone of solidsOf(joined)) {
      for (const [piece, link] of links) {
        if (joined !== trunk && areTwins(piece, joined)) continue;
        const ends = [bone.end, ...bone.branches.map(({ at }) => at)];
        const gap = least(ends.map((end) => distanceToSegment(piece.at, bone.at, end)));
        const cost = joined === trunk ? gap : TRUNK_PULL * gap;
        if (gap < MOST_GAP * body.size && cost < link.cost) Object.assign(link, { cost, bone });
      }
    }
    const next = best(links, ([, { cost }]) => -cost);
    if (!next) return;
    const [piece, { bone }] = next;
    // A weightless pelvis is a pelvis still, where a root on the floor is not.
    const hub = forkOf(piece, trunk);
    const isPelvis = hub?.isBone && hub.at.y - body.bottom > (trunk.at.y - body.bottom) / 2;
    if (!(isPelvis && bone.depth <= trunk.depth + 1 && piece.depth <= hub.depth + 2)) hang(piece, bone);
    joined = piece;
  }
}

/** Feet that hang from a solid root or body, far from it and right at the end of a bone that leads nowhere. */
function joinDetachedFeet(body: BodyTree): void {
  const shins = body.joints.filter(
    (joint) => joint.solid && !joint.branches.length && boneLength(joint) > LEAST_SHIN * body.size,
  );
  for (const foot of body.joints.filter(({ solid, at }) => solid && at.y < (2 * body.bottom + body.top) / 3)) {
    const { parent } = foot;
    if (!parent || parent.branches.length < (parent.solid ? 3 : 2) || shins.length > MOST_PIECES) continue;
    const fits = (shin: BodyJoint): boolean =>
      shin.at.y > foot.at.y &&
      shin.parent !== parent &&
      gapToEnd(foot, shin) < AT_END * boneLength(shin) &&
      gapToEnd(foot, shin) < foot.at.distanceTo(parent.at) / 2;
    const shin = best(shins.filter(fits), (candidate) => -gapToEnd(foot, candidate));
    if (shin) hang(foot, shin);
  }
}

/**
 * With no mesh, only position tells a control from a bone. A root on the floor is not solid, nor is what lies
 * beside it, unless that is the foot of a leg which has none.
 */
function sortBareJoints(body: BodyTree): void {
  const band = body.bottom + FLOOR_BAND * (body.top - body.bottom);
  const isLow = ({ at }: BodyJoint): boolean => at.y < band;
  const solids = body.joints.filter(({ solid }) => solid).length;
  const roots: BodyJoint[] = [];
  for (let next = piecesOf(body); next.length && roots.length < MOST_PIECES; ) {
    const joint = next.find((piece) => below(piece).length > solids / 2 && piece.branches.length);
    const rise =
      joint &&
      Math.max(
        ...longestLine(joint)
          .slice(0, 2)
          .map(({ at }) => at.y),
      ) - joint.at.y;
    if (!joint || (!isLow(joint) && (rise ?? 0) < (body.top - body.bottom) / 4)) break;
    roots.push(joint);
    next = joint.branches;
  }
  for (const root of roots) root.solid = false;
  const pieces = piecesOf(body);
  const dropped = ({ parent, at }: BodyJoint): boolean =>
    !!parent?.solid && parent.branches.length > 3 && parent.at.y - at.y > (body.top - body.bottom) / 3;
  const loose = [
    ...pieces.filter((piece) => solidsOf(piece).length < 3 || below(piece).every(isLow)),
    ...body.joints.filter((joint) => dropped(joint) && below(joint).every(isLow)),
  ];
  if (pieces.every((piece) => loose.includes(piece)) || loose.length > MOST_PIECES) return;
  const members = new Map(loose.map((piece) => [piece, solidsOf(piece)]));
  for (const joint of [...members.values()].flat()) joint.solid = false;
  measure(body);

  const solid = body.joints.filter((joint) => joint.solid);
  const tips = solid.filter((joint) => !joint.branches.length && joint.parent?.branches.length === 1);
  const near = COINCIDENT * body.size;
  const feet = loose.filter(isLow);
  for (const foot of feet) {
    const gapTo = (joint: BodyJoint, from = foot): number => {
      const { x, y, z } = joint.at.clone().sub(from.at);
      return Math.sqrt(square(x) + square(y / 2) + square(z));
    };
    const shin = best(tips, (tip) => -gapTo(tip));
    if (!shin?.parent || best(feet, (other) => -gapTo(shin, other)) !== foot) continue;
    const isEnd = shin.at.distanceTo(foot.at) < near;
    const hasFoot = solid.some((joint) => isLow(joint) && isUnder(shin, joint) && !(isEnd && joint === shin));
    const isMarker = isEnd && !foot.children.length;
    if (hasFoot || isMarker || !hang(foot, isEnd ? shin.parent : shin)) continue;
    shin.solid = !isEnd;
    for (const joint of members.get(foot) ?? []) joint.solid = true;
  }
}

/** Makes one tree of a body whose file hangs feet from the root, or limbs from controls. */
export function joinPieces(body: BodyTree): void {
  if (!body.hasMesh) {
    sortBareJoints(body);
    measure(body);
  }
  const pieces = piecesOf(body);
  if (pieces.length > MOST_PIECES) return;
  if (pieces.length > 1) {
    joinEndToEnd(body, pieces);
    measure(body);
    joinToTrunk(body, piecesOf(body));
    measure(body);
  }
  joinDetachedFeet(body);
  measure(body);
}

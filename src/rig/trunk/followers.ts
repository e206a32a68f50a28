import { max, min } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import {
  type FoundLeg,
  footOf,
  jointsOfArm,
  jointsOfLeg,
  jointsOfTrunk,
  lastHinge,
  lineOfLeg,
  type Trunk,
} from '../anatomy.ts';
import {
  type BodyJoint,
  type BodyTree,
  below,
  COINCIDENT,
  carriersOf,
  hang,
  isUnder,
  ON_BONE,
  pathTo,
} from '../body-tree.ts';
import { distanceToSegment, lengthAlong, shareAlong } from '../geometry.ts';
import { best } from '../score.ts';

/** A marker sits at a foot within these shares of the leg's length, or of the foot's own, whichever is more. */
const AT_FOOT = { leg: 0.08, foot: 0.75 };
/** It is nearer than this against any other foot, and what hangs from it strays no further than this many radii. */
const MARKER = { nearer: 0.75, spread: 1.5 };
/** A mesh whose middle is further along a bone than this share of it moves with that bone. */
const ALONG_BONE = 0.15;

/** Siblings within this share of their bone's length of each other are side by side. */
const BESIDE = { toe: 0.6, wrist: 0.05 };

/** Makes each joint of a chain descend from the one before. */
function connect(chain: readonly BodyJoint[]): void {
  for (const [place, joint] of chain.entries())
    if (place && !isUnder(joint, chain[place - 1])) hang(joint, chain[place - 1]);
}

/** Hangs a limb from `carrier` where the file has it on one of the `unfit` joints, or off the body. */
function connectLimb(top: BodyJoint, pelvis: BodyJoint, carrier: BodyJoint, unfit: readonly BodyJoint[]): void {
  if (!isUnder(top, pelvis)) hang(top, carrier);
  const path = pathTo(top);
  const wrong = path.findLastIndex((joint) => unfit.includes(joint));
  if (wrong >= 0 && wrong < path.length - 1) hang(path[wrong + 1], carrier);
}

/** Moves loose pieces that start at `next`, such as a face or a bird's toes, to it from the bone that ends there. */
function handOn(bone: BodyJoint | undefined, next: BodyJoint | undefined, fixed: ReadonlySet<BodyJoint>): void {
  if (!bone || !next) return;
  for (const joint of pathTo(next, bone.parent)
    .slice(0, -1)
    .flatMap(({ children }) => children)) {
    const isNearer = joint.at.distanceTo(next.at) < joint.at.distanceTo(bone.at);
    if (joint.isMoved && joint.solid && !fixed.has(joint) && isNearer) hang(joint, next);
  }
}

/** Toes side by side bend as one, and so do fingers that have no wrist above them. */
function gatherSiblings(
  joint: BodyJoint | undefined,
  from: BodyJoint | undefined,
  share: number,
  fixed: ReadonlySet<BodyJoint>,
): void {
  if (!joint || !from || joint.parent !== from) return;
  const isBeside = ({ at }: BodyJoint): boolean =>
    at.distanceTo(joint.at) < share * between(from.at, joint.at).length();
  for (const sibling of from.branches)
    if (!fixed.has(sibling) && sibling.parent === from && isBeside(sibling)) hang(sibling, joint);
}

/** Solid joints that lie on a limb's bones without hanging from them: sibling twist bones, and second chains. */
function gatherDuplicates(body: BodyTree, chains: readonly BodyJoint[][], anatomy: ReadonlySet<BodyJoint>): void {
  const near = COINCIDENT * body.size;
  const bones = chains.flatMap((chain) =>
    chain.map((bone, place) => {
      const to = chain[place + 1]?.at ?? bone.at;
      return { bone, to, length: bone.at.distanceTo(to) };
    }),
  );
  for (const joint of body.joints) {
    if (!joint.solid || anatomy.has(joint)) continue;
    const fit = bones.findLast(({ bone, to, length }) => {
      const gap = joint.at.distanceTo(bone.at);
      if (gap < near || gap > length) return gap < near;
      return (
        distanceToSegment(joint.at, bone.at, to) < ON_BONE * length && shareAlong(joint.at, bone.at, to) < 1 - ON_BONE
      );
    });
    if (!fit || isUnder(joint, fit.bone)) continue;
    // A buttock or a knee cap starts at the joint too, but its mesh stays behind.
    const isAtTip = fit.to === fit.bone.at;
    const middle = joint.vertexSamples.length ? centroid(joint.vertexSamples) : (joint.branches[0] ?? joint).at;
    if (isAtTip || shareAlong(middle, fit.bone.at, fit.to) > ALONG_BONE) hang(joint, fit.bone);
  }
}

/** Controls and markers that sit at one foot, with all that hangs from them, such as claws. */
function gatherMarkers(body: BodyTree, legs: readonly FoundLeg[], anatomy: ReadonlySet<BodyJoint>): void {
  const feet = legs.map((leg) => {
    const line = lineOfLeg(leg);
    const [ankle, carrier] = [line[line.length - 1], footOf(leg)];
    const tip = (leg.ankle && best(below(leg.ankle, 'branches'), ({ end }) => end.distanceTo(ankle))?.end) ?? ankle;
    const gap = (point: Vector3): number => distanceToSegment(point, ankle, tip);
    return {
      leg,
      carrier,
      gap,
      radius: Math.max(AT_FOOT.leg * lengthAlong(line), AT_FOOT.foot * ankle.distanceTo(tip)),
    };
  });
  const settled = new Set<BodyJoint | undefined>(legs.map(lastHinge));
  for (const joint of body.joints) {
    if (settled.has(joint.parent)) settled.add(joint);
    if (settled.has(joint) || anatomy.has(joint) || !joint.isBone) continue;
    // A tail or a hem may end at a foot too, but it leads there by joints of its own.
    if ((joint.solid || joint.branches.length) && joint.parent?.solid && !anatomy.has(joint.parent)) continue;
    const foot = best(feet, ({ gap }) => -gap(joint.at));
    if (!foot || foot.gap(joint.at) > foot.radius * (joint.hints.has('foot') ? MARKER.spread : 1)) continue;
    if ((joint.solid || joint.branches.length) && isUnder(joint, foot.leg.hinges[0])) continue;
    const elsewhere = min(feet.filter((other) => other !== foot).map(({ gap }) => gap(joint.at)));
    const spread = max(below(joint).map(({ at }) => foot.gap(at)));
    if (
      foot.gap(joint.at) < MARKER.nearer * elsewhere &&
      spread < MARKER.spread * foot.radius &&
      hang(joint, foot.carrier)
    )
      settled.add(joint);
  }
}

/** Weightless helpers and sockets that lie on a joint of the body, and that the file hangs outside it. */
function gatherSockets(body: BodyTree, parts: readonly BodyJoint[], anatomy: ReadonlySet<BodyJoint>): void {
  const inside = new Set<BodyJoint | undefined>();
  for (const joint of [...body.joints]) {
    if (joint === parts[0] || inside.has(joint.parent)) inside.add(joint);
    if (
      inside.has(joint) ||
      anatomy.has(joint) ||
      joint.solid ||
      joint.branches.length ||
      !joint.isBone ||
      joint.isMoved
    )
      continue;
    const host = parts.findLast(({ at }) => at.distanceTo(joint.at) < COINCIDENT * body.size);
    if (host && !isUnder(joint, host)) hang(joint, host);
  }
}

/**
 * Completes the body's tree, so that every part descends from the pelvis, and all that sits at a foot from that foot,
 * but for the `pinned` joints that the user has placed.
 */
export function gatherFollowers(
  body: BodyTree,
  legs: readonly FoundLeg[],
  trunk: Trunk,
  pinned: readonly BodyJoint[],
): void {
  const { pelvis, spine } = trunk;
  const arms = [...trunk.arms, ...trunk.wings];
  const limbs = [...legs.map(jointsOfLeg), ...arms.map(jointsOfArm)];
  for (const chain of [jointsOfTrunk(trunk), ...limbs, ...trunk.tails]) connect(chain);
  for (const { hinges } of legs)
    connectLimb(hinges[0], pelvis, pelvis, legs.length > 2 ? [] : jointsOfTrunk(trunk).slice(1));
  for (const { shoulder } of arms)
    connectLimb(shoulder, pelvis, spine.at(-1) ?? pelvis, jointsOfTrunk(trunk).slice(spine.length + 1));
  for (const [base] of trunk.tails) connectLimb(base, pelvis, pelvis, []);

  const anatomy = new Set([...pinned, ...carriersOf([...jointsOfTrunk(trunk), ...limbs.flat()])]);
  handOn(trunk.neck.at(-1), trunk.head, anatomy);
  for (const leg of legs) handOn(lastHinge(leg), leg.ankle, anatomy);
  for (const { ankle, toe } of legs) gatherSiblings(toe, ankle, BESIDE.toe, anatomy);
  for (const { elbow, wrist } of arms) gatherSiblings(wrist, elbow, BESIDE.wrist, anatomy);
  gatherDuplicates(body, limbs, anatomy);
  gatherMarkers(body, legs, anatomy);
  gatherSockets(body, [...jointsOfTrunk(trunk), ...limbs.flat(), ...trunk.tails.flat()], anatomy);
}

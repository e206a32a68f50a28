import { GaitbakeError } from '../core/error.ts';
import type { Attachment } from '../core/rig.ts';
import { jointLabel, type Pose, worldMatrices } from '../core/skeleton.ts';
import { UP } from '../math/rotation.ts';
import { greatest, mean } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { type Facing, type FoundLeg, jointsOfLeg, jointsOfParts, lineOfLeg, type Trunk } from './anatomy.ts';
import { arrange, jointAsymmetry, type PlacedLeg, twinLegs } from './arrange.ts';
import { type BodyTree, hang, hinted, isUnder, measure, pathTo } from './body.ts';
import { chooseForward, nearestAxis } from './facing.ts';
import { canStand, choosePairs, legsOf, oddLeg } from './find-legs.ts';
import { gatherFollowers } from './followers.ts';
import { centroid, lengthAlong, type Plane } from './geometry.ts';
import { type Given, givenBySavedRig, givenByVrm } from './given.ts';
import { joinPieces } from './join-pieces.ts';
import { type Limb, limbOf, limbPairs } from './limbs.ts';
import type { SavedRig } from './saved.ts';
import { type Subject, survey } from './survey.ts';
import { planeOfSymmetry } from './symmetry.ts';
import { findTrunk } from './trunk.ts';
import { verifyAnatomy, verifyCarrier, verifyChains } from './verify.ts';

/** A character's anatomy as one pose shows it. */
export interface Reading extends Facing, Trunk {
  pose: Pose;
  body: BodyTree;
  /** Front to back, left before right. */
  legs: PlacedLeg[];
  attachments: Attachment[];
  /** The mean length from hip to ankle. */
  legLength: number;
  /** Whether `forward` was stated, or lies along an axis. */
  isSquare: boolean;
  given: Given;
  reasons: string[];
  warnings: string[];
}

const CORRECT_IT = 'write a rig with "gaitbake inspect FILE --write-rig rig.json"';

export const noLegs = (): GaitbakeError =>
  new GaitbakeError(
    'no legs were found: no pair of limbs stands on the floor',
    `If it has legs, ${CORRECT_IT}, name their joints in it and pass it with --rig.`,
    { code: 'no-legs' },
  );

function findLegs(body: BodyTree, { character }: Subject, given: Given): { legs: FoundLeg[]; plane: Plane } {
  const claimed = jointsOfParts(given);
  const candidates = limbPairs(body).filter(
    (pair) => !pair.some(({ joints }) => joints.some((joint) => claimed.has(joint))),
  );
  const plane = planeOfSymmetry(body, candidates);
  const pairs = plane ? choosePairs(body, plane, candidates) : [];
  if (!plane || !pairs.length) throw noLegs();
  const joints = pairs.flatMap(({ limbs }) => limbs.flatMap((limb) => limb.joints));
  // The arms of a bust, or a first-person pair, hang lowest too.

  if (pairs.length === 1 && hinted(joints, 'arm') && !hinted(joints, 'leg')) throw noLegs();
  const odd = oddLeg(pairs);
  if (odd) {
    throw new GaitbakeError(
      `"${jointLabel(character.skeleton, odd.index)}" looks like a leg, but has no twin on the other side`,
      `To say which the legs are, ${CORRECT_IT}, list them in it and pass it with --rig.`,
    );
  }
  if (!canStand(pairs, plane)) throw noLegs();
  return { legs: legsOf(body, plane, pairs), plane };
}

function planeOfLegs(body: BodyTree, legs: readonly FoundLeg[]): Plane {
  const limbs = legs.map((leg) => limbOf(jointsOfLeg(leg)));
  const pairs = limbs.flatMap((a, index) => limbs.slice(index + 1).map((b): [Limb, Limb] => [a, b]));
  return planeOfSymmetry(body, pairs) ?? { normal: new Vector3(1, 0, 0), offset: legs[0].hinges[0].at.x };
}

/** A level unit vector. One that is so already keeps its bits, so that a rig bakes the same once it is saved. */
function levelled(direction: readonly number[]): Vector3 {
  const level = new Vector3(direction[0], 0, direction[2]);
  return Math.abs(level.length() - 1) < 1e-12 ? level : level.normalize();
}

/** Finds the anatomy of a character in one pose. What `saved` or a VRM map gives is taken, and the rest detected. */
export function readAnatomy(subject: Subject, pose: Pose, saved: SavedRig, useMesh: boolean): Reading {
  const { character } = subject;
  const world = worldMatrices(character.skeleton, pose);
  const body = survey(subject, world, useMesh);
  const own = givenBySavedRig(body, character.skeleton, saved);
  const given: Given = { ...givenByVrm(body, character), ...own };
  joinPieces(body);
  for (const { joint, carrier } of given.attachments ?? []) {
    verifyCarrier(character.skeleton, joint, carrier);
    hang(joint, carrier);
  }
  verifyChains(character.skeleton, given.legs?.map(jointsOfLeg) ?? []);
  if (given.attachments) measure(body);

  const stated = saved.forward && levelled(saved.forward);
  const found = given.legs
    ? { legs: given.legs, plane: planeOfLegs(body, given.legs) }
    : findLegs(body, subject, given);
  const source = own.legs ? 'from the saved rig' : given.legs ? 'from the VRM humanoid map' : undefined;
  const reasons = [`Legs: ${source ?? `${found.legs.length} limbs that mirror each other and reach the floor`}.`];

  const hips = found.legs.map(({ hinges }) => hinges[0]);
  const frames = pathTo(hips[0])
    .filter((joint) => !joint.solid && hips.every((hip) => isUnder(hip, joint)))
    .map(({ index }) => world[index]);
  const facingAlong = (forward: Vector3): Facing => {
    const normal = UP.clone().cross(forward);
    return { forward, plane: { normal, offset: normal.dot(centroid(hips.map(({ at }) => at))) } };
  };
  const looks = stated
    ? { forward: stated, reason: 'from the saved rig' }
    : chooseForward(body, found.legs, found.plane, frames);
  reasons.push(`Facing: ${looks.reason}.`);
  const warnings = looks.warning ? [looks.warning] : [];
  const rough = facingAlong(looks.forward);
  const asymmetry = greatest(twinLegs(arrange(found.legs, rough)).map((pair) => jointAsymmetry(pair, rough.plane)));
  const square = stated ?? nearestAxis(rough.forward, frames, Math.max(0, asymmetry));
  const facing = square ? facingAlong(square) : rough;

  const legs = arrange(found.legs, facing);
  const trunk = findTrunk(body, legs, facing, given);
  verifyAnatomy(character.skeleton, world, legs, trunk);
  gatherFollowers(body, legs, trunk, given.attachments?.map(({ joint }) => joint) ?? []);
  const attachments = body.joints
    .flatMap(({ index, parent }): Attachment[] =>
      parent && parent.index !== character.skeleton.joints[index].parent
        ? [{ joint: index, carrier: parent.index }]
        : [],
    )
    .sort((a, b) => a.joint - b.joint);
  const legLength = mean(legs.map((leg) => lengthAlong(lineOfLeg(leg))));
  if (!(legLength > 0))
    throw new GaitbakeError('the legs have no length', 'Check that their joints lie apart, and that no scale is 0.');
  return {
    ...facing,
    ...trunk,
    pose,
    body,
    legs,
    attachments,
    legLength,
    isSquare: !!square,
    given,
    reasons,
    warnings,
  };
}

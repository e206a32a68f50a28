import type { Character } from '../core/character.ts';
import type { Attachment } from '../core/rig.ts';
import { max } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { centroid, leftOf } from '../math/vector.ts';
import { type Facing, type FoundLeg, hipsOf, jointsOfLeg, jointsOfParts, meanLength, type Trunk } from './anatomy.ts';
import { attachmentsOf, pinAttachments } from './attachments.ts';
import { type BodyJoint, type BodyTree, below, isUnder, mainStem, pathTo, positions } from './body-tree.ts';
import { buildBodyTree } from './candidates/build-body-tree.ts';
import type { Candidate } from './candidates/candidates.ts';
import { joinPieces } from './candidates/join-pieces.ts';
import { chooseForward, nearestAxis } from './facing/choose-forward.ts';
import { type Given, givenBySavedRig, givenByVrm } from './formats/given-anatomy.ts';
import type { SavedRig } from './formats/saved.ts';
import { levelUnit, type Plane } from './geometry.ts';
import { arrangeLegs, jointAsymmetry, type PlacedLeg, twinLegs } from './legs/arrange-legs.ts';
import { findLegs } from './legs/find-legs.ts';
import { type LimbLine, limbOf } from './legs/limbs.ts';
import { planeOfSymmetry } from './legs/symmetry.ts';
import type { StartPose } from './neutral-pose/start-poses.ts';
import { best } from './score.ts';
import { findTrunk } from './trunk/find-trunk.ts';
import { gatherFollowers } from './trunk/followers.ts';
import { type Grip, gatherProps } from './trunk/props.ts';
import {
  idleLegsWarning,
  verifyAnatomy,
  verifyChains,
  verifyHanging,
  verifyPivots,
  verifyScales,
  waistWarning,
} from './verify-anatomy.ts';

/** A character's anatomy as one pose shows it. */
export interface Detection extends Facing, Trunk, StartPose {
  body: BodyTree;
  /** Front to back, left before right. */
  legs: PlacedLeg[];
  attachments: Attachment[];
  /** The mean length from hip to ankle. */
  legLength: number;
  /** Whether `forward` was stated, or lies along an axis. */
  isSquare: boolean;
  /** A part of the body that hangs well below the feet, as a tail does in flight. */
  belowFeet?: BodyJoint;
  /** The props that are not where they are held. */
  grips: Grip[];
  given: Given;
  reasons: string[];
  warnings: string[];
}

/** The part that reaches more than half a leg below the lowest sole, if any does. */
function belowFeet(legs: readonly FoundLeg[], pelvis: BodyJoint): BodyJoint | undefined {
  const lowestOf = (joints: BodyJoint[]): BodyJoint | undefined =>
    best(joints, ({ solid, low }) => (solid ? -low : -Infinity));
  const [sole, lowest] = [legs.flatMap(({ hinges }) => below(hinges[0])), below(pelvis)].map(lowestOf);
  return sole && lowest && sole.low - lowest.low > meanLength(legs) / 2 ? lowest : undefined;
}

function planeOfLegs(body: BodyTree, legs: readonly FoundLeg[]): Plane {
  const limbs = legs.map((leg) => limbOf(jointsOfLeg(leg)));
  const pairs = limbs.flatMap((a, index) => limbs.slice(index + 1).map((b): [LimbLine, LimbLine] => [a, b]));
  return planeOfSymmetry(body, pairs) ?? { normal: new Vector3(1, 0, 0), offset: legs[0].hinges[0].at.x };
}

/** Which way the body looks, squared up to an axis if it is near one. */
function findFacing(
  body: BodyTree,
  character: Character,
  legs: FoundLeg[],
  plane: Plane,
  stated?: Vector3,
): { facing: Facing; isSquare: boolean; reason: string; warning?: string } {
  const hips = hipsOf(legs);
  const facingAlong = (forward: Vector3): Facing => {
    const normal = leftOf(forward);
    return { forward, plane: { normal, offset: normal.dot(centroid(positions(hips))) } };
  };
  if (stated) return { facing: facingAlong(stated), isSquare: true, reason: 'from the saved rig' };
  const frames = pathTo(hips[0])
    .filter((joint) => !joint.solid && hips.every((hip) => isUnder(hip, joint)))
    .map(({ index }) => body.world[index]);
  const { forward, ...notes } = chooseForward(body, legs, plane, frames, character);
  const rough = facingAlong(forward);
  const asymmetry = max(twinLegs(arrangeLegs(legs, rough)).map((pair) => jointAsymmetry(pair, rough.plane)));
  const axis = nearestAxis(forward, frames, Math.max(0, asymmetry));
  return { facing: axis ? facingAlong(axis) : rough, isSquare: !!axis, ...notes };
}

/** Finds the anatomy of a character in one pose. What `saved` or a VRM map gives is taken, and the rest detected. */
export function detectAnatomy(candidate: Candidate, start: StartPose, saved: SavedRig, useMesh: boolean): Detection {
  const { skeleton } = candidate.character;
  const body = buildBodyTree(candidate, start.pose, useMesh, start.isMean);
  const { world } = body;
  const own = givenBySavedRig(body, skeleton, saved);
  const given: Given = { ...givenByVrm(body, candidate.character), ...own };
  const pinned = given.attachments ?? [];
  // What carries most of the body is checked first, since flattened legs would merely not be found.
  verifyScales(skeleton, world, mainStem(body));
  joinPieces(body);
  pinAttachments(body, skeleton, pinned);
  verifyChains(skeleton, given.legs?.map(jointsOfLeg) ?? []);

  const found = given.legs
    ? {
        legs: given.legs,
        plane: planeOfLegs(body, given.legs),
        reason: `from ${own.legs ? 'the saved rig' : 'the VRM humanoid map'}`,
      }
    : findLegs(body, skeleton, jointsOfParts(given));
  if (!given.legs) verifyPivots(skeleton, body);
  const stated = saved.forward && levelUnit(saved.forward);
  const { facing, isSquare, reason, warning } = findFacing(body, candidate.character, found.legs, found.plane, stated);
  const legs = arrangeLegs(found.legs, facing);
  const trunk = findTrunk(body, legs, facing, given);
  verifyAnatomy(skeleton, world, legs, trunk);
  const placed = pinned.map(({ joint }) => joint);
  gatherFollowers(body, legs, trunk, placed);
  const grips = gatherProps(body, skeleton, legs, trunk, placed, start.pose === skeleton.rest);
  verifyHanging(skeleton, legs, trunk, given.roots);
  const legLength = meanLength(legs);

  const lowest = belowFeet(legs, trunk.pelvis);
  const warnings = [
    warning,
    given.legs ? undefined : idleLegsWarning(skeleton, body, legs, trunk),
    waistWarning(skeleton, legs, given.waist),
  ].filter((text) => text !== undefined);
  const notes = { reasons: [`Legs: ${found.reason}.`, `Facing: ${reason}.`], warnings };
  const attachments = attachmentsOf(body, skeleton);
  return {
    ...facing,
    ...trunk,
    ...notes,
    ...start,
    body,
    legs,
    attachments,
    legLength,
    isSquare,
    belowFeet: lowest,
    grips,
    given,
  };
}

// The ways in which a pose falls short of standing still. Lengths are shares of a leg's length.
import { max, mean, min, radians } from '../../math/scalar.ts';
import { between, UP } from '../../math/vector.ts';
import { memoize } from '../../support/memoize.ts';
import { endOfLeg, type FoundLeg, jointsOfTrunk, lineOfLeg } from '../anatomy.ts';
import { below, heightOf } from '../body-tree.ts';
import type { Detection } from '../detect-anatomy.ts';
import { lengthAlong } from '../geometry.ts';
import { jointAsymmetry, meshAsymmetry, twinLegs } from '../legs/arrange-legs.ts';
import { armAsymmetry } from './symmetrise.ts';

/** Legs further than this from each other's mirror images are posed, and further than `MID_STRIDE`, running. */
const POSED = 0.05;
const MID_STRIDE = 0.4;
const POSED_ARMS = 0.1;
/** A leg whose joints all lie within this of one height lies flat. */
const FLAT = 0.15;
/** A leg whose foot is nearer than this to its hip is folded, as in sitting. */
const FOLDED = 0.55;
/** A pair of soles, or the trunk, this far from the height of the lowest soles is not at rest on one floor with them. */
const OFF_FLOOR = 0.2;

/** A foot is shorter than this share of the body's height. */
const FOOT = 0.3;

/** The head of a body that sits up is within this of straight above its hips. */
const SITTING = radians(30);
const SLUMPED = radians(60);

const soles = new WeakMap<Detection, number[]>();
const posedness = new WeakMap<Detection, boolean>();

export function isPosed(detection: Detection): boolean {
  const { legs, plane } = detection;
  const isUneven = (pair: FoundLeg[]): boolean =>
    jointAsymmetry(pair, plane) > POSED && meshAsymmetry(pair, plane) > POSED;
  return memoize(posedness, detection, () => twinLegs(legs).some(isUneven));
}

/** The furthest that a leg's joint lies from its twin's mirror image. */
export const asymmetryOf = ({ legs, plane }: Detection): number =>
  max(twinLegs(legs).map((pair) => jointAsymmetry(pair, plane)));

export const isMidStride = (detection: Detection): boolean => isPosed(detection) && asymmetryOf(detection) > MID_STRIDE;

export const isNeutral = (detection: Detection): boolean =>
  !isPosed(detection) && armAsymmetry(detection) <= POSED_ARMS;

export function liesFlat(leg: FoundLeg): boolean {
  const line = lineOfLeg(leg);
  const heights = line.map(({ y }) => y);
  return max(heights) - min(heights) < FLAT * lengthAlong(line);
}

/** How far the legs reach down. */
export const uprightness = ({ legs, legLength }: Detection): number =>
  mean(legs.map(lineOfLeg).map((line) => line[0].y - line[line.length - 1].y)) / legLength;

export function isFolded(leg: FoundLeg): boolean {
  const line = lineOfLeg(leg);
  return line[0].distanceTo(line[line.length - 1]) < FOLDED * lengthAlong(line);
}

/** Whether the legs are no more than feet, which lie along the floor as they should and carry the body clear of it. */
export function isAllFoot(detection: Detection): boolean {
  const { legs, legLength, body } = detection;
  if (!body.hasMesh || legLength > FOOT * heightOf(body) || legs.some(({ hinges, ankle }) => hinges[1] || ankle))
    return false;
  const trunk = jointsOfTrunk(detection).filter(({ solid }) => solid);
  return min(trunk.map(({ low }) => low)) - min(pairSoles(detection)) > (FLAT * legLength) / 2;
}

/** Whether the legs point ahead or behind more than down, as in flight or in lying. */
export function trails(detection: Detection): boolean {
  const { legs, forward, legLength } = detection;
  const ahead = mean(legs.map(lineOfLeg).map((line) => between(line[0], line[line.length - 1]).dot(forward)));
  const isLevel = Math.abs(ahead) / legLength > Math.max(uprightness(detection), OFF_FLOOR);
  return legs.length <= 4 && isLevel && !isAllFoot(detection);
}

/** Whether the legs are out in front of an upright trunk, and so need only to be swung down. */
export const sitsUp = ({ legs, head, pelvis, forward }: Detection): boolean =>
  legs.length === 2 &&
  !!head &&
  between(pelvis.at, head.at).angleTo(UP) < SITTING &&
  legs.every((leg) => between(leg.hinges[0].at, endOfLeg(leg)).dot(forward) > 0);

/** Whether bare bones on two legs have the head out level with the chest, as in a recording's collapsed zero pose. */
export const isSlumped = ({ body, legs, head, pelvis, spine }: Detection): boolean =>
  !body.hasMesh && legs.length === 2 && !!head && between((spine.at(-1) ?? pelvis).at, head.at).angleTo(UP) > SLUMPED;

/** The height of each pair's lower sole, front to back. */
export const pairSoles = (detection: Detection): readonly number[] =>
  memoize(soles, detection, () =>
    twinLegs(detection.legs).map((pair) =>
      min(pair.flatMap(({ hinges }) => below(hinges[0], 'branches')).map(({ low }) => low)),
    ),
  );

/** Whether some pairs of feet are in the air, as in rearing or hovering. */
export function isTilted(detection: Detection, most = OFF_FLOOR): boolean {
  return max(pairSoles(detection)) - min(pairSoles(detection)) > most * detection.legLength;
}

function hangsBelowFeet(detection: Detection): boolean {
  const lowest = min(jointsOfTrunk(detection).map(({ at }) => at.y));
  return min(pairSoles(detection)) - lowest > OFF_FLOOR * detection.legLength && detection.body.hasMesh;
}

/** Whether the body sits, lies, rears or flies. Mirroring its limbs would not mend that. */
export const isOffItsFeet = (detection: Detection): boolean =>
  trails(detection) ||
  isTilted(detection) ||
  hangsBelowFeet(detection) ||
  (detection.legs.length <= 4 && detection.legs.some(isFolded));

export const stands = (detection?: Detection): boolean =>
  !!detection && !isPosed(detection) && !detection.legs.some(liesFlat) && !isOffItsFeet(detection);

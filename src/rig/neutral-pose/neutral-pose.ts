import { looseSkinOf } from '../../body/loose-skin.ts';
import type { Character } from '../../core/character.ts';
import { type Pose, positionOf } from '../../core/skeleton.ts';
import { max, min } from '../../math/scalar.ts';
import { type Matrix4, Vector3 } from '../../math/three.ts';
import { below } from '../body-tree.ts';
import { lowestOf, lowestVertices } from '../candidates/vertex-samples.ts';
import type { Detection } from '../detect-anatomy.ts';
import { across } from '../geometry.ts';
import { placeProps } from '../trunk/props.ts';
import { isAllFoot, isFolded, isMidStride, isNeutral, isPosed, isTilted, liesFlat, trails } from './pose-faults.ts';
import { Poser } from './poser.ts';
import { archLeg, levelSoles, liftBelly, lowerLeg, moveFoot } from './stand-up.ts';
import { settleFeet, symmetriseArms, symmetriseLegs } from './symmetrise.ts';

// Lengths are shares of a leg's length.
/** A sole this near the floor is on it: as it was modelled, and once we have posed its leg. */
const ON_FLOOR = { modelled: 0.015, reposed: 0.0015 };
/** A bind pose whose soles, or lowest joints, are this near to 0 stands there. */
const AT_ZERO = { mesh: 0.03, bare: 0.1 };
/** Pairs of soles that differ by more than this are not brought level by their knees alone. */
const PITCHED = 0.08;
/** A joint's lowest vertex is no farther than this below the lowest of its sample. */
const SAMPLED = 0.06;
/** With no mesh, the floor is at 0 if the lowest joint of the feet is no higher than this. */
const JUST_ABOVE = 0.3;

/** The height of each leg's lowest point: a vertex, or else a joint. */
function soleHeights(character: Character, { legs, body, legLength }: Detection, world: readonly Matrix4[]): number[] {
  const groups = legs.map(({ hinges }) => below(hinges[Math.min(1, hinges.length - 1)]).map(({ index }) => index));
  // In the pose that was sampled, only the joints that reach near the floor can hold the lowest vertex.
  const nearFloor = (group: number[]): number[] => {
    const lows = group.map((joint) => body.byIndex.get(joint)).map((joint) => (joint?.solid ? joint.low : -Infinity));
    const ceiling = min(lows.filter(Number.isFinite)) + SAMPLED * legLength;
    return world === body.world ? group.filter((_, at) => lows[at] < ceiling) : group;
  };
  const owned = body.hasMesh ? lowestVertices(character, world, groups.map(nearFloor)) : groups.map(() => Infinity);
  const ceilings = owned.map((height) => height - ON_FLOOR.modelled * legLength);
  // Soles that are weighted to the body show as a part of it that reaches below the knees.
  const inLegs = new Set(legs.flatMap(({ hinges }) => below(hinges[0])));
  const mayBeLoose =
    !body.hasMesh ||
    body.joints.some((joint) => joint.solid && !inLegs.has(joint) && joint.low < body.bottom + legLength / 2);
  const loose = mayBeLoose ? looseSkinOf(character.parts, world, groups, ceilings) : [];
  const lowest = owned.map((height, leg) => min([height, ...(loose[leg] ?? []).map(lowestOf)]));
  return groups.map((group, leg) =>
    Number.isFinite(lowest[leg]) ? lowest[leg] : min(group.map((joint) => positionOf(world[joint]).y)),
  );
}

/** The height of the floor that the file has the character on: in the clip that its pose is from, or else at rest. */
function floorInFile(character: Character, detection: Detection): number {
  const { clip, isMean, body } = detection;
  const { rest } = body;
  // Skinning needs every joint of a skin, and frames have only the character's.
  const frames = clip
    ? (isMean ? body.clips.framesOf(clip) : [body.world]).map((frame) =>
        rest.map((matrix, joint) => frame[joint] ?? matrix),
      )
    : [rest];
  return min(frames.flatMap((world) => soleHeights(character, detection, world)));
}

/** Mends what keeps the legs from standing, and says what it did. */
function standUp(poser: Poser, detection: Detection): string[] {
  const { legs, forward, isMean, body } = detection;
  const steps: string[] = [];
  if (isPosed(detection) || isMean) {
    symmetriseLegs(poser, detection);
    steps.push('made symmetric');
  }
  const isAloft = trails(detection) || (legs.every(isFolded) && (!!detection.belowFeet || detection.wings.length > 0));
  const isRunning = isMean || (isMidStride(detection) && !body.hasMesh);
  const lowered = legs.length === 2 && (isAloft || isRunning) ? legs : [];
  for (const leg of lowered) lowerLeg(poser, leg, forward);
  if (lowered.length) settleFeet(poser, detection);
  const flat = lowered.length || isAllFoot(detection) ? [] : legs.filter(liesFlat);
  for (const leg of flat) archLeg(poser, leg);
  if (lowered.length || flat.length) steps.push('stood up');
  else if (isTilted(detection, steps.length || !body.hasMesh ? undefined : PITCHED)) {
    levelSoles(poser, detection);
    steps.push('tipped onto all its feet');
  } else if (liftBelly(poser, detection)) steps.push('lifted off its belly');
  return steps;
}

/** The neutral pose and its floor, with how they came about. */
export function findNeutralPose(
  character: Character,
  detection: Detection,
): { neutralPose: Pose; floor: number; reason: string } {
  const { skeleton } = character;
  const { legs, legLength, body, pelvis } = detection;
  const poser = new Poser(skeleton, detection);
  const steps = standUp(poser, detection);
  const isReposed = steps.length > 0;
  if (!isNeutral(detection)) {
    symmetriseArms(poser, detection);
    if (!isPosed(detection)) steps.push('with its arms made symmetric');
  }
  if (detection.clip) poser.move(pelvis, across(pelvis.at, positionOf(body.rest[pelvis.index])));

  const soles = soleHeights(character, detection, poser.world());
  // Once reposed, the shortest leg sets the height, since the others can bend.
  const sole = isReposed ? max(soles) : min(soles);
  // A bind pose that stands on 0 is where it was modelled, while a rest pose may be in mid-air.
  const isInPlace =
    detection.pose === skeleton.rest || Math.abs(sole) < AT_ZERO[body.hasMesh ? 'mesh' : 'bare'] * legLength;
  let floor = sole;
  if (!isInPlace || isReposed) {
    floor = floorInFile(character, detection);
    poser.move(pelvis, new Vector3(0, floor - sole, 0));
  }

  // Without a mesh, the joints of fore and hind feet need not be level for their soles to be.
  const tolerance = legLength * (isReposed ? ON_FLOOR.reposed : body.hasMesh ? ON_FLOOR.modelled : Infinity);
  const strays = [...legs.keys()].filter((leg) => Math.abs(soles[leg] - sole) > tolerance && legs[leg].hinges[1]);
  for (const leg of strays) moveFoot(poser, legs[leg], new Vector3(0, sole - soles[leg], 0));
  if (strays.length) {
    floor = min(soleHeights(character, detection, poser.world()));
    steps.push('with every sole set on the floor');
  }
  if (!body.hasMesh && floor > -ON_FLOOR.modelled * legLength && floor < JUST_ABOVE * legLength) floor = 0;
  const neutralPose = poser.pose();
  placeProps(skeleton, neutralPose, detection.grips);
  return { neutralPose, floor, reason: `Stance: ${[detection.source, ...steps].join(', ')}.` };
}

import type { Character } from '../../core/character.ts';
import { clamp, mean, sum } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import { endOfLeg, type FoundLeg, footOf, hipsOf, jointsOfLeg, lineOfLeg, meanLength } from '../anatomy.ts';
import { type BodyJoint, type BodyTree, below, forkOf, hinted, positions, samplesBelow } from '../body-tree.ts';
import { footSwingsIn } from '../clips/relative-motion.ts';
import { alongOf, lateral, type Plane } from '../geometry.ts';
import type { Hint } from '../names.ts';
import { best } from '../score.ts';

/** The offsets along the body that settle a clue: as shares of a leg's length, and of the body's size. */
const CONCLUSIVE = { toe: 1 / 15, knee: 1 / 15, sole: 1 / 5, spine: 1 / 4, tip: 1 / 4, named: 1 / 8 };
/** The lowest share of a leg with no ankle that is taken for its sole. */
const SOLE_HEIGHT = 1 / 4;
/** What each clue is worth. Insects' feet point every way, and an upright body has nothing before or behind. */
const WORTH = {
  feet: 3,
  insectFeet: 0.5,
  knees: 1,
  seat: 1.5,
  kneesOverHocks: 2,
  levelEnds: 1.5,
  uprightEnds: 0.3,
  spine: 1.5,
  namedEnds: 2,
  namedSides: 0.9,
  namedPairs: 3,
  vrm: 10,
  blockbench: 1.5,
  walk: 6,
  otherClip: 2,
};
/** Clues that add up to this leave nothing for the clips to change, and so they are not read. */
const SETTLED = 3;
/** In a stride, a foot swings and a body that is not held in place travels at least these shares of a leg's length. */
const STRIDE = { swing: 0.15, travel: 0.5 };
/** Feet that agree less than this on a heading only swing to and fro, as those of legs with no knees do. */
const MIN_HEADING = 0.2;

/** The one clue that is a guess. */
export const SHAPE_CLUE = 'the shape of head and tail';

/** How strongly something says that the body looks along an axis (positive) or against it. */
interface Clue {
  source: string;
  vote: number;
}

/** `length` against what would be conclusive, from -1 to 1. */
const share = (length: number, conclusive: number): number => clamp(length / conclusive, -1, 1) || 0;

function footClue(leg: FoundLeg, axis: Vector3, length: number): number {
  const foot = footOf(leg);
  const vertexSamples = samplesBelow(foot);
  if (!leg.ankle) {
    const sole = vertexSamples.filter(({ y }) => y < foot.low + SOLE_HEIGHT * length);
    const middle = centroid(positions(below(foot, 'branches')));
    return sole.length ? share(between(middle, centroid(sole)).dot(axis), CONCLUSIVE.sole * length) : 0;
  }
  const ahead = leg.toe?.at ?? (vertexSamples.length ? centroid(vertexSamples) : foot.at);
  return share(between(foot.at, ahead).dot(axis), CONCLUSIVE.toe * length);
}

/** A hind leg's knee points forwards. The clue is weak on two bones, whose one joint may be a bird's backward hock. */
function kneeClue(leg: FoundLeg, axis: Vector3, length: number): number {
  const [hip, knee, next] = lineOfLeg(leg);
  if (!next) return 0;
  const bulge = between(hip, knee).projectOnPlane(between(hip, next).normalize());
  return share(bulge.dot(axis), CONCLUSIVE.knee * length);
}

/** An upright body that sits on the floor has its legs out in front. */
function seatClue(body: BodyTree, legs: readonly FoundLeg[], axis: Vector3, length: number): number {
  const hip = centroid(positions(hipsOf(legs)));
  const top = best(body.joints, ({ solid, end }) => (solid ? end.y : -Infinity))?.end ?? hip;
  const isSeated = hip.y - body.bottom < length / 2 && top.y - hip.y > 2 * Math.abs(between(hip, top).dot(axis));
  return isSeated ? share(between(hip, centroid(legs.map(endOfLeg))).dot(axis), length) : 0;
}

/** Tails are plain chains, while heads fork into jaws, eyes, ears and feelers, and take more vertices. */
function headClue(body: BodyTree, legs: readonly FoundLeg[], axis: Vector3): number {
  const hips = hipsOf(legs);
  const inLegs = new Set(hips.flatMap((hip) => below(hip)));
  const middle = centroid(hips.map(({ at }) => at));
  const rest = body.joints.filter((joint) => joint.solid && !inLegs.has(joint));
  const place = ({ end }: BodyJoint): number => share(between(middle, end).dot(axis), CONCLUSIVE.tip * body.size);
  const tips = rest.filter(({ branches }) => !branches.length);
  const vertices = sum(rest.map((joint) => joint.vertices)) || 1;
  return (mean(tips.map(place)) || 0) + sum(rest.map((joint) => place(joint) * joint.vertices)) / vertices;
}

/** Skeletons are built from the pelvis, so the forelegs hang deeper in the tree than the hind legs. */
function spineClue(legs: readonly FoundLeg[], axis: Vector3, length: number): number {
  const hips = hipsOf(legs).sort((a, b) => a.at.dot(axis) - b.at.dot(axis));
  const [back, front] = [forkOf(hips[0], hips[1]), forkOf(hips[hips.length - 1], hips[hips.length - 2])];
  const hub = back && front && forkOf(back, front);
  return hub ? share(front.at.distanceTo(hub.at) - back.at.distanceTo(hub.at), CONCLUSIVE.spine * length) : 0;
}

function nameClue(body: BodyTree, legs: readonly FoundLeg[], axis: Vector3, isLevel: boolean): number {
  const middle = centroid(positions(hipsOf(legs)));
  const place = (hint: Hint): number => {
    const named = body.joints.filter((joint) => joint.hints.has(hint) && (joint.solid || !joint.hints.has('marker')));
    return named.length
      ? share(
          between(middle, centroid(named.map(({ end }) => end))).dot(axis),
          CONCLUSIVE.named * Math.min(body.size, meanLength(legs)),
        )
      : 0;
  };
  return clamp((isLevel ? place('head') : 0) + place('face') - place('tail'), -1, 1);
}

function sideClue(legs: readonly FoundLeg[], plane: Plane): number {
  const named = (leg: FoundLeg, hint: Hint): number => Number(hinted(jointsOfLeg(leg), hint));
  return mean(
    legs.map((leg) => (named(leg, 'left') - named(leg, 'right')) * Math.sign(lateral(plane, centroid(lineOfLeg(leg))))),
  );
}

/** Legs that are called front ones lie ahead of the others, and hind ones behind. */
function pairClue(legs: readonly FoundLeg[], axis: Vector3): number {
  const middle = centroid(positions(hipsOf(legs)));
  const named = (leg: FoundLeg, hint: Hint): number => Number(hinted(jointsOfLeg(leg), hint));
  return mean(
    legs.map(
      (leg) => (named(leg, 'front') - named(leg, 'hind')) * Math.sign(between(middle, leg.hinges[0].at).dot(axis)),
    ),
  );
}

/** VRM 0 faces -Z and VRM 1 faces +Z. It is believed if the leg that its map calls left is then on the left. */
function vrmClue({ byIndex }: BodyTree, plane: Plane, axis: Vector3, { vrm }: Character): number {
  const [left, right] = ['left', 'right'].map((side) => byIndex.get(vrm?.bones.get(`${side}UpperLeg`) ?? -1));
  if (!left || !right) return 0;
  const stated = Math.round(vrm?.version ? axis.z : -axis.z);
  return stated * between(right.at, left.at).dot(plane.normal) > 0 ? stated : 0;
}

/** The file's own walk travels forwards, and its feet go forwards while they are lifted. */
function clipClue(body: BodyTree, legs: readonly FoundLeg[], axis: Vector3, length: number): Clue[] {
  const { clips } = body;
  const feet = legs.map((leg) => ({ top: leg.hinges[0], foot: footOf(leg), point: endOfLeg(leg) }));
  for (const clip of clips.clips('walk', 'run', 'unknown')) {
    const strides = footSwingsIn(body, clip, feet, axis);
    if (mean(strides.map(({ swing }) => swing)) < STRIDE.swing * length) continue;
    const travel = mean(strides.map((stride) => stride.travel));
    const heading =
      Math.abs(travel) > STRIDE.travel * length ? Math.sign(travel) : mean(strides.map((stride) => stride.heading));
    if (Math.abs(heading) < MIN_HEADING) continue;
    return [
      { source: `the clip "${clip.name}"`, vote: (clips.has('walk', 'run') ? WORTH.walk : WORTH.otherClip) * heading },
    ];
  }
  return [];
}

/** The evidence on whether the plane's normal points to the body's left. */
export function facingClues(body: BodyTree, legs: readonly FoundLeg[], plane: Plane, character: Character): Clue[] {
  const axis = alongOf(plane);
  const length = meanLength(legs);
  // Feet that trail in flight point backwards, and those of a running pose any way.
  const isDown = (leg: FoundLeg): boolean => {
    const reach = between(leg.hinges[0].at, endOfLeg(leg));
    return legs.length > 2 || -reach.y > Math.abs(reach.dot(axis));
  };
  const over = (clue: typeof footClue, some: readonly FoundLeg[]): number =>
    mean(some.map((leg) => (isDown(leg) ? clue(leg, axis, length) : 0))) || 0;
  const isBiped = legs.length <= 2;
  const hocked = legs.filter(({ hinges }) => hinges.length > 2);
  const isLevel =
    !isBiped ||
    body.joints.some((joint) => joint.solid && Math.abs(between(legs[0].hinges[0].at, joint.end).dot(axis)) > length);
  // The shape of head and tail is a guess, which their names replace.
  const named = nameClue(body, legs, axis, isLevel);
  const clues = [
    { source: 'the feet', vote: (legs.length > 4 ? WORTH.insectFeet : WORTH.feet) * over(footClue, legs) },
    {
      source: 'the knees',
      vote: isBiped ? (hocked.length ? WORTH.kneesOverHocks : WORTH.knees) * over(kneeClue, legs) : 0,
    },
    {
      source: SHAPE_CLUE,
      vote: (isLevel ? WORTH.levelEnds : WORTH.uprightEnds) * headClue(body, legs, axis) * (1 - Math.abs(named)),
    },
    {
      source: 'the way it sits',
      vote: isBiped && !legs.some(isDown) ? WORTH.seat * seatClue(body, legs, axis, length) : 0,
    },
    { source: 'the run of the spine', vote: legs.length > 3 ? WORTH.spine * spineClue(legs, axis, length) : 0 },
    { source: 'the names of head and tail', vote: WORTH.namedEnds * named },
    { source: 'the names of the sides', vote: WORTH.namedSides * sideClue(legs, plane) },
    { source: 'the names of the legs', vote: isBiped ? 0 : WORTH.namedPairs * pairClue(legs, axis) },
    { source: 'the VRM specification', vote: WORTH.vrm * vrmClue(body, plane, axis, character) },
    {
      source: "Blockbench's convention",
      vote: /^Blockbench/.test(character.generator ?? '') ? -WORTH.blockbench * axis.z : 0,
    },
  ];
  const isSettled = Math.abs(sum(clues.map(({ vote }) => vote))) >= SETTLED;
  return isSettled ? clues : [...clues, ...clipClue(body, legs, axis, length)];
}

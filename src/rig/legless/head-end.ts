import { principalAxes } from '../../math/principal-axes.ts';
import { clamp, mean, sum } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { between, centroid, UP } from '../../math/vector.ts';
import { type BodyJoint, type BodyTree, below, hinted, samplesBelow } from '../body-tree.ts';
import { lengthAlong } from '../geometry.ts';
import type { Hint } from '../names.ts';
import { best, scoreOf } from '../score.ts';
import { middleOf, type Twins, volumeOf } from './twins.ts';

/** What each clue counts for. Names are seldom wrong about a head or a tail, and shapes often are. */
const END_CLUES = {
  stated: 20,
  names: 6,
  upright: 3,
  sides: 1.5,
  bulk: 1.5,
  taper: 1.5,
  sweep: 2,
  limbs: 1.5,
  stillness: 1.5,
  detail: 1,
  top: 0.4,
  z: 0.4,
};
const FRONT_CLUES = { head: 3, sides: 1.5, trailing: 1, z: 0.5 };

/** The share of a body that counts as one of its ends. */
const END_SHARE = 0.2;

const vote = (value: number): number => clamp(value, -1, 1) || 0;

/** The level way that twins face if their names have their sides right. */
function facingBySides(twins: readonly Twins[]): Vector3 {
  const total = new Vector3();
  for (const { branches, across } of twins) {
    const [first, second] = branches.map(({ solids }) => Number(hinted(solids, 'left')));
    total.addScaledVector(across, first - second);
  }
  return total.cross(UP).normalize();
}

/** How much more the last part of a line turns than the first in the file's own swim, -1 to 1. */
function stillnessOf({ clips }: BodyTree, line: readonly BodyJoint[]): number {
  const [clip] = clips.clips('swim', 'unknown', 'stand');
  if (!clip) return 0;
  const frames = clips.framesOf(clip);
  const [first, last] = [line[0], line[line.length - 1]].map(({ index }) => {
    const ways = [0, 1, 2].map((axis) => frames.map((world) => new Vector3().setFromMatrixColumn(world[index], axis)));
    return sum(ways.map((track) => 1 - centroid(track.map((way) => way.normalize())).length()));
  });
  return vote((last - first) / (last + first + 1e-3));
}

/** How much thicker a line is at its start than at its end, -1 to 1. A tail ends in a point or in a sheet. */
function taperOf(line: readonly BodyJoint[]): number {
  // The middles leave out half of each end's link.
  const length = (lengthAlong(line.map(middleOf)) * line.length) / (line.length - 1);
  const [first, last] = [line, line.toReversed()].map(([end, next, ...others]) => {
    const points = [end, next, ...others.slice(0, others.length / 4)].flatMap(({ vertexSamples }) => vertexSamples);
    const tip = best(points, (point) => between(middleOf(next), point).dot(between(middleOf(next), middleOf(end))));
    return principalAxes(points.filter((point) => tip && point.distanceTo(tip) < END_SHARE * length))[2].spread;
  });
  return vote((3 * (first - last)) / (first + last));
}

/** How surely a line starts with the head: above 0 if it does, and below if it ends with it. */
export function headFirst(
  body: BodyTree,
  line: readonly BodyJoint[],
  twins: readonly Twins[],
  stated: { head?: BodyJoint; forward?: Vector3 },
): number {
  const middles = line.map(middleOf);
  const length = lengthAlong(middles);
  // From 1 at the line's start to -1 at its end.
  const places = line.map((_, i) => 1 - (2 * lengthAlong(middles.slice(0, i + 1))) / length);
  const placeOf = (point: Vector3): number => places[best(line.keys(), (i) => -middles[i].distanceTo(point)) ?? 0];
  const weighed = (weightOf: (joint: BodyJoint) => number): number =>
    sum(line.map((joint, i) => weightOf(joint) * places[i])) / sum(line.map(weightOf));
  const named = (...hints: Hint[]): number => {
    const joints = body.joints.filter((joint) => hints.some((hint) => joint.hints.has(hint)));
    return vote(3 * mean(joints.map((joint) => placeOf(middleOf(joint)))));
  };
  const way = between(middles[line.length - 1], middles[0]).divideScalar(length);
  const inLimbs = new Set(twins.flatMap(({ branches }) => branches.flatMap(({ top }) => below(top))));
  const others = body.joints.filter((joint) => joint.solid && !inLimbs.has(joint));
  const detail = sum(others.map((joint) => joint.vertices * placeOf(middleOf(joint))));
  return scoreOf(END_CLUES, {
    stated: stated.head ? vote(placeOf(middleOf(stated.head))) : vote(stated.forward?.dot(way) ?? 0),
    names: named('head', 'face') - named('tail'),
    upright: Math.abs(way.y) > 0.2 ? way.y : 0,
    sides: vote(facingBySides(twins).dot(way)),
    bulk: vote(4 * weighed(volumeOf)),
    // Fins and wings are swept back.
    sweep: vote(
      3 *
        mean(
          twins.flatMap(({ branches }) =>
            branches.map(({ top, middle }) => between(middle, top.at).normalize().dot(way)),
          ),
        ),
    ),
    taper: taperOf(line),
    top: vote(placeOf(middleOf(best(line, ({ depth }) => -depth) ?? line[0]))),
    limbs: twins.length ? vote(2 * placeOf(twins[0].branches[0].top.at)) : 0,
    stillness: stillnessOf(body, line),
    detail: vote((3 * detail) / sum(others.map(({ vertices }) => vertices))),
    z: way.z,
  });
}

/** The level way that a body with a pair of limbs faces, even if it is upright. `line` starts with the head. */
export function facingOf(body: BodyTree, line: readonly BodyJoint[], twins: readonly Twins[]): Vector3 {
  const [{ across, branches }] = twins;
  const ahead = across.clone().cross(UP);
  const along = between(middleOf(line[line.length - 1]), middleOf(line[0])).normalize();
  const [head] = line;
  const face = body.joints.filter(({ hints }) => hints.has('face'));
  const snout = face.length ? centroid(face.map(middleOf)) : centroid(samplesBelow(head));
  // A wing's skin trails behind its bones.
  const trailing = mean(
    branches.map(({ top, solids, breadth }) => {
      const bones = centroid(solids.map(({ at }) => at));
      return between(centroid(samplesBelow(top)), bones).dot(ahead) / breadth;
    }),
  );
  const isLevel = Math.abs(along.dot(ahead)) > Math.SQRT1_2;
  const score = scoreOf(FRONT_CLUES, {
    head: vote(between(head.at, snout).normalize().dot(ahead)),
    sides: facingBySides(twins).dot(ahead),
    trailing: vote(trailing),
    z: ahead.z,
  });
  return (isLevel ? along.dot(ahead) : score) < 0 ? ahead.negate() : ahead;
}

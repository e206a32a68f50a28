import type { Character } from '../../core/character.ts';
import { type Clip, numbersPerValue, PATHS, type Track } from '../../core/clip.ts';
import { sampleTrack } from '../../core/interpolate.ts';
import { type Player, playerOf } from '../../core/player.ts';
import { movesLegs, type Rig } from '../../core/rig.ts';
import { lineage, transformOf, worldMatrices } from '../../core/skeleton.ts';
import { lerp, mean, radians, range, sum, unwrap } from '../../math/scalar.ts';
import { Matrix4, Quaternion, Vector3 } from '../../math/three.ts';
import { angleAbout, between, centroid, turnLevel, UP } from '../../math/vector.ts';
import { type MeasureContext, measureContextOf } from '../../metrics/context.ts';
import { feetFromHips } from '../../metrics/cycles.ts';
import { steadyCyclesOf } from '../../metrics/steady-cycles.ts';
import { followHips } from '../../metrics/trajectory.ts';

/** A mean cycle has this many keys at least, and no more than twice as many. */
const MIN_KEYS = 60;
/** Hips that are turned less than this from the character's forward were meant to be. */
const MEANT_TURN = radians(40);

/** One cycle of a take, with the steady arc that its hips sway about. */
interface Lap {
  /** Seconds, at each key of the mean cycle. */
  times: number[];
  /** At each key: from the world to a frame that follows the arc, and faces as the hips do on average. */
  frames: Matrix4[];
  /** The length of the arc, and the way that it goes in that frame. */
  travel: Vector3;
  /** Radians by which the frame is turned in the world, half way along. */
  yaw: number;
  /** Along the line on which the feet swing in that frame, forwards. */
  swing: Vector3;
}

function lapOf(context: MeasureContext, play: Player, from: number, to: number, keys: number): Lap {
  const { centre, rig } = context;
  const playLap: Player = (time) => play(from + time);
  const hips = followHips(context, playLap, to - from, keys);
  const turn = hips.yaw[keys] - hips.yaw[0];
  const yaw = mean(hips.yaw.map((angle, k) => angle - turn * (k / keys - 0.5)).subarray(1));
  const yaws = hips.yaw.map((_, k) => yaw + turn * (k / keys - 0.5));
  const places = range(keys + 1, (k) => new Vector3(hips.x[k], 0, hips.z[k]));
  const arcOf = (share: number): number => (Math.abs(turn) < 1e-6 ? share : Math.sin((turn * share) / 2) / (turn / 2));
  const travel = turnLevel(between(places[0], places[keys]), -yaw).divideScalar(arcOf(1));
  const arc = places.map((_, k) => turnLevel(travel.clone().multiplyScalar(arcOf(k / keys)), (yaws[0] + yaws[k]) / 2));
  const start = centroid(places.map((place, k) => between(arc[k], place)).slice(1));
  const frames = arc.map((place, k) =>
    new Matrix4()
      .makeTranslation(centre.x, 0, centre.z)
      .multiply(new Matrix4().makeRotationY(yaws[k]).setPosition(place.add(start)).invert()),
  );
  // The regression of each foot's place on how far ahead it is.
  const swing = new Vector3();
  for (const foot of feetFromHips(context, playLap, { ...hips, yaw: yaws })) {
    const points = range(keys, (k) => new Vector3().fromArray(foot, 3 * k).setY(0));
    const middle = centroid(points);
    for (const point of points) swing.addScaledVector(point.sub(middle), point.dot(rig.forward));
  }
  return { times: range(keys + 1, (k) => lerp(from, to, k / keys)), frames, travel, yaw, swing };
}

/** The mean of several cycles' values at each key, less whatever drift keeps each from closing. */
function meanKeys(path: Track['path'], laps: number[][][]): Float32Array {
  const [size, last] = [numbersPerValue(path), laps[0].length - 1];
  const total = new Float64Array(size * (last + 1));
  // A rotation and its negative are the same, and would cancel.
  const near = (value: number[], other: number[]): number[] =>
    size === 4 && sum(value.map((part, i) => part * other[i])) < 0 ? value.map((part) => -part) : value;
  for (const values of laps) {
    for (let k = 0; k <= last; k++) values[k] = near(values[k], k ? values[k - 1] : laps[0][0]);
    const opening = near(values[0], values[last]);
    for (let at = 0; at < total.length; at++) {
      const [k, i] = [Math.floor(at / size), at % size];
      total[at] += (values[k][i] - (values[last][i] - opening[i]) * (k / last - 0.5)) / laps.length;
    }
  }
  for (let at = 0; size === 4 && at < total.length; at += 4)
    new Quaternion().fromArray(total, at).normalize().toArray(total, at);
  return Float32Array.from(total);
}

/**
 * A walk or a run as one closed cycle: the mean of a loop's cycles, or of a take's steadiest. It goes straight ahead,
 * by root motion if the clip does. Undefined if the clip holds no whole cycle.
 */
export function meanCycleOf(character: Character, rig: Rig, given: Clip): Clip | undefined {
  if (!given.duration || !movesLegs(given, rig)) return undefined;
  const { metadata, ...keys } = given;
  if (metadata?.loop && metadata.direction !== undefined && metadata.cycles === 1) return given;
  const context = measureContextOf(character, rig);
  const found = steadyCyclesOf(context, keys);
  if (!found) return undefined;
  const { clip, bounds, frameRate } = found;
  const { skeleton } = character;
  const duration = (bounds[bounds.length - 1] - bounds[0]) / (bounds.length - 1);
  const frames = Math.max(1, Math.round(duration * frameRate));
  const count = Math.min(frames * Math.ceil(MIN_KEYS / frames), 2 * MIN_KEYS);
  const play = playerOf(skeleton, clip);
  const laps = bounds.slice(1).map((to, i) => lapOf(context, play, bounds[i], to, count));

  // An artist's character faces as it was posed. A recording faces anywhere, and its feet show which way it goes.
  const yaws = laps.map(({ yaw }) => unwrap(yaw, 0));
  const isPosed = !context.isBare && yaws.every((yaw) => Math.abs(yaw) < MEANT_TURN);
  const facing = isPosed ? mean(yaws) : angleAbout(UP, centroid(laps.map(({ swing }) => swing)), rig.forward);
  const travel = turnLevel(centroid(laps.map((lap) => lap.travel)), facing);
  const { centre } = context;
  const ahead = new Matrix4().makeRotationY(facing).setPosition(between(turnLevel(centre.clone(), facing), centre));

  // What lies above the pelvis stays at rest, and hands its motion down to the joints that hang from it.
  const above = lineage(skeleton, rig.pelvis).slice(1);
  const tops = skeleton.order.filter(
    (joint) => !above.includes(joint) && [-1, ...above].includes(skeleton.joints[joint].parent),
  );
  const rest = worldMatrices(skeleton, skeleton.rest);
  const toParents = tops.map((top) => rest[skeleton.joints[top].parent]?.clone().invert() ?? new Matrix4());
  const placed = laps.map(({ times, frames }) =>
    times.map((time, k) => {
      const world = play(time);
      const frame = ahead.clone().multiply(frames[k]);
      return tops.map((top, i) => transformOf(toParents[i].clone().multiply(frame).multiply(world[top])));
    }),
  );
  const times = Float32Array.from({ length: count + 1 }, (_, k) => (duration * k) / count);
  const trackOf = (joint: number, path: Track['path'], values: number[][][]): Track => ({
    joint,
    path,
    interpolation: 'LINEAR',
    times,
    values: meanKeys(path, values),
  });
  const moved = tops.flatMap((top, i) =>
    PATHS.map((path) => {
      const track = trackOf(
        top,
        path,
        placed.map((lap) => lap.map((all) => all[i][path].toArray())),
      );
      const step = between(new Vector3().applyMatrix4(toParents[i]), travel.clone().applyMatrix4(toParents[i]));
      for (let k = 0; path === 'translation' && k <= count; k++)
        new Vector3()
          .fromArray(track.values, 3 * k)
          .addScaledVector(step, k / count)
          .toArray(track.values, 3 * k);
      return track;
    }),
  );
  const others = clip.tracks
    .filter(({ joint }) => !above.includes(joint) && !tops.includes(joint))
    .map((track) =>
      trackOf(
        track.joint,
        track.path,
        laps.map((lap) => lap.times.map((time) => sampleTrack(track, time))),
      ),
    );
  return { name: given.name, duration: times[count], tracks: [...moved, ...others] };
}

import type { Body } from '../../body/body.ts';
import { indexIn, lookUp } from '../../math/curves.ts';
import { degrees, radians, range, tabulate } from '../../math/scalar.ts';
import { smooth } from '../../math/smooth.ts';
import { Vector3 } from '../../math/three.ts';
import { turnLevel } from '../../math/vector.ts';
import { stationAt, surveyCourse } from '../ground/course.ts';
import { placeName } from '../ground/ground-setup.ts';
import type { Path } from '../ground/path.ts';
import type { MotionPlan } from '../motion-plan.ts';
import type { Timeline } from '../timeline.ts';
import { type LevelTrajectory, toWorld, yawAt } from '../trajectory.ts';

/** Where an artist's clip goes by itself. */
export interface ClipTravel {
  /** From its start to its end. */
  samples: number;
  /** How many cycles of a gait it holds. */
  cycles: number;
  /** Writes where it is at a sample on level ground, and returns its yaw there. A loop goes on past both ends. */
  travelAt(sample: number, target: Vector3): number;
}

/** How one play of a clip gets along, whichever way it turns. */
interface Progress {
  /** How far it has gone by each sample. */
  distances: Float64Array;
  /** The level unit vector of root space along which it goes. */
  direction: Vector3;
}

const STATIONS_PER_SIZE = 16;
/** An artist's steps keep their length and their lean, and look wrong past this turn in one cycle. */
const MAX_TURN = radians(75);

export function progressOf({ samples, travelAt }: ClipTravel): Progress {
  const distances = new Float64Array(samples + 1);
  const [before, at, direction] = range(3, () => new Vector3());
  travelAt(0, before);
  for (let sample = 1; sample <= samples; sample++) {
    const yaw = travelAt(sample, at);
    const step = turnLevel(before.subVectors(at, before).setY(0), -yaw);
    distances[sample] = distances[sample - 1] + step.length();
    direction.add(step);
    before.copy(at);
  }
  return { distances, direction: direction.normalize() };
}

/** How many samples, of as many plays as it takes, a clip needs to go `distance`. */
export function samplesFor({ distances }: Progress, distance: number): number {
  const samples = distances.length - 1;
  const plays = Math.floor(distance / distances[samples]);
  return plays * samples + indexIn(distances, distance - plays * distances[samples]);
}

/**
 * A clip's own pace along a path. The body turns so that its travel lies along it.
 *
 * @param end The distance at which the timeline is to end. Default: as far as the clip gets.
 */
export function alongPath(body: Body, clip: ClipTravel, timeline: Timeline, path: Path, end?: number): LevelTrajectory {
  const { samples, cycles } = clip;
  const { distances: own, direction } = progressOf(clip);
  const distanceAt = (sample: number): number => {
    const plays = Math.floor(sample / samples);
    return plays * own[samples] + own[sample - plays * samples];
  };
  const stretch = end === undefined ? 1 : end / distanceAt(timeline.last);
  const distances = tabulate(timeline.count, (k) => stretch * distanceAt(timeline.first + k));
  const spacing = body.size / STATIONS_PER_SIZE;
  const span = [distances[0] - spacing, distances[timeline.count - 1] + spacing] as const;
  const course = surveyCourse(path, () => 0, direction, span, spacing);
  // Each heading is that of the way on to the next station.
  const headings = distances.map((distance) => lookUp(course.headings, stationAt(course, distance) - 0.5));
  const [x, z] = (['x', 'z'] as const).map((axis) => distances.map((distance) => path.pointAt(distance)[axis]));
  return { x, z, yaw: smooth({ values: headings }, samples / cycles) };
}

/** Says where a plan turns most sharply, if that is too sharp for an artist's steps. */
export function findSharpCorner(body: Body, { timeline, root, cycle }: MotionPlan, name: string): string | undefined {
  const reach = cycle / timeline.interval / 4;
  let [sharpest, at] = [0, 0];
  for (let sample = 0; sample <= timeline.last; sample++) {
    const turn = 2 * Math.abs(yawAt(root, sample + reach) - yawAt(root, sample - reach));
    if (turn > sharpest) [sharpest, at] = [turn, sample];
  }
  if (sharpest <= MAX_TURN) return undefined;
  const where = `${placeName(toWorld(root, at, body.centre.clone()))}, ${(at * timeline.interval).toFixed(2)} s into ${name}`;
  return `the path turns by ${Math.round(degrees(sharpest))}° a cycle at ${where}, and the clip's steps stay right up to ${Math.round(degrees(MAX_TURN))}°; widen that corner, or use "gaitbake bake --path", which slows for it`;
}

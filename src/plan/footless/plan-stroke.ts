import { clamp, lerp, range, tabulate, unwrap } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { angleAbout, between, turnLevel, UP } from '../../math/vector.ts';
import type { Scene } from '../cycles.ts';
import { offTheGround } from '../ground/ground-setup.ts';
import type { Path } from '../ground/path.ts';
import { looped, openTimeline, type Seconds } from '../timeline.ts';
import { entriesFor, overGround, toRoot, trajectoryWith } from '../trajectory.ts';
import type { FootlessPlan, Moment, Mover, Stroke } from './stroke.ts';

/** Where a stroke is to go, and when. */
export interface Journey {
  path: Path;
  distanceAt(time: Seconds): number;
  /** Frames of the whole clip, and of one loop if it repeats. */
  frames: number;
  loop?: number;
  fps: number;
  /** Seconds to a beat, where that does not change with the speed. */
  period?: Seconds;
  /** How far the body is keyed above where it was modelled. */
  lift: number;
}

/** Enough samples to a beat that a body on the ground keeps to its track between any two of them. */
const TRACK_SAMPLES = 56;
/** The hardest turn that a body shows, against that of a turning loop. */
const MAX_TURN = 1.6;
/** Seconds to a beat of a body that has stopped, and has no beat of its own then. */
export const RESTING_PERIOD = 4;

/** The circle that leaves `start` along `forward`, to the left if `radius` is above 0. */
export function circlePath(start: Vector3, forward: Vector3, radius: number): Path {
  const arm = forward.clone().cross(UP).multiplyScalar(radius);
  const centre = between(arm, start);
  return { length: Infinity, pointAt: (distance) => turnLevel(arm.clone(), distance / radius).add(centre) };
}

/** Takes a stroke along a path: the root keeps to it, banked into its bends, and the beat goes with the speed. */
export function planStroke(
  { body, parts }: Mover,
  stroke: Stroke,
  journey: Journey,
  { ground, placement }: Scene,
): FootlessPlan {
  const { path, distanceAt, frames, loop, period, lift } = journey;
  const perFrame = stroke.liesDown ? Math.ceil(TRACK_SAMPLES / (stroke.period * journey.fps)) : 1;
  const rate = perFrame * journey.fps;
  const open = openTimeline(1 / rate, perFrame, perFrame * frames, 0);
  const timeline = loop ? looped(open, perFrame * loop) : open;
  const count = entriesFor(timeline);
  const distances = tabulate(count, (k) => distanceAt(k / rate));
  const points = range(count, (k) => path.pointAt(distances[k]));
  const off = points.findIndex(({ x, z }) => ground.terrain && ground.terrain.heightAt(x, z) === undefined);
  if (off >= 0) throw offTheGround(points[off], `after ${(off / rate).toFixed(1)} s`);

  // A body takes the mean heading of the stretch that it covers, so a kink in the path does not jerk it.
  const reach = Math.max(parts.axis.length, stroke.liesDown ? 0 : stroke.stride) / 4;
  const headingAt = (distance: number): number =>
    angleAbout(UP, body.forward, between(path.pointAt(distance - reach), path.pointAt(distance + reach)));
  let heading = 0;
  const yaw = distances.map((distance) => (heading = unwrap(headingAt(distance), heading)));
  let phase = 0;
  const moments = range(count, (k): Moment => {
    const distance = distances[k];
    const speed = (distanceAt((k + 0.5) / rate) - distanceAt((k - 0.5) / rate)) * rate;
    const pace = (speed * stroke.period) / stroke.stride;
    const [behind, ahead] = [-reach, reach].map((gap) => headingAt(distance + gap));
    const bend = (stroke.radius * (unwrap(ahead, behind) - behind)) / (2 * reach);
    const moment = {
      phase: period ? k / rate / period : phase,
      pace,
      turn: clamp(bend, -MAX_TURN, MAX_TURN),
      distance,
    };
    phase +=
      Math.max(0, lerp(1 / (stroke.idlePeriod ?? RESTING_PERIOD), 1 / stroke.period, Math.sqrt(Math.max(0, pace)))) /
      rate;
    return moment;
  });

  const level = { x: tabulate(count, (k) => points[k].x), z: tabulate(count, (k) => points[k].z), yaw };
  const followed = overGround(body, level, timeline, ground, Math.max(stroke.period, 1) * rate);
  const anchor = parts.axis.stations[stroke.anchor];
  const root = trajectoryWith(followed, {
    anchor,
    y: followed.y.map((y) => y + anchor.y - body.rig.floor + lift),
    tilt: stroke.liesDown
      ? undefined
      : {
          forward: body.forward,
          pitch: tabulate(count, (k) => -Math.atan(followed.gradeAhead[k]) * Math.min(1, moments[k].pace)),
          roll: tabulate(count, (k) => -stroke.bank * moments[k].turn * Math.min(1, moments[k].pace)),
        },
  });
  const course = { path, surface: ground.surface, isUneven: Boolean(ground.terrain) };
  const shapes = range(timeline.count, (k) =>
    stroke.shapeAt(moments[k], course, (point: Vector3) => toRoot(root, k, point)),
  );
  const steps = body.legs.map(() => []);
  return {
    timeline,
    root,
    steps,
    cycle: period ?? stroke.period,
    gravity: 0,
    ground,
    placement,
    anchor: stroke.anchor,
    shapes,
  };
}

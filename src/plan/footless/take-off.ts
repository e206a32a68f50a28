import { hermite } from '../../math/curves.ts';
import { clamp, range, smoothstep, square, tabulate } from '../../math/scalar.ts';
import { UP } from '../../math/vector.ts';
import type { Scene } from '../cycles.ts';
import { gravityFor } from '../gait/pace.ts';
import { openTimeline } from '../timeline.ts';
import { overGround, trajectoryWith } from '../trajectory.ts';
import type { Flight } from './fly.ts';
import type { FootlessPlan, Mover, Shape } from './stroke.ts';

/** How much of the flying pose each part has at one sample. The rest is the standing pose. */
export interface Airborne {
  wings: number;
  body: number;
  /** How deep the crouch is, 0 to 1, or undefined once the feet are up. */
  crouch?: number;
}

/** A flight that begins or ends standing. */
export interface TakeOffPlan extends FootlessPlan {
  readonly airborne: readonly Airborne[];
}

/** The crouch's depth in body sizes, which is less on many legs, and how far through the time on the ground it is deepest. */
const CROUCH = { depth: 0.2, at: 0.62 };
/** The time on the ground: in the time that the body takes to fall a leg's length, and at least in seconds and in beats. */
const GROUNDED = { falls: 1.5, seconds: 0.36, beats: 0.6 };
/** A landing takes this much longer to settle and fold its wings. */
const SETTLING = 1.5;
/** The least seconds and beats between the ground and level flight. */
const CLIMB = { seconds: 1, beats: 2 };

/** 0 until `x` is near 0, and then `x`, with the corner rounded over `ease` either side. */
const ramp = (x: number, ease: number): number => (x >= ease ? x : square(Math.max(0, x + ease)) / (4 * ease));

/** Keeps each wing from beating lower than a floor that is `depth` below the neutral pose's. */
function keepWingsUp({ body, parts }: Mover, { wings }: Shape, depth: number, share: number): void {
  wings?.turns.forEach((turns, i) => {
    const { shoulder, length } = parts.wings[i];
    const lowest = -Math.asin(clamp((0.8 * (shoulder.y - body.rig.floor + depth)) / length, 0, 1));
    for (const turn of turns) turn.raise += share * ramp(lowest - turn.raise, 0.2);
  });
}

/**
 * From standing to level flight at `lift` above the floor, or with `lands` the other way. The body crouches as the
 * wings go up, leaps on the first downstroke, and leans from a hover into its flight as it gathers speed.
 */
export function planTakeOff(
  mover: Mover,
  flight: Flight,
  lift: number,
  fps: number,
  lands: boolean,
  { start, ground, placement }: Scene,
): TakeOffPlan {
  const { body, parts } = mover;
  const { period, stride } = flight;
  const fall = Math.sqrt((2 * body.legLength) / gravityFor(body));
  const wanted = Math.max(GROUNDED.falls * fall, GROUNDED.seconds, GROUNDED.beats * period) * (lands ? SETTLING : 1);
  const grounded = Math.round(wanted * fps) / fps;
  const climb = period * Math.max(CLIMB.beats, Math.ceil(CLIMB.seconds / period));
  const frames = Math.round((grounded + climb) * fps);
  const timeline = openTimeline(1 / fps, 1, frames, 0);
  const speed = stride / period;
  const dip = (CROUCH.depth * body.size) / Math.max(1, body.legs.length / 4);
  const deepest = grounded * (lands ? 1 - (1 - CROUCH.at) / SETTLING : CROUCH.at);
  const leap = (2 * dip) / (grounded - deepest);
  const rising = Math.min(climb, (3 * lift) / leap);

  // Times count from the standing end, so that a landing is a take-off backwards, but for the wings' beat.
  const times = tabulate(frames + 1, (k) => (lands ? frames - k : k) / fps);
  const heightAt = (time: number): number => {
    if (time < deepest) return -dip * smoothstep(0, deepest, time);
    if (time < grounded) return -dip * (1 - square((time - deepest) / (grounded - deepest)));
    return hermite(0, leap * rising, lift, 0, Math.min(1, (time - grounded) / rising));
  };
  const flownAt = (time: number): number => {
    const share = Math.max(0, time - grounded) / climb;
    return speed * climb * square(share) * share * (1 - share / 2);
  };
  const gone = times.map((time) => Math.abs(flownAt(time) - flownAt(times[0])));
  const level = {
    x: gone.map((distance) => start.x + distance * body.forward.x),
    z: gone.map((distance) => start.z + distance * body.forward.z),
    yaw: new Float64Array(frames + 1),
  };
  const anchor = parts.axis.stations[flight.anchor];
  const root = trajectoryWith(overGround(body, level, timeline, ground, frames), {
    anchor,
    y: times.map((time) => anchor.y + heightAt(time)),
  });
  const shapes = range(frames + 1, (k) => {
    const time = times[k];
    const beats = ramp((time - grounded) / period, 0.2);
    const pace = smoothstep(grounded, grounded + climb, time);
    const shape = flight.flapping({ phase: lands ? -beats : beats, pace, turn: 0, distance: gone[k] }, 1);
    keepWingsUp(mover, shape, heightAt(time), 1 - pace);
    return shape;
  });
  const airborne = Array.from(times, (time) => ({
    wings: smoothstep(0, 0.9 * grounded, time),
    body: smoothstep(grounded, grounded + Math.max(rising, climb / 2), time),
    crouch: time < grounded + 1e-9 ? -heightAt(time) / dip : undefined,
  }));
  const [land, off] = lands ? [frames / fps - grounded, frames / fps] : [0, grounded];
  const steps = body.legs.map(({ end }) => {
    const place = end.clone().addScaledVector(body.forward, lands ? gone[frames] : 0);
    return [{ land, lift: off, place: place.setY(body.rig.floor), normal: UP.clone(), yaw: 0 }];
  });
  return {
    timeline,
    root,
    steps,
    cycle: period,
    gravity: 0,
    ground,
    placement,
    anchor: flight.anchor,
    shapes,
    airborne,
  };
}

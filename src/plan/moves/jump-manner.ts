import type { PreparedBody } from '../../body/prepare.ts';
import { cosine } from '../../math/harmonics.ts';
import { fraction, lerp, radians, smoothstep, square } from '../../math/scalar.ts';
import { memoize } from '../../support/memoize.ts';
import type { Stride } from '../gait/stride.ts';
import { hasPosedHips } from '../like/like-balance.ts';
import { mannerOf } from '../manner/gait-manner.ts';
import { addManner, addScaled, combineManners, emptyTrack, type Manner, type MannerTrack } from '../manner/manner.ts';
import { durationOf, frameIn, overTime, type Seconds, type Timeline } from '../timeline.ts';
import { addCrouch } from './crouch.ts';
import { addJumpGestures, type JumpKey } from './jump-gestures.ts';
import type { Jump, JumpTimes } from './leap.ts';
import { stands } from './pacing.ts';
import { addLoopManner, awayFromJoins, frameOf, timeScaleOf } from './transition.ts';

/** Seconds for a person. */
const FALL_CYCLE = 1;
/** What a falling body does, over the pose at the top of a jump: the arms row for balance, and the hips drift. */
const FLAILING: Manner = {
  pelvisUp: cosine(0.012, 0.1),
  pelvisAhead: cosine(0.02, 0.35),
  hipsYaw: cosine(radians(4), 0.2),
  chestYaw: cosine(radians(-3), 0.3),
  chestRoll: cosine(radians(2), 0.5),
  leftSwing: cosine(radians(11), 0.25),
  rightSwing: cosine(radians(11), 0.75),
  leftSpread: cosine(radians(7), 0.5),
  rightSpread: cosine(radians(7), 0),
  tailMiddleYaw: cosine(radians(14), 0.4),
  tailTipYaw: cosine(radians(20), 0.6),
};
/** In shares of the body's size: how far a runner's hips sink in the steps before and after the flight. */
const [GATHER, GIVE] = [0.05, 0.09];
/** The hips go back under a chest that leans over a crouch, by this share of how far they sink. */
const COUNTERWEIGHT = 0.42;

export const fallTime = (body: PreparedBody, idle: Stride): Seconds =>
  frameOf(idle) * Math.ceil((FALL_CYCLE * timeScaleOf(body)) / frameOf(idle) - 1e-6);

const postures = new WeakMap<Stride, Manner>();

/** How the idle holds the body, without its motion. Key poses are laid over it. */
const postureOf = (body: PreparedBody, idle: Stride): Manner =>
  memoize(postures, idle, () => combineManners([mannerOf(body, idle)], ([[mean]]) => [mean]));

export function fallManner(body: PreparedBody, idle: Stride, timeline: Timeline): MannerTrack {
  const manner = emptyTrack(timeline.count);
  const phases = overTime(timeline, (time) => time / durationOf(timeline));
  for (const part of [postureOf(body, idle), FLAILING]) addManner(manner, part, 0, phases);
  addJumpGestures(
    body,
    manner,
    timeline,
    [0, 1].map((time) => [time, 'falling']),
    0,
  );
  return manner;
}

/** How far the hips are above where the legs would hold them, at a time when a foot is down. */
function riseAt({ size }: PreparedBody, { from, to }: Jump, times: JumpTimes, time: Seconds): number {
  const { leap, off, down, timeline } = times;
  const { depth, give, extension, crouch, absorb } = leap;
  const duration = durationOf(timeline);
  if (to && !stands(to)) {
    const stance = to.stride.stanceShare * to.stride.pace.duration;
    const gathered = from
      ? smoothstep(Math.max(0, off - 1.5 * stance), off - 0.55 * stance, time) *
        smoothstep(off, off - 0.55 * stance, time)
      : 0;
    const given =
      smoothstep(down, down + 0.55 * stance, time) * smoothstep(down + 1.5 * stance, down + 0.55 * stance, time);
    return -size * (GATHER * gathered + GIVE * given);
  }
  if (from && time < crouch) return -depth * smoothstep(0, crouch, time);
  if (from && time < off) return lerp(-depth, extension, square((time - crouch) / (off - crouch)));
  if (!to) return extension * smoothstep(duration, off, time);
  if (!from && time < down + absorb) return -give * smoothstep(0, down + absorb, time);
  if (time < down + absorb) return lerp(-give, extension, square(Math.min(1, 1 - (time - down) / absorb)));
  return -give * smoothstep(duration, down + absorb, time);
}

function keysOf({ from, to }: Jump, { leap, off, down, timeline }: JumpTimes): JumpKey[] {
  const duration = durationOf(timeline);
  const { vigour } = leap;
  const stance = to && !stands(to) ? to.stride.stanceShare * to.stride.pace.duration : 0;
  const air = down - off;
  const lowest = down + (stance ? 0.7 * stance : 1.3 * leap.absorb);
  const frame = frameIn(timeline);
  const crouched = Math.max(2 * frame, stance ? off - 0.5 * stance : 0.95 * leap.crouch);
  const leaving: JumpKey[] = [
    [Math.max(frame, stance && off - 2.5 * stance), 'loop'],
    [crouched, 'crouch', stance ? 1 : vigour * Math.min(1, Math.sqrt(leap.depth / leap.give))],
    [Math.max(off, crouched) + (to ? 0.12 : 0.3) * air, 'takeOff', vigour],
  ];
  const landing: JumpKey[] = [
    [Math.min(lowest, (down + duration) / 2), 'give', vigour],
    [Math.min(duration - frame, stance ? down + 3 * stance : Infinity), 'loop'],
  ];
  if (!from) return [[frame, 'falling'], ...landing];
  if (!to) return [...leaving, [duration - frame, 'falling']];
  return [...leaving, [off + 0.5 * air, 'top', vigour], [down, 'touchDown', vigour], ...landing];
}

/** What the body does above the legs in a jump: each loop's manner gives way to key poses, which take it through the air. */
export function jumpManner(body: PreparedBody, jump: Jump, times: JumpTimes): MannerTrack {
  const { idle, from, to } = jump;
  const { timeline, off, down, landing, last } = times;
  const { legs, size } = body;
  const duration = durationOf(timeline);
  const keys = keysOf(jump, times);
  const manner = emptyTrack(timeline.count);
  const [leaving, arriving] = [
    overTime(timeline, (time) => (from ? smoothstep(keys[2][0], keys[1][0], time) : smoothstep(keys[1][0], 0, time))),
    overTime(timeline, (time) =>
      to
        ? smoothstep(down, lerp(keys[keys.length - 2][0], keys[keys.length - 1][0], 0.3), time)
        : smoothstep(off, duration, time),
    ),
  ];
  const posed = new Float64Array(timeline.count).fill(1);
  for (const [i, end] of [from, to].entries()) {
    const weights = [leaving, arriving][i];
    if (!end) {
      const cycle = fallTime(body, idle);
      const phases = overTime(timeline, (time) => (time - i * duration) / cycle);
      addManner(manner, FLAILING, 0, phases, weights);
      continue;
    }
    addLoopManner(
      body,
      manner,
      timeline,
      end.stride,
      i * duration - (i ? last : end.phase) * end.stride.pace.duration,
      weights,
    );
    for (let slot = 0; slot < posed.length; slot++) posed[slot] -= weights[slot];
  }
  addManner(manner, postureOf(body, idle), 0, posed, posed);
  const runs = to !== undefined && !stands(to);
  const isLeftLeading = Math.abs(fraction(landing) - 0.5) > 0.25;
  addJumpGestures(body, manner, timeline, keys, runs ? (isLeftLeading ? 1 : -1) : 0);

  const depths = overTime(timeline, (time) => -riseAt(body, jump, times, time));
  addCrouch(body, manner, depths);
  // The solver leaves an artist's bounce as it is posed, so the flight has to be posed too.
  if (from && runs && hasPosedHips(body, to.stride)) {
    const arcAt = (time: Seconds): number => Math.max(0, (times.leap.gravity * (time - off) * (down - time)) / 2);
    addScaled(manner.pelvisUp, overTime(timeline, arcAt), 1 / size);
  }
  if (legs.length > 2 || runs) return manner;
  const free = awayFromJoins(timeline, 3 * frameIn(timeline));
  depths.forEach((depth, slot) => {
    manner.pelvisAhead[slot] -= (COUNTERWEIGHT * free[slot] * depth * smoothstep(0, 0.15 * size, depth)) / size;
  });
  return manner;
}

import type { HangingArm } from '../body/arm-fit.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { Posture } from '../core/posture.ts';
import { max, radians, range, wrap } from '../math/scalar.ts';
import { armChannel, type MannerTrack } from '../plan/manner/manner.ts';
import type { LayerSettings } from '../plan/motion-plan.ts';
import { ArmCollider } from './arm-collider.ts';
import { eased, type Frames, slotAt } from './frames.ts';

const CHANNELS = ['Spread', 'Swing', 'Twist', 'Elbow', 'Droop'] as const;

/** One way to move an arm out of the body or off the floor. */
interface Correction {
  /** How far each channel goes for a radian of it. */
  shares: Partial<Record<(typeof CHANNELS)[number], number>>;
  /** The most radians of it, and the cycles over which it comes and goes. */
  max: number;
  span: number;
  depthOf(collider: ArmCollider, posture: Posture, frame: number): number;
}

/** Off the floor, the elbow bends and goes back and out, so that the hand stays beside the body. */
const LIFT: Correction = {
  shares: { Elbow: 1, Spread: 0.5, Swing: -0.45 },
  max: radians(100),
  span: 1.5,
  depthOf: (collider, _, frame) => collider.depthInFloor(frame),
};
/** Out of the body, the arm goes out and turns its forearm outwards. */
const OPEN: Correction = {
  shares: { Spread: 0.6, Twist: -1 },
  max: radians(64),
  span: 0.8,
  depthOf: (collider, posture) => collider.depthInBody(posture),
};
/** An arm that a stout body already holds out only turns: more spread would put it in a T. */
const TURN_OUT: Correction = { ...OPEN, shares: { Twist: -1 }, max: radians(40) };
const STOUT = radians(40);
/** What cannot pass beside a wide head or a hat goes under it. */
const LOWER: Correction = {
  shares: { Elbow: -0.6, Swing: -0.3, Droop: 0.3, Twist: -0.3 },
  max: radians(60),
  span: 1.5,
  depthOf: (collider, posture, frame) => Math.max(collider.depthInBody(posture), collider.depthInFloor(frame)),
};
const TRIES_PER_CYCLE = 12;
const STEP = radians(4);
/** A radian of correction costs as much as this many arm lengths of depth. */
const EFFORT = 0.1;

/** An arm whose manner is being corrected. */
interface CorrectedArm {
  collider: ArmCollider;
  /** Its own copy of each of `CHANNELS`. */
  columns: Float64Array[];
  /** The frames at which it may be in the floor, and in the body. */
  low: Set<number>;
  deep: Set<number>;
}

function apply({ columns }: CorrectedArm, { shares }: Correction, slot: number, amount: number): void {
  for (let i = 0; i < CHANNELS.length; i++) columns[i][slot] += amount * (shares[CHANNELS[i]] ?? 0);
}

/** How much of a correction each frame needs. */
interface Amounts {
  correction: Correction;
  needs: Float64Array;
  cost: number;
  /** Whether that clears every frame. */
  clears: boolean;
}

/** At each of some frames, the least of a correction that clears the arm, or else the amount that does most good. */
function amountsOf(arm: CorrectedArm, correction: Correction, frames: Frames, colliding: Iterable<number>): Amounts {
  const needs = new Float64Array(frames.count);
  const effort = EFFORT * arm.collider.fit.length;
  let [total, clears] = [0, true];
  for (const frame of colliding) {
    const [posture, slot] = [frames.load(frame), slotAt(frames, frame)];
    let [before, cost] = [Infinity, Infinity];
    for (let amount = 0; before > 0 && amount <= correction.max; amount += STEP) {
      apply(arm, correction, slot, amount);
      arm.collider.place(posture, frame);
      apply(arm, correction, slot, -amount);
      const depth = correction.depthOf(arm.collider, posture, frame);
      if (depth <= 0) [needs[frame], cost] = [amount + (STEP * depth) / (before - depth), effort * amount];
      else if (depth + effort * amount < cost) [needs[frame], cost] = [amount, depth + effort * amount];
      before = depth;
    }
    total += cost;
    clears &&= before <= 0;
  }
  return { correction, needs, cost: total, clears };
}

function applyEased(arm: CorrectedArm, { correction, needs }: Amounts, frames: Frames): void {
  if (!needs.some(Boolean)) return;
  const amounts = eased(frames, needs, correction.span * frames.plan.cycle);
  for (let frame = 0; frame < frames.count; frame++) apply(arm, correction, slotAt(frames, frame), amounts[frame]);
}

const isSlight = ({ needs }: Amounts): boolean => max(needs) <= 2 * STEP;

const everyFrame = ({ count }: Frames): number[] => range(count, (frame) => frame);

/** Applies a correction, or else `other` if that is cheaper: one for the whole clip, so that the arm does not dither. */
function correct(
  arm: CorrectedArm,
  frames: Frames,
  colliding: Iterable<number>,
  correction: Correction,
  other?: Correction,
): void {
  const first = amountsOf(arm, correction, frames, colliding);
  const second = other && !(first.clears && isSlight(first)) && amountsOf(arm, other, frames, colliding);
  const chosen = second && second.cost < first.cost ? second : first;
  applyEased(arm, chosen, frames);
  // Easing a large correction in can carry a hand that was clear on one side of an obstacle into it.
  if (chosen.clears && !isSlight(chosen))
    applyEased(arm, amountsOf(arm, chosen.correction, frames, everyFrame(frames)), frames);
}

/** Bare hands move smoothly, so over even ground only a few frames are tried, and a hit marks those round it. */
function findCollisions(arms: readonly CorrectedArm[], frames: Frames): void {
  const { ground, cycle } = frames.plan;
  const isSmooth = !ground.terrain && arms.every(({ collider }) => !collider.fit.load);
  const step = isSmooth ? Math.ceil(Math.round(cycle / frames.interval) / TRIES_PER_CYCLE) || 1 : 1;
  for (let frame = 0; frame < frames.count; frame += step) {
    const posture = frames.load(frame);
    for (let i = 0; i < arms.length; i++) {
      const { collider, low, deep } = arms[i];
      collider.place(posture, frame);
      const isLow = collider.depthInFloor(frame) > 0;
      const isDeep = collider.depthInBody(posture) > 0;
      for (let near = frame - step + 1; near < frame + step; near++) {
        if (isLow) low.add(wrap(near, frames.count));
        if (isDeep) deep.add(wrap(near, frames.count));
      }
    }
  }
}

/**
 * The plan's manner, changed on whole frames so that these arms, and what they hold, keep off the ground and out of
 * the moving body. An arm that the user has drawn in by its spread stays that much nearer than clear, and an
 * artist's own stays as near as it was made.
 */
export function clearArms(
  body: PreparedBody,
  frames: Frames,
  fits: readonly HangingArm[],
  planned: MannerTrack,
  armSpread: LayerSettings['armSpread'],
): MannerTrack {
  const manner = { ...planned };
  const arms = fits.map((fit): CorrectedArm => {
    const names = CHANNELS.map((channel) => armChannel(fit.arm.side, channel));
    // Arms on one side share a manner, so the second takes the first one's copy.
    for (const name of names) if (manner[name] === planned[name]) manner[name] = planned[name].slice();
    return {
      collider: new ArmCollider(body, frames, fit, manner),
      columns: names.map((name) => manner[name]),
      low: new Set(),
      deep: new Set(),
    };
  });
  const drawIn = (sign: number): void => {
    for (const side of ['left', 'right'] as const) {
      const [name, tuck] = [armChannel(side, 'Spread'), armSpread[side]];
      if (tuck >= 0 || manner[name] === planned[name]) continue;
      for (let slot = 0; slot < manner[name].length; slot++) manner[name][slot] += sign * radians(tuck);
    }
  };

  drawIn(-1);
  if (arms.length) findCollisions(arms, frames);
  for (const arm of arms) {
    correct(arm, frames, arm.low, LIFT);
    if (planned.details) continue;
    const outwards = arm.collider.fit.spread > STOUT ? TURN_OUT : OPEN;
    correct(arm, frames, arm.low.size ? everyFrame(frames) : arm.deep, outwards, LOWER);
  }
  drawIn(1);
  return manner;
}

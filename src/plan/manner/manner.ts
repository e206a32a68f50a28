import type { Side } from '../../core/rig.ts';
import { added, type Harmonics, scaled } from '../../math/harmonics.ts';
import { max, range, TAU } from '../../math/scalar.ts';
import { memoize } from '../../support/memoize.ts';

/**
 * Yaw is to the left, pitch forwards, and roll lifts the left side; each is in radians, against root space.
 * The pelvis's shifts are in shares of the body's size. A tail's three places each give the bend that the whole tail
 * would have if all of it bent so.
 */
const BODY_CHANNELS = [
  'pelvisLeft',
  'pelvisAhead',
  'pelvisUp',
  'hipsYaw',
  'hipsPitch',
  'hipsRoll',
  'chestYaw',
  'chestPitch',
  'chestRoll',
  'neckPitch',
  'headYaw',
  'headPitch',
  'headRoll',
  'tailBaseYaw',
  'tailMiddleYaw',
  'tailTipYaw',
  'tailBaseLift',
  'tailMiddleLift',
  'tailTipLift',
  'tailDroop',
  'wingFold',
] as const;

/** Radians from an arm that hangs just clear of the body with its palm inwards, in the order that they are applied. */
export const ARM_CHANNELS = [
  // The collarbone, against the chest: forwards, then up. It moves the shoulder, and does not turn the arm.
  'Reach',
  'Shrug',
  // The upper arm: outwards, forwards, then about its own length, which takes a bent forearm inwards.
  'Spread',
  'Swing',
  'Twist',
  'Elbow',
  // The hand: backwards, the palm's turn to the back, then towards the palm.
  'Droop',
  'Pronation',
  'Flex',
  // Each finger joint's bend, and how far the thumb closes on the forefinger.
  'Curl',
  'Thumb',
] as const;

export type ArmChannel = (typeof ARM_CHANNELS)[number];
export type MannerChannel = (typeof BODY_CHANNELS)[number] | `${'left' | 'right'}${ArmChannel}`;

const namesOn = (side: 'left' | 'right') =>
  Object.fromEntries(ARM_CHANNELS.map((channel) => [channel, side + channel])) as Record<ArmChannel, MannerChannel>;
const [LEFT_ARM, RIGHT_ARM] = [namesOn('left'), namesOn('right')];

export const armChannel = (side: Side, channel: ArmChannel): MannerChannel =>
  (side === 'right' ? RIGHT_ARM : LEFT_ARM)[channel];

export const MANNER_CHANNELS: readonly MannerChannel[] = [
  ...BODY_CHANNELS,
  ...ARM_CHANNELS.flatMap((channel) => [armChannel('left', channel), armChannel('right', channel)]),
];

/**
 * What the channels leave out of an artist's clip, by joint of the artist's own rig: a further bend as the three parts of
 * its axis times its angle and, if it has three more, a shift in world units.
 */
export type Details<Curve> = Map<number, Curve[]>;

/** What the body does above the legs over one cycle, free of bone axes and sizes. A missing channel is 0. */
export type Manner = Partial<Record<MannerChannel, Harmonics>> & { details?: Details<Harmonics> };

/** The manner whose every curve `combine` makes from those of some others. A detail has no channel. */
export function combineManners(
  manners: readonly Manner[],
  combine: (curves: Harmonics[], channel?: MannerChannel) => Harmonics,
): Manner {
  const combined: Manner = {};
  for (const channel of MANNER_CHANNELS) {
    if (manners.some((each) => each[channel]))
      combined[channel] = combine(
        manners.map((each) => each[channel] ?? [0]),
        channel,
      );
  }
  for (const joint of new Set(manners.flatMap(({ details }) => [...(details?.keys() ?? [])]))) {
    const own = manners.map(({ details }) => details?.get(joint) ?? []);
    const curves = range(max(own.map(({ length }) => length)), (part) =>
      combine(own.map((parts) => parts[part] ?? [0])),
    );
    combined.details ??= new Map();
    combined.details.set(joint, curves);
  }
  return combined;
}

/** All of several manners at once, none of which has details. */
export function sumManners(...manners: readonly Omit<Manner, 'details'>[]): Manner {
  const total: Manner = {};
  for (const manner of manners) {
    for (const channel of Object.keys(manner) as MannerChannel[]) {
      const curve = manner[channel];
      total[channel] = total[channel] ? added(total[channel], curve ?? 0) : curve;
    }
  }
  return total;
}

/** The manner that is `share` of the way from one to another. */
export const mixManners = (from: Manner, to: Manner, share: number): Manner =>
  combineManners([from, to], ([one, other]) => added(scaled(one, 1 - share), scaled(other, share)));

/** Each channel's value, and each detail's, at each sample that is solved. */
export type MannerTrack = Record<MannerChannel, Float64Array> & { details?: Details<Float64Array> };

export function emptyTrack(count: number): MannerTrack {
  const buffer = new ArrayBuffer(8 * MANNER_CHANNELS.length * count);
  const columns = MANNER_CHANNELS.map((channel, i) => [channel, new Float64Array(buffer, 8 * i * count, count)]);
  return Object.fromEntries(columns);
}

/** Adds `factor` times some values to a column, from the slot `from` on. */
export function addScaled(column: Float64Array, values: Float64Array, factor: number, from = 0): void {
  for (let k = 0; k < values.length; k++) column[from + k] += factor * values[k];
}

/** The wave that the term `at` of a curve is the weight of, at each phase, and times each of `weights`. */
function waveOf(at: number, phases: Float64Array, weights: Float64Array): Float64Array {
  const wave = weights.slice();
  const [rate, lag] = [TAU * Math.ceil(at / 2), at % 2 ? 0 : TAU / 4];
  for (let k = 0; at && k < wave.length; k++) wave[k] *= Math.cos(rate * phases[k] - lag);
  return wave;
}

/** Adds a manner to the slots of a track from `from` on, at one phase and one weight for each. */
export function addManner(
  track: MannerTrack,
  manner: Manner,
  from: number,
  phases: Float64Array,
  weights: Float64Array = new Float64Array(phases.length).fill(1),
): void {
  const waves: Float64Array[] = [];
  const add = (column: Float64Array, curve: Harmonics = []): void => {
    for (let at = 0; at < curve.length; at++) {
      if (!curve[at]) continue;
      waves[at] ??= waveOf(at, phases, weights);
      addScaled(column, waves[at], curve[at], from);
    }
  };
  for (const channel of MANNER_CHANNELS) add(track[channel], manner[channel]);
  for (const [joint, curves] of manner.details ?? []) {
    track.details ??= new Map();
    const columns = memoize(track.details, joint, () => []);
    curves.forEach((curve, part) => {
      columns[part] ??= new Float64Array(track.hipsYaw.length);
      add(columns[part], curve);
    });
  }
}

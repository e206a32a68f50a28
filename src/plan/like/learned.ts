import type { Harmonics } from '../../math/harmonics.ts';
import { degrees, mean, radians } from '../../math/scalar.ts';
import type { Manner, MannerChannel } from '../manner/manner.ts';

/** How one leg steps. Lengths are shares of the hips' height, and angles are degrees. */
export interface LearnedFoot {
  /** The phase at which it lands, and the share of the cycle for which it stays down. */
  strike: number;
  stanceShare: number;
  /** Where it stands at mid-stance, from where such a leg would: forwards, and outwards. */
  ahead: number;
  out: number;
  toeOut: number;
  /** The mean height of its hip, as a share of that in the neutral pose. */
  hipHeight: number;
  /** How far it trails an even swing at mid-swing, as a share of the swing's length. */
  lag: number;
  /** Evenly spaced over the stance and then as many over the swing: the sole's pitch, toes up, and its height. */
  pitch: readonly number[];
  lift: readonly number[];
  /** The same for the knee's flexion, on a leg that stands upright like a person's. */
  knee?: readonly number[];
}

/** One gait as an artist made it, free of bone axes and sizes. */
export interface LearnedGait {
  /** The gait that it stands in for, such as `walk` or `run`. */
  gait: string;
  /** Hip heights a cycle, and the cycle's length in units of √(hip height / gravity). */
  stride: number;
  cycle: number;
  /** How fast the hips fall while no foot is down, in gravities. */
  fall: number;
  /** In the rig's order: front to back, left before right. */
  feet: readonly LearnedFoot[];
  /** The body above the legs, by channel: a mean, then the cosine and sine weights of each harmonic. */
  body: Readonly<Record<string, readonly number[]>>;
}

export const meanStanceShare = (feet: readonly LearnedFoot[]): number => mean(feet.map((foot) => foot.stanceShare));

/** A foot that lands this near to half a cycle was meant to, and moves and blends count on that. */
const NEARLY_HALF = 0.04;

export const strikesOf = ({ feet }: LearnedGait): number[] =>
  feet.map(({ strike }) => (feet.length === 2 && Math.abs(strike - 0.5) < NEARLY_HALF ? 0.5 : strike));

/** In units of √(hip height × gravity). */
export const speedOfLearned = ({ stride, cycle }: LearnedGait): number => stride / cycle;

/** The pelvis's shifts are stored in percent, and everything else in degrees. */
const isShift = (channel: string): boolean => channel.startsWith('pelvis');

export const toStored = (channel: MannerChannel, curve: Harmonics): number[] =>
  curve.map((weight) => (isShift(channel) ? 100 * weight : degrees(weight)));

export function mannerFrom({ body }: LearnedGait): Manner {
  const curves = Object.entries(body).map(([channel, curve]) => {
    const whole = curve.length % 2 ? curve : [...curve, 0];
    return [channel, whole.map((weight) => (isShift(channel) ? weight / 100 : radians(weight)))];
  });
  return Object.fromEntries(curves);
}

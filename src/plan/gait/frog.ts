import type { Body } from '../../body/body.ts';
import { fraction, lerp, mean, radians, range, smoothstep, square, sum } from '../../math/scalar.ts';

const SAMPLES = 64;
/** A frog's forefeet land this much of a cycle before its hind feet, and leave as much sooner. */
export const FORE_LEAD = 0.14;
/** The shares of a cycle in which it comes to rest, and pushes off again. */
const [LANDING, PUSH] = [0.08, 0.26];
/** How high its hips are and how it is pitched, as it leaves and as it lands. */
const RISES = [1.1, 0.4] as const;
const PITCHES = [radians(-10), radians(22)] as const;
/** Hind legs that are this many times as long as the forelegs are a hopper's. */
const LONG_HIND_LEGS = 1.35;
/** A frog's are also this many times as long as its hips are high. */
const FOLDED = 2.4;

/** Whether four legs are built as a rabbit's or a frog's are. */
export const hasLongHindLegs = ({ legs }: Body): boolean =>
  legs.length === 4 && legs[3].length > LONG_HIND_LEGS * legs[0].length;

/** Whether they are folded flat, or out to the sides, so that it cannot run on between two leaps. */
export const isFrog = ({ legs, rig }: Body): boolean =>
  legs.length === 4 && (legs[3].build === 'sprawled' || legs[3].length > FOLDED * (legs[3].hip.y - rig.floor));

/** A frog's body over a cycle from its hind feet's strike, at `SAMPLES` phases. */
interface FrogLeap {
  /** How far it is ahead of a steady travel, in strides. */
  aheads: number[];
  /** How far it is above where it sits, in shares of its size, and the radians by which it is pitched forwards. */
  rises: number[];
  pitches: number[];
  /** The sweep that its forelegs need to land, in strides. */
  sweep: number;
}

export function leapOfFrog(stanceShare: number): FrogLeap {
  const [rest, push, down] = [LANDING - FORE_LEAD, stanceShare - PUSH, 1 - FORE_LEAD];
  const sampled = (valueAt: (phase: number) => number): number[] =>
    range(SAMPLES, (k) => valueAt(fraction(k / SAMPLES + FORE_LEAD) - FORE_LEAD));
  /** 0 as it sits, `leaving` as it leaves the ground and `landing` as it is back. */
  const through = (leaving: number, landing: number, ease: (share: number) => number): number[] =>
    sampled((phase) => {
      if (phase < push) return landing * ease(Math.max(0, (rest - phase) / LANDING));
      return phase < stanceShare
        ? leaving * ease((phase - push) / PUSH)
        : lerp(leaving, landing, smoothstep(stanceShare, down, phase));
    });
  const speeds = through(1, 1, (share) => share);
  const gone = range(SAMPLES, (k) => (sum(speeds.slice(0, k)) + speeds[k] / 2) / sum(speeds) - k / SAMPLES);
  // Feet are placed at the middle of their stances, and the hips are then over them.
  const middle = gone[Math.round((SAMPLES * (stanceShare - FORE_LEAD / 2)) / 2)];
  return {
    aheads: gone.map((ahead) => ahead - middle),
    rises: through(...RISES, square),
    pitches: through(...PITCHES, (share) => smoothstep(0, 1, share)),
    sweep: LANDING / mean(speeds),
  };
}

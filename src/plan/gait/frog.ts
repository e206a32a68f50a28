import type { Body } from '../../body/body.ts';
import { max, mean, range, smoothstep, sum } from '../../math/scalar.ts';

export const SAMPLES = 64;
/** A frog's forefeet land this much of a cycle before its hind feet, and leave as much sooner. */
export const FORE_LEAD = 0.14;
/** The shares of a cycle in which it comes to rest, and pushes off again. */
const [LANDING, PUSH] = [0.18, 0.22];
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
  /** 0 as it sits, and 1 in the air. */
  speeds: number[];
  /** How far it is ahead of a steady travel, in strides. */
  aheads: number[];
  /** The most that it goes while a foot is down, in strides. */
  sweep: number;
}

export function leapOfFrog(stanceShare: number): FrogLeap {
  const speeds = range(SAMPLES, (k) => {
    const phase = ((k / SAMPLES + FORE_LEAD) % 1) - FORE_LEAD;
    return smoothstep(LANDING - FORE_LEAD, -FORE_LEAD, phase) + smoothstep(stanceShare - PUSH, stanceShare, phase);
  });
  const gone = range(SAMPLES, (k) => (sum(speeds.slice(0, k)) + speeds[k] / 2) / sum(speeds) - k / SAMPLES);
  // Feet are placed at the middle of their stances, and the hips are then over them.
  const middle = gone[Math.round((SAMPLES * (stanceShare - FORE_LEAD / 2)) / 2)];
  return { speeds, aheads: gone.map((ahead) => ahead - middle), sweep: max([LANDING, PUSH]) / mean(speeds) / 2 };
}

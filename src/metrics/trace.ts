import type { Ground } from '../core/ground.ts';
import type { Player } from '../core/player.ts';
import { placePoints } from '../core/skinning.ts';
import type { Points } from '../math/points.ts';
import { fraction } from '../math/scalar.ts';
import type { Gauge } from './gauge.ts';

/** A point of a sole during a moment: where it is, and its level velocity in units per second. */
export interface SolePoint {
  /** Above the ground, at whichever end of the moment it is higher. */
  height: number;
  x: number;
  z: number;
  vx: number;
  vz: number;
}

/** One foot during a moment. */
export interface FootSample {
  /** Seconds, at the middle of the moment. */
  time: number;
  /** The height of its lowest point. Infinity off the edge of the ground. */
  low: number;
  /** The lowest point first, then those that are nearly as low. */
  points: SolePoint[];
}

/** A clip is cut into `count` equal slots, and watched for `moment` seconds of each. */
export interface Sampling {
  duration: number;
  count: number;
  moment: number;
}

/** Its multiples never fall into step with the keys, whatever their rate. */
const GOLDEN_RATIO = 0.6180339887498949;
/** A point that is higher than its foot's lowest by this many touching distances is of no interest. */
const KEPT_TOUCHES = 3;

/** A sole with its heights taken from the ground. */
function overGround(sole: Points, ground: Ground): Points {
  for (let at = 0; at < sole.length; at += 3) sole[at + 1] -= ground.heightAt(sole[at], sole[at + 2]) ?? -Infinity;
  return sole;
}

function sampleOf(from: Points, to: Points, time: number, moment: number, kept: number): FootSample {
  let lowest = 1;
  for (let at = 4; at < from.length; at += 3) if (from[at] < from[lowest]) lowest = at;
  const pointAt = (at: number): SolePoint => ({
    height: Math.max(from[at], to[at]),
    x: (from[at - 1] + to[at - 1]) / 2,
    z: (from[at + 1] + to[at + 1]) / 2,
    vx: (to[at - 1] - from[at - 1]) / moment,
    vz: (to[at + 1] - from[at + 1]) / moment,
  });
  const points = [pointAt(lowest)];
  for (let at = 1; at < from.length; at += 3)
    if (at !== lowest && from[at] < from[lowest] + kept) points.push(pointAt(at));
  return { time, low: from[lowest], points };
}

/** For each leg, what its sole does in each slot of a clip. */
export function traceFeet({ soles, touch }: Gauge, play: Player, ground: Ground, sampling: Sampling): FootSample[][] {
  const { duration, count, moment } = sampling;
  const slot = duration / count;
  const solesAt = (time: number): Points[] => {
    const world = play(time);
    return soles.map((sole) => overGround(placePoints(sole, world), ground));
  };
  const feet = soles.map((): FootSample[] => []);
  for (let at = 0; at < count; at++) {
    const start = at * slot + fraction(at * GOLDEN_RATIO) * (slot - moment);
    const from = solesAt(start);
    const to = solesAt(start + moment);
    feet.forEach((foot, leg) => {
      foot.push(sampleOf(from[leg], to[leg], start + moment / 2, moment, KEPT_TOUCHES * touch));
    });
  }
  return feet;
}

import type { Ground } from '../core/ground.ts';
import type { Player } from '../core/player.ts';
import type { SkinPoint } from '../core/skinning.ts';
import { fraction } from '../math/scalar.ts';
import type { Matrix4 } from '../math/three.ts';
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

/** Writes each point's x, z and height above the ground. Spelt out because baking waits for this loop. */
function placeSole(sole: readonly SkinPoint[], world: readonly Matrix4[], ground: Ground, out: Float64Array): void {
  for (let at = 0; at < sole.length; at++) {
    let x = 0;
    let y = 0;
    let z = 0;
    for (let i = 0; i < sole[at].length; i++) {
      const { joint, weight, local } = sole[at][i];
      const m = world[joint].elements;
      x += weight * (m[0] * local.x + m[4] * local.y + m[8] * local.z + m[12]);
      y += weight * (m[1] * local.x + m[5] * local.y + m[9] * local.z + m[13]);
      z += weight * (m[2] * local.x + m[6] * local.y + m[10] * local.z + m[14]);
    }
    out[3 * at] = x;
    out[3 * at + 1] = z;
    out[3 * at + 2] = y - (ground.heightAt(x, z) ?? -Infinity);
  }
}

function sampleOf(from: Float64Array, to: Float64Array, time: number, moment: number, kept: number): FootSample {
  let lowest = 2;
  for (let at = 5; at < from.length; at += 3) if (from[at] < from[lowest]) lowest = at;
  const pointAt = (at: number): SolePoint => ({
    height: Math.max(from[at], to[at]),
    x: (from[at - 2] + to[at - 2]) / 2,
    z: (from[at - 1] + to[at - 1]) / 2,
    vx: (to[at - 2] - from[at - 2]) / moment,
    vz: (to[at - 1] - from[at - 1]) / moment,
  });
  const points = [pointAt(lowest)];
  for (let at = 2; at < from.length; at += 3)
    if (at !== lowest && from[at] < from[lowest] + kept) points.push(pointAt(at));
  return { time, low: from[lowest], points };
}

/** For each leg, what its sole does in each slot of a clip. */
export function traceFeet({ soles, touch }: Gauge, play: Player, ground: Ground, sampling: Sampling): FootSample[][] {
  const { duration, count, moment } = sampling;
  const slot = duration / count;
  const [from, to] = [0, 1].map(() => soles.map((sole) => new Float64Array(3 * sole.length)));
  const place = (time: number, out: Float64Array[]): void => {
    const world = play(time);
    for (let leg = 0; leg < soles.length; leg++) placeSole(soles[leg], world, ground, out[leg]);
  };
  const feet = soles.map((): FootSample[] => []);
  for (let at = 0; at < count; at++) {
    const start = at * slot + fraction(at * GOLDEN_RATIO) * (slot - moment);
    place(start, from);
    place(start + moment, to);
    feet.forEach((foot, leg) => {
      foot.push(sampleOf(from[leg], to[leg], start + moment / 2, moment, KEPT_TOUCHES * touch));
    });
  }
  return feet;
}

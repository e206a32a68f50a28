import type { Ground } from '../core/ground.ts';
import type { Player } from '../core/player.ts';
import { type SkinPoint, writePoints } from '../core/skinning.ts';
import { clamp, fraction, GOLDEN_STEP, range } from '../math/scalar.ts';
import type { Matrix4 } from '../math/three.ts';
import type { MeasureContext } from './context.ts';

/** One foot through a clip, by sample. Heights are above the ground, and velocities level, in units per second. */
export interface FootTrace {
  /** The height of its lowest point. Infinity off the edge of the ground. */
  low: Float64Array;
  /** That point's place and velocity. */
  x: Float64Array;
  z: Float64Array;
  vx: Float64Array;
  vz: Float64Array;
  /** The points that are low enough to hold the foot, as `HELD` lays each out. */
  held: Float64Array;
  /** Where each sample's points start in `held`, and where the last one's end. */
  firstHeld: Uint32Array;
}

/** A point's height as the moment starts and as it ends, its place between them, and its velocity. */
export const HELD = { from: 0, to: 1, x: 2, z: 3, vx: 4, vz: 5, size: 6 } as const;

export interface Trace {
  /** Seconds, at the middle of each sample's moment. */
  times: Float64Array;
  feet: FootTrace[];
}

/** A clip is cut into `count` equal slots, and watched for `moment` seconds of each. */
interface Sampling {
  duration: number;
  count: number;
  moment: number;
}

/** A point that is higher than its foot's lowest by this many touching distances holds nothing. */
const HOLDING_TOUCHES = 3;

/** Watches one sole: `begin` with the pose as a moment starts, then `end` with the pose as it ends. */
function watchSole(sole: readonly SkinPoint[], { count, moment }: Sampling, band: number, ground?: Ground) {
  const [low, x, z, vx, vz] = range(5, () => new Float64Array(count));
  const held = new Float64Array(HELD.size * sole.length * count);
  const firstHeld = new Uint32Array(count + 1);
  const [before, after] = range(2, () => new Float64Array(3 * sole.length));
  const heightOf = (points: Float64Array, at: number): number =>
    ground ? points[at + 1] - (ground.heightAt(points[at], points[at + 2]) ?? -Infinity) : points[at + 1];
  const isLow = new Uint8Array(sole.length);
  let lowest = 0;
  return {
    foot: { low, x, z, vx, vz, held, firstHeld },
    begin(world: readonly Matrix4[]): void {
      writePoints(sole, world, before);
      lowest = 0;
      for (let point = 0; point < before.length; point += 3) {
        if (ground) before[point + 1] = heightOf(before, point);
        if (before[point + 1] < before[lowest + 1]) lowest = point;
      }
      const ceiling = before[lowest + 1] + band;
      for (let i = 0; i < isLow.length; i++) isLow[i] = 3 * i === lowest || before[3 * i + 1] < ceiling ? 1 : 0;
    },
    end(sample: number, world: readonly Matrix4[]): void {
      writePoints(sole, world, after);
      low[sample] = before[lowest + 1];
      let at = firstHeld[sample];
      for (let point = 0; point < before.length; point += 3) {
        if (!isLow[point / 3]) continue;
        held[at + HELD.from] = before[point + 1];
        held[at + HELD.to] = heightOf(after, point);
        held[at + HELD.x] = (before[point] + after[point]) / 2;
        held[at + HELD.z] = (before[point + 2] + after[point + 2]) / 2;
        held[at + HELD.vx] = (after[point] - before[point]) / moment;
        held[at + HELD.vz] = (after[point + 2] - before[point + 2]) / moment;
        if (point === lowest) {
          x[sample] = held[at + HELD.x];
          z[sample] = held[at + HELD.z];
          vx[sample] = held[at + HELD.vx];
          vz[sample] = held[at + HELD.vz];
        }
        at += HELD.size;
      }
      firstHeld[sample + 1] = at;
    },
  };
}

/** What each sole does in each slot of a clip. With no `ground`, heights are the world's. */
export function traceFeet({ soles, touch }: MeasureContext, play: Player, sampling: Sampling, ground?: Ground): Trace {
  const { duration, count, moment } = sampling;
  const slot = duration / count;
  const times = new Float64Array(count);
  const watchers = soles.map((sole) => watchSole(sole, sampling, HOLDING_TOUCHES * touch, ground));
  for (let at = 0; at < count; at++) {
    const start = clamp(at * slot + fraction(at * GOLDEN_STEP) * (slot - moment), 0, duration - moment);
    times[at] = start + moment / 2;
    const from = play(start);
    for (const watcher of watchers) watcher.begin(from);
    const to = play(start + moment);
    for (const watcher of watchers) watcher.end(at, to);
  }
  return { times, feet: watchers.map(({ foot }) => foot) };
}

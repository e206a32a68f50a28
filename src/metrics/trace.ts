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
class SoleWatcher {
  readonly foot: FootTrace;
  private readonly sole: readonly SkinPoint[];
  private readonly moment: number;
  private readonly band: number;
  private readonly ground: Ground | undefined;
  /** Its points, with their heights above the ground. */
  private readonly before: Float64Array;
  private readonly after: Float64Array;

  constructor(sole: readonly SkinPoint[], { count, moment }: Sampling, band: number, ground?: Ground) {
    const [low, x, z, vx, vz] = range(5, () => new Float64Array(count));
    const held = new Float64Array(HELD.size * sole.length * count);
    this.foot = { low, x, z, vx, vz, held, firstHeld: new Uint32Array(count + 1) };
    this.sole = sole;
    this.moment = moment;
    this.band = band;
    this.ground = ground;
    this.before = new Float64Array(3 * sole.length);
    this.after = new Float64Array(3 * sole.length);
  }

  private heightOf(points: Float64Array, at: number): number {
    return points[at + 1] - (this.ground ? (this.ground.heightAt(points[at], points[at + 2]) ?? -Infinity) : 0);
  }

  begin(world: readonly Matrix4[]): void {
    const { before } = this;
    writePoints(this.sole, world, before);
    for (let point = 0; this.ground && point < before.length; point += 3)
      before[point + 1] = this.heightOf(before, point);
  }

  end(sample: number, world: readonly Matrix4[]): void {
    const { before, after, moment, foot, ground } = this;
    const { held } = foot;
    writePoints(this.sole, world, after);
    let lowest = 0;
    for (let point = 3; point < before.length; point += 3) if (before[point + 1] < before[lowest + 1]) lowest = point;
    foot.low[sample] = before[lowest + 1];
    foot.x[sample] = (before[lowest] + after[lowest]) / 2;
    foot.z[sample] = (before[lowest + 2] + after[lowest + 2]) / 2;
    foot.vx[sample] = (after[lowest] - before[lowest]) / moment;
    foot.vz[sample] = (after[lowest + 2] - before[lowest + 2]) / moment;
    const ceiling = before[lowest + 1] + this.band;
    let at = foot.firstHeld[sample];
    for (let point = 0; point < before.length; point += 3) {
      if (point !== lowest && !(before[point + 1] < ceiling)) continue;
      held[at + HELD.from] = before[point + 1];
      held[at + HELD.to] = ground ? this.heightOf(after, point) : after[point + 1];
      held[at + HELD.x] = (before[point] + after[point]) / 2;
      held[at + HELD.z] = (before[point + 2] + after[point + 2]) / 2;
      held[at + HELD.vx] = (after[point] - before[point]) / moment;
      held[at + HELD.vz] = (after[point + 2] - before[point + 2]) / moment;
      at += HELD.size;
    }
    foot.firstHeld[sample + 1] = at;
  }
}

/** What each sole does in each slot of a clip. With no `ground`, heights are the world's. */
export function traceFeet({ soles, touch }: MeasureContext, play: Player, sampling: Sampling, ground?: Ground): Trace {
  const { duration, count, moment } = sampling;
  const slot = duration / count;
  const times = new Float64Array(count);
  const watchers = soles.map((sole) => new SoleWatcher(sole, sampling, HOLDING_TOUCHES * touch, ground));
  for (let at = 0; at < count; at++) {
    const start = clamp(at * slot + fraction(at * GOLDEN_STEP) * (slot - moment), 0, duration - moment);
    times[at] = start + moment / 2;
    const from = play(start);
    for (let i = 0; i < watchers.length; i++) watchers[i].begin(from);
    const to = play(start + moment);
    for (let i = 0; i < watchers.length; i++) watchers[i].end(at, to);
  }
  return { times, feet: watchers.map(({ foot }) => foot) };
}

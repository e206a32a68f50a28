import { type AnimationClip, Vector3 } from 'three';
import { writePoints } from '../../core/skinning.ts';
import type { GraphClip, Loop } from '../../graph/graph.ts';
import { clamp, max, mean, min, radians, range, square } from '../../math/scalar.ts';
import { memoize } from '../../support/memoize.ts';
import type { Anatomy } from '../anatomy.ts';
import { type Blend, Layer } from '../pose/blend.ts';
import type { BoundClip } from '../pose/bound-clip.ts';
import { type Figure, normalise, SLOTS, STRIDE } from '../pose/figure.ts';

/** What a foot does at one moment, as places in an array. Lengths are in model space. */
export const FOOT = {
  /** Where the leg ends, now and when the foot next lands. */
  x: 0,
  z: 1,
  landingX: 2,
  landingZ: 3,
  /** From the hip to there, as a share of the leg's length. */
  span: 4,
  /** Of the sole's lowest point above the floor. */
  lift: 5,
  /** 1 in a contact, and 0 from `BRINK` seconds away from one. */
  down: 6,
  /** Seconds until the next contact, and until the end of the present one or else of that. */
  until: 7,
  untilOff: 8,
  /** How far it is behind its place in mid-stance, as seconds of the loop's travel. */
  trail: 9,
} as const;
const FOOT_SIZE = 10;
/** Seconds that stand for a contact that does not end. */
const FOREVER = 100;

/** Samples a second, and the most for one clip: one that is longer is an idle. */
const SAMPLE_RATE = 60;
const MOST_SAMPLES = 200;
const BRINK = 0.04;
/** In matching poses, the feet's places so many seconds on count too, and a wrong contact counts as this many sizes. */
const LOOK_AHEAD = 0.08;
const WRONG_CONTACT = 0.25;

/** By sample, leg and `FOOT`. Clones of a character share their clips, and so these. */
const tables = new WeakMap<AnimationClip, Float32Array>();

function tableOf(clip: BoundClip, facts: GraphClip & Partial<Loop>, anatomy: Anatomy, figure: Figure): Float32Array {
  const { legs, centre, bearing, forward } = anatomy;
  const steps = clamp(Math.round(SAMPLE_RATE * clip.duration), 1, MOST_SAMPLES);
  const interval = clip.duration / steps;
  const table = new Float32Array((steps + 1) * legs.length * FOOT_SIZE);
  const rowOf = (step: number, leg: number): number => (step * legs.length + leg) * FOOT_SIZE;
  const [end, points] = [new Vector3(), new Float64Array(3 * max(legs.map(({ sole }) => sole.length)))];
  figure.pose.set(figure.rest);
  for (let step = 0; step <= steps; step++) {
    const time = step * interval;
    clip.sample({ time }, figure.pose);
    for (const joint of bearing) normalise(figure.pose, STRIDE * joint + SLOTS.quaternion);
    figure.update(bearing);
    for (const [at, { name, sole, last, limb, end: tip }] of legs.entries()) {
      const row = rowOf(step, at);
      const times = facts.cycle ? [time - clip.duration, time, time + clip.duration] : [time];
      const own = facts.contacts.filter(({ leg }) => leg === name);
      const away = min(own.flatMap((contact) => times.map((at) => Math.max(0, contact.start - at, at - contact.end))));
      const isDown = away < 1e-3;
      end.copy(tip).applyMatrix4(figure.world[last]);
      writePoints(sole, figure.world, points);
      table[row + FOOT.x] = end.x;
      table[row + FOOT.z] = end.z;
      table[row + FOOT.span] = limb.read(figure, end).span / limb.length;
      table[row + FOOT.down] = isDown ? 1 : Math.max(0, 1 - away / BRINK);
      if (!isDown) table[row + FOOT.lift] = Math.max(0, min(sole.map((_, i) => points[3 * i + 1])) - centre.y);
    }
  }
  const way = forward - radians(facts.bearing ?? 0);
  for (const leg of legs.keys()) {
    const rows = range(steps + 1, (step) => rowOf(step, leg));
    const alongs = rows.map((row) => table[row + FOOT.x] * Math.sin(way) + table[row + FOOT.z] * Math.cos(way));
    const downs = rows.map((row) => table[row + FOOT.down] === 1);
    const offs = downs.map((isDown, step) => isDown && downs[step + 1] === false);
    const middle = mean(alongs.filter((_, step) => downs[step]));
    // After its end a loop begins again.
    let [next, off] = [downs, offs].map((marks) =>
      facts.cycle && marks.includes(true) ? marks.indexOf(true) + steps : Infinity,
    );
    for (let step = steps; step >= 0; step--) {
      const row = rows[step];
      if (downs[step]) next = step;
      if (offs[step]) off = step;
      const landing = rows[next > steps ? next - steps : next] ?? row;
      table[row + FOOT.landingX] = table[landing + FOOT.x];
      table[row + FOOT.landingZ] = table[landing + FOOT.z];
      table[row + FOOT.until] = Math.min((next - step) * interval, clip.duration);
      table[row + FOOT.untilOff] = Math.min((off - step) * interval, FOREVER);
      if (facts.speed) table[row + FOOT.trail] = (middle - alongs[step]) / facts.speed || 0;
    }
  }
  return table;
}

/** What the feet do in each clip by itself, and so what they should do in a blend. */
export class Footfalls {
  /** By leg, as of the last `read`. */
  readonly feet: Float64Array[];
  /** Of the last `match`: its time, and how ill the feet fit then, in sizes squared. */
  readonly best = { time: 0, cost: 0 };
  readonly #tables = new Map<BoundClip, Float32Array>();
  readonly #size: number;
  readonly #soon: Float64Array[];
  readonly #row = new Float64Array(FOOT_SIZE);
  readonly #probe = new Layer();

  /** It leaves the figure in any pose. */
  constructor(clips: ReadonlyMap<BoundClip, GraphClip>, anatomy: Anatomy, figure: Figure) {
    this.#size = anatomy.size;
    [this.feet, this.#soon] = range(2, () => anatomy.legs.map(() => new Float64Array(FOOT_SIZE)));
    for (const [clip, facts] of anatomy.legs.length ? clips : [])
      this.#tables.set(
        clip,
        memoize(tables, clip.source, () => tableOf(clip, facts, anatomy, figure)),
      );
  }

  /** Fills `#row` for a layer, now or `LOOK_AHEAD` later. */
  #sample({ clip, time }: Layer, leg: number, isSoon: boolean): Float64Array {
    const table = this.#tables.get(clip) as Float32Array;
    const width = this.feet.length * FOOT_SIZE;
    const steps = table.length / width - 1;
    const along = steps * (isSoon ? ((time + LOOK_AHEAD) / clip.duration) % 1 : Math.min(1, time / clip.duration));
    const before = Math.min(Math.floor(along), steps - 1);
    const from = before * width + leg * FOOT_SIZE;
    for (let at = 0; at < FOOT_SIZE; at++)
      this.#row[at] = table[from + at] + (along - before) * (table[from + width + at] - table[from + at]);
    return this.#row;
  }

  #blend(blend: Blend, feet: readonly Float64Array[], isSoon: boolean): void {
    for (let leg = 0; leg < feet.length; leg++) {
      const foot = feet[leg].fill(0);
      let total = 0;
      for (let at = 0; at < blend.count; at++) {
        const layer = blend.layers[at];
        const row = this.#sample(layer, leg, isSoon);
        for (let i = 0; i < FOOT_SIZE; i++) foot[i] += row[i] * (i < FOOT.lift ? layer.weight : layer.footing);
        total += layer.footing;
      }
      foot[FOOT.lift] = Math.max(0, foot[FOOT.lift] - blend.drop);
      // Where no clip has a say, the foot is down.
      if (total) for (let i = FOOT.down; i < FOOT_SIZE; i++) foot[i] /= total;
      else {
        foot[FOOT.down] = 1;
        foot[FOOT.untilOff] = FOREVER;
      }
    }
  }

  read(blend: Blend): void {
    this.#blend(blend, this.feet, false);
  }

  /** Finds the time within a span of a clip at which its feet are most like those of `blend`, which was the last read. */
  match(blend: Blend, clip: BoundClip, from: number, to: number): void {
    const { best, feet } = this;
    const probe = this.#probe;
    this.#blend(blend, this.#soon, true);
    probe.clip = clip;
    best.cost = Infinity;
    for (probe.time = from; probe.time <= to; probe.time += 1 / SAMPLE_RATE) {
      let cost = 0;
      for (let at = 0; at < 2 * feet.length; at++) {
        const wanted = (at % 2 ? this.#soon : feet)[at >> 1];
        const own = this.#sample(probe, at >> 1, at % 2 === 1);
        const apart =
          square(own[FOOT.x] - wanted[FOOT.x]) +
          square(own[FOOT.z] - wanted[FOOT.z]) +
          square(own[FOOT.lift] - wanted[FOOT.lift]);
        cost +=
          (apart / square(this.#size) + square(WRONG_CONTACT * (own[FOOT.down] - wanted[FOOT.down]))) /
          (2 * feet.length);
      }
      if (cost >= best.cost) continue;
      best.cost = cost;
      best.time = probe.time;
    }
  }
}

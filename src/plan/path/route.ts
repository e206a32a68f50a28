import { indexIn, lookUp } from '../../math/curves.ts';
import { clamp, smoothstep, tabulate } from '../../math/scalar.ts';
import { blended, type Stride, speedOf } from '../gait/stride.ts';
import { type Course, stationAt } from '../ground/course.ts';
import type { Path } from '../ground/path.ts';
import type { Seconds } from '../timeline.ts';
import { ACCELERATION } from './ramp.ts';

/** A part of a path that has one gait and one speed. It runs up to the next. */
interface Stretch {
  /** A distance along the path. */
  from: number;
  stride: Stride;
}

/** A place to stand. */
export interface Halt {
  distance: number;
  wait: Seconds;
}

/** A path, and how it is to be walked. */
export interface Route {
  path: Path;
  /** In order. The first is from 0. */
  stretches: readonly Stretch[];
  /** In order, each at another distance. One at either end makes the walk begin or end standing. */
  halts: readonly Halt[];
  idle?: Stride;
  /** Ends after this many cycles of the one stretch, and not at the path's end. */
  cycles?: number;
  /** Whether the timing matters more than the cadence does. */
  isTimed?: boolean;
  /** How long the clip must last, which should be near to what the strides make it. */
  duration?: Seconds;
}

/** The fewest cycles in which the feet can go from one gait to the other. To change their order takes one more. */
const changeCycles = (from: Stride, to: Stride): number =>
  from.phases.some((at, i) => at !== to.phases[i]) ? 2.1 : 1.1;

function changeLength(from: Stride, to: Stride): number {
  const pushing = Math.abs(speedOf(to) - speedOf(from)) / (ACCELERATION * from.pace.gravity);
  const stepping = (changeCycles(from, to) * (from.pace.duration + to.pace.duration)) / 2;
  return (Math.max(pushing, stepping) * (speedOf(from) + speedOf(to))) / 2;
}

/**
 * Which stretch's stride each station has, as an index that lies between two while one changes into the next. A change
 * is centred on its point, so that it costs no time, but never comes before a halt there.
 */
export function blendsAlong({ stretches, halts }: Route, course: Course): Float64Array {
  const count = course.heights.length;
  const rises = new Float64Array(count + 1);
  const halted = new Set(halts.map(({ distance }) => distance));
  stretches.slice(1).forEach(({ from, stride }, before) => {
    const length = changeLength(stretches[before].stride, stride);
    const start = halted.has(from) ? from : Math.max(0, from - length / 2);
    const [first, last] = [start, start + length].map((distance) => stationAt(course, distance));
    for (let i = Math.floor(first) + 1; i <= Math.min(count, Math.ceil(last)); i++)
      rises[i] += smoothstep(first, last, i) - smoothstep(first, last, i - 1);
  });
  let blend = 0;
  return tabulate(count, (i) => {
    blend += rises[i];
    return clamp(blend, 0, stretches.length - 1);
  });
}

/** One of the strides' numbers, at each station. */
export function strideTable(
  { stretches }: Route,
  blends: Float64Array,
  read: (stride: Stride) => number,
): Float64Array {
  const values = [...stretches, stretches[stretches.length - 1]].map(({ stride }) => read(stride));
  return blends.map((blend) => lookUp(values, blend));
}

/** The stride of the stretch that a distance is in. */
export function strideFrom({ stretches }: Route, distance: number): Stride {
  const starts = [...stretches.map(({ from }) => from), Infinity];
  return stretches[Math.max(0, Math.floor(indexIn(starts, distance)))].stride;
}

/** The stride at a blend, with `adapt` applied to each of the two that mix into it. */
export function blendedStride({ stretches }: Route, blend: number, adapt: (stride: Stride) => Stride): Stride {
  const index = clamp(Math.floor(blend + 1e-9), 0, stretches.length - 1);
  const [own, next, share] = [adapt(stretches[index].stride), stretches[index + 1], blend - index];
  return next && share > 1e-9 ? blended(own, adapt(next.stride), share) : own;
}

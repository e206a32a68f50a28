import { clamp, range, square, TAU } from './scalar.ts';

/** What a smoothed curve should do at each sample. */
export interface Constraints {
  values: ArrayLike<number>;
  /** How much each value counts. Default 1. */
  weights?: ArrayLike<number>;
  floors?: ArrayLike<number>;
  ceilings?: ArrayLike<number>;
  /** Bounds on its second difference. Where the two are equal, as in free fall, the curve has exactly that. */
  minBends?: ArrayLike<number>;
  maxBends?: ArrayLike<number>;
}

/** How much more a bound or an exact bend counts than everything else. A range of bends gives way to both. */
const BINDING = 1e4;
const MAX_STIFFENING = 300;
/** A bend may pass its range by this share of half of it. */
const SLACK = 0.03;
/** A sample that has been let go this often stays held, so that the rounds cannot circle. */
const MAX_RELEASES = 2;
const MAX_ROUNDS = 120;

/** Solves a symmetric positive definite system of five diagonals in place, by LDLᵀ. */
function solveBands(main: Float64Array, near: Float64Array, far: Float64Array, values: Float64Array): void {
  const count = main.length;
  for (let i = 0; i < count - 1; i++) {
    const toNear = near[i] / main[i];
    const toFar = far[i] / main[i];
    main[i + 1] -= toNear * near[i];
    near[i + 1] -= toNear * far[i];
    values[i + 1] -= toNear * values[i];
    if (i + 2 === count) break;
    main[i + 2] -= toFar * far[i];
    values[i + 2] -= toFar * values[i];
  }
  for (let i = count - 1; i >= 0; i--) {
    if (i + 1 < count) values[i] -= near[i] * values[i + 1];
    if (i + 2 < count) values[i] -= far[i] * values[i + 2];
    values[i] /= main[i];
  }
}

/** The normal equations of a fit. */
interface System {
  main: Float64Array;
  near: Float64Array;
  far: Float64Array;
  pull: Float64Array;
}

function emptySystem(count: number): System {
  const [main, near, far, pull] = range(4, () => new Float64Array(count));
  return { main, near, far, pull };
}

/** Draws the second difference at sample `i` towards `bend`. */
function addBending({ main, near, far, pull }: System, i: number, weight: number, bend: number): void {
  main[i - 1] += weight;
  main[i] += 4 * weight;
  main[i + 1] += weight;
  near[i - 1] -= 2 * weight;
  near[i] -= 2 * weight;
  far[i - 1] += weight;
  pull[i - 1] += weight * bend;
  pull[i] -= 2 * weight * bend;
  pull[i + 1] += weight * bend;
}

/** The system for `count` samples, before any range binds. Past their end, the constraints repeat. */
function systemOf({ values, weights, minBends, maxBends }: Constraints, count: number, stiffness: number): System {
  const system = emptySystem(count);
  for (let i = 0; i < count; i++) {
    const at = i % values.length;
    system.main[i] += weights?.[at] ?? 1;
    system.pull[i] += (weights?.[at] ?? 1) * values[at];
    if (i === 0 || i === count - 1) continue;
    if (minBends && minBends[at] === maxBends?.[at]) addBending(system, i, stiffness * BINDING, minBends[at]);
    else addBending(system, i, stiffness, 0);
  }
  return system;
}

/**
 * Each round lets go of the samples that no longer press on their bounds, and holds the worst of each run that breaks
 * one. To hold a whole run would overshoot on a stiff curve, and circle. Once nothing changes, the curve is stiffened
 * wherever it bends too sharply, and the rounds go on.
 */
function solveWithinBounds(constraints: Constraints, count: number, stiffness: number): Float64Array {
  const { values, floors, ceilings, minBends, maxBends } = constraints;
  const [free, held] = [systemOf(constraints, count, stiffness), emptySystem(count)];
  const heldAt = new Float64Array(count).fill(Number.NaN);
  // Pins are known to bind.
  for (let i = 0; floors && i < count; i++)
    if (floors[i % values.length] === ceilings?.[i % values.length]) heldAt[i] = floors[i % values.length];
  const stiffening = new Float64Array(minBends ? count : 0).fill(1);
  const excess = new Float64Array(count);
  const releases = new Uint8Array(count);
  const hold = BINDING * (1 + stiffness);
  const curve = held.pull;
  const stiffen = (i: number): boolean => {
    const [least, most] = [minBends?.[i % values.length] ?? 0, maxBends?.[i % values.length] ?? 0];
    const middle = (least + most) / 2;
    const sharpness = Math.abs(curve[i - 1] - 2 * curve[i] + curve[i + 1] - middle) / (most - middle);
    if (!(least < most && sharpness > 1 + SLACK) || stiffening[i] >= MAX_STIFFENING) return false;
    const more = stiffening[i] * Math.min(square(sharpness), 4);
    addBending(free, i, stiffness * more, middle);
    stiffening[i] += more;
    return true;
  };
  for (let round = 1, changed = true; changed && round <= MAX_ROUNDS; round++) {
    held.main.set(free.main);
    held.near.set(free.near);
    curve.set(free.pull);
    for (let i = 0; i < count; i++) {
      if (Number.isNaN(heldAt[i])) continue;
      held.main[i] += hold;
      curve[i] += hold * heldAt[i];
    }
    solveBands(held.main, held.near, free.far, curve);
    changed = false;
    for (let i = 0; i < count; i++) {
      const at = i % values.length;
      const allowed = clamp(curve[i], floors?.[at] ?? -Infinity, ceilings?.[at] ?? Infinity);
      excess[i] = Math.abs(curve[i] - allowed);
      curve[i] = allowed;
    }
    for (let i = 0; i < count; i++) {
      const isWorst = (i === 0 || excess[i] >= excess[i - 1]) && (i === count - 1 || excess[i] >= excess[i + 1]);
      const isNew = Number.isNaN(heldAt[i]) && excess[i] > 0;
      const idle = releases[i] < MAX_RELEASES ? Number.NaN : heldAt[i];
      const next = excess[i] && (!isNew || isWorst) ? curve[i] : idle;
      if (Number.isNaN(next) && !Number.isNaN(heldAt[i])) releases[i]++;
      changed ||= !Object.is(next, heldAt[i]);
      heldAt[i] = next;
    }
    if (changed) continue;
    releases.fill(0);
    for (let i = 1; i < stiffening.length - 1; i++) if (stiffen(i)) changed = true;
  }
  return curve;
}

/**
 * The smoothest curve near the values that keeps within their bounds: least squares against its second differences,
 * so it has no lag. Waves shorter than `wavelength` samples lose more than half of their height.
 */
export function smooth(constraints: Constraints, wavelength: number, cyclic = false): Float64Array {
  const { length } = constraints.values;
  const stiffness = square(square(wavelength / TAU));
  // A cycle either side is ample for the ends' pull to die away.
  const margin = cyclic ? length : 0;
  return solveWithinBounds(constraints, length + 2 * margin, stiffness).subarray(margin, margin + length);
}

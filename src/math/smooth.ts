import { clamp, square, TAU } from './scalar.ts';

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

/** A least-squares fit within bounds. A bake makes thousands, so one set of arrays serves them all in turn. */
class Fit {
  readonly capacity: number;
  private count = 0;
  private readonly floors: Float64Array;
  private readonly ceilings: Float64Array;
  private readonly minBends: Float64Array;
  private readonly maxBends: Float64Array;
  /** The normal equations before any bound binds: three of their five diagonals, and their right side. */
  private readonly main: Float64Array;
  private readonly near: Float64Array;
  private readonly far: Float64Array;
  private readonly pull: Float64Array;
  /** The two diagonals of L, in their factors LDLᵀ. */
  private readonly toNear: Float64Array;
  private readonly toFar: Float64Array;
  readonly curve: Float64Array;
  /** How far the curve was past a bound, and the bound that holds it, or NaN. */
  private readonly excess: Float64Array;
  private readonly heldAt: Float64Array;
  private readonly releases: Uint8Array;
  private readonly stiffening: Float64Array;

  constructor(capacity: number) {
    const column = (): Float64Array => new Float64Array(capacity);
    this.capacity = capacity;
    this.floors = column();
    this.ceilings = column();
    this.minBends = column();
    this.maxBends = column();
    this.main = column();
    this.near = column();
    this.far = column();
    this.pull = column();
    this.toNear = column();
    this.toFar = column();
    this.curve = column();
    this.excess = column();
    this.heldAt = column();
    this.stiffening = column();
    this.releases = new Uint8Array(capacity);
  }

  /** Takes on constraints for `count` samples, which may be several times over. */
  load({ values, weights, floors, ceilings, minBends, maxBends }: Constraints, count: number): void {
    this.count = count;
    this.repeat(this.pull, values, 0);
    this.repeat(this.main, weights, 1);
    this.repeat(this.floors, floors, -Infinity);
    this.repeat(this.ceilings, ceilings, Infinity);
    this.repeat(this.minBends, minBends, -Infinity);
    this.repeat(this.maxBends, maxBends, Infinity);
  }

  private repeat(column: Float64Array, given: ArrayLike<number> | undefined, otherwise: number): void {
    if (given) for (let at = 0; at < this.count; at += given.length) column.set(given, at);
    else column.fill(otherwise, 0, this.count);
  }

  /** Whether nothing draws the curve from 0, as most corrections find. */
  isIdle(): boolean {
    const { pull, floors, ceilings, minBends, maxBends } = this;
    for (let i = 0; i < this.count; i++)
      if (!(pull[i] === 0 && floors[i] <= 0 && ceilings[i] >= 0 && minBends[i] <= 0 && maxBends[i] >= 0)) return false;
    return true;
  }

  /**
   * Each round lets go of the samples that no longer press on their bounds, and holds the worst of each run that breaks
   * one. To hold a whole run would overshoot on a stiff curve, and circle. Once nothing changes, the curve is stiffened
   * wherever it bends too sharply, and the rounds go on.
   */
  solve(stiffness: number): void {
    this.begin(stiffness);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      this.solveBands(BINDING * (1 + stiffness));
      if (!this.holdWorst() && !this.stiffen(stiffness)) return;
    }
  }

  private begin(stiffness: number): void {
    const { count, main, near, far, pull, floors, ceilings, minBends, maxBends, heldAt } = this;
    for (let i = 0; i < count; i++) {
      pull[i] *= main[i];
      near[i] = far[i] = this.releases[i] = 0;
      this.stiffening[i] = 1;
      // Pins are known to bind.
      heldAt[i] = floors[i] === ceilings[i] ? floors[i] : Number.NaN;
    }
    for (let i = 1; i < count - 1; i++) {
      const isExact = minBends[i] === maxBends[i];
      this.addBending(i, isExact ? stiffness * BINDING : stiffness, isExact ? minBends[i] : 0);
    }
  }

  /** Draws the second difference at sample `i` towards `bend`. */
  private addBending(i: number, weight: number, bend: number): void {
    const { main, near, pull } = this;
    main[i - 1] += weight;
    main[i] += 4 * weight;
    main[i + 1] += weight;
    near[i - 1] -= 2 * weight;
    near[i] -= 2 * weight;
    this.far[i - 1] += weight;
    pull[i - 1] += weight * bend;
    pull[i] -= 2 * weight * bend;
    pull[i + 1] += weight * bend;
  }

  /** Solves the equations with the held samples drawn to their bounds by `hold`, and keeps the curve within all. */
  private solveBands(hold: number): void {
    const { count, main, near, far, pull, heldAt, toNear, toFar, curve, excess, floors, ceilings } = this;
    // What elimination has taken so far from this row and the next: of the diagonal, the right side, and `near`.
    let pivotLoss = 0;
    let nextPivotLoss = 0;
    let pullLoss = 0;
    let nextPullLoss = 0;
    let nearLoss = 0;
    for (let i = 0; i < count; i++) {
      const isHeld = !Number.isNaN(heldAt[i]);
      const inverse = 1 / (main[i] + (isHeld ? hold : 0) - pivotLoss);
      const value = pull[i] + (isHeld ? hold * heldAt[i] : 0) - pullLoss;
      const beside = near[i] - nearLoss;
      toNear[i] = beside * inverse;
      toFar[i] = far[i] * inverse;
      curve[i] = value * inverse;
      pivotLoss = nextPivotLoss + toNear[i] * beside;
      pullLoss = nextPullLoss + toNear[i] * value;
      nearLoss = toNear[i] * far[i];
      nextPivotLoss = toFar[i] * far[i];
      nextPullLoss = toFar[i] * value;
    }
    for (let i = count - 1, next = 0, after = 0; i >= 0; i--) {
      const value = curve[i] - toNear[i] * next - toFar[i] * after;
      after = next;
      next = value;
      curve[i] = clamp(value, floors[i], ceilings[i]);
      excess[i] = Math.abs(value - curve[i]);
    }
  }

  /** Says whether any sample was taken hold of, or let go. */
  private holdWorst(): boolean {
    const { count, excess, heldAt, releases, curve } = this;
    let changed = false;
    for (let i = 0; i < count; i++) {
      if (excess[i] > 0) {
        const isWorst = (i === 0 || excess[i] >= excess[i - 1]) && (i === count - 1 || excess[i] >= excess[i + 1]);
        if (heldAt[i] === curve[i] || (Number.isNaN(heldAt[i]) && !isWorst)) continue;
        heldAt[i] = curve[i];
      } else {
        if (Number.isNaN(heldAt[i]) || releases[i] >= MAX_RELEASES) continue;
        heldAt[i] = Number.NaN;
        releases[i]++;
      }
      changed = true;
    }
    return changed;
  }

  /** Says whether any bend was past its range. */
  private stiffen(stiffness: number): boolean {
    const { count, curve, minBends, maxBends, stiffening } = this;
    let changed = false;
    this.releases.fill(0, 0, count);
    for (let i = 1; i < count - 1; i++) {
      const middle = (minBends[i] + maxBends[i]) / 2;
      const sharpness = Math.abs(curve[i - 1] - 2 * curve[i] + curve[i + 1] - middle) / (maxBends[i] - middle);
      if (!(minBends[i] < maxBends[i] && sharpness > 1 + SLACK) || stiffening[i] >= MAX_STIFFENING) continue;
      const more = stiffening[i] * Math.min(square(sharpness), 4);
      this.addBending(i, stiffness * more, middle);
      stiffening[i] += more;
      changed = true;
    }
    return changed;
  }
}

let fit: Fit | undefined;

/**
 * The smoothest curve near the values that keeps within their bounds: least squares against its second differences,
 * so it has no lag. Waves shorter than `wavelength` samples lose more than half of their height.
 */
export function smooth(constraints: Constraints, wavelength: number, cyclic = false): Float64Array {
  const { length } = constraints.values;
  // A loop is repeated on either side, for as far as the ends' pull takes to fall to a thousandth.
  const margin = cyclic && length ? length * Math.ceil((1.5 * wavelength) / length) : 0;
  const count = length + 2 * margin;
  if (!fit || fit.capacity < count) fit = new Fit(Math.max(1024, count));
  fit.load(constraints, count);
  if (fit.isIdle()) return new Float64Array(length);
  fit.solve(square(square(wavelength / TAU)));
  return fit.curve.slice(margin, margin + length);
}

import { range, TAU } from './scalar.ts';

/** A curve that repeats every 1, as its mean and then the cosine and sine weights of each harmonic in turn. */
export type Harmonics = readonly number[];

/** A cosine that goes round `order` times a cycle, and is at `amplitude` at the phase `peak`. */
export function cosine(amplitude: number, peak: number, order = 1): Harmonics {
  const angle = TAU * order * peak;
  return [...new Array<number>(2 * order - 1).fill(0), amplitude * Math.cos(angle), amplitude * Math.sin(angle)];
}

/** The sum of curves and constants. */
export function added(...terms: (Harmonics | number)[]): Harmonics {
  const total = [0];
  for (const term of terms) {
    if (typeof term === 'number') total[0] += term;
    else for (let at = 0; at < term.length; at++) total[at] = (total[at] ?? 0) + term[at];
  }
  return total;
}

export const scaled = (curve: Harmonics, factor: number): Harmonics => curve.map((weight) => weight * factor);

/** The same curve, `lag` of a cycle later. */
export function delayed(curve: Harmonics, lag: number): Harmonics {
  const later = [curve[0]];
  for (let at = 1; at < curve.length; at += 2) {
    const angle = (TAU * lag * (at + 1)) / 2;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    later.push(curve[at] * cos - curve[at + 1] * sin, curve[at] * sin + curve[at + 1] * cos);
  }
  return later;
}

/** The higher harmonics follow from the first by angle addition. */
export function valueAt(curve: Harmonics, phase: number): number {
  const cos = Math.cos(TAU * phase);
  const sin = Math.sin(TAU * phase);
  let value = curve[0];
  for (let at = 1, c = cos, s = sin; at < curve.length; at += 2) {
    value += curve[at] * c + curve[at + 1] * s;
    const turned = c * cos - s * sin;
    s = s * cos + c * sin;
    c = turned;
  }
  return value;
}

/** The curve of `orders` harmonics that is nearest to evenly spaced samples of one cycle. */
export function fitHarmonics(samples: ArrayLike<number>, orders: number): Harmonics {
  return range(2 * orders + 1, (at) => {
    const [order, wave] = [Math.ceil(at / 2), at % 2 || !at ? Math.cos : Math.sin];
    let total = 0;
    for (let k = 0; k < samples.length; k++) total += samples[k] * wave((TAU * order * k) / samples.length);
    return ((at ? 2 : 1) * total) / samples.length;
  });
}

/** The error at `sample` if it is interpolated between the keys `from` and `to`. */
export type ErrorAt = (sample: number, from: number, to: number) => number;

/**
 * The samples to keep as keys, so that no other is farther than `tolerance` from what its neighbours interpolate. It
 * halves the spans that fail. Whole frames are taken first, since animators' tools show those; samples between them
 * only where a frame is still too long.
 */
export function chooseKeys(last: number, samplesPerFrame: number, tolerance: number, errorAt: ErrorAt): number[] {
  const keys = [0];
  const pending = [last];
  while (pending.length) {
    const [from, to] = [keys[keys.length - 1], pending[pending.length - 1]];
    // Splitting in the middle needs only one sample to fail, and the middle one nearly always does.
    const step = to - from > samplesPerFrame ? samplesPerFrame : 1;
    const middle = from + step * Math.max(1, Math.floor((to - from) / step / 2));
    let fits = middle >= to || (tolerance > 0 && errorAt(middle, from, to) <= tolerance);
    for (let sample = from + 1; fits && sample < to; sample++)
      fits = sample === middle || errorAt(sample, from, to) <= tolerance;
    if (fits) keys.push(pending.pop() as number);
    else pending.push(middle);
  }
  return keys;
}

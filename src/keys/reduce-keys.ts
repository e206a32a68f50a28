/** Whether `sample` is near enough to what is interpolated between the keys `from` and `to`. */
export type Fits = (sample: number, from: number, to: number) => boolean;

/**
 * The samples to keep as keys, so that every other fits. It halves the spans that fail. Whole frames are taken first,
 * since animators' tools show those; samples between them only where a frame is still too long.
 *
 * @param kept Samples that are keys in any case, as are the frames on either side of them.
 */
export function chooseKeys(
  frames: number,
  samplesPerFrame: number,
  fitsAt: Fits,
  kept: readonly number[] = [],
): number[] {
  const keys = [0];
  const around = (sample: number): number[] =>
    [Math.floor, Math.ceil].map((whole) => samplesPerFrame * whole(sample / samplesPerFrame));
  const known = [frames * samplesPerFrame, ...kept.filter(Number.isInteger), ...kept.flatMap(around)];
  const pending = [...new Set(known)].filter(Boolean).sort((a, b) => b - a);
  while (pending.length) {
    const from = keys[keys.length - 1];
    const to = pending[pending.length - 1];
    // Splitting in the middle needs only one sample to fail, and the middle one nearly always does.
    const step = to - from > samplesPerFrame ? samplesPerFrame : 1;
    const middle = from + step * Math.max(1, Math.floor((to - from) / step / 2));
    let fits = middle >= to || fitsAt(middle, from, to);
    for (let sample = from + 1; fits && sample < to; sample++) fits = sample === middle || fitsAt(sample, from, to);
    if (fits) keys.push(pending.pop() as number);
    else pending.push(middle);
  }
  return keys;
}

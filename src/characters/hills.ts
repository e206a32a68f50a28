import { range, sum, TAU } from '../math/scalar.ts';

/** Metres. */
const SIDE = 30;
const SAMPLES = 201;

/** Height, wavelength, heading and phase: hills for the mannequin, and hummocks that the small creatures will feel. */
const WAVES = [
  [0.42, 13, 0.25, 0.05],
  [0.2, 7.3, 1.9, 0.3],
  [0.07, 3.4, -0.6, 0.6],
  [0.022, 1.5, 1, 0.15],
  [0.018, 1.3, -0.3, 0.8],
];

function heightAt(x: number, z: number): number {
  const rise = ([height, length, heading, phase]: number[]): number =>
    height * Math.sin(TAU * (phase + (x * Math.sin(heading) + z * Math.cos(heading)) / length));
  return sum(WAVES.map(rise));
}

/** Rolling ground for the built-in characters, as the text of a JSON grid. */
export function hillsJson(): string {
  const along = (sample: number): number => SIDE * (sample / (SAMPLES - 1) - 0.5);
  const rows = range(
    SAMPLES,
    (row) => `[${range(SAMPLES, (column) => heightAt(along(column), along(row)).toFixed(4))}]`,
  );
  return `{ "size": [${SIDE}, ${SIDE}], "heights": [\n${rows.join(',\n')}\n] }\n`;
}

// Fits the curves of src/plan/gait/body-curves.ts to a table of one mean cycle, and prints them.
//
//   npm run fit:body -- walk-body.csv
//
// The table is a CSV with a heading, and a row for each percent of a cycle from the left foot's strike. It is not
// part of the project: docs/gaits.md names the recordings. Pitch, lean and swing are positive forwards, yaw to the
// left, and roll with the left side up. The arm is the left one. Units do not matter, since only shapes are kept.
import { fitHarmonics, scaled, valueAt } from '../../src/math/harmonics.ts';
import { max, mean, min, square } from '../../src/math/scalar.ts';
import { readColumns } from './table.ts';

/** In an even gait, what goes from side to side has odd harmonics alone, and what goes fore and aft has even ones. */
const CURVES = {
  surge: { column: 'pelvis_ahead', orders: [2] },
  pelvisPitch: { column: 'pelvis_pitch', orders: [2] },
  trunkPitch: { column: 'trunk_lean', orders: [2] },
  shoulderRoll: { column: 'shoulders_roll', orders: [1, 3] },
  headYaw: { column: 'head_yaw', orders: [1] },
  headPitch: { column: 'head_pitch', orders: [2] },
  headRoll: { column: 'head_roll', orders: [1, 3] },
  armSpread: { column: 'arm_out', orders: [1] },
  elbow: { column: 'elbow', orders: [1, 2] },
};

for (const [name, { column, orders }] of Object.entries(CURVES)) {
  const samples = readColumns(process.argv[2], [column])[column];
  const curve = fitHarmonics(samples, max(orders)).map((weight, at) =>
    orders.includes(Math.ceil(at / 2)) ? weight : 0,
  );
  const fitted = samples.map((_, k) => valueAt(curve, k / samples.length));
  const amplitude = (max(fitted) - min(fitted)) / 2;
  const error = Math.sqrt(mean(samples.map((value, k) => square(value - mean(samples) - fitted[k]))));
  const weights = scaled(curve, 1 / amplitude).map((weight) => Number(weight.toFixed(2)));
  console.log(
    `  ${name}: [${weights.join(', ')}], // amplitude ${amplitude.toFixed(1)}, RMS error ${error.toFixed(1)}`,
  );
}

import { clamp, mean, range, significant } from '../../math/scalar.ts';
import { seededShare } from '../../math/seeded.ts';
import { type GaitParameters, PARAMETERS, type ParameterName } from './parameters.ts';

type Spreads = Partial<Record<ParameterName, number>>;

/**
 * How far apart people are, as the most that each parameter changes: by a factor, as its logarithm, and by an amount.
 * A standard deviation is a third of that, which gives stride and cadence the 6% or so of adults of one age and sex
 * (Öberg, Karsznia and Öberg, 1993).
 */
const FACTORS: Spreads = {
  thighAmplitude: 0.17,
  tempo: 0.16,
  kneeAmplitude: 0.15,
  toeAmplitude: 0.35,
  twistAmplitude: 0.7,
  hipBob: 0.4,
  sway: 0.7,
  pelvisRoll: 0.7,
  chestTwist: 0.6,
  headNod: 0.8,
  armAmplitude: 0.8,
  leftArmSwing: 0.4,
  rightArmSwing: 0.4,
  fingerCurl: 0.8,
  tailSwing: 0.8,
  bodyWave: 0.3,
  wavelength: 0.15,
  finSwing: 0.6,
  wingStroke: 0.2,
  wingLag: 0.3,
  wingTuck: 0.4,
  bodyBob: 0.5,
};
const AMOUNTS: Spreads = {
  stanceWidth: 0.05,
  toeOut: 12,
  crouch: 8,
  limp: 0.1,
  forwardLean: 4,
  stoop: 9,
  headPitch: 10,
  headRoll: 4,
  armRaise: 6,
  armSpread: 5,
  elbowBend: 12,
  leftElbowBend: 7,
  rightElbowBend: 7,
  tailDroop: 15,
  wingRaise: 8,
};

/** One character's own parameters. Each has a draw of its own, so that adding one changes no other. */
export function varied(parameters: GaitParameters, vary = 0, seed = 0): GaitParameters {
  if (!vary) return parameters;
  const own = { ...parameters };
  for (const name of Object.keys({ ...FACTORS, ...AMOUNTS }) as ParameterName[]) {
    // The mean of three even draws is bell-shaped, and has ends.
    const draw = vary * (2 * mean(range(3, (i) => seededShare(seed, `${name} ${i}`))) - 1);
    const value = own[name] * Math.exp(draw * (FACTORS[name] ?? 0)) + draw * (AMOUNTS[name] ?? 0);
    own[name] = clamp(significant(value, 4), PARAMETERS[name].min, PARAMETERS[name].max);
  }
  return own;
}

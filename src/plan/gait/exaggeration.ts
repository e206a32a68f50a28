import type { Body } from '../../body/body.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { clamp, lerp, smoothstep } from '../../math/scalar.ts';
import { type Gait, isRun } from './gaits.ts';
import { type GaitParameters, namedParameters, withAdded } from './parameters.ts';

/** Legs as a share of the height: the shortest that are a person's, and those of an outright cartoon. */
const [PERSON_LEGS, CARTOON_LEGS] = [0.44, 0.33];

/** What animators add for a cartoon. An exaggeration under 1 takes the same parameters towards 0. */
const CARTOON: Partial<GaitParameters> = {
  armAmplitude: 10,
  twistAmplitude: 3,
  pelvisRoll: 1,
  pelvisPitch: 0.5,
  chestRoll: 0.5,
  sway: 0.015,
  surge: 0.005,
  trunkPitch: 1,
  shoulderRoll: 1.5,
  headNod: 1.5,
  headSway: 1.5,
};
/** What they add to the steps. An exaggeration under 1 leaves these alone. */
const STEPS: Readonly<Record<'walk' | 'run', Partial<GaitParameters>>> = {
  walk: { hipBob: 0.14, stepHeight: 0.1, swingLead: 0.08, overreach: 0.3, forwardLean: 2 },
  run: {
    hipBob: 0.07,
    tempo: -0.06,
    stepHeight: 0.12,
    swingLead: 0.06,
    overreach: 0.5,
    forwardLean: 9,
    stanceShare: -0.05,
    elbowBend: -28,
  },
};

/** A run has up to the first `hipBob` under real gravity, and from the second falls this many times as hard. */
const BOUNCE = { from: 0.06, to: 0.11, gravity: 1.7 };

/** The factor on gravity at which a run on two legs bounces as high as it is asked to in its time, as a cartoon's does. */
export const bounceOf = ({ legs }: Body, { stanceShare, hipBob }: GaitParameters): number =>
  legs.length <= 2 && isRun(stanceShare) ? lerp(1, BOUNCE.gravity, smoothstep(BOUNCE.from, BOUNCE.to, hipBob)) : 1;

/** No more than this many times those amounts is added: short legs could not fold for it. */
const MAX_BEYOND = 2;

/** 1 for a person's proportions, up to 2 for short legs under a large head. */
export const broadnessOf = ({ legs, legLength, height }: PreparedBody): number =>
  1 + (legs[0].build === 'upright' ? smoothstep(PERSON_LEGS, CARTOON_LEGS, legLength / height) : 0);

/** What to add to a gait's own parameters. `beyond` is 0 for a person's motion, and 1 for a cartoon's. */
function addsFor(gait: Gait, own: GaitParameters, beyond: number): Partial<GaitParameters> {
  const hasSteps = beyond > 0 && gait.motion === 'travel' && !gait.crouches;
  const table = { ...CARTOON, ...(hasSteps && STEPS[isRun(own.stanceShare) ? 'run' : 'walk']) };
  return Object.fromEntries(
    namedParameters(table).map(([name, more]) => [name, beyond * (beyond > 0 ? more : own[name])]),
  );
}

/**
 * A gait's parameters in a style, played as broadly as a biped's proportions and `exaggeration` ask.
 *
 * @param styled Gives parameters the user's style and values. What it sets is kept, what it subdues stays subdued, and
 * what it enlarges is not enlarged twice.
 */
export function exaggerated(
  body: PreparedBody,
  gait: Gait,
  own: GaitParameters,
  styled: (parameters: GaitParameters) => GaitParameters,
): GaitParameters {
  const plain = styled(own);
  if (body.legs.length > 2 || gait.motion === 'stand' || gait.hops) return plain;
  const beyond = Math.min(plain.exaggeration * broadnessOf(body) - 1, MAX_BEYOND);
  if (!beyond) return plain;
  const adds = addsFor(gait, own, beyond);
  const broad = styled(withAdded(own, adds));
  const changes = namedParameters(adds).map(([name, more]) => [
    name,
    clamp(broad[name] - plain[name], -Math.abs(more), Math.abs(more)),
  ]);
  return withAdded(plain, Object.fromEntries(changes));
}

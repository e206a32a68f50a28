import type { FootlessBody } from '../body/footless.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { FootlessGait } from '../core/footless.ts';
import { power, significant } from '../math/scalar.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import type { LearnedStroke, Mover } from '../plan/footless/stroke.ts';
import { checkPaceRequest, framesInCycle } from '../plan/gait/pace.ts';
import {
  checkedParameters,
  DEFAULT_PARAMETERS,
  type GaitParameters,
  type ParameterName,
} from '../plan/gait/parameters.ts';
import { applyStyle } from '../plan/gait/styles.ts';
import { varied } from '../plan/gait/vary.ts';
import { GaitbakeError } from '../support/error.ts';
import { DEFAULT_FPS, speedAskedOf } from './plan-gaits.ts';

/** The fewest frames that show a beat at all. */
const FEWEST_FRAMES = 4;

const [WAVE, WING] = [
  ['bodyWave', 'wavelength'],
  ['strouhal', 'wingStroke', 'wingRaise', 'wingLag', 'wingTwist', 'bodyBob', 'bankAngle'],
] as const;

/** The parameters that each gait has a use for, besides `tempo` and `followThrough`. */
export const PARAMETERS_OF: Readonly<Record<FootlessGait, readonly ParameterName[]>> = {
  swim: [...WAVE, ...WING, 'waveTilt', 'finSwing'],
  fly: [...WING, 'wingTuck', 'flightLean', 'legTuck'],
  slither: WAVE,
};

/** What each parameter comes to for a body that swims, flies or slithers. */
export function footlessParameters(
  { axis }: FootlessBody,
  { style, vary, seed, set }: MotionOptions,
  bodyWave = 1,
): GaitParameters {
  const own = { ...DEFAULT_PARAMETERS, bodyWave, waveTilt: axis.hasFlatFluke ? 90 : 0 };
  return { ...varied(applyStyle(own, style), vary, seed), ...checkedParameters(set) };
}

/** A body with the parameters and the pace that the options give one of its gaits. */
export function moverFor(
  body: PreparedBody,
  parts: FootlessBody,
  gait: FootlessGait,
  options: MotionOptions,
  like?: LearnedStroke,
): Mover {
  const { fps = DEFAULT_FPS, stride, duration } = options;
  // A snake keeps to its track, so it takes only the size of an artist's wave and the beat.
  const parameters = footlessParameters(parts, options, gait === 'slither' ? like?.sweep : undefined);
  const speed = speedAskedOf({ name: gait }, options);
  checkPaceRequest({ speed, stride, duration });
  return {
    body,
    parts,
    parameters,
    like,
    paced(usual, beatPower, minFrames) {
      const own = like ? { period: like.period, stride: usual.stride * (like.changes.length ? like.sweep : 1) } : usual;
      const natural = own.period / parameters.tempo;
      const beat = speed
        ? stride
          ? stride / speed
          : natural / power((speed * natural) / own.stride, beatPower)
        : natural;
      const isAsked = duration !== undefined || (speed !== undefined && stride !== undefined);
      const frames = framesInCycle(duration ?? beat, fps);
      if (isAsked && frames < FEWEST_FRAMES) {
        const least = significant(FEWEST_FRAMES / fps);
        throw new GaitbakeError(
          `a beat of ${frames} frames would not show`,
          `Let it last ${least} s or more, or raise --fps.`,
        );
      }
      const period =
        Math.max(frames, isAsked ? 0 : speed || like ? Math.max(FEWEST_FRAMES, Math.floor(minFrames / 3)) : minFrames) /
        fps;
      return { period, stride: speed ? speed * period : (stride ?? own.stride) };
    },
  };
}

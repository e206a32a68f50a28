import type { FootlessBody } from '../body/footless.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { FootlessGait } from '../core/footless.ts';
import { power, significant } from '../math/scalar.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import type { Mover } from '../plan/footless/stroke.ts';
import { checkedParameters, DEFAULT_PARAMETERS, type GaitParameters } from '../plan/gait/parameters.ts';
import { applyStyle } from '../plan/gait/styles.ts';
import { varied } from '../plan/gait/vary.ts';
import { GaitbakeError } from '../support/error.ts';
import { DEFAULT_FPS, MAX_FRAMES, speedAskedOf } from './plan-gaits.ts';

/** The fewest frames that show a beat at all. */
const FEWEST_FRAMES = 4;

/** What each parameter comes to for a body that swims, flies or slithers. */
export function footlessParameters({ axis }: FootlessBody, { style, vary, seed, set }: MotionOptions): GaitParameters {
  const own = { ...DEFAULT_PARAMETERS, waveTilt: axis.hasFlatFluke ? 90 : 0 };
  return { ...varied(applyStyle(own, style), vary, seed), ...checkedParameters(set) };
}

/** A body with the parameters and the pace that the options give one of its gaits. */
export function moverFor(body: PreparedBody, parts: FootlessBody, gait: FootlessGait, options: MotionOptions): Mover {
  const { fps = DEFAULT_FPS, stride, duration } = options;
  const parameters = footlessParameters(parts, options);
  const speed = speedAskedOf({ name: gait }, options);
  if (speed && stride && duration)
    throw new GaitbakeError('there is a speed, a stride and a duration', 'Give two of them at most.');
  return {
    body,
    parts,
    parameters,
    paced(own, beatPower, minFrames) {
      const natural = own.period / parameters.tempo;
      const beat = speed
        ? stride
          ? stride / speed
          : natural / power((speed * natural) / own.stride, beatPower)
        : natural;
      const isAsked = duration !== undefined || (speed !== undefined && stride !== undefined);
      const frames = Math.round((duration ?? beat) * fps);
      if (frames > MAX_FRAMES)
        throw new GaitbakeError(
          `a cycle would last ${frames} frames`,
          `Keep it to ${MAX_FRAMES}: go faster, or lower --fps.`,
        );
      if (isAsked && frames < FEWEST_FRAMES) {
        const least = significant(FEWEST_FRAMES / fps);
        throw new GaitbakeError(
          `a beat of ${frames} frames would not show`,
          `Let it last ${least} s or more, or raise --fps.`,
        );
      }
      const period = Math.max(frames, isAsked ? 0 : minFrames) / fps;
      return { period, stride: speed ? speed * period : (stride ?? own.stride) };
    },
  };
}

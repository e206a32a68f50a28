import { measureBody } from '../core/body.ts';
import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import { GaitbakeError } from '../core/error.ts';
import type { Rig } from '../core/rig.ts';
import { fitArms } from '../gait/arm-fit.ts';
import { sum } from '../math/scalar.ts';
import { checkSamples } from './journey.ts';
import { keyMotions } from './key-motions.ts';
import type { MotionOptions } from './motion-options.ts';
import { planClips } from './plan-clips.ts';
import { solveClip } from './solve-clip.ts';
import { unkeyedJoints } from './unkeyed.ts';

/** Makes the clips that the requests ask for. All of them key the same channels. `requests` has each one's own. */
export function animate(
  character: Character,
  rig: Rig,
  ...requests: MotionOptions[]
): { clips: Clip[]; requests: MotionOptions[]; warnings: string[] } {
  const body = measureBody(character, rig);
  const planned = requests.flatMap((options) => {
    const unkeyed = unkeyedJoints(body, options.unkeyed);
    return planClips(body, options).map((clip) => ({ clip, options, unkeyed }));
  });
  const names = planned.map(({ clip }) => clip.name);
  const repeated = names.find((name, i) => names.indexOf(name) < i);
  if (repeated !== undefined) {
    throw new GaitbakeError(
      `two clips would be called "${repeated}"`,
      'Put {name}, or {gait} and {direction}, in the name, or bake one clip with --directions forward.',
    );
  }

  checkSamples(body, sum(planned.map(({ clip, options }) => clip.plan.samplesPerCycle * (options.cycles ?? 1))));

  const arms = fitArms(character, body);
  const warnings: string[] = [];
  const motions = planned.map(({ clip, options, unkeyed }) => ({
    motion: solveClip(body, arms, clip, options, (warning) => warnings.push(warning)),
    unkeyed,
    tolerance: options.tolerance,
  }));
  return { clips: keyMotions(body, motions), requests: planned.map(({ options }) => options), warnings };
}

import { auditMesh } from '../audit/audit.ts';
import type { ClipFindings } from '../audit/fault.ts';
import { pastLimits } from '../audit/limits.ts';
import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import { footlessGaitIn } from '../metrics/footless.ts';
import { DEFAULT_LIMITS } from '../metrics/limits.ts';
import { measureClip } from '../metrics/measure.ts';
import { screenClip } from '../metrics/screen.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { learnedGaitsOf } from '../plan/gait/styles.ts';
import { STAND_IT } from '../rig/neutral-pose/pose-warnings.ts';
import { GaitbakeError } from '../support/error.ts';

export interface ClipReport {
  name: string;
  /** Seconds. */
  duration: number;
  /** World units per second. */
  speed: number;
  /** How fast planted feet move, in percent of the speed, measured on the keys. Null where it does not travel. */
  slide: number | null;
}

/** Whether the request holds the arms or the wings in its own way. */
function posesArms({ style, set, like, hold }: MotionOptions): boolean {
  if (like || hold || learnedGaitsOf(style).length) return true;
  const parameters = { ...set, ...(typeof style === 'object' && { ...style.set, ...style.scale }) };
  return Object.keys(parameters).some((name) => /^((left|right)[-_ ]?)?(arm|wing)/i.test(name));
}

/** Whether the feet were asked to stand on the ground. */
export function plantsFeet({ feet, placement }: MotionOptions, rig: Rig): boolean {
  const { weight = 1, legCount = Infinity, footShift = 0 } = { ...rig.placement, ...placement };
  return feet !== 'free' && weight === 1 && legCount >= rig.legs.length && !footShift;
}

const ON_THE_GROUND = { slide: 0, sink: 0, level: 0, skid: 0 };

/** Measures a clip that has just been made for `request`, and looks for what is wrong with it. `clips` are its set. */
export function auditClip(
  character: Character,
  rig: Rig,
  clip: Clip,
  request: MotionOptions,
  clips?: readonly Clip[],
): ClipFindings & { report: ClipReport } {
  const { name, duration } = clip;
  const { ground } = request;
  if (footlessGaitIn(clip)) {
    const figures = measureClip(character, rig, clip, { ground });
    const findings = [...auditMesh(character, rig, { clip, ground }), ...pastLimits(figures, DEFAULT_LIMITS)];
    return { name, findings, report: { name, duration, speed: figures.speed, slide: figures.slide } };
  }
  const { speed, slide, isDoubtful } = screenClip(character, rig, clip, { ground, clips });
  const findings = auditMesh(character, rig, { clip, ground, posesArms: posesArms(request) });
  if (isDoubtful) {
    const figures = measureClip(character, rig, clip, { ground, clips });
    // Feet that were let off the ground are not held to it.
    findings.push(...pastLimits(plantsFeet(request, rig) ? figures : { ...figures, ...ON_THE_GROUND }, DEFAULT_LIMITS));
  }
  return { name, findings, report: { name, duration, speed, slide } };
}

/** Those of a rig's warnings that matter to these clips. A body that only flies or swims need not stand well. */
export const bearingOn = (clips: readonly Clip[], warnings: readonly string[]): string[] =>
  warnings.filter((warning) => !warning.endsWith(STAND_IT) || !clips.length || !clips.every(footlessGaitIn));

/** With `strict`, a warning is an error. */
export function refuseIfStrict({ strict }: { strict?: boolean }, warnings: readonly string[]): void {
  if (!strict || !warnings.length) return;
  const reason = `strict is set, and there ${warnings.length > 1 ? `are ${warnings.length} warnings` : 'is a warning'}`;
  const listed = warnings.map((warning) => `\n- ${warning}`).join('');
  throw new GaitbakeError(reason, `Mend the cause, or leave strict out.${listed}`, { code: 'strict' });
}

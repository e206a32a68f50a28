import { tailSwayOf } from '../body/chains.ts';
import type { PreparedBody } from '../body/prepare.ts';
import { clamp, fraction, mean, square } from '../math/scalar.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { exaggerated } from '../plan/gait/exaggeration.ts';
import { ALL_GAIT_NAMES, builtFor, type Gait, isRun, phasesOf } from '../plan/gait/gaits.ts';
import {
  choosePace,
  framesInCycle,
  onWholeFrames,
  type Pace,
  type PaceRequest,
  quickened,
  stanceShareAt,
} from '../plan/gait/pace.ts';
import { checkedParameters, DEFAULT_PARAMETERS, type GaitParameters, withAdded } from '../plan/gait/parameters.ts';
import { CROUCH } from '../plan/gait/presets.ts';
import type { Cadence, GaitPlan } from '../plan/gait/stride.ts';
import { applyStyle } from '../plan/gait/styles.ts';
import { varied } from '../plan/gait/vary.ts';
import { meanStanceShare, strikesOf } from '../plan/like/learned.ts';
import type { SourceGait } from '../source/learn/source-gaits.ts';
import { GaitbakeError } from '../support/error.ts';
import { pickName } from '../support/suggest.ts';

export const DEFAULT_FPS = 30;
/** Enough samples to a cycle that a foot stays put between any two of them. */
const MIN_SAMPLES = 48;
/** The shortest swing gets at least this many. */
const MIN_SWING_SAMPLES = 17;
const MAX_STRIDING_OUT = 1.25;

/** The fewest samples that are enough, fall on every frame, and put the two sides' steps exactly half a cycle apart. */
function samplesPerFrameFor(frames: number, stanceShare: number): number {
  if (stanceShare === 1) return Math.ceil(MIN_SAMPLES / frames);
  const enough = Math.max(MIN_SAMPLES, MIN_SWING_SAMPLES / (1 - stanceShare));
  const perFrame = Math.ceil(enough / frames);
  return perFrame + ((frames * perFrame) % 2);
}

/** At a slower cadence than its own a runner strides out, where it `may`, or it would run in slow motion. */
function syncedStride({ stride, duration, longest }: Pace, common: number, may: boolean): number {
  const factor = may ? clamp(common / duration, 1, MAX_STRIDING_OUT) : 1;
  return Math.min(stride * factor, longest);
}

/** The forward speed that was asked of a gait, if one was. */
export function speedAskedOf({ name }: Pick<Gait, 'name'>, { speed, speeds = {} }: MotionOptions): number | undefined {
  return Object.entries(speeds).find(([typed]) => pickName(typed, ALL_GAIT_NAMES, 'gait') === name)?.[1] ?? speed;
}

/** The source gait that stands in for a gait. On four legs a run is a gallop, and at speed a sprint. */
export const sourceGaitFor = ({ name }: Gait, sourceGaits: readonly SourceGait[]): SourceGait | undefined =>
  sourceGaits.find(({ learned }) => learned.gait === (name === 'gallop' || name === 'sprint' ? 'run' : name));

/** What a gait's parameters come to, whether or not the legs can keep the pace that they ask for. */
export function parametersOf(
  body: PreparedBody,
  gait: Gait,
  options: MotionOptions,
  sourceGaits: readonly SourceGait[],
) {
  const set = checkedParameters(options.set);
  const crosses = body.legs.length <= 2 && !gait.hops && (options.strafe ?? gait.strafe) === 'cross';
  const own = { ...DEFAULT_PARAMETERS, ...gait.parameters, ...(crosses && { backwardStrideScale: 1 }) };
  own.tailSwing *= tailSwayOf(body);
  const sourceGait = sourceGaitFor(
    gait,
    sourceGaits.filter(({ givesUpSteps }) => !givesUpSteps),
  );
  const learned = sourceGait && { stanceShare: meanStanceShare(sourceGait.learned.feet) };
  const withStance = (base: GaitParameters): GaitParameters => ({ ...base, ...learned });
  const styled = (base: GaitParameters): GaitParameters => ({
    ...varied(applyStyle(withStance(base), options.style), options.vary, options.seed),
    ...set,
  });
  const parameters = withAdded(exaggerated(body, gait, own, styled), gait.crouches && CROUCH);
  const given = sourceGait && {
    ...sourceGait.learned,
    parameters: exaggerated(body, gait, own, withStance),
    isProven: sourceGait.cycle !== undefined,
  };
  return { crosses, parameters, sourceGait, given };
}

/** What the clips of each gait share. A source gait gives its gait's pace and footfalls. */
export function planGaits(
  body: PreparedBody,
  gaits: readonly Gait[],
  options: MotionOptions,
  sourceGaits: readonly SourceGait[] = [],
): GaitPlan[] {
  const { legs } = body.rig;
  const { fps = DEFAULT_FPS, stride, duration } = options;
  if (options.phases && options.phases.length !== legs.length) {
    const names = legs.map(({ name }) => name).join(', ');
    throw new GaitbakeError(
      `there are ${options.phases.length} phases for ${legs.length} legs`,
      `Give one each for ${names}.`,
    );
  }
  const set = checkedParameters(options.set);
  const drafts = gaits.map((asked) => {
    const gait = builtFor(body, asked);
    const { crosses, parameters, sourceGait, given } = parametersOf(body, gait, options, sourceGaits);
    const speed = speedAskedOf(gait, options);
    const strikes = options.phases ?? (sourceGait && strikesOf(sourceGait.learned));
    const phases = gait.motion === 'stand' || !strikes ? phasesOf(gait, legs) : strikes.map(fraction);
    // An idle as short as a step would twitch, so it takes a duration only when that can be meant for nothing else.
    const takesDuration = gait.motion !== 'stand' || gaits.every(({ motion }) => motion === 'stand');
    const beyond = gait.isSprint && speedAskedOf({ name: 'run' }, options);
    const request: PaceRequest =
      gait.motion === 'travel' ? { speed, stride, duration, beyond } : takesDuration ? { duration } : {};
    return {
      gait,
      parameters,
      phases,
      crosses,
      request,
      given,
      pace: choosePace(body, gait, parameters, phases, request, given),
    };
  });

  // A crouch and a sprint take the common cycle, but do not count towards it.
  const travelling = drafts.filter(({ gait }) => gait.motion === 'travel' && !gait.crouches && !gait.isSprint);
  const common = Math.exp(mean(travelling.map(({ pace }) => Math.log(pace.duration))));
  return drafts.map(({ gait, parameters, phases, crosses, request, given, pace: own }) => {
    const { speed } = request;
    const synced = options.syncGaits && gait.motion === 'travel' && travelling.length > 0;
    const stride = syncedStride(own, common, legs.length <= 2 && !given && isRun(parameters.stanceShare));
    const asked = synced ? { ...(speed === undefined ? { stride } : { speed }), duration: common } : request;
    const pace = onWholeFrames(synced ? choosePace(body, gait, parameters, phases, asked, given) : own, request, fps);
    const cadenceAt = (pace: Pace, effort: number): Cadence => {
      const stanceShare =
        gait.motion === 'stand' ? 1 : (set.stanceShare ?? stanceShareAt(parameters.stanceShare, effort));
      const frames = framesInCycle(pace.duration, fps);
      const samplesPerFrame = samplesPerFrameFor(frames, stanceShare);
      return { pace, stanceShare, samplesPerFrame, samplesPerCycle: frames * samplesPerFrame };
    };
    // A duration that was asked for is that of every direction.
    const hasRear = crosses && gait.motion === 'travel' && asked.duration === undefined;
    // On knees, quick steps are light ones that spend less of their time on the ground. Other legs would skim it, and
    // an artist's steps keep their own timing.
    const springs = !given && body.legs.every(({ build, limb }) => build === 'upright' && limb.hinges.length);
    const rear = hasRear
      ? cadenceAt(
          quickened(pace, parameters.backwardTempo, fps),
          pace.effort * (springs ? square(parameters.backwardTempo) : 1),
        )
      : undefined;
    return { gait, parameters, phases, crosses, rear, ...cadenceAt(pace, pace.effort) };
  });
}

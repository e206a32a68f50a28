import type { Body } from '../../body/body.ts';
import { clamp, min, power, radians, significant, square } from '../../math/scalar.ts';
import { GaitbakeError } from '../../support/error.ts';
import type { LearnedGait } from '../like/learned.ts';
import { leapOfFrog } from './frog.ts';
import { type Gait, isRun } from './gaits.ts';
import { DEFAULT_PARAMETERS, type GaitParameters } from './parameters.ts';
import { clearStride, longestSweep } from './reach.ts';

/** For forward travel, in world units and seconds. At most two. */
export interface PaceRequest {
  speed?: number;
  stride?: number;
  duration?: number;
  /** For a sprint: the speed that was asked of the run. */
  beyond?: number;
}

export interface Pace {
  /** Units per cycle, forwards. */
  stride: number;
  /** Seconds per cycle. */
  duration: number;
  /** The stride against the gait's natural one. The whole manner of moving follows it. */
  effort: number;
  /** The thigh's swing at this stride, in degrees. */
  thighAmplitude: number;
  /** Units per second². A cycle that was asked to last longer or shorter than is natural is played at that speed. */
  gravity: number;
  /** The longest stride that the legs allow. */
  longest: number;
}

/** Metres per second². */
export const GRAVITY = 9.81;
/**
 * A stride is `factor` hip heights at a Froude number of 1, and grows as speed to the `power`. Most creatures keep to
 * Alexander's law (1976). Two legs take longer strides, as people do from 1 to 7 m/s.
 */
const STRIDE_LAWS = {
  alexander: { factor: 2.3, power: 0.6 },
  walker: { factor: 2.36, power: 0.6 },
  runner: { factor: 2.48, power: 0.66 },
};
/** A natural stride uses this share of what the legs can reach. */
const COMFORT = 0.8;
/** Past their longest stride, legs go faster by cadence alone, up to this factor. */
const HURRY = 1.15;
/** A runner's may rise until a cycle lasts this many times √(size / gravity), as a sprinter's 0.4 s does. */
const QUICKEST_RUN = 1.3;
/** No stride is more than this many times as long as a gait's natural one. */
const LONGEST = 1.95;
/** A sprint is this many times as fast as a natural run, and as any run that was asked for or learned. */
const SPRINT = { natural: 2.2, any: 1.25 };
/** An idle lasts this many times √(size / gravity): two breaths. */
const IDLE_LENGTH = 20;
const MAX_FRAMES = 5000;

/**
 * The body's size in metres. A file's units may be anything, so a size that no creature has is read as another unit.
 */
function sizeInMetres(size: number): number {
  const metres = size > 12 ? size / (size > 400 ? 1000 : 100) : size < 0.02 ? size * 100 : size;
  return clamp(metres, 0.25, 6);
}

/** Units per second². */
export const gravityFor = ({ size, metre = size / sizeInMetres(size) }: Body): number => GRAVITY * metre;

/** A longer stride shortens the stance by this power of it; runners shorten it most. */
const stancePower = (stanceShare: number): number => (isRun(stanceShare) ? 0.68 : 0.2);

const lawOf = ({ legs }: Body, { stanceShare }: GaitParameters): { factor: number; power: number } =>
  STRIDE_LAWS[legs.length > 2 ? 'alexander' : isRun(stanceShare) ? 'runner' : 'walker'];

/** The share of the cycle for which a foot is down at some effort. A walk never leaves the ground. */
export function stanceShareAt(natural: number, effort: number): number {
  const share = natural * power(effort, -stancePower(natural));
  return isRun(natural) ? clamp(share, 0.15, Math.max(natural, 0.46)) : clamp(share, Math.min(natural, 0.54), 0.9);
}

/** To three digits and never upwards, so that a limit which a message quotes is accepted. */
const roundedDown = (value: number): number => significant(value * 0.994);

/** A gait's natural stride and cadence for a body. */
function naturalPace(body: Body, { sits }: Gait, parameters: GaitParameters, phases: readonly number[]): Pace {
  const { froude, stanceShare, thighAmplitude, tempo } = parameters;
  const gravity = gravityFor(body);
  const law = lawOf(body, parameters);
  // A body that sits between hops goes over its feet for only a part of their stance.
  const swept = sits ? leapOfFrog(stanceShare).sweep : stanceShare;
  const byFroude = law.factor * body.size * power(froude, law.power / 2) * (stanceShare / swept);
  const reachable = min(body.legs.map((leg) => longestSweep(body, leg, body.forward))) / swept;
  const clear = parameters.straddle ? Infinity : clearStride(body, phases, stanceShare, body.forward);
  const comfortable = Math.min(byFroude, COMFORT * reachable, clear);
  const swing = Math.sin(radians(thighAmplitude)) / Math.sin(radians(DEFAULT_PARAMETERS.thighAmplitude));
  const longest = Math.min(
    comfortable * power(reachable / comfortable, 1 / (1 - stancePower(stanceShare))),
    isRun(stanceShare) ? Math.max(reachable, LONGEST * comfortable) : Infinity,
  );
  // Legs too short for the stride that the Froude number gives make up half of the difference by cadence.
  const duration = Math.sqrt((byFroude * comfortable) / (froude * gravity * body.size)) / tempo;
  return { stride: comfortable * swing, duration, effort: swing, thighAmplitude, gravity, longest };
}

/** An artist's pace for a gait, and the parameters that it goes with. */
interface GivenPace extends Pick<LearnedGait, 'stride' | 'cycle'> {
  parameters: GaitParameters;
  /** Whether these very legs have been seen to take the stride. */
  isProven: boolean;
}

/** An artist's pace in place of the natural one. Parameters change it by the factors that they change that by. */
function paceLike(body: Body, gait: Gait, natural: Pace, phases: readonly number[], given: GivenPace): Pace {
  const plain = naturalPace(body, gait, given.parameters, phases);
  const wanted = given.stride * body.size;
  const longest = given.isProven ? Math.max(natural.longest, HURRY * wanted) : natural.longest;
  return {
    ...natural,
    stride: Math.min((wanted * natural.stride) / plain.stride, longest),
    duration: (given.cycle * Math.sqrt(body.size / natural.gravity) * natural.duration) / plain.duration,
    longest,
  };
}

export function checkPaceRequest({ speed, stride, duration }: PaceRequest): void {
  if (speed !== undefined && stride !== undefined && duration !== undefined)
    throw new GaitbakeError('speed, stride and duration are all given', 'Give at most two: the third follows.');
}

/** The whole frames in a cycle. */
export function framesInCycle(duration: number, fps: number): number {
  const frames = Math.round(duration * fps);
  if (frames <= MAX_FRAMES) return frames;
  throw new GaitbakeError(
    `a cycle would last ${frames} frames`,
    `Keep it to ${MAX_FRAMES}: go faster, or lower --fps.`,
  );
}

/** Stride and cadence, from what was asked for and the laws of scale for the rest. */
export function choosePace(
  body: Body,
  gait: Gait,
  parameters: GaitParameters,
  phases: readonly number[],
  request: PaceRequest,
  given?: GivenPace,
): Pace {
  checkPaceRequest(request);
  const { stride, duration, beyond = 0 } = request;
  let { speed } = request;
  const own = naturalPace(body, gait, parameters, phases);
  const natural = given ? paceLike(body, gait, own, phases, given) : own;
  // Every later length and time comes from these, so no body that makes them 0 or NaN gets further.
  if (!(natural.longest > 0 && natural.duration > 0 && body.legs.every(({ length }) => length > 0))) {
    throw new GaitbakeError(
      'its legs have no room for a step',
      'Check with "gaitbake inspect" that the character stands upright, on the legs that were found.',
    );
  }
  if (gait.motion !== 'travel') {
    const idle = (IDLE_LENGTH * Math.sqrt(body.size / natural.gravity)) / parameters.tempo;
    return { ...natural, effort: 1, duration: duration ?? (gait.motion === 'stand' ? idle : natural.duration) };
  }
  const naturalSpeed = natural.stride / natural.duration;
  const law = lawOf(body, parameters);
  const speedAt = (length: number): number => naturalSpeed * power(length / natural.stride, 1 / law.power);
  const quickest = isRun(parameters.stanceShare) ? QUICKEST_RUN * Math.sqrt(body.size / gravityFor(body)) : Infinity;
  const topSpeed = Math.max(HURRY * speedAt(natural.longest), natural.longest / quickest);
  if (gait.isSprint && (speed ?? stride ?? duration) === undefined) {
    const wished = Math.max((SPRINT.natural * own.stride) / own.duration, SPRINT.any * Math.max(naturalSpeed, beyond));
    speed = Math.min(wished, topSpeed);
  }
  const tooFar = (asked: string, fastest: number): GaitbakeError =>
    new GaitbakeError(
      `these legs cannot ${gait.name} ${asked}`,
      `They reach a speed of ${roundedDown(fastest)} and a stride of ${roundedDown(natural.longest)}. ` +
        `Ask for no more${gait.name === 'walk' ? ', or use --gait run' : ''}.`,
    );

  let length = stride ?? natural.stride;
  if (speed !== undefined && stride === undefined) {
    const fastest = duration === undefined ? topSpeed : natural.longest / duration;
    if (speed > fastest) throw tooFar(`as fast as ${speed}${duration ? ` in cycles of ${duration} s` : ''}`, fastest);
    const scaled = natural.stride * power(speed / naturalSpeed, law.power);
    length = duration === undefined ? Math.min(scaled, natural.longest) : speed * duration;
  } else if (length > natural.longest) {
    throw tooFar(
      `with a stride of ${significant(length)}`,
      duration ? natural.longest / duration : speedAt(natural.longest),
    );
  }
  const ownDuration = length / speedAt(length);
  const cycle = duration ?? (speed === undefined ? ownDuration : length / speed);
  const isForced = duration !== undefined || (speed !== undefined && stride !== undefined);
  return {
    stride: length,
    duration: cycle,
    effort: (natural.effort * length) / natural.stride,
    thighAmplitude: (natural.thighAmplitude * length) / natural.stride,
    gravity: natural.gravity * (isForced ? square(ownDuration / cycle) : 1),
    longest: natural.longest,
  };
}

/** The pace at a whole number of frames. A speed that was asked for is kept; otherwise the stride is. */
export function onWholeFrames(pace: Pace, { speed, stride, duration }: PaceRequest, fps: number): Pace {
  const keepsSpeed = speed !== undefined || (stride !== undefined && duration !== undefined);
  const frames = pace.duration * fps;
  const overreaches = speed !== undefined && (pace.stride * Math.round(frames)) / frames > pace.longest;
  const whole = Math.max(1, overreaches && duration === undefined ? Math.floor(frames) : Math.round(frames)) / fps;
  const stretch = keepsSpeed ? whole / pace.duration : 1;
  return { ...pace, duration: whole, stride: pace.stride * stretch };
}

/** The same speed in steps that are `tempo` times as quick, and shorter for it, at a whole number of frames. */
export function quickened(pace: Pace, tempo: number, fps: number): Pace {
  const duration = Math.max(1, Math.round((pace.duration * fps) / tempo)) / fps;
  const share = duration / pace.duration;
  const { stride, effort, thighAmplitude } = pace;
  return { ...pace, duration, stride: share * stride, effort: share * effort, thighAmplitude: share * thighAmplitude };
}

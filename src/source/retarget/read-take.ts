import type { Body } from '../../body/body.ts';
import type { Character } from '../../core/character.ts';
import { type Clip, PATHS, type Track } from '../../core/clip.ts';
import { nameSays } from '../../core/clip-names.ts';
import { intendedFloor, type Rig } from '../../core/rig.ts';
import type { Skeleton } from '../../core/skeleton.ts';
import { placePoint } from '../../core/skinning.ts';
import { spliceKeys } from '../../keys/splice-keys.ts';
import { radians, range } from '../../math/scalar.ts';
import { Quaternion } from '../../math/three.ts';
import { between, rotationBetween, UP } from '../../math/vector.ts';
import { type ClipAnalysis, observe } from '../../metrics/analyse.ts';
import { type MeasureContext, measureContextOf } from '../../metrics/context.ts';
import { withMarksFitted } from '../../metrics/marks.ts';
import { debounced } from '../../metrics/spans.ts';
import { USUAL_RATE, withClosingKey } from '../../metrics/timing.ts';
import { retimeClip } from '../retime.ts';
import { analyseRetimed, type Source, sampleSource } from '../source.ts';
import { type Actor, isRecorded } from './actor.ts';
import { fromAfar, isMeantToLoop, travelOf } from './intent.ts';
import { samplesPerFrameOf } from './sampling.ts';

/** A clip of any kind, on the character that it was made for. */
export interface Take extends Source {
  /** Whether it is a walk or a run, whose sliding feet are a flaw. In any other clip they may be meant to slide. */
  isGait: boolean;
  /** Whether its feet stand on the floor, and do not hang in the air or tread water. */
  isGrounded: boolean;
  /** By leg, the turn from the foot's neutral pose to how it lies flat in this clip. */
  flats: Quaternion[];
}

/** A foot is planted while it is this low, in leg lengths, and moves at under so many leg lengths a second. */
const PLANTED = { keyed: { height: 0.025, speed: 0.1 }, recorded: { height: 0.04, speed: 0.35 } };
/** Seconds. A shorter contact, or a shorter gap in one, is noise. */
const SHORTEST = 0.08;
/** In leg lengths. What is deeper under the floor is no slip of the artist's: the clip is in the air or in water. */
export const DEEPEST_SLIP = 0.08;
/** A foot that seems to lie flat at a steeper angle, as in a crawl, never does. */
const MAX_TILT = radians(35);
/** Frames a second. A faster clip is a recording, and is keyed at the usual rate. */
const FASTEST_RATE = 60;
/** As a share of a channel's value: an exporter's rounding. */
const ROUNDING = 1e-4;
/** Samples a cycle that tell whether a clip is a gait. Only one that is needs a closer look. */
const GLIMPSES = 40;
/** A foot with no mesh is as thick, and lies as flat, as the clip shows. */
function withFittedFeet(
  context: MeasureContext,
  body: Body,
  analysis: ClipAnalysis,
): { body: Body; flats: Quaternion[] } {
  const { soles } = withMarksFitted(context, analysis);
  const { world, origins } = body.armature;
  const fits = body.legs.map((leg, i) => {
    const up = leg.foot && soles[i] !== leg.sole && between(placePoint(soles[i][0], world), origins[leg.foot.ankle]);
    return up && up.angleTo(UP) < MAX_TILT
      ? { leg: { ...leg, sole: soles[i] }, flat: rotationBetween(up, UP) }
      : { leg, flat: new Quaternion() };
  });
  return { body: { ...body, legs: fits.map(({ leg }) => leg) }, flats: fits.map(({ flat }) => flat) };
}

const takesSteps = ({ kind, loop }: ClipAnalysis): boolean => kind === 'gait' || (kind === 'spin' && loop !== 'none');

function staysAtRest({ rest }: Skeleton, { joint, path, values }: Track): boolean {
  const value = rest[joint][path].toArray();
  const noise = ROUNDING * Math.hypot(...value);
  for (let at = 0; at < values.length; at++)
    if (!(Math.abs(values[at] - value[at % value.length]) <= noise)) return false;
  return true;
}

/** Exporters key every channel, and most stay at rest but for rounding. A single pose is held for a frame. */
const withoutIdleKeys = ({ skeleton }: Character, clip: Clip): Clip => ({
  ...clip,
  duration: clip.duration || 1 / USUAL_RATE,
  tracks: clip.tracks.filter((track) => !staysAtRest(skeleton, track)),
});

const isNeutral = ({ skeleton }: Character, { neutralPose }: Rig, joint: number): boolean =>
  PATHS.every((path) => skeleton.rest[joint][path].equals(neutralPose[joint][path] as never));

/** A walk or a run in place is of no use unless it loops, so one that stops too far short to show that is closed first. */
function analysed(context: MeasureContext, given: Clip): { given: Clip; meant: ClipAnalysis } {
  const { analysis } = observe(context, given, undefined, GLIMPSES);
  if (takesSteps(analysis)) return { given, meant: observe(context, given).analysis };
  const { clip, loop, rootMotion, frameRate } = analysis;
  if (loop !== 'none' || rootMotion || given.metadata || !nameSays(given.name, 'walk|run|jog|sprint|trot|gallop'))
    return { given, meant: analysis };
  const longer = withClosingKey(clip, frameRate);
  const tracks = longer.tracks.map((track) =>
    spliceKeys(track, [[0, longer.duration]], given.duration / longer.duration),
  );
  const closed = { ...given, tracks };
  const { analysis: meant } = observe(context, closed);
  const isOneShot = nameSays(given.name, 'start|stop|end|to(?![a-z])|jump|turn');
  return takesSteps(meant) && !isOneShot ? { given: closed, meant } : { given, meant: analysis };
}

/** A clip that is played once keeps every key at its time, and so whatever wait it starts with. */
function asGiven(given: Clip, meant: ClipAnalysis): ClipAnalysis {
  const contacts = (given.metadata ?? meant).contacts.map(({ leg, start, end }) => ({
    leg,
    start: start + meant.start,
    end: end + meant.start,
  }));
  return { ...meant, clip: given, loop: 'none', contacts };
}

/**
 * Reads a clip, with the poses of the whole body.
 *
 * @param fps Default: the clip's own.
 */
export function readTake({ character, body }: Actor, stored: Clip, fps?: number): Take {
  const { rig, legLength } = body;
  const context = measureContextOf(character, rig);
  const { given, meant } = analysed(context, withoutIdleKeys(character, stored));
  const isRecording = isRecorded(character);
  // Feet that hang in the air or tread water show no floor. With no mesh, only they show where it is exactly.
  const intended = intendedFloor(rig, meant.floor);
  const isGrounded = isRecording || Math.abs(meant.floor - intended) < DEEPEST_SLIP * legLength;
  const floor = context.isBare && isGrounded ? meant.floor : intended;
  const isGait = isGrounded && takesSteps(meant);

  const closed = (): ClipAnalysis =>
    isGait ? analyseRetimed(character, body, given, meant) : { ...meant, clip: retimeClip(body, given, meant) };
  const timed = isMeantToLoop(context, meant) ? closed() : asGiven(given, meant);
  const travelling = { ...timed, rootMotion: travelOf(context, timed, floor) };
  const isInPlaceGait = isGait && !timed.rootMotion;
  const rootMotion = (!isInPlaceGait && fromAfar(context, body, travelling, isRecording)) || travelling.rootMotion;
  const analysis: ClipAnalysis = {
    ...travelling,
    rootMotion,
    ...(!isGait && { contacts: [] }),
    ...(!isInPlaceGait && { velocity: [0, 0, 0], turnRate: rootMotion?.yaw ? timed.turnRate : 0 }),
  };

  const { duration } = analysis.clip;
  const rate = fps ?? (meant.frameRate > FASTEST_RATE ? USUAL_RATE : meant.frameRate);
  const frames = Math.max(1, Math.round(duration * rate));
  const sampling = { frames, samplesPerFrame: samplesPerFrameOf(body, analysis.clip, frames) };
  const { body: footed, flats } = withFittedFeet(context, body, meant);
  const carried = body.armature.carriedBy(rig.pelvis);
  // A joint with no keys stays as it rests, which need not be as it is in the neutral pose.
  const keyed = [...carried].filter(
    (joint) => given.tracks.some((track) => track.joint === joint) || !isNeutral(character, rig, joint),
  );
  const source = sampleSource(footed, analysis, { ...sampling, others: keyed });
  const level = isGait && context.isBare ? source.floor : floor;

  const { samples, interval, loops } = source;
  const { height, speed } = PLANTED[isRecording ? 'recorded' : 'keyed'];
  const feet = source.feet.map((foot) => {
    if (isInPlaceGait || (loops && !isGrounded)) return foot;
    const isDown = range(loops ? samples : samples + 1, (k) => {
      const lift = (foot.lows[3 * k + 1] - level) / legLength;
      // A gait's stance may hover a little, but a foot that has left for a jump is no longer down.
      if (foot.down[k] && lift < 2 * height) return true;
      return lift < height && (isGrounded || lift > -DEEPEST_SLIP) && foot.slips[k] < speed * legLength * interval;
    });
    const down = debounced(isDown, Math.min(SHORTEST / interval, isDown.length), loops);
    return { ...foot, down: loops ? [...down, down[0]] : down };
  });
  return { ...source, feet, floor: level, isGait, isGrounded, flats };
}

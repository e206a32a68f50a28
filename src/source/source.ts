import { type Body, bearingJoints } from '../body/body.ts';
import type { Character } from '../core/character.ts';
import { type Clip, varies } from '../core/clip.ts';
import { legJoints } from '../core/rig.ts';
import { lineage } from '../core/skeleton.ts';
import { lookUp } from '../math/curves.ts';
import { mean, median, radians, range } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { turnLevel } from '../math/vector.ts';
import { analyseClip, type ClipAnalysis } from '../metrics/analyse.ts';
import { type ClipFigures, measureClip } from '../metrics/measure.ts';
import type { RootMotion } from '../metrics/shape.ts';
import { contactsIn } from '../plan/clip/contacts.ts';
import type { ClipFacts } from '../plan/clip/plan-clip.ts';
import type { Footfalls } from '../plan/clip/steps.ts';
import type { ArtistPoses } from '../pose/artist.ts';
import { GaitbakeError } from '../support/error.ts';
import { downIn, footfallsOf, samplePoses } from './footfalls.ts';
import { framesIn, retimeClip } from './retime.ts';

/** A clip, read once for placing it, learning from it or retargeting it. */
export interface Source extends ClipFacts, ArtistPoses {
  clip: Clip;
  kind: ClipAnalysis['kind'];
  /** Seconds into the file's clip at which it starts. */
  start: number;
  rootMotion: boolean;
  /** The joints that take the trajectory. */
  roots: readonly number[];
  /** The point of root space that it turns about, if it turns on the spot. */
  pivot?: Vector3;
}

/** A quick foot needs keys between the frames. */
const MIN_SAMPLES = 144;
const MIN_SAMPLES_PER_FRAME = 3;
/** About five minutes. */
export const MAX_SAMPLES = 30_000;
const MIN_STRETCH = 0.01;

/**
 * For each sample that a stance is sure to keep, the height of the sole's lowest point and how far that then moves
 * back.
 */
function plantedOf({ rig }: Body, feet: readonly Footfalls[]): { height: number; sweep: Vector3 }[] {
  const count = feet[0].down.length - 1;
  // A play either side makes the stances across the seam whole.
  const contacts = contactsIn(
    rig.legs,
    feet.map(({ down }) => range(3 * count, (k) => down[k % count])),
    -count,
  );
  return feet.flatMap(({ lows, lowsAfter }, i) =>
    range(count, (k) => k)
      .filter((k) => contacts[i].some(({ latest, soonest }) => latest <= k && k < soonest))
      .map((k) => ({
        height: lows[3 * k + 1],
        sweep: new Vector3().fromArray(lows, 3 * k).sub(new Vector3().fromArray(lowsAfter, 3 * k)),
      })),
  );
}

function refuseUnfit({ rig, armature }: Body, { name, duration, tracks, metadata }: Clip): void {
  const bearing = armature.withAncestors(rig.legs.flatMap(legJoints));
  if (!duration || !tracks.some(({ joint }) => bearing.includes(joint))) {
    throw new GaitbakeError(
      `the clip "${name}" ${duration ? 'does not move the legs' : 'is a single pose'}`,
      'Name another with --clip.',
    );
  }
  if (metadata && (metadata.groundGradient || metadata.velocity[1])) {
    throw new GaitbakeError(
      `the clip "${name}" is on uneven ground already`,
      'Place a clip that was made on the level.',
    );
  }
}

/**
 * More travel goes where the artist's is: on the topmost joint that the clip moves above each root, or on the pelvis.
 */
function rootsOf({ rig, armature }: Body, { tracks }: Clip, rootMotion: boolean): readonly number[] {
  if (!rootMotion) return rig.roots;
  const moves = (joint: number): boolean => tracks.some((track) => track.joint === joint && varies(track, 1e-5));
  const tops = rig.roots.map((root) => lineage(armature.skeleton, root).findLast(moves));
  return tops.every((top) => top === undefined)
    ? [rig.pelvis]
    : [...new Set(tops.map((top, i) => top ?? rig.roots[i]))];
}

/** A clip's own travel. A loop makes the same move again with each play. */
function recordedTravel({ trajectory, yaw: turn }: RootMotion, samples: number, loops: boolean): ClipFacts['travelAt'] {
  const { x, z, yaw } = trajectory;
  const last = x.length - 1;
  const step = new Vector3();
  return (sample, target) => {
    const plays = loops ? Math.floor(sample / samples) : 0;
    const at = (sample / samples - plays) * last;
    turnLevel(target.set(lookUp(x, at) - x[0], 0, lookUp(z, at) - z[0]), plays * turn).add(step.set(x[0], 0, z[0]));
    for (let play = Math.min(0, plays); play < Math.max(0, plays); play++)
      target.addScaledVector(turnLevel(step.set(x[last] - x[0], 0, z[last] - z[0]), play * turn), Math.sign(plays));
    return plays * turn + lookUp(yaw, at);
  };
}

/**
 * Squash and stretch that was laid over a clip takes its feet off the floor and through it. If they slide less without
 * it, that reading shows when they were meant to be down.
 */
function unstretched(character: Character, body: Body, clip: Clip): ClipFigures | undefined {
  const bearing = bearingJoints(body);
  const tracks = clip.tracks.filter(
    (track) => !(track.path === 'scale' && bearing.includes(track.joint) && varies(track, MIN_STRETCH)),
  );
  if (tracks.length === clip.tracks.length) return undefined;
  const [given, plain] = [clip, { ...clip, tracks }].map((each) => measureClip(character, body.rig, each));
  return (plain.slide ?? Infinity) < (given.slide ?? Infinity) ? plain : undefined;
}

/** How a clip is sampled. */
interface Sampling {
  frames: number;
  samplesPerFrame: number;
  /** Joints to sample besides those that placement may move. */
  others?: Iterable<number>;
  /** Wins over the one that the feet of an in-place clip show. */
  speed?: number;
}

/** A clip as poses in root space, with its travel and its footfalls as `analysis` has them. */
export function sampleSource(body: Body, analysis: ClipAnalysis, sampling: Sampling): Source {
  const { clip, cycles, rootMotion, velocity, contacts } = analysis;
  const { frames, samplesPerFrame, others, speed } = sampling;
  const { duration, metadata } = clip;
  const samples = frames * samplesPerFrame;
  if (samples > MAX_SAMPLES)
    throw new GaitbakeError(`the clip "${clip.name}" is too long`, 'Cut it into shorter ones.');

  const loops = analysis.loop !== 'none';
  const roots = rootsOf(body, clip, Boolean(rootMotion));
  const recorded = rootMotion && recordedTravel(rootMotion, samples, loops);
  const poses = samplePoses(body, clip, samples, roots, recorded, metadata ? undefined : analysis.gradient, others);
  const down = downIn(body, contacts, poses.count, duration / samples);
  const feet = footfallsOf(body, poses, down, { samplesPerFrame, travel: recorded });
  const planted = plantedOf(body, feet);
  const turn = radians(metadata?.turnRate ?? analysis.turnRate) * duration;
  const step = new Vector3(velocity[0], 0, velocity[2]).multiplyScalar(turn ? 0 : duration);
  if (speed !== undefined) step.copy(step.length() ? step : body.forward).setLength(speed * duration);
  else if (!metadata && planted.length) {
    // The feet's mean speed keeps the step's length. Their most usual speed can double it, if they slide.
    const ahead = step.clone().normalize();
    step.setLength(Math.max(0, samples * mean(planted.map(({ sweep }) => sweep.dot(ahead)))));
  }
  const pivot = new Vector3(analysis.pivot[0], body.centre.y, analysis.pivot[1]);
  const steady: ClipFacts['travelAt'] = (sample, target) => {
    const yaw = (turn * sample) / samples;
    turnLevel(target.subVectors(body.centre, pivot), yaw)
      .add(pivot)
      .addScaledVector(step, sample / samples);
    return yaw;
  };
  return {
    clip,
    kind: analysis.kind,
    start: 0,
    interval: duration / samples,
    samplesPerFrame,
    samples,
    loops,
    cycles,
    turns: Boolean(turn),
    rootMotion: Boolean(rootMotion),
    roots,
    pivot: turn && !analysis.speed ? pivot : undefined,
    poses,
    feet,
    floor: planted.length ? median(planted.map(({ height }) => height)) : analysis.floor,
    travelAt: recorded ?? steady,
  };
}

/** What a clip does once it is retimed as `meant` says: a loop may be stretched by a frame, and has its seam closed. */
export function analyseRetimed(character: Character, body: Body, given: Clip, meant: ClipAnalysis): ClipAnalysis {
  const clip = retimeClip(body, given, meant);
  const isSame = clip.tracks.every((track, i) => track === meant.clip.tracks[i]);
  const framed = isSame ? meant : analyseClip(character, body.rig, clip);
  const { velocity, contacts } = clip.metadata ?? unstretched(character, body, clip) ?? framed;
  return { ...framed, clip, loop: meant.loop, velocity, contacts };
}

/**
 * Reads a clip of the character's own.
 *
 * @param speed Wins over the one that the feet of an in-place clip show.
 * @param others Joints to sample besides those that placement may move.
 */
export function readSource(
  character: Character,
  body: Body,
  given: Clip,
  speed?: number,
  others?: Iterable<number>,
): Source {
  refuseUnfit(body, given);
  const meant = analyseClip(character, body.rig, given);
  if (meant.rootMotion && speed !== undefined)
    throw new GaitbakeError(`the clip "${given.name}" has root motion, which sets its speed`, 'Leave out --speed.');
  const analysis = analyseRetimed(character, body, given, meant);
  const frames = framesIn(meant);
  const samplesPerFrame = Math.max(MIN_SAMPLES_PER_FRAME, Math.ceil((MIN_SAMPLES * analysis.cycles) / frames));
  return {
    ...sampleSource(body, analysis, { frames, samplesPerFrame, others, speed }),
    start: analysis.clip.duration === given.duration ? 0 : meant.start,
  };
}

import { type Clip, type Contact, type MoveKind, mayBeOnTerrain } from '../core/clip.ts';
import { footlessGaitOf } from '../core/footless.ts';
import { type Ground, planeGround } from '../core/ground.ts';
import { sampleClip } from '../core/interpolate.ts';
import type { Pose } from '../core/skeleton.ts';
import { carriedAt } from '../core/travel.ts';
import { clamp, max, min, radians, range } from '../math/scalar.ts';
import { Matrix4, Vector3 } from '../math/three.ts';
import { centroid } from '../math/vector.ts';
import { observe } from '../metrics/analyse.ts';
import { measureContextOf } from '../metrics/context.ts';
import { measureFootlessClip } from '../metrics/footless.ts';
import { slideOf } from '../metrics/footwork.ts';
import { MAX_CYCLES } from '../metrics/shape.ts';
import { valueAt } from '../metrics/trajectory.ts';
import { anchorOf, type Model } from './model.ts';
import { locomotionOf } from './motion.ts';
import { traceGround } from './traced-ground.ts';
import { type ShownTravel, STILL } from './travel.ts';

/** A clip made ready to show. Its character is held where it stands, and the ground goes by. */
export interface PreviewClip {
  model: Model;
  name: string;
  /** Of our own clips only. */
  gait?: string;
  /** Of our own one-shot clips only. */
  move?: MoveKind;
  /** The second of the file's clip at which this one's time 0 is. */
  start: number;
  /** Seconds; 0 for a still. */
  duration: number;
  /** Seconds per gait cycle. */
  cycle: number;
  loop: boolean;
  /** Whether the keys themselves carry the character along. */
  rootMotion: boolean;
  travel: ShownTravel;
  contacts: Contact[];
  ground: Ground;
  onTerrain: boolean;
  /** Whether it swims or flies with no ground in sight. */
  isAloft: boolean;
  /** Whether that terrain is known only from the clip's own footsteps. */
  isTraced: boolean;
  poseAt(time: number): Pose;
  /** From the place where the character is held to the place that it has reached on the ground. */
  reachedAt(time: number): Matrix4;
}

const SAMPLES_PER_CYCLE = 8;
/** As shares of the character's size: a clip whose height varies by more, or starts farther off, is not on the level. */
const LEAST_CLIMB = 0.05;
const DEEPEST_CROUCH = 0.25;

/** Where the character is, less its bob and sway: the mean over one cycle. Beyond its ends the clip goes straight on. */
function steadyPath(anchorAt: (time: number) => Vector3, duration: number, cycle: number): (time: number) => Vector3 {
  const before = anchorAt(0).sub(anchorAt(cycle));
  const after = anchorAt(duration).sub(anchorAt(duration - cycle));
  const extended = (time: number): Vector3 => {
    if (time < 0) return anchorAt(time + cycle).add(before);
    return time > duration ? anchorAt(time - cycle).add(after) : anchorAt(time);
  };
  return (time) =>
    centroid(range(SAMPLES_PER_CYCLE, (sample) => extended(time + cycle * ((sample + 0.5) / SAMPLES_PER_CYCLE - 0.5))));
}

/** The neutral pose, for a file with no clips. */
export function stillClip(model: Model): PreviewClip {
  return {
    model,
    name: 'stance',
    start: 0,
    duration: 0,
    cycle: 0,
    loop: true,
    rootMotion: false,
    travel: STILL,
    contacts: [],
    ground: planeGround(model.floor),
    onTerrain: false,
    isAloft: model.rig?.gait === 'swim' || model.rig?.gait === 'fly',
    isTraced: false,
    poseAt: () => model.neutralPose,
    reachedAt: () => new Matrix4(),
  };
}

/** `given` lies under the clips that could have been baked on it: those that travel and do not loop. */
export function createPreviewClip(model: Model, clip: Clip, given?: Ground): PreviewClip {
  const { character, rig } = model;
  const { name, metadata } = clip;
  const plane = planeGround(model.floor, metadata?.groundGradient);
  const terrain =
    given ?? (metadata?.rootMotion && mayBeOnTerrain(metadata) ? traceGround(model, clip, plane) : undefined);
  const footless = metadata?.move ? undefined : (footlessGaitOf(metadata?.gait) ?? rig?.gait);
  const isKnown = !clip.duration || footless || (metadata && (!metadata.rootMotion || metadata.move));
  const { analysis, footwork } = rig && !isKnown ? observe(measureContextOf(character, rig), clip, terrain) : {};
  const slide = footwork && !metadata ? slideOf(footwork) : undefined;
  const start = analysis?.start ?? 0;
  const meant = analysis?.clip ?? clip;
  const { duration } = meant;
  // Stepped keys are a look, and are shown as they are.
  const poseAt = (time: number): Pose =>
    analysis?.stepped
      ? sampleClip(clip, character.skeleton.rest, start + time)
      : sampleClip(meant, character.skeleton.rest, time);
  const { travel: declared, rootMotion, loop: repeats } = locomotionOf(model, clip, analysis, slide);
  const winds = footless && rig && metadata && (metadata.turnRate || !metadata.loop);
  const travel = winds ? { ...declared, speed: measureFootlessClip(character, rig, clip, metadata).speed } : declared;
  const loop = metadata ? repeats : repeats && !(terrain && rootMotion);
  const cycle = duration / clamp(metadata?.cycles ?? analysis?.cycles ?? 1, 1, MAX_CYCLES);
  const onTerrain = terrain !== undefined && !loop && mayBeOnTerrain(metadata);
  const isAloft = footless !== undefined && footless !== 'slither' && !onTerrain;

  const home = anchorOf(model, model.neutralPose);
  const ground = onTerrain ? terrain : plane;
  const footingAt = (time: number): Vector3 => {
    const point = anchorOf(model, poseAt(time));
    return point.setY((isAloft ? undefined : ground.heightAt(point.x, point.z)) ?? point.y - home.y + model.floor);
  };
  const path =
    !rootMotion || (footless && metadata?.loop)
      ? undefined
      : metadata?.move
        ? footingAt
        : steadyPath(footingAt, duration, cycle);
  const walked = analysis?.kind === 'gait' ? analysis.rootMotion?.trajectory : undefined;
  const way = new Vector3(...travel.velocity);
  const reachedAt = (time: number): Matrix4 => {
    if (!path) return carriedAt(travel, time, duration);
    // The camera follows a move along its line and does not turn, so that a pivot or a jump is seen for what it is.
    if (metadata?.move) return new Matrix4().makeTranslation(path(time).sub(home).projectOnVector(way));
    const yaw = walked ? valueAt(walked, walked.yaw, time) : radians((travel.turnRate ?? 0) * time);
    const turn = new Matrix4().makeRotationY(yaw);
    return turn.setPosition(path(time).sub(home.clone().setY(model.floor).applyMatrix4(turn)));
  };
  const contacts = metadata?.contacts ?? (analysis && analysis.kind !== 'other' ? analysis.contacts : []);
  return {
    ...{
      model,
      name,
      start,
      duration,
      cycle,
      loop,
      rootMotion,
      travel,
      contacts,
      ground,
      onTerrain,
      isAloft,
      poseAt,
      reachedAt,
    },
    isTraced: onTerrain && !given,
    gait: metadata?.gait,
    move: metadata?.move,
  };
}

/** Whether it is one of our clips that climbs and descends, with only a plane to do it on: its feet could not be traced. */
export function lacksTerrain(clip: PreviewClip): boolean {
  const { gait, move, loop, onTerrain, duration, cycle, poseAt, ground, model, contacts } = clip;
  const hasFeet = model.rig?.legs.some(({ name }) => contacts.some(({ leg }) => leg === name));
  if (!gait || move || loop || onTerrain || !duration || hasFeet || clip.isAloft) return false;
  const standing = anchorOf(model, model.neutralPose).y - model.floor;
  const heights = range(Math.round(duration / cycle) + 1, (count) => {
    const { x, y, z } = anchorOf(model, poseAt(count * cycle));
    return (y - standing - (ground.heightAt(x, z) ?? model.floor)) / model.size;
  });
  return max(heights) - min(heights) > LEAST_CLIMB || Math.abs(heights[0]) > DEEPEST_CROUCH;
}

/** The legs that a clip's contacts name, in the rig's order where there is one. */
export function legNames({ model, contacts }: PreviewClip): string[] {
  const named = new Set(contacts.map(({ leg }) => leg));
  const known = model.rig?.legs.map(({ name }) => name).filter((name) => named.has(name)) ?? [];
  return [...new Set([...known, ...named])];
}

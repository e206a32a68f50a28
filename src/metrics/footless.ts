import { measureBody } from '../body/body.ts';
import { measureFootless } from '../body/footless.ts';
import type { Character } from '../core/character.ts';
import { type Clip, type ClipMetadata, mayBeOnTerrain } from '../core/clip.ts';
import { type FootlessGait, footlessGaitOf } from '../core/footless.ts';
import { type Ground, planeGround } from '../core/ground.ts';
import { playerOf } from '../core/player.ts';
import { legJoints, type Rig } from '../core/rig.ts';
import { positionOf } from '../core/skeleton.ts';
import { travelled } from '../core/travel.ts';
import { clamp, degrees, max, median, min, radians, range, sum } from '../math/scalar.ts';
import { Matrix4, Vector3 } from '../math/three.ts';
import { angleAbout, centroid, UP } from '../math/vector.ts';
import type { ClipAnalysis } from './analyse.ts';
import { slipOf, traceBelly } from './belly.ts';

/** Those of a clip's figures that mean something with no foot down. */
interface FootlessFigures
  extends Pick<ClipAnalysis, 'loop' | 'cycles' | 'velocity' | 'speed' | 'heading' | 'turnRate'> {
  gait?: FootlessGait;
  duration: number;
  rootMotion: boolean;
  slide: number | null;
  sink: number;
  level: number;
  seam: number | null;
}

const SAMPLES = { perBeat: 47, most: 900 };

/** The gait of one of our clips in which no foot is ever down. A take-off and a landing have feet to measure. */
export const footlessGaitIn = ({ metadata }: Clip): FootlessGait | undefined =>
  metadata?.move ? undefined : footlessGaitOf(metadata?.gait);

/** Units a second. A loop that turns goes round its pivot. */
function speedOf({ velocity, turnRate, pivot }: ClipMetadata, at: Vector3): number {
  if (!turnRate || !pivot) return Math.hypot(...velocity);
  return Math.abs(radians(turnRate)) * Math.hypot(at.x - pivot[0], at.z - pivot[1]);
}

/**
 * Measures a swim, a flight or a slither of ours. Lengths are percentages of the body's length. A snake's belly is its
 * sole: `slide` is how much of its travel is sideways, and `sink` and `level` how far it is under and over the ground.
 */
export function measureFootlessClip(
  character: Character,
  rig: Rig,
  clip: Clip,
  metadata: ClipMetadata,
  terrain?: Ground,
): FootlessFigures {
  const body = measureBody(character, rig);
  const { axis, wings, fins } = measureFootless(character, body);
  const { duration } = clip;
  const { velocity, turnRate = 0, rootMotion, loop, cycles, groundGradient } = metadata;
  const gait = footlessGaitOf(metadata.gait);
  const play = playerOf(character.skeleton, clip);
  const percent = (length: number): number => (100 * length) / axis.length;

  const joints = [
    ...[...axis.links, ...[...wings, ...fins].flatMap(({ bones }) => bones)].map(({ joint }) => joint),
    ...rig.legs.flatMap(legJoints),
  ];
  const first = play(0).map(positionOf);
  const back = rootMotion ? travelled(metadata, duration).invert() : new Matrix4();
  const last = play(duration).map((matrix) => positionOf(matrix).applyMatrix4(back));
  const beats = clamp(Math.round(cycles), 1, SAMPLES.most);
  // A route that winds is measured beat by beat, which leaves out the sway.
  const route = range(loop ? 0 : beats + 1, (beat) => positionOf(play((duration * beat) / beats)[rig.pelvis]));
  const along = sum(route.slice(1).map((place, i) => place.distanceTo(route[i]))) / duration;
  const speed = loop ? speedOf(metadata, first[rig.pelvis]) : along;

  const count = Math.min(beats * SAMPLES.perBeat, SAMPLES.most);
  const frames = gait === 'slither' ? traceBelly(character, rig, clip, count, rootMotion ? undefined : metadata) : [];
  const ground =
    ((mayBeOnTerrain(metadata) || (rootMotion && !speed)) && terrain) || planeGround(rig.floor, groundGradient);
  const heights = frames.map((links) => links.map(centroid).map(({ x, y, z }) => y - (ground.heightAt(x, z) ?? y)));
  const travel = new Vector3(...velocity).setY(0);
  return {
    gait,
    loop: loop ? 'closed' : 'none',
    cycles,
    velocity,
    speed,
    heading: speed ? -degrees(turnRate || !loop ? 0 : angleAbout(UP, rig.forward, travel)) + 0 : null,
    turnRate,
    duration,
    rootMotion,
    slide: frames.length && speed ? slipOf(frames) : null,
    sink: percent(Math.max(0, -min(heights.flat()))),
    // Part of a body may bridge a step.
    level: percent(max([0, ...heights.map(median)])),
    seam: loop ? percent(max(joints.map((joint) => first[joint].distanceTo(last[joint])))) : null,
  };
}

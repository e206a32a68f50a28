import { type Axis, rearedLinksOf } from '../body/axis.ts';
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
import { angleAbout, between, centroid, leftOf, UP } from '../math/vector.ts';
import type { ClipAnalysis } from './analyse.ts';

/** Those of a clip's figures that mean something with no foot down. */
export interface FootlessFigures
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
/** A snake steadies its head, so this share of it is not held to the track. */
const FOREPART = 0.1;

/** The gait of one of our clips in which no foot is ever down. A take-off and a landing have feet to measure. */
export const footlessGaitIn = ({ metadata }: Clip): FootlessGait | undefined =>
  metadata?.move ? undefined : footlessGaitOf(metadata?.gait);

/** How much of each link's travel is across itself, in percent. `frames` has each link's two ends, in the world. */
function slipOf(frames: readonly Vector3[][][]): number {
  const moves = frames.slice(1).flatMap((links, k) =>
    links.map((ends, i) => {
      const before = frames[k][i];
      const way = between(ends[1], ends[0]).add(between(before[1], before[0]));
      const move = between(centroid(before), centroid(ends));
      const weight = way.length();
      return { across: weight * Math.abs(move.dot(leftOf(way).normalize())), whole: weight * move.length() };
    }),
  );
  return (100 * sum(moves.map(({ across }) => across))) / sum(moves.map(({ whole }) => whole)) || 0;
}

/** The links of a snake that lie on the ground behind its head. */
function lyingLinks(axis: Axis): number[] {
  const reared = rearedLinksOf(axis);
  return [...axis.links.keys()].filter((i) => i >= Math.max(1, reared) && axis.distances[i] >= FOREPART * axis.length);
}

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

  const lying = gait === 'slither' ? lyingLinks(axis) : [];
  const count = lying.length && Math.min(beats * SAMPLES.perBeat, SAMPLES.most);
  const unbound = lying.map((i) => body.armature.world[axis.links[i].joint].clone().invert());
  const frames = range(count && count + 1, (k) => {
    const time = (duration * k) / count;
    const [world, carried] = [play(time), rootMotion ? new Matrix4() : travelled(metadata, time)];
    return lying.map((i, n) => {
      const matrix = carried.clone().multiply(world[axis.links[i].joint]).multiply(unbound[n]);
      return axis.stations.slice(i, i + 2).map((station) => station.clone().setY(rig.floor).applyMatrix4(matrix));
    });
  });
  const ground = ((mayBeOnTerrain(metadata) || !speed) && terrain) || planeGround(rig.floor, groundGradient);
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
    slide: count && speed ? slipOf(frames) : null,
    sink: percent(Math.max(0, -min(heights.flat()))),
    // Part of a body may bridge a step.
    level: percent(max([0, ...heights.map(median)])),
    seam: loop ? percent(max(joints.map((joint) => first[joint].distanceTo(last[joint])))) : null,
  };
}

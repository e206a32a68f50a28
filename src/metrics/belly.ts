import { rearedLinksOf } from '../body/axis.ts';
import { measureBody } from '../body/body.ts';
import { measureFootless } from '../body/footless.ts';
import type { Character } from '../core/character.ts';
import { CLIP_FORMAT, type Clip, type ClipMetadata } from '../core/clip.ts';
import { playerOf } from '../core/player.ts';
import type { Rig } from '../core/rig.ts';
import { travelled } from '../core/travel.ts';
import { range, square, sum } from '../math/scalar.ts';
import { Matrix4, type Vector3 } from '../math/three.ts';
import { between, centroid, leftOf } from '../math/vector.ts';

/** By sample and link: the world places of the two ends of each link that a snake lies on, under its belly. */
type BellyTrack = Vector3[][][];

/** A snake steadies its head, so this share of it is not held to the track. */
const FOREPART = 0.1;
/** Of an artist's clip. One that ends this share of the body's length from its start has root motion. */
const [SAMPLES, TRAVELS] = [240, 0.05];

/** Plays a clip for `count` steps. With `carried`, the character is moved along as a game would move it. */
export function traceBelly(
  character: Character,
  rig: Rig,
  clip: Clip,
  count: number,
  carried?: ClipMetadata,
): BellyTrack {
  const body = measureBody(character, rig);
  const { axis } = measureFootless(character, body);
  const first = Math.max(1, rearedLinksOf(axis));
  const lying = [...axis.links.keys()].filter((i) => i >= first && axis.distances[i] >= FOREPART * axis.length);
  const unbound = lying.map((i) => body.armature.world[axis.links[i].joint].clone().invert());
  const play = playerOf(character.skeleton, clip);
  return range(lying.length && count + 1, (k) => {
    const time = (clip.duration * k) / count;
    const [world, moved] = [play(time), carried ? travelled(carried, time) : new Matrix4()];
    return lying.map((i, n) => {
      const matrix = moved.clone().multiply(world[axis.links[i].joint]).multiply(unbound[n]);
      return axis.stations.slice(i, i + 2).map((station) => station.clone().setY(rig.floor).applyMatrix4(matrix));
    });
  });
}

/** How each link moves from each sample to the next, the level unit vector across it, and its length. */
const movesOf = (track: BellyTrack): { move: Vector3; across: Vector3; length: number }[] =>
  track.slice(1).flatMap((links, k) =>
    links.map((ends, i) => {
      const before = track[k][i];
      const way = between(ends[1], ends[0]).add(between(before[1], before[0]));
      return {
        move: between(centroid(before), centroid(ends)),
        across: leftOf(way).normalize(),
        length: way.length() / 2,
      };
    }),
  );

/** How much of the belly's travel is across itself, in percent. */
export function slipOf(track: BellyTrack): number {
  const moves = movesOf(track);
  const sideways = sum(moves.map(({ move, across, length }) => length * Math.abs(move.dot(across))));
  return (100 * sideways) / sum(moves.map(({ move, length }) => length * move.length())) || 0;
}

/** What an artist's slither would declare: its own travel, or in place, the forward speed at which it slips least. */
export function asSlither(character: Character, rig: Rig, clip: Clip): ClipMetadata {
  const track = traceBelly(character, rig, clip, SAMPLES);
  const [first, last] = [track[0], track.at(-1)].map((links = []) => centroid(links.flat()));
  const gone = between(first, last).setY(0);
  const rootMotion = gone.length() > TRAVELS * measureBody(character, rig).size;
  const moves = movesOf(track);
  const against = sum(moves.map(({ move, across, length }) => length * move.dot(across) * rig.forward.dot(across)));
  const step = -against / sum(moves.map(({ across, length }) => length * square(rig.forward.dot(across)))) || 0;
  const velocity = (rootMotion ? gone : rig.forward.clone().multiplyScalar(step * SAMPLES)).divideScalar(
    clip.duration || 1,
  );
  return {
    format: CLIP_FORMAT,
    gait: 'slither',
    velocity: velocity.toArray(),
    rootMotion,
    loop: true,
    cycles: 1,
    contacts: [],
  };
}

// Measures a retargeted clip against its source on the skinned mesh, with none of the retargeting's own findings.
import { measureBody } from '../../src/body/body.ts';
import { ownedVertices } from '../../src/core/owners.ts';
import { playerOf } from '../../src/core/player.ts';
import { placePoint, skinPointOf } from '../../src/core/skinning.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { max, min, range, sum } from '../../src/math/scalar.ts';
import { spansOf } from '../../src/metrics/spans.ts';
import { rigsFor } from '../../src/options/rig-options.ts';

const RATE = 30;
/** In leg lengths, and leg lengths a second: a foot is still and on the floor within these. */
const [ON_THE_FLOOR, STILL] = [0.01, 0.03];
/** The points of a foot that are within this many leg lengths of its lowest may be what it stands on. */
const LOW = 0.02;

/** About `most` of the vertices that some joints own. */
export function skinOf(character, isWanted: (joint: number) => boolean, most: number) {
  const all = character.parts.flatMap((part) =>
    [...ownedVertices(part)].flatMap(([joint, vertices]) =>
      isWanted(joint) ? [...vertices].map((i) => [part, i]) : [],
    ),
  );
  return all.filter((_, i) => i % Math.ceil(all.length / most) === 0).map(([part, i]) => skinPointOf(part, i));
}

export async function openActor(bytes: Uint8Array) {
  const { character } = await openAsset(bytes);
  const [{ rig }] = rigsFor(character, {});
  const body = measureBody(character, rig);
  const feet = body.legs.map(({ leg, sole }) => {
    const carried = body.armature.carriedBy(leg.ankle ?? leg.hinges.at(-1));
    return [...sole, ...skinOf(character, (joint) => carried.has(joint), 150)];
  });
  return { character, rig, body, feet, clips: character.clips.map((clip) => clip.read()) };
}

/** By foot and frame, in leg lengths: the height of its lowest point, and how far its stillest low point moves on. */
function traceFeet({ character, rig, body, feet }, clip, duration: number) {
  const play = playerOf(character.skeleton, clip);
  const frames = Math.round(duration * RATE);
  const places = range(frames + 1, (frame) => {
    const world = play((duration * frame) / frames);
    return feet.map((points) => points.map((point) => placePoint(point, world)));
  });
  return feet.map((_, foot) =>
    range(frames, (frame) => {
      const [now, next] = [places[frame][foot], places[frame + 1][foot]];
      const low = min(now.map(({ y }) => y));
      const slips = now.map(({ x, y, z }, i) =>
        y < low + LOW * body.legLength ? Math.hypot(next[i].x - x, next[i].z - z) : Infinity,
      );
      return { height: (low - rig.floor) / body.legLength, slip: min(slips) / body.legLength };
    }),
  );
}

/**
 * Over the times that a foot of the source stands still, in % of the leg: the most that the target's slips in one of
 * them beyond what the source's does, and the farthest that it is from the floor.
 */
export function compareFeet(source, take, target, clip): { skid: number; hover: number; stances: number } {
  const [theirs, ours] = [traceFeet(source, take, take.duration), traceFeet(target, clip, take.duration)];
  const stances = theirs.flatMap((foot, i) => {
    const isStill = foot.map(({ height, slip }) => Math.abs(height) < ON_THE_FLOOR && slip * RATE < STILL);
    return spansOf(isStill, false)
      .filter(({ length }) => length > 2)
      .map(({ first, length }) => [foot, ours[i]].map((frames) => frames.slice(first, first + length)));
  });
  const slipOf = (frames): number => sum(frames.map(({ slip }) => slip));
  return {
    skid: 100 * max([0, ...stances.map(([given, made]) => slipOf(made) - slipOf(given))]),
    hover: 100 * max([0, ...stances.flatMap(([, made]) => made.map(({ height }) => Math.abs(height)))]),
    stances: stances.length,
  };
}

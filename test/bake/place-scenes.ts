import { dress } from '../../fixtures/characters/index.ts';
import { animate } from '../../src/bake/animate.ts';
import { measureBody } from '../../src/body/body.ts';
import { PATHS } from '../../src/core/clip.ts';
import { sampleTrack } from '../../src/core/interpolate.ts';
import { LocalPose } from '../../src/core/local-pose.ts';
import { playerOf } from '../../src/core/player.ts';
import { Posture } from '../../src/core/posture.ts';
import { lineage, positionOf } from '../../src/core/skeleton.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { measureClip } from '../../src/metrics/measure.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { placeClip } from '../../src/source/place/place-clip.ts';

export async function stage(outfit = {}) {
  const { bytes, nodes } = await dress(outfit);
  const asset = await openAsset(bytes);
  const { character } = asset;
  const { rig } = resolveRigs(character, {})[0];
  const { skeleton } = character;
  const clips = new Map();
  return {
    bytes,
    asset,
    character,
    rig,
    nodes,
    baked(options = {}) {
      const key = JSON.stringify(options);
      if (!clips.has(key)) clips.set(key, animate(character, rig, { directions: ['forward'], ...options }).clips[0]);
      return clips.get(key);
    },
    /** A joint's world position at evenly spaced times, both ends included. */
    trail(clip, joint, count = 24) {
      const play = playerOf(skeleton, clip, lineage(skeleton, joint).reverse());
      return Array.from({ length: count + 1 }, (_, k) => positionOf(play((clip.duration * k) / count)[joint]));
    },
  };
}

/** As an exporter would write it: no metadata, and a key on each frame. Warping the time makes planted feet slide. */
export function asArtist(clip, { warp = 0, closing = true, delay = 0 } = {}) {
  const frames = Math.round(clip.duration * 30);
  const times = Float32Array.from({ length: frames + Number(closing) }, (_, key) => (key + delay) / 30);
  const timeAt = (key) => clip.duration * (key / frames + warp * Math.sin((4 * Math.PI * key) / frames));
  const tracks = clip.tracks.map((track) => {
    return {
      ...track,
      times,
      values: Float32Array.from([...times.keys()].flatMap((key) => sampleTrack(track, timeAt(key)))),
    };
  });
  return { name: 'stroll', duration: times.at(-1), tracks };
}

export async function scene(outfit) {
  const staged = await stage(outfit);
  const { character, rig, baked } = staged;
  return {
    ...staged,
    sliding: asArtist(baked(), { warp: 0.025 }),
    placed: (clip, options = {}) => placeClip(character, rig, clip, { name: 'placed', ...options }).clip,
    measure: (clip, ground) => measureClip(character, rig, clip, { ground }),
  };
}

export const farthest = (a, b) => Math.max(...a.map((point, k) => point.distanceTo(b[k])));
export const meanOf = (points, axis) => points.reduce((total, point) => total + point[axis], 0) / points.length;

/** A clip that keys every joint at 30 frames a second, as `pose` moves it from the neutral pose at each time. */
export function posedClip({ character, rig }, duration, pose) {
  const { armature } = measureBody(character, rig);
  const { order } = character.skeleton;
  const times = Float32Array.from({ length: Math.round(30 * duration) + 1 }, (_, key) => key / 30);
  const locals = [...times].map((time) => {
    const posture = new Posture(armature);
    pose(posture, time);
    return new LocalPose(posture, order).update();
  });
  const tracks = order.flatMap((joint) =>
    PATHS.map((path) => {
      const values = Float32Array.from(locals.flatMap((local) => local.transformOf(joint)[path].toArray()));
      return { joint, path, interpolation: 'LINEAR', times, values };
    }),
  );
  return { name: 'posed', duration: times.at(-1), tracks };
}

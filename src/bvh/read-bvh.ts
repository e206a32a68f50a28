import type { Character } from '../core/character.ts';
import type { Clip, Track } from '../core/clip.ts';
import { createSkeleton, positionOf, type Skeleton, worldMatrices } from '../core/skeleton.ts';
import { max, mean, radians, range, square } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { rotationBetween, thenRotate, UP } from '../math/vector.ts';
import { GaitbakeError } from '../support/error.ts';
import { decodeText } from '../support/text.ts';
import { type Bvh, type BvhJoint, parseBvh } from './parse.ts';
import { type Places, upAxesOf } from './up-axis.ts';

/** About ten minutes of a person at 120 frames a second. */
export const MAX_BVH_BYTES = 64 * 1024 * 1024;
/** The up axis is judged in this many frames. */
const SURVEYED = 24;
/** A first pose is no part of the motion if the joints turn from it this many times as far as in the next frames, */
const JUMP = 4;
/** and by this much at least, as a root mean square. */
const MIN_JUMP = radians(6);

const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];

/** In any encoding, so that one which is not read gets an error about that. */
export const isBvh = (bytes: Uint8Array): boolean =>
  /^\W*HIERARCHY\b/im.test(String.fromCharCode(...bytes.subarray(0, 512).filter(Boolean)));

function rotationIn(
  { values, columns }: Bvh,
  { channels }: BvhJoint,
  frame: number,
  target = new Quaternion(),
): Quaternion {
  target.identity();
  for (const { kind, axis, column } of channels)
    if (kind === 'rotation') thenRotate(target, AXES[axis], radians(values[frame * columns + column]));
  return target;
}

/** Position channels stand in the offset's stead, as Blender and assimp read them. */
function translationIn(
  { values, columns }: Bvh,
  { offset, channels }: BvhJoint,
  frame: number,
  target = new Vector3(),
): Vector3 {
  target.copy(offset);
  for (const { kind, axis, column } of channels)
    if (kind === 'position') target.setComponent(axis, values[frame * columns + column]);
  return target;
}

/** Position channels that never change are a bone. Where they stay at 0, the offset is. */
function withFixedBone(bvh: Bvh, joint: BvhJoint): BvhJoint {
  if (joint.parent < 0) return joint;
  const { values, columns } = bvh;
  const moves = joint.channels.some(({ kind, column }) => {
    for (let at = column; kind === 'position' && at < values.length; at += columns)
      if (values[at] !== values[column]) return true;
    return false;
  });
  const first = translationIn(bvh, joint, 0);
  if (moves) return joint.offset.lengthSq() ? joint : { ...joint, offset: first };
  const channels = joint.channels.filter(({ kind }) => kind !== 'position');
  return { ...joint, channels, offset: first.lengthSq() ? first : joint.offset };
}

/** How many frames at the start hold a pose that the motion then jumps from, as converters put a T-pose there. */
function leadInOf(bvh: Bvh): number {
  const { joints, frames, values, columns } = bvh;
  const firstChange = values.findIndex((value, at) => value !== values[at % columns]);
  const held = Math.floor(firstChange / columns);
  if (held < 1 || held + 1 >= frames) return 0;
  const turning = joints.filter(({ channels }) => channels.some(({ kind }) => kind === 'rotation'));
  const turnInto = (frame: number): number =>
    Math.sqrt(
      mean(turning.map((joint) => square(rotationIn(bvh, joint, frame - 1).angleTo(rotationIn(bvh, joint, frame))))),
    );
  const later = range(Math.min(SURVEYED, frames - held - 1), (i) => turnInto(held + 1 + i));
  return turnInto(held) > Math.max(MIN_JUMP, JUMP * mean(later), 2 * max(later.slice(0, 3))) ? held : 0;
}

/** @param turn Takes the file's axes to ours. */
const skeletonOf = ({ joints }: Bvh, turn: Quaternion): Skeleton =>
  createSkeleton(
    joints.map(({ name, parent, offset }) => ({
      name,
      parent,
      inSkin: true,
      rest: {
        translation: offset.clone().applyQuaternion(turn),
        rotation: new Quaternion(),
        scale: new Vector3(1, 1, 1),
      },
    })),
  );

/** The turns that stand the motion and the zero pose up along +Y. */
function turnsUpright(bvh: Bvh, first: number): Record<'motion' | 'zero', Quaternion> {
  const skeleton = skeletonOf(bvh, new Quaternion());
  const placesIn = (frame: number): Places => {
    const pose = bvh.joints.map((joint, i) => ({
      ...skeleton.rest[i],
      translation: translationIn(bvh, joint, frame),
      rotation: rotationIn(bvh, joint, frame),
    }));
    return worldMatrices(skeleton, pose).map(positionOf);
  };
  const frames = range(SURVEYED, (i) => placesIn(first + Math.floor(((bvh.frames - first) * i) / SURVEYED)));
  const { motion, zero } = upAxesOf(skeleton, worldMatrices(skeleton, skeleton.rest).map(positionOf), frames);
  return { motion: rotationBetween(motion, UP), zero: rotationBetween(zero, UP) };
}

function tracksOf(bvh: Bvh, first: number, turns: ReturnType<typeof turnsUpright>): Track[] {
  const times = Float32Array.from({ length: bvh.frames - first }, (_, key) => key * bvh.frameTime);
  const [rotation, translation, back] = [new Quaternion(), new Vector3(), turns.zero.clone().conjugate()];
  return bvh.joints.flatMap((own, joint) => {
    const turn = own.parent < 0 ? turns.motion : turns.zero;
    const trackOf = (path: Track['path'], size: number, valueIn: (frame: number) => Vector3 | Quaternion): Track => {
      const values = new Float32Array(size * times.length);
      for (let key = 0; key < times.length; key++) valueIn(first + key).toArray(values, size * key);
      return { joint, path, interpolation: 'LINEAR', times, values };
    };
    const has = (wanted: string): boolean => own.parent < 0 || own.channels.some(({ kind }) => kind === wanted);
    return [
      has('position') &&
        trackOf('translation', 3, (at) => translationIn(bvh, own, at, translation).applyQuaternion(turn)),
      has('rotation') &&
        trackOf('rotation', 4, (at) => rotationIn(bvh, own, at, rotation).premultiply(turn).multiply(back)),
    ].filter((track) => track !== false);
  });
}

/** A motion capture recording, as a skeleton with no mesh and one clip called `name`. Y is up, in the file's own unit. */
export function readBvh(bytes: Uint8Array, name: string): Character {
  if (bytes.length > MAX_BVH_BYTES) throw new GaitbakeError('the BVH is over 64 MB', 'Cut out a shorter part of it.');
  const written = parseBvh(decodeText(bytes));
  const bvh = { ...written, joints: written.joints.map((joint) => withFixedBone(written, joint)) };
  const { frames, declaredFrames, frameTime } = bvh;
  const first = leadInOf(bvh);
  const turns = turnsUpright(bvh, first);
  const skeleton = skeletonOf(bvh, turns.zero);
  const clip: Clip = {
    name,
    duration: Math.fround((frames - first - 1) * frameTime),
    tracks: tracksOf(bvh, first, turns),
  };
  return {
    skeleton,
    sceneRoots: skeleton.order.filter((joint) => bvh.joints[joint].parent < 0),
    parts: [],
    skins: [],
    clips: [{ name, isBaked: false, read: () => clip }],
    // Some exporters count the steps between the frames.
    warnings:
      Math.abs(frames - declaredFrames) > 1
        ? [`the BVH says that it has ${declaredFrames} frames, and has ${frames}`]
        : [],
  };
}

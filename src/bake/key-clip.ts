import type { Body } from '../core/body.ts';
import type { Clip, Track } from '../core/clip.ts';
import { type Pose, type Transform, updateWorld } from '../core/skeleton.ts';
import { placePoint, placePoints, type SkinPoint } from '../core/skinning.ts';
import { farthestApart, type Points } from '../math/points.ts';
import { greatest, least } from '../math/scalar.ts';
import { Matrix4, Quaternion, Vector3 } from '../math/three.ts';
import { type Channel, changeMeter, UNCHANGED } from './channels.ts';
import { chooseKeys, type ErrorAt } from './reduce-keys.ts';

/** A clip without its keys. */
export interface Timing extends Omit<Clip, 'tracks'> {
  samplesPerFrame: number;
}

/** In leg lengths, at the feet. */
const DEFAULT_TOLERANCE = 2e-4;
/** What bears no weight touches nothing, so it may be this many times as far off. */
const FREE_FACTOR = 10;

const scratch = { translation: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };

/** What an engine shows `share` of the way between two keys. The next call overwrites it. */
function between(from: Transform, to: Transform, share: number): Transform {
  if (from === to) return from;
  scratch.translation.lerpVectors(from.translation, to.translation, share);
  scratch.rotation.slerpQuaternions(from.rotation, to.rotation, share);
  scratch.scale = from.scale;
  return scratch;
}

/** Where the error at the feet is measured: each sole's heel and toe, and whatever is attached to a leg. */
function cornersOf({ legs, armature, forward, rig }: Body): SkinPoint[] {
  return legs.flatMap(({ sole, limb }) => {
    const attached = rig.attachments.filter(({ joint }) => armature.carriedBy(limb.joints[0]).has(joint));
    const along = sole.map((point) => placePoint(point, armature.world).dot(forward));
    const ends = [least, greatest].map((pick) => sole[along.indexOf(pick(along))]);
    return [...ends, ...attached.map(({ joint }) => [{ joint, weight: 1, local: new Vector3() }])];
  });
}

/** The joints that place the feet, parents first, and the error at the feet between two keys. */
function footMeter(body: Body, poses: readonly Pose[]): { bearing: number[]; footError: ErrorAt } {
  const { skeleton } = body.armature;
  const corners = cornersOf(body);
  const carriers = [...corners.flat().map(({ joint }) => joint), ...body.legs.flatMap(({ soleJoints }) => soleJoints)];
  const bearing = body.armature.withAncestors(carriers);
  const world = skeleton.joints.map(() => new Matrix4());
  const cornersWith = (transformOf: (joint: number) => Transform): Points => {
    for (const joint of bearing) updateWorld(skeleton, world, joint, transformOf(joint));
    return placePoints(corners, world);
  };
  const exact: Points[] = [];
  const footError: ErrorAt = (sample, from, to) => {
    exact[sample] ??= cornersWith((joint) => poses[sample][joint]);
    const share = (sample - from) / (to - from);
    const shown = cornersWith((joint) => between(poses[from][joint], poses[to][joint], share));
    return farthestApart(exact[sample], shown);
  };
  return { bearing, footError };
}

function valuesOf(poses: readonly Pose[], keys: readonly number[], { joint, path }: Channel): Float32Array {
  const size = path === 'rotation' ? 4 : 3;
  const values = new Float32Array(size * keys.length);
  let previous = poses[0][joint].rotation;
  let sign = 1;
  for (let k = 0; k < keys.length; k++) {
    const transform = poses[keys[k]][joint];
    if (path === 'rotation' && transform.rotation.dot(previous) < 0) sign = -sign;
    previous = transform.rotation;
    transform[path].toArray(values, size * k);
    // Adding 0 turns -0 into 0.
    for (let at = size * k; at < size * (k + 1); at++) values[at] = sign * values[at] + 0;
  }
  return values;
}

/** Keys `channels` of evenly spaced poses. */
export function keyClip(
  body: Body,
  { motion, tolerance }: { motion: Timing; tolerance?: number },
  poses: readonly Pose[],
  channels: readonly Channel[],
): Clip {
  const last = poses.length - 1;
  const allowed = tolerance ?? DEFAULT_TOLERANCE * body.legLength;
  const meters = new Map(channels.map((channel) => [channel, changeMeter(body, channel)]));
  const errorOf = (channel: Channel, sample: number, from: number, to: number): number => {
    const { joint } = channel;
    const interpolated = between(poses[from][joint], poses[to][joint], (sample - from) / (to - from));
    return interpolated === poses[sample][joint] ? 0 : (meters.get(channel)?.(interpolated, poses[sample][joint]) ?? 0);
  };

  // Joints that bear weight share their keys: their errors then cancel at the foot, as their motions do.
  const { bearing, footError } = footMeter(body, poses);

  const isSteady = (channel: Channel): boolean =>
    poses.every((pose) => pose[channel.joint] === poses[0][channel.joint]) ||
    poses.every((_, sample) => errorOf(channel, sample, 0, last) < UNCHANGED);
  const steady = channels.filter(isSteady);
  const [loaded, free] = [true, false].map((bears) =>
    channels.filter((channel) => !steady.includes(channel) && bearing.includes(channel.joint) === bears),
  );
  const bodyError = (members: Channel[], sample: number, from: number, to: number): number =>
    (greatest(members.map((channel) => errorOf(channel, sample, from, to))) * body.size) / FREE_FACTOR;
  // Still feet say nothing of the body over them, as in an idle, so it has its own limit.
  const loadedKeys = chooseKeys(last, motion.samplesPerFrame, allowed, (sample, from, to) => {
    const atFeet = footError(sample, from, to);
    return atFeet > allowed ? atFeet : bodyError(loaded, sample, from, to);
  });
  const freeKeys = chooseKeys(last, motion.samplesPerFrame, allowed, (...at) => bodyError(free, ...at));
  const groups: [Channel[], number[]][] = [
    [steady, [0, last]],
    [loaded, loadedKeys],
    [free, freeKeys.filter((key) => key % motion.samplesPerFrame === 0)],
  ];
  const tracks = new Map<Channel, Track>();
  for (const [members, keys] of groups) {
    const times = Float32Array.from(keys, (key) => (motion.duration * key) / last);
    for (const channel of members)
      tracks.set(channel, { ...channel, interpolation: 'LINEAR', times, values: valuesOf(poses, keys, channel) });
  }
  const { name, duration, metadata } = motion;
  return { name, duration, metadata, tracks: channels.flatMap((channel) => tracks.get(channel) ?? []) };
}

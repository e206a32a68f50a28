import type { Clip } from '../core/clip.ts';
import { keyBefore, writeValue } from '../core/interpolate.ts';
import { Kinematics, LOCAL_SIZE, offsetOf } from '../core/kinematics.ts';
import type { Posture } from '../core/posture.ts';
import { range } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';

const [ROTATION, POINT] = [new Quaternion(), new Vector3()];

/** `joints` with all that carries them and all their ancestors in the file, each after its carrier. */
export function withCarriers({ armature }: Posture, joints: Iterable<number>): number[] {
  const needed = new Set(joints);
  for (const joint of needed)
    for (const above of [armature.carriers[joint], armature.skeleton.joints[joint].parent])
      if (above >= 0) needed.add(above);
  const tops = [...needed].filter((joint) => armature.carriers[joint] < 0);
  return tops.flatMap((top) => [...armature.carriedBy(top)].filter((joint) => needed.has(joint)));
}

/** The joints that do nothing but turn under the joint that carries them, which needs no world matrix to follow. */
function onlyTurning({ armature }: Posture, { tracks }: Clip, joints: readonly number[]): Set<number> {
  const { skeleton, base, carriers } = armature;
  const keeps = (joint: number, path: 'translation' | 'scale'): boolean =>
    skeleton.rest[joint][path].equals(base[joint][path]) &&
    !tracks.some((track) => track.joint === joint && track.path === path);
  const unscaled = new Set([-1]);
  const turning = new Set<number>();
  for (const joint of armature.withAncestors(joints)) {
    const { parent } = skeleton.joints[joint];
    if (!unscaled.has(parent) || !keeps(joint, 'scale') || armature.shears[joint]) continue;
    unscaled.add(joint);
    if (carriers[joint] === parent && keeps(joint, 'translation')) turning.add(joint);
  }
  return turning;
}

/**
 * Plays a clip on a posture: the inverse of `LocalPose`.
 *
 * @param joints From `withCarriers`.
 */
export function posturePlayer(posture: Posture, clip: Clip, joints: readonly number[]): (time: number) => void {
  const { armature } = posture;
  const { skeleton, base } = armature;
  const turning = onlyTurning(posture, clip, joints);
  const placed = armature.withAncestors(joints.filter((joint) => !turning.has(joint)));
  const tracks = clip.tracks.filter(({ joint }) => joints.includes(joint));
  const offsets = tracks.map(offsetOf);
  const kinematics = new Kinematics(skeleton, placed, tracks);
  const { locals } = kinematics;
  const [axes, rests, rotations] = range(3, (): Quaternion[] => []);
  for (const joint of joints) {
    skeleton.rest[joint].rotation.toArray(locals, LOCAL_SIZE * joint + 3);
    axes[joint] = armature.spaceOf(skeleton.joints[joint].parent).axes;
    rests[joint] = axes[joint].clone().multiply(base[joint].rotation).conjugate();
    rotations[joint] = new Quaternion();
  }
  const bendOf = (joint: number, target: Quaternion): Quaternion => {
    const at = LOCAL_SIZE * joint + 3;
    target.set(locals[at], locals[at + 1], locals[at + 2], locals[at + 3]);
    return target.premultiply(axes[joint]).multiply(rests[joint]);
  };
  const isSeated = joints.map((joint) => !posture.unseated[joint]);
  return (time) => {
    for (let i = 0, key = 0; i < tracks.length; i++) {
      if (!i || tracks[i].times !== tracks[i - 1].times) key = keyBefore(tracks[i].times, time);
      writeValue(tracks[i], time, key, locals, offsets[i]);
    }
    const world = kinematics.update();
    for (const joint of placed) {
      const { parent } = skeleton.joints[joint];
      bendOf(joint, rotations[joint]).normalize();
      if (parent >= 0) rotations[joint].premultiply(rotations[parent]);
    }
    for (let i = 0; i < joints.length; i++) {
      const joint = joints[i];
      if (turning.has(joint)) {
        posture.setBend(joint, bendOf(joint, ROTATION));
        if (posture.unseated[joint]) posture.setShift(joint, POINT.set(0, 0, 0));
      } else {
        posture.setRotation(joint, rotations[joint]);
        posture.setPosition(joint, POINT.setFromMatrixPosition(world[joint]));
        posture.setScale(joint, POINT.fromArray(locals, LOCAL_SIZE * joint + 7));
        isSeated[i] &&= POINT.fromArray(locals, LOCAL_SIZE * joint).equals(base[joint].translation);
      }
      posture.unseated[joint] = Number(!isSeated[i]);
    }
  };
}

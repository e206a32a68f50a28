import type { Clip, Track } from '../core/clip.ts';
import { keyBefore, writeValue } from '../core/interpolate.ts';
import { Kinematics, LOCAL_SIZE, offsetOf } from '../core/kinematics.ts';
import type { Posture } from '../core/posture.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { storeRotation } from '../math/vector.ts';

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

/** Plays a clip on a posture: the inverse of `LocalPose`. */
class PosturePlayer {
  private readonly posture: Posture;
  private readonly joints: Int32Array;
  /** By index in `joints`: 1 if it only turns, and 1 if it has kept its place on its parent so far. */
  private readonly turns: Uint8Array;
  private readonly isSeated: Uint8Array;
  /** The joints whose world matrices are needed, parents first. */
  private readonly placed: Int32Array;
  private readonly tracks: Track[];
  private readonly offsets: Int32Array;
  private readonly kinematics: Kinematics;
  /** By joint: its bend is `axes` × its local rotation × `rests`, and `rotations` holds its turn in the world. */
  private readonly axes: Quaternion[] = [];
  private readonly rests: Quaternion[] = [];
  private readonly rotations: Quaternion[] = [];

  constructor(posture: Posture, clip: Clip, joints: readonly number[]) {
    const { armature } = posture;
    const { skeleton, base } = armature;
    const turning = onlyTurning(posture, clip, joints);
    this.posture = posture;
    this.joints = Int32Array.from(joints);
    this.turns = Uint8Array.from(joints, (joint) => Number(turning.has(joint)));
    this.isSeated = Uint8Array.from(joints, (joint) => 1 - posture.unseated[joint]);
    const placed = armature.withAncestors(joints.filter((joint) => !turning.has(joint)));
    this.placed = Int32Array.from(placed);
    this.tracks = clip.tracks.filter(({ joint }) => joints.includes(joint));
    this.offsets = Int32Array.from(this.tracks, offsetOf);
    this.kinematics = new Kinematics(skeleton, placed, this.tracks);
    for (const joint of joints) {
      storeRotation(this.kinematics.locals, LOCAL_SIZE * joint + 3, skeleton.rest[joint].rotation);
      this.axes[joint] = armature.spaceOf(skeleton.joints[joint].parent).axes;
      this.rests[joint] = this.axes[joint].clone().multiply(base[joint].rotation).conjugate();
      this.rotations[joint] = new Quaternion();
    }
  }

  private bendOf(joint: number, target: Quaternion): Quaternion {
    const { locals } = this.kinematics;
    const at = LOCAL_SIZE * joint + 3;
    target.set(locals[at], locals[at + 1], locals[at + 2], locals[at + 3]);
    return target.premultiply(this.axes[joint]).multiply(this.rests[joint]);
  }

  play(time: number): void {
    const { posture, joints, tracks, offsets, kinematics, rotations, isSeated } = this;
    const { skeleton, base } = posture.armature;
    const { locals } = kinematics;
    for (let i = 0, key = 0; i < tracks.length; i++) {
      if (!i || tracks[i].times !== tracks[i - 1].times) key = keyBefore(tracks[i].times, time);
      writeValue(tracks[i], time, key, locals, offsets[i]);
    }
    const world = kinematics.update();
    for (let i = 0; i < this.placed.length; i++) {
      const joint = this.placed[i];
      const { parent } = skeleton.joints[joint];
      this.bendOf(joint, rotations[joint]).normalize();
      if (parent >= 0) rotations[joint].premultiply(rotations[parent]);
    }
    for (let i = 0; i < joints.length; i++) {
      const joint = joints[i];
      if (this.turns[i]) {
        posture.setBend(joint, this.bendOf(joint, ROTATION));
        if (posture.unseated[joint]) posture.setShift(joint, POINT.set(0, 0, 0));
      } else {
        posture.setRotation(joint, rotations[joint]);
        posture.setPosition(joint, POINT.setFromMatrixPosition(world[joint]));
        posture.setScale(joint, POINT.fromArray(locals, LOCAL_SIZE * joint + 7));
        if (!POINT.fromArray(locals, LOCAL_SIZE * joint).equals(base[joint].translation)) isSeated[i] = 0;
      }
      posture.unseated[joint] = 1 - isSeated[i];
    }
  }
}

/**
 * The function that puts a posture as a clip has it at a time in seconds.
 *
 * @param joints From `withCarriers`.
 */
export function posturePlayer(posture: Posture, clip: Clip, joints: readonly number[]): (time: number) => void {
  const player = new PosturePlayer(posture, clip, joints);
  return player.play.bind(player);
}

import { Matrix4 } from '../math/three.ts';
import { store, storeRotation } from '../math/vector.ts';
import { memoize } from '../support/memoize.ts';
import type { Channel } from './clip.ts';
import type { Pose, Skeleton } from './skeleton.ts';

/** Where these start among a joint's numbers, after its translation. */
const OFFSETS = { rotation: 3, scale: 7 };
export const LOCAL_SIZE = 10;
const TOP = new Matrix4();

/** Overwrites `m` with `parent` times the local transform at `at`. Both are affine, so the last row is left alone. */
export function compose(m: number[], parent: number[], locals: Float64Array, at: number): void {
  const x = locals[at + 3];
  const y = locals[at + 4];
  const z = locals[at + 5];
  const w = locals[at + 6];
  // Dividing by the squared length normalises the rotation: stored and splined ones are not quite of length 1.
  const two = 2 / (x * x + y * y + z * z + w * w || 1);
  const xx = (1 - two * (y * y + z * z)) * locals[at + 7];
  const xy = two * (x * y + w * z) * locals[at + 7];
  const xz = two * (x * z - w * y) * locals[at + 7];
  const yx = two * (x * y - w * z) * locals[at + 8];
  const yy = (1 - two * (x * x + z * z)) * locals[at + 8];
  const yz = two * (y * z + w * x) * locals[at + 8];
  const zx = two * (x * z + w * y) * locals[at + 9];
  const zy = two * (y * z - w * x) * locals[at + 9];
  const zz = (1 - two * (x * x + y * y)) * locals[at + 9];
  for (let row = 0; row < 3; row++) {
    const a = parent[row];
    const b = parent[row + 4];
    const c = parent[row + 8];
    m[row] = a * xx + b * xy + c * xz;
    m[row + 4] = a * yx + b * yy + c * yz;
    m[row + 8] = a * zx + b * zy + c * zz;
    m[row + 12] = a * locals[at] + b * locals[at + 1] + c * locals[at + 2] + parent[row + 12];
  }
}

/** A pose's transforms, by joint. */
export function localsOf(pose: Pose): Float64Array {
  const locals = new Float64Array(LOCAL_SIZE * pose.length);
  pose.forEach(({ translation, rotation, scale }, joint) => {
    store(locals, LOCAL_SIZE * joint, translation);
    storeRotation(locals, LOCAL_SIZE * joint + OFFSETS.rotation, rotation);
    store(locals, LOCAL_SIZE * joint + OFFSETS.scale, scale);
  });
  return locals;
}

const atRest = new WeakMap<Skeleton, Float64Array>();

/** Forward kinematics that allocates nothing for a pose: write the channels' values into `locals`, then `update`. */
export class Kinematics {
  /** By joint: translation, rotation and scale, in the parent's space. They start at rest. */
  readonly locals: Float64Array;
  private readonly skeleton: Skeleton;
  private readonly world: Matrix4[];
  /** The joints that `moving` channels carry, parents first. */
  private readonly live: number[];
  private outdated: readonly number[];

  /**
   * @param joints The only joints to work out, parents first.
   * @param moving The only channels that will change after the first `update`.
   */
  constructor(skeleton: Skeleton, joints: readonly number[], moving: readonly Channel[]) {
    this.skeleton = skeleton;
    this.locals = memoize(atRest, skeleton, () => localsOf(skeleton.rest)).slice();
    this.world = new Array(skeleton.joints.length);
    const live = new Set(moving.map(({ joint }) => joint));
    for (const joint of joints) {
      this.world[joint] = new Matrix4();
      if (live.has(skeleton.joints[joint].parent)) live.add(joint);
    }
    this.live = joints.filter((joint) => live.has(joint));
    this.outdated = joints;
  }

  /** The world matrices, by joint. The next call overwrites them. */
  update(): readonly Matrix4[] {
    const { skeleton, world, locals, outdated } = this;
    for (let at = 0; at < outdated.length; at++) {
      const joint = outdated[at];
      const { parent } = skeleton.joints[joint];
      compose(world[joint].elements, (parent < 0 ? TOP : world[parent]).elements, locals, LOCAL_SIZE * joint);
    }
    this.outdated = this.live;
    return world;
  }
}

/** Where a channel's value goes in `Kinematics.locals`. */
export const offsetOf = ({ joint, path }: Channel): number =>
  LOCAL_SIZE * joint + (path === 'rotation' ? OFFSETS.rotation : path === 'scale' ? OFFSETS.scale : 0);

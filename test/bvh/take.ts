import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { subtree } from '../../src/core/skeleton.ts';
import { degrees, range } from '../../src/math/scalar.ts';

/** How a take is recorded and written. */
export interface Form {
  /** The first frame, and how many there are. */
  from?: number;
  frames?: number;
  /** Copies of the first frame and of the last, and frames of the zero pose before them. */
  held?: [number, number];
  tPoses?: number;
  /** Radians about the vertical. */
  heading?: number;
  /** The file's units to a metre. */
  unit?: number;
  treadmill?: boolean;
  /** `Z` stands both the skeleton and the motion along Z, and `Z motion` the motion alone. */
  up?: 'Y' | 'Z' | 'Z motion';
  /** Position channels on every joint: they repeat the offsets, stay at 0, or stand in for offsets of 0. */
  positions?: 'repeated' | 'zero' | 'alone';
  order?: 'ZXY' | 'XYZ' | 'YZX';
  /** A zero pose in which all from the chest up has fallen forwards. */
  slumped?: boolean;
}

const Z_UP = new Matrix4().makeRotationX(Math.PI / 2);

/** A BVH of a baked mannequin's first clip, which loops in place, at 30 frames a second. Its joints have the world's axes. */
export function takeOf({ character, nodes, first: clip }, form: Form = {}): string {
  const { from = 0, frames = 100, held = [0, 0], tPoses = 0, heading = 0, unit = 100, up = 'Y' } = form;
  const { positions, order = 'ZXY' } = form;
  const { joints, rest } = character.skeleton;
  const axes = up === 'Z' ? Z_UP : new Matrix4();
  const fallen = form.slumped ? subtree(character.skeleton, nodes.chest) : [];
  const axesOf = (joint) => axes.clone().multiply(fallen.includes(joint) ? Z_UP : new Matrix4());
  const text = (vector) => vector.toArray().map((x) => +x.toPrecision(7));
  const offsetOf = (joint) =>
    rest[joint].translation.clone().multiplyScalar(unit).applyMatrix4(axesOf(joints[joint].parent));
  const keyed = [];
  const write = (joint, word) => {
    keyed.push(joint);
    const isRoot = word === 'ROOT';
    const channels = [
      ...(isRoot || positions ? ['Xposition', 'Yposition', 'Zposition'] : []),
      ...[...order].map((axis) => `${axis}rotation`),
    ];
    const tip = text(new Vector3(0, 0, 0.04 * unit).applyMatrix4(axes)).join(' ');
    const below = joints[joint].children.flatMap((child) => write(child, 'JOINT'));
    return [
      `${word} ${joints[joint].name}`,
      '{',
      `OFFSET ${isRoot || positions === 'alone' ? '0 0 0' : text(offsetOf(joint)).join(' ')}`,
      `CHANNELS ${channels.length} ${channels.join(' ')}`,
      ...(below.length ? below : ['End Site', '{', `OFFSET ${tip}`, '}']),
      '}',
    ];
  };
  const hierarchy = write(nodes.hips, 'ROOT');
  const rowOf = (frame, isZero = false) => {
    const world = clip.world((frame / 30 / clip.duration) % 1);
    const travel = new Vector3(...clip.velocity).multiplyScalar(form.treadmill ? 0 : frame / 30);
    const stage = (up === 'Y' ? new Matrix4() : Z_UP.clone())
      .multiply(new Matrix4().makeRotationY(heading))
      .multiply(new Matrix4().makeTranslation(travel));
    const values = keyed.flatMap((joint, i) => {
      const above = i
        ? axesOf(joints[joint].parent).multiply(world[joints[joint].parent].clone().invert())
        : stage.clone();
      const local = above.multiply(world[joint]).multiply(axesOf(joint).invert());
      const rotation = isZero && i ? new Quaternion() : new Quaternion().setFromRotationMatrix(local);
      const angles = new Euler().setFromQuaternion(rotation, order);
      const place = i
        ? offsetOf(joint).multiplyScalar(positions === 'zero' ? 0 : 1)
        : new Vector3().setFromMatrixPosition(local).multiplyScalar(unit);
      const turns = [...order].map((axis) => degrees(angles[axis.toLowerCase()]).toFixed(4));
      return [...(!i || positions ? text(place) : []), ...turns];
    });
    return values.join(' ');
  };
  const moving = range(frames, (k) => rowOf(from + k));
  const rows = [
    ...range(tPoses, () => rowOf(from, true)),
    ...range(held[0], () => moving[0]),
    ...moving,
    ...range(held[1], () => moving[frames - 1]),
  ];
  return ['HIERARCHY', ...hierarchy, 'MOTION', `Frames: ${rows.length}`, 'Frame Time: 0.0333333', ...rows, ''].join(
    '\n',
  );
}

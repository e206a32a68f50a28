import { square } from '../math/scalar.ts';
import { Matrix4, Quaternion, Vector3 } from '../math/three.ts';

/** A joint's place in its parent's space. */
export interface Transform {
  translation: Vector3;
  rotation: Quaternion;
  scale: Vector3;
}

/** One local transform for each joint of a skeleton. */
export type Pose = Transform[];

/** Any glTF node: rigid characters have no skin to say which nodes are bones. */
interface Joint {
  /** Empty when the node has none. Not unique. */
  name: string;
  /** -1 for a top-level node. */
  parent: number;
  children: number[];
  /** Whether a skin lists it. */
  inSkin: boolean;
  /** Whether the file gives it a matrix with shear, which `rest` cannot hold. */
  isSheared?: boolean;
  /** Where a glTF file lists it among its parent's children, which need not be in the order of their indexes. */
  place?: number;
}

export interface Skeleton {
  /** By glTF node index. */
  joints: Joint[];
  /** Every joint, parents before their children. */
  order: number[];
  /** The nodes' own transforms, which need not be the bind pose or a neutral one. */
  rest: Pose;
}

/** Links up a skeleton from nodes that are known to form trees. */
export function createSkeleton(nodes: readonly (Omit<Joint, 'children'> & { rest: Transform })[]): Skeleton {
  const joints = nodes.map(
    ({ name, parent, inSkin, isSheared, place }): Joint => ({ name, parent, children: [], inSkin, isSheared, place }),
  );
  const order: number[] = [];
  joints.forEach(({ parent }, index) => {
    (parent < 0 ? order : joints[parent].children).push(index);
  });
  for (const index of order) for (const child of joints[index].children) order.push(child);
  return { joints, order, rest: nodes.map((node) => node.rest) };
}

export function cloneTransform({ translation, rotation, scale }: Transform): Transform {
  return { translation: translation.clone(), rotation: rotation.clone(), scale: scale.clone() };
}

export const clonePose = (pose: Pose): Pose => pose.map(cloneTransform);

/** Forward kinematics: local-to-world matrices, of every joint or only of `joints`, which lists parents first. */
export function worldMatrices(skeleton: Skeleton, pose: Pose, joints: readonly number[] = skeleton.order): Matrix4[] {
  const world = new Array<Matrix4>(pose.length);
  for (const index of joints) {
    const { parent } = skeleton.joints[index];
    const { translation, rotation, scale } = pose[index];
    world[index] = new Matrix4().compose(translation, rotation, scale);
    if (parent >= 0) world[index].premultiply(world[parent]);
  }
  return world;
}

export const positionOf = (matrix: Matrix4): Vector3 => new Vector3().setFromMatrixPosition(matrix);

/** A matrix taken apart, into `target` if one is given. */
export function transformOf(
  matrix: Matrix4,
  target: Transform = { translation: new Vector3(), rotation: new Quaternion(), scale: new Vector3() },
): Transform {
  matrix.decompose(target.translation, target.rotation, target.scale);
  // three.js gives a scale of 1 for a flattened matrix, and scaling to nothing is how props are hidden.
  if (!matrix.determinant()) target.scale.setFromMatrixScale(matrix);
  target.rotation.normalize();
  return target;
}

export const rotationOf = (matrix: Matrix4): Quaternion => transformOf(matrix).rotation;

/** A joint that keeps less than this of the volume that its longest axis would give has been flattened. */
const MIN_VOLUME = 1e-9;

export function isFlattened(matrix: Matrix4): boolean {
  const longest = matrix.getMaxScaleOnAxis();
  return !Math.fround(square(longest)) || Math.abs(matrix.determinant()) < MIN_VOLUME * longest * square(longest);
}

/** `joint`, its parent, and so on to the top. */
export function lineage(skeleton: Skeleton, joint: number): number[] {
  const line: number[] = [];
  for (let at = joint; at >= 0; at = skeleton.joints[at].parent) line.push(at);
  return line;
}

/** `joint` and everything below it, parents first. */
export function subtree(skeleton: Skeleton, joint: number): number[] {
  const members = [joint];
  for (const member of members) for (const child of skeleton.joints[member].children) members.push(child);
  return members;
}

/** How messages name a joint. */
export const jointLabel = (skeleton: Skeleton, joint: number): string => skeleton.joints[joint].name || `#${joint}`;

import type { Bone } from '../../core/character.ts';
import { clonePose, lineage, type Pose, positionOf } from '../../core/skeleton.ts';
import { max, radians } from '../../math/scalar.ts';
import { Matrix4, Quaternion, Vector3 } from '../../math/three.ts';
import { UP } from '../../math/vector.ts';
import type { Candidate } from '../candidates/candidates.ts';
import { levelAxes } from '../facing/choose-forward.ts';
import { best, similarity } from '../score.ts';

/** A joint that the bind pose turns less than this is at rest. */
const SAME_TURN = radians(0.5);
/** Turns, and shares of a length, that are smaller than these come from storing a matrix in single precision. */
const ROUNDING = { turn: radians(0.05), length: 1e-3 };
/** A turn up to this is taken for posed hips. A greater one is the exporter's change of axes. */
const MAX_HIP_TURN = radians(75);
const SAME_SCALE = 1 - ROUNDING.length;
/** Centimetres and inches, the nearest two units, differ by more than this. */
const SAME_UNITS = 0.5;
const IDENTITY = new Matrix4();
/** The elements of a matrix that turn and scale. */
const TURNING = [0, 1, 2, 4, 5, 6, 8, 9, 10];

const columnsOf = (matrix: Matrix4): Vector3[] =>
  [0, 1, 2].map((axis) => new Vector3().setFromMatrixColumn(matrix, axis));

/**
 * Mesh space to world space in the bind pose. Files do not say: it depends on the exporter, and takes in any
 * quantisation. `posed` is that matrix as the skin's top joint gives it, off by however that joint is posed.
 * Meshes are modelled square to the nodes above the skin (`frames`, innermost first), so squaring it up undoes the pose.
 */
function squareUp(posed: Matrix4, joint: Vector3, frames: Matrix4[], hasFallen: boolean): Matrix4 {
  const columns = columnsOf(posed);
  const sized = frames.filter((frame) =>
    columnsOf(frame).every((column, axis) => similarity(column.length(), columns[axis].length()) > SAME_SCALE),
  );
  if (hasFallen) return sized[0] ?? posed;

  const axes = [...(frames.map(levelAxes).find((level) => level.length) ?? []), UP].flatMap((axis) => [
    axis.clone(),
    axis.clone().negate(),
  ]);
  const [x, y, z] = columns.map((column) => {
    const nearest = best(axes, (axis) => axis.dot(column)) ?? UP;
    return nearest.clone().multiplyScalar(column.length());
  });
  const squared = new Matrix4().makeBasis(x, y, z);
  // Two columns went to one axis, or the handedness changed.
  if (squared.determinant() / posed.determinant() < 0.5) return posed;
  const fits = (frame: Matrix4): boolean =>
    columnsOf(frame).every(
      (column, axis) =>
        Math.abs(column.y - [x, y, z][axis].y) < ROUNDING.length * column.length() &&
        column.angleTo(columns[axis]) < MAX_HIP_TURN &&
        axes.some((square) => square.angleTo(column) < SAME_TURN),
    );
  const frame = sized.find(fits);
  if (frame) return frame;
  const inMesh = joint.clone().applyMatrix4(posed.clone().invert());
  return squared.setPosition(joint.clone().sub(inMesh.applyMatrix4(squared)));
}

/** Whether every bone of a skin leaves its vertices where they are at rest, as in most files. */
function isBoundAtRest(skin: readonly Bone[], rest: readonly Matrix4[]): boolean {
  const moved = new Matrix4();
  return skin.every(({ joint, inverseBind }) => {
    const { elements } = moved.multiplyMatrices(rest[joint], inverseBind);
    // A pose is told by its turns.
    return TURNING.every((at) => Math.abs(elements[at] - IDENTITY.elements[at]) < ROUNDING.turn);
  });
}

/**
 * The pose in which the skin was bound, if that is not the rest pose. Scales stay as they are at rest.
 * With `hasFallen`, the rest pose is not trusted to be more or less upright.
 */
export function bindPose({ character, sample, rest, members }: Candidate, hasFallen = false): Pose | undefined {
  const { skeleton } = character;
  if (!hasFallen && character.skins.every((skin) => isBoundAtRest(skin, rest))) return undefined;
  const isMember = new Set(members);
  const scaleOf = ({ joint, inverseBind }: Bone): number =>
    rest[joint].getMaxScaleOnAxis() * inverseBind.getMaxScaleOnAxis();
  const skins = character.skins.map((skin) => {
    const solid = skin.find(({ joint }) => sample.counts[joint] > 0);
    // For joints that no vertex needs, exporters write the identity, or a matrix in other units.
    const isPlausible = (bone: Bone): boolean =>
      !bone.inverseBind.equals(IDENTITY) && (!solid || similarity(scaleOf(bone), scaleOf(solid)) > SAME_UNITS);
    const isKnown = (bone: Bone): boolean =>
      isMember.has(bone.joint) &&
      bone.inverseBind.determinant() !== 0 &&
      (sample.counts[bone.joint] > 0 || isPlausible(bone));
    return new Map(skin.filter(isKnown).map((bone) => [bone.joint, bone.inverseBind]));
  });

  const bound = new Map<number, Matrix4>();
  for (const skin of skins.sort((a, b) => b.size - a.size)) {
    const top =
      members.find((joint) => skin.has(joint) && bound.has(joint)) ?? members.find((joint) => skin.has(joint));
    if (top === undefined) continue;
    let toWorld = (bound.get(top) ?? rest[top]).clone().multiply(skin.get(top) ?? IDENTITY);
    if (!bound.has(top)) {
      const above = lineage(skeleton, top).slice(1);
      // A skin of a hand alone cannot say how the body above it was bound.
      if (above.some((joint) => bound.has(joint))) continue;
      // A weightless root that is merely turned or moved places the character, and is no part of a pose.
      const isRoot = character.parts.length ? !sample.counts[top] : !positionOf(skin.get(top) ?? IDENTITY).length();
      const isPlaced = !hasFallen && isRoot && levelAxes(toWorld).length > 0;
      // In a fallen body, the bones above the top one are posed too.
      const frames = above.filter((joint) => !hasFallen || !skeleton.joints[joint].inSkin);
      if (!isPlaced)
        toWorld = squareUp(
          toWorld,
          positionOf(rest[top]),
          [...frames.map((joint) => rest[joint]), IDENTITY],
          hasFallen,
        );
    }
    for (const [joint, inverseBind] of skin)
      if (!bound.has(joint)) bound.set(joint, inverseBind.clone().invert().premultiply(toWorld));
  }

  // A weightless pelvis has no bind matrix, but stays with the bones that start where it does.
  for (const joint of members) {
    const { inSkin, children } = skeleton.joints[joint];
    if (!inSkin || bound.has(joint) || children.length < 2) continue;
    const gap = (child: number): number => skeleton.rest[child].translation.length();
    const reach = (child: number): number => max(skeleton.joints[child].children.map(gap));
    const child = children.find((next) => bound.has(next) && gap(next) < ROUNDING.length * reach(next));
    const placed = child === undefined ? undefined : bound.get(child);
    if (child !== undefined && placed) bound.set(joint, rest[joint].clone().copyPosition(placed));
  }

  const pose = clonePose(skeleton.rest);
  const world = [...rest];
  const [local, turn, place, size] = [new Matrix4(), new Quaternion(), new Vector3(), new Vector3()];
  let differs = false;
  for (const joint of members) {
    const { translation, rotation, scale } = pose[joint];
    const parent = world[skeleton.joints[joint].parent] ?? IDENTITY;
    const placed = bound.get(joint);
    if (placed && local.copy(parent).invert().multiply(placed).determinant() * scale.x * scale.y * scale.z > 0) {
      local.scale(size.set(Math.sign(scale.x), Math.sign(scale.y), Math.sign(scale.z))).decompose(place, turn, size);
      const angle = turn.normalize().angleTo(rotation);
      differs ||= angle > SAME_TURN;
      if (angle > ROUNDING.turn) rotation.copy(turn);
      if (place.distanceTo(translation) > ROUNDING.length * translation.length()) translation.copy(place);
    }
    world[joint] = new Matrix4().compose(translation, rotation, scale).premultiply(parent);
  }
  return differs ? pose : undefined;
}

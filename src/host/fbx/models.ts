import { createSkeleton, type Skeleton, type Transform } from '../../core/skeleton.ts';
import { checkLimit, LIMITS } from '../../gltf/limits.ts';
import { damaged } from '../../gltf/schema.ts';
import { degrees, radians, sum, unwrap } from '../../math/scalar.ts';
import { Euler, Quaternion, Vector3 } from '../../math/three.ts';
import { numberOf } from './records.ts';
import type { FbxObject, Scene } from './scene.ts';

/** The properties that takes key. */
export const CHANNELS = ['Lcl Translation', 'Lcl Rotation', 'Lcl Scaling'] as const;

/** A value for each of `CHANNELS`. The rotation is Euler angles in degrees. */
export type ChannelValues = [translation: Vector3, rotation: Vector3, scaling: Vector3];

/** By `RotationOrder`. FBX names the first turn first, and three.js last. */
const ORDERS = ['ZYX', 'YZX', 'XZY', 'ZXY', 'YXZ', 'XYZ'] as const;
type Order = (typeof ORDERS)[number];

/** A node of an FBX, with all that stands between its keys and its transform. */
export interface Model extends FbxObject {
  rest: ChannelValues;
  order: Order;
  preRotation: Quaternion;
  postRotation: Quaternion;
  rotationOffset: Vector3;
  rotationPivot: Vector3;
  scalingOffset: Vector3;
  scalingPivot: Vector3;
}

/** An FBX's nodes, and the same as a skeleton in the file's own axes and units. */
export interface Hierarchy {
  models: Model[];
  skeleton: Skeleton;
}

const quaternionOf = ({ x, y, z }: Vector3, order: Order = 'ZYX'): Quaternion =>
  new Quaternion().setFromEuler(new Euler(radians(x), radians(y), radians(z), order));

function readModel(scene: Scene, object: FbxObject): Model {
  const vector = (name: string, otherwise = 0): Vector3 => {
    const values = scene.valuesOf(object, name);
    return new Vector3().fromArray([0, 1, 2].map((axis) => numberOf(values[axis]) ?? otherwise));
  };
  const whole = (name: string): number => numberOf(scene.valuesOf(object, name)[0]) ?? 0;
  const isActive = whole('RotationActive') !== 0;
  return {
    ...object,
    rest: [vector(CHANNELS[0]), vector(CHANNELS[1]), vector(CHANNELS[2], 1)],
    order: ORDERS[isActive ? whole('RotationOrder') : 0] ?? ORDERS[0],
    preRotation: quaternionOf(isActive ? vector('PreRotation') : new Vector3()),
    postRotation: quaternionOf(isActive ? vector('PostRotation') : new Vector3()),
    rotationOffset: vector('RotationOffset'),
    rotationPivot: vector('RotationPivot'),
    scalingOffset: vector('ScalingOffset'),
    scalingPivot: vector('ScalingPivot'),
  };
}

/** How far turning and scaling about the pivots move a model's origin, in its parent's space. */
const pivotShift = (model: Model, rotation: Quaternion, scale: Vector3): Vector3 =>
  model.scalingPivot
    .clone()
    .sub(model.scalingPivot.clone().multiply(scale))
    .add(model.scalingOffset)
    .sub(model.rotationPivot)
    .applyQuaternion(rotation)
    .add(model.rotationPivot)
    .add(model.rotationOffset);

/** The FBX SDK's T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹. */
export function transformFrom(model: Model, [translation, angles, scale]: ChannelValues): Transform {
  const rotation = quaternionOf(angles, model.order)
    .premultiply(model.preRotation)
    .multiply(model.postRotation.clone().invert());
  return { translation: pivotShift(model, rotation, scale).add(translation), rotation, scale: scale.clone() };
}

/** Engines blend the angles one by one, so of all that give a rotation this takes those nearest to `near`. */
function anglesOf(rotation: Quaternion, order: Order, near: Vector3): Vector3 {
  const { x, y, z } = new Euler().setFromQuaternion(rotation, order);
  const middle = 'XYZ'.indexOf(order[1]);
  const flipped = [x, y, z].map((angle, axis) => Math.PI + (axis === middle ? -angle : angle));
  const [first, second] = [[x, y, z], flipped].map((angles) =>
    angles.map((angle, axis) => degrees(unwrap(angle, radians(near.getComponent(axis))))),
  );
  const gap = (angles: number[]): number => sum(angles.map((angle, axis) => Math.abs(angle - near.getComponent(axis))));
  return new Vector3().fromArray(gap(first) <= gap(second) ? first : second);
}

/** The inverse of `transformFrom`. `before` is the key before. */
export function channelsFor(model: Model, transform: Transform, before: ChannelValues): ChannelValues {
  const { translation, rotation, scale } = transform;
  const own = model.preRotation.clone().invert().multiply(rotation).multiply(model.postRotation);
  return [translation.clone().sub(pivotShift(model, rotation, scale)), anglesOf(own, model.order, before[1]), scale];
}

export function hierarchyOf(scene: Scene): Hierarchy {
  const objects = scene.all('Model');
  checkLimit(objects.length, LIMITS.nodes, 'nodes');
  const models = objects.map((object) => readModel(scene, object));
  const indexes = new Map(objects.map(({ id }, index) => [id, index]));
  const skeleton = createSkeleton(
    models.map((model) => {
      const parent = scene.parentsOf(model, 'Model').find(({ property }) => !property);
      return {
        name: model.name,
        parent: (parent && indexes.get(parent.object.id)) ?? -1,
        inSkin: false,
        rest: transformFrom(model, model.rest),
      };
    }),
  );
  if (skeleton.order.length < models.length) throw damaged('a node is its own ancestor');
  return { models, skeleton };
}

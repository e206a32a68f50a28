import { Matrix4, Quaternion, Vector3 } from '../math/three.ts';
import { store, storeRotation } from '../math/vector.ts';
import { PATHS } from './clip.ts';
import { compose, LOCAL_SIZE, offsetOf } from './kinematics.ts';
import type { Posture } from './posture.ts';
import type { Transform } from './skeleton.ts';
import { type Alignment, alignmentOf, unskew } from './unskew.ts';

const [BEND, ROTATION] = [new Quaternion(), new Quaternion()];
const [POINT, INVERSE, TOP] = [new Vector3(), new Matrix4(), new Matrix4()];

/** A joint's local rotation is `before` × its bend in the world's axes × `after`. */
interface Conversion {
  joint: number;
  parent: number;
  before: Quaternion;
  after: Quaternion;
  isFlat: boolean;
  /** Only under an uneven scale. */
  alignment?: Alignment;
}

/** Some joints of a posture as the file has them: in their own axes, under their own parents. */
export class LocalPose {
  readonly posture: Posture;
  /** Laid out as in `Kinematics`. Only the joints that were asked for, and their ancestors, have values. */
  readonly locals: Float64Array;
  /** By joint, as an engine would work them out: with any shear, which a posture lacks. */
  readonly world: Matrix4[];
  private readonly conversions: Conversion[];

  constructor(posture: Posture, joints: Iterable<number>) {
    const { armature } = posture;
    const { base, skeleton } = armature;
    this.posture = posture;
    this.locals = new Float64Array(LOCAL_SIZE * base.length);
    this.world = [...armature.world];
    this.conversions = armature.withAncestors(joints).map((joint) => {
      const { parent } = skeleton.joints[joint];
      const { axes, isFlat } = armature.spaceOf(parent);
      for (const path of PATHS) base[joint][path].toArray(this.locals, offsetOf({ joint, path }));
      this.world[joint] = new Matrix4();
      const after = axes.clone().multiply(base[joint].rotation).normalize();
      const alignment = posture.unskewed[joint] && !isFlat ? alignmentOf(armature, joint) : undefined;
      return { joint, parent, before: axes.clone().conjugate(), after, isFlat, alignment };
    });
  }

  /** Takes on the posture as it is now. */
  update(): this {
    const { posture, locals, world, conversions } = this;
    for (let i = 0; i < conversions.length; i++) {
      const { joint, parent, before, after, isFlat, alignment } = conversions[i];
      const at = LOCAL_SIZE * joint;
      const above = parent < 0 ? TOP : world[parent];
      if (!isFlat) {
        if (posture.armature.carriers[joint] === parent) posture.bendOf(joint, BEND);
        else posture.rotationOf(parent, BEND).conjugate().multiply(posture.rotationOf(joint, ROTATION));
        ROTATION.multiplyQuaternions(before, BEND).multiply(after);
        if (alignment) unskew(ROTATION, alignment, posture.rotationOf(joint, BEND), above);
        storeRotation(locals, at + 3, ROTATION);
        if (posture.unseated[joint])
          store(locals, at, posture.positionOf(joint, POINT).applyMatrix4(INVERSE.copy(above).invert()));
      }
      store(locals, at + 7, posture.scaleOf(joint, POINT));
      compose(world[joint].elements, above.elements, locals, at);
    }
    return this;
  }

  transformOf(joint: number): Transform {
    const at = LOCAL_SIZE * joint;
    return {
      translation: new Vector3().fromArray(this.locals, at),
      rotation: new Quaternion().fromArray(this.locals, at + 3),
      scale: new Vector3().fromArray(this.locals, at + 7),
    };
  }
}

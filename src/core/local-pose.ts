import { Matrix4, Quaternion, Vector3 } from '../math/three.ts';
import { intoSpaceOf, store, storeRotation } from '../math/vector.ts';
import { memoize } from '../support/memoize.ts';
import type { Armature } from './armature.ts';
import { compose, LOCAL_SIZE, localsOf } from './kinematics.ts';
import { JOINT_SIZE, type Posture } from './posture.ts';
import type { Transform } from './skeleton.ts';
import { type Alignment, alignmentOf, unskew } from './unskew.ts';

const [BEND, ROTATION] = [new Quaternion(), new Quaternion()];
const [POINT, TOP] = [new Vector3(), new Matrix4()];
const ON_PARENT = new Float64Array(4);

/** How a joint's bend in the world's axes gives its local rotation. */
interface Conversion {
  joint: number;
  parent: number;
  /** Its parent's axes and its own make that a linear map. Each four numbers are what the bend's x, y, z or w becomes. */
  map: Float64Array;
  isFlat: boolean;
  /** Only under an uneven scale. */
  alignment: Alignment | undefined;
}

/** What all the poses of an armature share: its base pose, and by joint the conversions that have been needed. */
const shared = new WeakMap<Armature, { base: Float64Array; known: Conversion[] }>();

function conversionOf(armature: Armature, joint: number): Conversion {
  const { parent } = armature.skeleton.joints[joint];
  const { axes, isFlat } = armature.spaceOf(parent);
  const after = axes.clone().multiply(armature.base[joint].rotation).normalize();
  const map = new Float64Array(16);
  for (let part = 0; part < 4; part++) {
    BEND.set(Number(part === 0), Number(part === 1), Number(part === 2), Number(part === 3));
    storeRotation(map, 4 * part, ROTATION.copy(axes).conjugate().multiply(BEND).multiply(after));
  }
  const alignment = armature.shears[joint] && !isFlat ? alignmentOf(armature, joint) : undefined;
  return { joint, parent, map, isFlat, alignment };
}

/** Some joints of a posture as the file has them: in their own axes, under their own parents. */
export class LocalPose {
  readonly posture: Posture;
  /** Laid out as in `Kinematics`. Only the joints that were asked for, and their ancestors, leave the base pose. */
  readonly locals: Float64Array;
  /** By joint, as an engine would work them out: with any shear, which a posture lacks. */
  readonly world: Matrix4[];
  /** Parents first. The first `composed` have their world matrices. */
  private readonly conversions: Conversion[] = [];
  private composed = 0;

  constructor(posture: Posture, joints: Iterable<number>) {
    const { armature } = posture;
    const { base, known } = memoize(shared, armature, () => ({ base: localsOf(armature.base), known: [] }));
    this.posture = posture;
    this.locals = base.slice();
    this.world = armature.world.slice();
    for (const joint of armature.withAncestors(joints)) {
      known[joint] ??= conversionOf(armature, joint);
      this.conversions.push(known[joint]);
      this.world[joint] = new Matrix4();
    }
  }

  /** Takes on the posture as it is now. */
  update(): this {
    this.updateLocals();
    this.composeUpTo(this.conversions.length);
    return this;
  }

  /** The same for `locals` alone. */
  updateLocals(): Float64Array {
    const { posture, locals, conversions } = this;
    const { values, unseated, unskewed, armature } = posture;
    this.composed = 0;
    for (let i = 0; i < conversions.length; i++) {
      const { joint, parent, map, isFlat } = conversions[i];
      const own = JOINT_SIZE * joint;
      const at = LOCAL_SIZE * joint;
      for (let k = 7; k < LOCAL_SIZE; k++) locals[at + k] = values[own + k];
      if (isFlat) continue;
      const isCarried = armature.carriers[joint] === parent;
      const bend = isCarried ? values : this.bendOnParent(joint, parent);
      const from = isCarried ? own : 0;
      const x = bend[from];
      const y = bend[from + 1];
      const z = bend[from + 2];
      const w = bend[from + 3];
      for (let k = 0; k < 4; k++) locals[at + 3 + k] = x * map[k] + y * map[4 + k] + z * map[8 + k] + w * map[12 + k];
      if (unseated[joint] || unskewed[joint]) this.fitToParent(i);
    }
    return locals;
  }

  /** The next call overwrites it. */
  private bendOnParent(joint: number, parent: number): Float64Array {
    const { posture } = this;
    storeRotation(
      ON_PARENT,
      0,
      posture.rotationOf(parent, BEND).conjugate().multiply(posture.rotationOf(joint, ROTATION)),
    );
    return ON_PARENT;
  }

  /** What depends on where the parent ends up. */
  private fitToParent(index: number): void {
    const { posture, locals } = this;
    const { joint, parent, alignment } = this.conversions[index];
    const at = LOCAL_SIZE * joint;
    this.composeUpTo(index);
    const above = parent < 0 ? TOP : this.world[parent];
    if (alignment && posture.unskewed[joint]) {
      unskew(ROTATION.fromArray(locals, at + 3), alignment, posture.rotationOf(joint, BEND), above);
      storeRotation(locals, at + 3, ROTATION);
    }
    if (posture.unseated[joint]) store(locals, at, intoSpaceOf(above, posture.positionOf(joint, POINT)));
  }

  private composeUpTo(end: number): void {
    const { world, locals, conversions } = this;
    for (; this.composed < end; this.composed++) {
      const { joint, parent } = conversions[this.composed];
      compose(world[joint].elements, (parent < 0 ? TOP : world[parent]).elements, locals, LOCAL_SIZE * joint);
    }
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

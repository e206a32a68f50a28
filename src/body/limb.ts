import type { Posture } from '../core/posture.ts';
import { indexIn } from '../math/curves.ts';
import { clamp, max, mean, radians, range, square, sum } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { angleAbout, between, UP } from '../math/vector.ts';

/** A joint that bends about one axis. Angles are radians, 0 when straight. */
interface Hinge {
  /** Unit vector in the base pose; bending is a right-handed turn about it. */
  axis: Vector3;
  /** The bend in the base pose. Negative where the joint is slightly overstretched. */
  angle: number;
  /** Its bend as a multiple of the limb's. */
  share: number;
}

/** A bend smaller than this may be an accident of modelling, so anatomy decides its direction. */
export const ACCIDENTAL_BEND = radians(14);
/** A bend greater than this shows the hinge's own plane. */
export const CLEAR_BEND = radians(24);
/** In sharing out a limb's flexion, a straighter hinge counts as bent this much. */
const MIN_BEND = radians(6);
export const MAX_BEND = radians(165);
const FOLD_STEPS = 12;
/** Over this much flexion past the base pose, the hinges come to bend at one rate, however bent they were. */
const CATCH_UP = radians(8);

const [TURN, REACH] = [new Quaternion(), new Vector3()];

/**
 * A chain of any number of bones whose hinges bend together, each the way it does in the base pose. One number,
 * `flex`, gives its shape: 0 is straight, and for two bones it is the knee's angle in radians.
 */
export class Limb {
  /** The joint at the top of each bone. */
  readonly joints: readonly number[];
  /** From each joint to the next, in the base pose. */
  readonly bones: readonly Vector3[];
  /** Unit normal of the plane in which the limb folds, in the base pose. */
  readonly normal: Vector3;
  readonly length: number;
  readonly baseFlex: number;
  readonly maxFlex: number;
  /** The farthest and the nearest that the end comes to the top. */
  readonly maxSpan: number;
  readonly minSpan: number;
  readonly hinges: Hinge[] = [];
  /** `foldAt` each `foldStep` of flexion, up to the most. */
  private readonly folds: Float64Array;
  private readonly foldStep: number;
  /** With one hinge, the law of cosines holds: span² = `mean` + `swing` · cos(flex). */
  private readonly law?: { mean: number; swing: number };

  /**
   * @param points World positions of the joints and then of the limb's end.
   * @param kneeward The way the first hinge juts out if the base pose does not show it.
   * @param known The way each hinge juts out whatever the base pose shows, where that is known.
   */
  constructor(
    joints: readonly number[],
    points: readonly Vector3[],
    kneeward: Vector3,
    known: readonly (Vector3 | undefined)[] = [],
  ) {
    this.joints = joints;
    this.bones = joints.map((_, i) => between(points[i], points[i + 1]));
    this.length = sum(this.bones.map((bone) => bone.length()));
    const line = between(points[0], points[joints.length]).normalize();
    const across = kneeward.clone().cross(line);
    if (across.lengthSq() < 1e-6) across.crossVectors(UP, line);
    across.normalize();

    // Hinges of unknown direction zigzag: knee forwards, hock backwards.
    let expected = across;
    for (let i = 1; i < joints.length; i++) {
      const [upper, lower] = [this.bones[i - 1], this.bones[i]];
      let axis = expected;
      if (upper.angleTo(lower) > CLEAR_BEND) axis = upper.clone().cross(lower).normalize();
      else if (angleAbout(axis, upper, lower) < -ACCIDENTAL_BEND) axis = axis.clone().negate();
      if ((known[i - 1]?.clone().cross(line).dot(axis) ?? 0) < 0) axis = axis.clone().negate();
      this.hinges.push({ axis, angle: angleAbout(axis, upper, lower), share: 1 });
      expected = across.clone().multiplyScalar(axis.dot(across) > 0 ? -1 : 1);
    }
    if (this.hinges.length === 1) {
      const [{ axis }] = this.hinges;
      const [upper, lower] = this.bones.map((bone) => bone.clone().projectOnPlane(axis).length());
      const along = this.bones[0].dot(axis) + this.bones[1].dot(axis);
      this.law = { mean: square(along) + square(upper) + square(lower), swing: 2 * upper * lower };
    }
    const bends = this.hinges.map(({ angle }) => Math.max(angle, MIN_BEND));
    this.baseFlex = bends.length ? mean(bends) : 0;
    this.hinges.forEach((hinge, i) => {
      hinge.share = bends[i] / this.baseFlex;
    });
    // A limb whose hinges all bend one way curls up, and past some point its end moves away again.
    const lead = (max([1, ...this.hinges.map(({ share }) => share)]) - 1) * (this.baseFlex + CATCH_UP);
    const limit = Math.max(this.baseFlex, MAX_BEND - lead);
    const spans = range(FOLD_STEPS + 1, (step) => this.span((limit * step) / FOLD_STEPS));
    const curled = spans.findIndex((span, step) => step > 1 && span > spans[step - 1]);
    this.maxFlex = curled < 0 ? limit : (limit * (curled - 1)) / FOLD_STEPS;
    this.normal = (this.hinges.length === 1 ? this.hinges[0].axis : across).clone().projectOnPlane(line).normalize();
    this.maxSpan = this.span(0);
    this.minSpan = this.span(this.maxFlex);
    this.foldStep = limit / FOLD_STEPS;
    this.folds = new Float64Array(spans.slice(0, curled < 0 ? undefined : curled).map((span) => this.foldAt(span)));
  }

  /** The axis of each hinge, or with none, one across the limb. */
  get axes(): Vector3[] {
    return this.hinges.length ? this.hinges.map(({ axis }) => axis) : [this.normal];
  }

  /** How far the hinge after bone `index` turns away from the base pose. */
  hingeRotation(index: number, flex: number, target: Quaternion): Quaternion {
    const { axis, angle, share } = this.hinges[index];
    const extra = Math.max(0, flex - this.baseFlex);
    const catchUp = square(extra) / (extra + CATCH_UP);
    return target.setFromAxisAngle(axis, share * flex + (1 - share) * catchUp - angle);
  }

  /** From the top to the end, with the first bone as in the base pose. */
  reachAt(flex: number, target: Vector3): Vector3 {
    target.copy(this.bones[this.hinges.length]);
    for (let i = this.hinges.length - 1; i >= 0; i--)
      target.applyQuaternion(this.hingeRotation(i, flex, TURN)).add(this.bones[i]);
    return target;
  }

  fold(posture: Posture, flex: number, rotation: Quaternion): void {
    posture.setRotation(this.joints[0], rotation);
    for (let i = 0; i < this.hinges.length; i++) posture.setBend(this.joints[i + 1], this.hingeRotation(i, flex, TURN));
  }

  span(flex: number): number {
    if (this.law) return Math.sqrt(this.law.mean + this.law.swing * Math.cos(flex));
    return this.reachAt(flex, REACH).length();
  }

  /** The flexion that puts the end `span` from the top, or as near to that as it can be. */
  flexFor(span: number): number {
    if (span >= this.maxSpan) return 0;
    if (span <= this.minSpan) return this.maxFlex;
    if (this.law) return Math.acos(clamp((square(span) - this.law.mean) / this.law.swing, -1, 1));
    const wanted = this.foldAt(span);
    // The secant method, from the two steps of the fold that the answer lies between.
    const { folds } = this;
    const step = Math.floor(indexIn(folds, wanted));
    let lastFlex = step * this.foldStep;
    let lastFold = folds[step];
    let flex = lastFlex + this.foldStep;
    let fold = folds[step + 1];
    for (let round = 0; round < 20 && Math.abs(fold - wanted) > 1e-7 && fold !== lastFold; round++) {
      const next = clamp(flex + ((wanted - fold) * (flex - lastFlex)) / (fold - lastFold), 0, this.maxFlex);
      lastFlex = flex;
      lastFold = fold;
      flex = next;
      fold = this.foldAt(this.span(flex));
    }
    return flex;
  }

  /** The span hardly changes near full stretch, but this angle stays in step with the flexion all the way. */
  private foldAt(span: number): number {
    return Math.acos(Math.min(1, span / this.maxSpan));
  }
}

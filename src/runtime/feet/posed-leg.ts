import { type Matrix4, Quaternion, Vector3 } from 'three';
import { clamp, radians, square } from '../../math/scalar.ts';
import { riseFor, UP } from '../../math/vector.ts';
import { solveLeg } from '../../solve/leg-ik.ts';
import type { Leg } from '../anatomy.ts';
import type { Figure } from '../pose/figure.ts';
import type { Tick } from '../springs.ts';
import { Sole } from './sole.ts';

/** As shares of a leg's length: from the first it straightens ever more slowly, and never past the second, where a knee would snap. */
const SOFT = 0.93;
const STRAIGHTEST = 0.99;
/** A person's seconds over which a leg in the air takes up a bend that the clips do not have. Near straight, a knee would snap. */
const KNEE_LAG = 0.04;
/** In leg lengths: a foot under this height is left exactly where it is. */
const SKIM = 0.012;
/** A leg in the air is not drawn in by more than this share of its span in the clips, since a folded leg spins about its hip. */
const FOLDING = 0.35;
/** A knee that stands out by less than this share of the leg is hardly turned aside, since that would only spin the leg. */
const KNEE_LEVER = 0.2;
/** How far a hinge may bend backwards. */
const OVERSTRETCH = radians(3);
/** The knee turns by this share of the foot's twist. */
const KNEE_TWIST = 0.6;
/** In leg lengths: a sole that is no farther than this from where it was foreseen is left there. */
const EXACT = 2e-4;

const [HIP, END, GOAL, NORMAL, ERROR] = [new Vector3(), new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const [TURN, NOW] = [new Quaternion(), new Quaternion()];

/** One leg in the figure's pose, which it takes to a target. All is in model space. */
export class PosedLeg {
  readonly sole: Sole;
  /** Where the leg should end, and how high its sole should then be above the ground. */
  readonly target = new Vector3();
  clearance = 0;
  /** How much of that it could do without. */
  slack = 0;
  /** The share of its length that the clips have lately let it span. */
  straightest = 1;
  /** Radians by which the pose has turned the foot to the left since the last frame. */
  spun = 0;
  /** How far the knee should turn aside. */
  readonly kneeShift = new Vector3();
  readonly #leg: Leg;
  readonly #figure: Figure;
  readonly #rotation = new Quaternion();
  readonly #posed = new Quaternion();
  readonly #lag: number;
  #twist = 0;
  /** The angle between the thigh and the line of the leg, and how much of that the clips do not have. */
  #fold = 0;
  #extraFold = 0;
  /** The farthest that the leg may span in this frame. */
  #reach = 0;

  constructor(leg: Leg, figure: Figure, tempo: number) {
    this.#lag = KNEE_LAG * tempo;
    this.#leg = leg;
    this.#figure = figure;
    this.sole = new Sole(leg.sole);
  }

  get hasFoot(): boolean {
    return this.#leg.foot >= 0;
  }

  #end(target: Vector3): Vector3 {
    return target.copy(this.#leg.end).applyMatrix4(this.#figure.world[this.#leg.last]);
  }

  /** Takes the foot as the clips pose it, before the body leans. `carried` brings the last frame's sole along. */
  read(carried: Matrix4): void {
    const { foot } = this.#leg;
    const figure = this.#figure;
    if (foot < 0) this.#end(END);
    else {
      figure.positionOf(foot, END);
      TURN.multiplyQuaternions(figure.rotationOf(foot, this.#rotation), this.#posed.conjugate());
      this.spun = 2 * Math.atan(TURN.y / TURN.w);
      this.#posed.copy(this.#rotation);
    }
    this.sole.read(figure.world, END, carried);
  }

  /** Turns the foot from how it was read, by a rotation that includes `twist` radians about the vertical. */
  turnFoot(rotation: Quaternion, twist: number): void {
    this.#twist = twist;
    this.#rotation.premultiply(rotation);
    this.sole.turn(this.hasFoot ? rotation : NOW.identity());
  }

  /** Takes on the leg's shape. Inertia may have carried a knee past straight, from where it would fold the wrong way. */
  #readLimb(): void {
    const { limb, joints } = this.#leg;
    const figure = this.#figure;
    limb.read(figure, this.#end(END));
    for (let at = 0; at < limb.bends.length; at++) {
      const bend = limb.bends[at].dot(limb.axisIn(figure, at, NORMAL));
      if (bend >= -OVERSTRETCH) continue;
      figure.rotate(limb.joints[at + 1], TURN.setFromAxisAngle(NORMAL, -OVERSTRETCH - bend));
      figure.update(joints);
      limb.read(figure, this.#end(END));
    }
  }

  /** How far the hips must rise, 0 or less, for the leg to get to its target. The body has leant. */
  riseToReach(): number {
    const { limb } = this.#leg;
    this.#readLimb();
    const { span, length } = limb;
    const wanted = this.#figure.positionOf(limb.joints[0], HIP).distanceTo(this.target);
    const free = limb.joints.length < 2 ? length : Math.max(Math.min(span, this.straightest * length), SOFT * length);
    const give = Math.max(0, STRAIGHTEST * length - free) + EXACT * length;
    this.#reach = free + give * (1 - Math.exp(-Math.max(0, wanted - free) / give));
    return wanted > free ? Math.min(0, riseFor(HIP, this.target, this.#reach)) : 0;
  }

  /** Takes the leg's end towards `GOAL`, which is left where it got to. */
  #solve(normal: Vector3): void {
    const { limb, foot, joints, isDetached } = this.#leg;
    const figure = this.#figure;
    figure.positionOf(limb.joints[0], HIP);
    const span = GOAL.distanceTo(HIP);
    if (span > this.#reach) GOAL.lerp(HIP, 1 - this.#reach / span);
    solveLeg(figure, limb, GOAL, normal);
    figure.update(joints);
    if (foot >= 0) {
      if (isDetached) figure.setPosition(foot, this.#end(END));
      figure.rotate(foot, TURN.copy(this.#rotation).multiply(figure.rotationOf(foot, NOW).conjugate()));
      figure.update(joints);
    }
    this.sole.place(figure.world);
  }

  /** Moves `GOAL` along a leg in the air, and not into the ground, so that its bend leaves the clips' smoothly. */
  #ease({ seconds }: Tick): void {
    const { joints, length, span: posed } = this.#leg.limb;
    const wanted = GOAL.distanceTo(this.#figure.positionOf(joints[0], HIP));
    const reached = Math.min(wanted, this.#reach);
    const give = FOLDING * posed;
    const kept = reached < posed ? posed - give * Math.tanh((posed - reached) / give) : reached;
    const posedFold = Math.acos(Math.min(1, posed / length));
    const share = 1 - Math.exp(-seconds / this.#lag);
    this.#extraFold += share * (Math.acos(Math.min(1, kept / length)) - posedFold - this.#extraFold);
    const room = joints.length < 2 ? 0 : Math.max(0, this.slack - SKIM * length) * 0.8;
    const span = clamp(length * Math.cos(Math.max(0, posedFold + this.#extraFold)), reached - room, reached + room);
    this.#reach = Math.max(this.#reach, span);
    this.#fold = Math.acos(Math.min(1, span / length));
    this.#extraFold = this.#fold - posedFold;
    GOAL.lerp(HIP, 1 - span / wanted);
  }

  /** Turns `NORMAL`, which is the knee's direction crossed with the line from `HIP` to `GOAL`, so that the knee goes aside. */
  #turnKnee(shift: Vector3): Vector3 {
    const lever = Math.sin(this.#fold) / 2;
    ERROR.crossVectors(shift, END.subVectors(GOAL, HIP).normalize());
    return NORMAL.addScaledVector(
      ERROR,
      lever / (this.#leg.limb.length * (square(lever) + square(KNEE_LEVER))),
    ).normalize();
  }

  /** Moves the sole by `ERROR`. A leg with no knee would tilt its sole again, so it slides in its socket. */
  #correct(): void {
    const { limb, joints, foot, isDetached } = this.#leg;
    const figure = this.#figure;
    if (limb.bends.length) {
      limb.read(figure, this.#end(END));
      this.#reach = Math.max(this.#reach, Math.min(limb.span + ERROR.length(), STRAIGHTEST * limb.length));
      GOAL.add(ERROR);
      this.#solve(limb.normal);
    } else {
      figure.setPosition(limb.joints[0], figure.positionOf(limb.joints[0], HIP).add(ERROR));
      if (isDetached) figure.setPosition(foot, figure.positionOf(foot, HIP).add(ERROR));
      figure.update(joints);
      this.sole.place(figure.world);
    }
  }

  /** Moves the shin of a leg in the air, which has been placed. */
  shove(by: Vector3): void {
    const { limb } = this.#leg;
    limb.read(this.#figure, this.#end(GOAL));
    this.#figure.positionOf(limb.joints[0], HIP);
    GOAL.add(by);
    NORMAL.copy(limb.normal);
    this.#solve(this.#turnKnee(by));
  }

  /** Poses the leg, once the hips have risen. */
  place(isLocked: boolean, frame: Tick): void {
    const { limb } = this.#leg;
    const { target } = this;
    GOAL.copy(target);
    this.#ease(frame);
    NORMAL.copy(limb.normal).applyAxisAngle(UP, KNEE_TWIST * this.#twist);
    this.#solve(this.#turnKnee(this.kneeShift));
    // Skin that follows the shin has moved with it, so the sole is not quite where it was foreseen.
    const { before, placed, nearest, height } = this.sole;
    ERROR.set(before[nearest] - placed[nearest], this.clearance - height, before[nearest + 2] - placed[nearest + 2]);
    if (limb.bends.length) ERROR.sub(target).add(GOAL);
    if (!isLocked) ERROR.x = ERROR.z = 0;
    if (ERROR.length() > EXACT * limb.length) this.#correct();
  }
}

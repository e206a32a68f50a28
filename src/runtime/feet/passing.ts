import { Vector3 } from 'three';
import { clamp, range, square } from '../../math/scalar.ts';
import type { Anatomy } from '../anatomy.ts';
import type { Figure } from '../pose/figure.ts';
import { frequencyFor } from '../springs.ts';
import type { Foot } from './foot.ts';
import type { Frame } from './frame.ts';

/** How far apart the shins pass: as a share of the hips' width, within so many sizes. */
const APART = { hips: 0.55, least: 0.08, most: 0.11 };
/** A person's seconds: how far ahead a meeting is foreseen, at so many moments, and for a foot to go back to its own line. */
const HORIZON = 0.1;
const MOMENTS = 8;
const RETURN = 0.25;
/** The shin goes only part of the way that the foot and the knee are asked to. */
const GAIN = 1.3;
/** The widest swerve, as a multiple of that distance, and a person's seconds in which it closes on that. */
const WIDEST = { gaps: 2.5, seconds: 0.04 };
/** Sizes in a person's second squared. */
const HARDEST = 150;
/** Shins touch at this share of that distance. They are pushed apart up to so many times. */
const CONTACT = 0.6;
const SHOVES = 3;
/** In sizes: a foot that is this high takes half of the swerve. */
const LOW = 0.06;

const ENDS = range(4, () => new Vector3());
const [AWAY, LEAST, PASSING, FIRST, SECOND] = range(5, () => new Vector3());

/** The least vector from the second of two segments to the first. `Line3` has this too, but makes garbage. */
function betweenSegments(ends: readonly Vector3[], target: Vector3): void {
  FIRST.subVectors(ends[1], ends[0]);
  SECOND.subVectors(ends[3], ends[2]);
  target.subVectors(ends[0], ends[2]);
  const first = FIRST.lengthSq();
  const second = SECOND.lengthSq();
  const both = FIRST.dot(SECOND);
  const alongFirst = FIRST.dot(target);
  const alongSecond = SECOND.dot(target);
  const guess = Math.min(
    1,
    Math.max(0, (both * alongSecond - second * alongFirst) / (first * second - both * both) || 0),
  );
  const t = Math.min(1, Math.max(0, (both * guess + alongSecond) / second));
  const s = Math.min(1, Math.max(0, (both * t - alongFirst) / first));
  target.addScaledVector(FIRST, s).addScaledVector(SECOND, -t);
}

/** On two legs, swerves a free foot so that its shin goes round the other and not through it. */
export class Passing {
  readonly #figure: Figure;
  readonly #anatomy: Anatomy;
  readonly #apart: number;
  /** The left knee and ankle and then the right ones, as the last frame left them, and their velocities. */
  readonly #points = range(4, () => new Vector3());
  readonly #velocities = range(4, () => new Vector3());
  /** How much farther the left foot is from the right one than it would be, and the velocity of that. */
  readonly #swerve = new Vector3();
  readonly #swerving = new Vector3();
  #seen = 0;

  constructor(figure: Figure, anatomy: Anatomy) {
    const [left, right] = anatomy.legs.map(({ limb }) => figure.positionOf(limb.joints[0], new Vector3()));
    this.#figure = figure;
    this.#anatomy = anatomy;
    this.#apart = clamp(APART.hips * left.distanceTo(right), APART.least * anatomy.size, APART.most * anatomy.size);
  }

  /** Sets `AWAY` to the least vector from the right shin to the left one, at a moment ahead. */
  #foresee(moment: number, { seconds }: Frame): void {
    const velocities = this.#velocities;
    const interval = (HORIZON * this.#anatomy.tempo) / MOMENTS;
    for (let at = 0; at < 4; at++)
      ENDS[at].copy(this.#points[at]).addScaledVector(velocities[at], seconds + moment * interval);
    betweenSegments(ENDS, AWAY);
    // They may be nearer between two moments than at either.
    PASSING.addVectors(velocities[0], velocities[1]).sub(velocities[2]).sub(velocities[3]);
    const toNearest = -AWAY.dot(PASSING) / PASSING.lengthSq() || 0;
    AWAY.addScaledVector(PASSING, Math.min(interval / 4, Math.max(-interval / 4, toNearest)));
  }

  /** Adds the velocity that clears the worst meeting ahead, in the time that is left until it. */
  #dodge(frame: Frame): void {
    let worst = 0;
    for (let moment = 0; moment < MOMENTS; moment++) {
      this.#foresee(moment, frame);
      if (moment && AWAY.lengthSq() >= LEAST.lengthSq()) continue;
      LEAST.copy(AWAY);
      worst = moment;
    }
    const short = this.#apart - LEAST.length();
    const time = frame.seconds + (HORIZON * this.#anatomy.tempo * worst) / MOMENTS;
    const most = (HARDEST * this.#anatomy.size * frame.seconds) / square(this.#anatomy.tempo);
    if (short > 0) this.#swerving.add(LEAST.setY(0).setLength(Math.min((GAIN * short) / time, most)));
  }

  /** Says how far each foot and each knee should go aside in this frame. */
  swerve(left: Foot, right: Foot, frame: Frame): void {
    const { size, tempo } = this.#anatomy;
    const { seconds } = frame;
    const frequency = frequencyFor(RETURN * tempo);
    const swerve = this.#swerve;
    this.#swerving.addScaledVector(swerve, -frequency * frequency * seconds).divideScalar(1 + 2 * frequency * seconds);
    if (this.#seen > 1) this.#dodge(frame);
    // It slows as it nears its widest, since a hard stop there would jerk the leg.
    const width = swerve.length();
    const fastest = Math.max(0, WIDEST.gaps * this.#apart - width) / Math.max(seconds, WIDEST.seconds * tempo);
    const excess = this.#swerving.dot(swerve) / width - fastest;
    if (excess > 0) this.#swerving.addScaledVector(swerve, -excess / width);
    swerve.addScaledVector(this.#swerving, seconds);
    if (swerve.lengthSq() + this.#swerving.lengthSq() < 1e-20) swerve.copy(this.#swerving.set(0, 0, 0));
    // The higher a foot, the more of the way it goes.
    const leftShare = left.isLocked ? 0 : left.lift;
    const rightShare = right.isLocked ? 0 : right.lift;
    const total = leftShare + rightShare + LOW * size;
    left.swerve.copy(swerve).multiplyScalar(leftShare / total);
    right.swerve.copy(swerve).multiplyScalar(-rightShare / total);
    // A knee can turn aside over a foot that is held.
    left.leg.kneeShift.copy(swerve).multiplyScalar(0.5);
    right.leg.kneeShift.copy(swerve).multiplyScalar(-0.5);
  }

  /** Sets `ENDS` to the shins as they are posed, and `AWAY` to the gap between them. */
  #look(): void {
    for (let at = 0; at < 4; at++) {
      const { last, end } = this.#anatomy.legs[at >> 1];
      ENDS[at]
        .copy(end)
        .multiplyScalar(at % 2)
        .applyMatrix4(this.#figure.world[last]);
    }
    betweenSegments(ENDS, AWAY);
  }

  /** Once the legs are posed: parts shins that have met all the same, and takes note of them. */
  settle(left: Foot, right: Foot, { seconds }: Frame): void {
    const higher = left.lift > right.lift ? left : right;
    this.#look();
    for (let round = 0; round < SHOVES && !higher.isLocked; round++) {
      const short = CONTACT * this.#apart - AWAY.length();
      if (short <= 0) break;
      this.#swerve.add(AWAY.setY(0).setLength(GAIN * short));
      higher.leg.shove(higher === left ? AWAY : AWAY.negate());
      this.#look();
    }
    for (let at = 0; at < 4; at++) {
      this.#velocities[at].subVectors(ENDS[at], this.#points[at]).divideScalar(seconds);
      this.#points[at].copy(ENDS[at]);
    }
    this.#seen = Math.min(2, this.#seen + 1);
  }
}

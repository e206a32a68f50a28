import { Line3, Vector3 } from 'three';
import { range } from '../../math/scalar.ts';
import type { Anatomy } from '../anatomy.ts';
import type { Figure } from '../pose/figure.ts';
import { frequencyFor } from '../springs.ts';
import type { Foot } from './foot.ts';
import type { Frame } from './frame.ts';

/** How far apart the shins pass: in sizes, and at most as a share of the hips' width. */
const APART = { size: 0.09, hips: 0.45 };
/** A person's seconds: how far ahead a meeting is foreseen, at so many moments, and for a foot to go back to its own line. */
const HORIZON = 0.085;
const MOMENTS = 8;
const RETURN = 0.25;
/** In sizes: a foot that is this high takes half of the swerve. */
const LOW = 0.01;

const [LEFT, RIGHT] = [new Line3(), new Line3()];
const [NEAR_LEFT, NEAR_RIGHT, AWAY] = [new Vector3(), new Vector3(), new Vector3()];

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
    this.#apart = Math.min(APART.size * anatomy.size, APART.hips * left.distanceTo(right));
  }

  /** Adds the velocity that clears the worst meeting ahead, in the time that is left until it. */
  #dodge({ seconds }: Frame): void {
    const points = this.#points;
    const velocities = this.#velocities;
    let most = 0;
    for (let moment = 0; moment < MOMENTS; moment++) {
      const time = seconds + (HORIZON * this.#anatomy.tempo * moment) / MOMENTS;
      LEFT.start.copy(points[0]).addScaledVector(velocities[0], time);
      LEFT.end.copy(points[1]).addScaledVector(velocities[1], time);
      RIGHT.start.copy(points[2]).addScaledVector(velocities[2], time);
      RIGHT.end.copy(points[3]).addScaledVector(velocities[3], time);
      const short = this.#apart - Math.sqrt(LEFT.distanceSqToLine3(RIGHT, NEAR_LEFT, NEAR_RIGHT));
      if (short <= most) continue;
      most = short;
      // The knee goes only half as far as the foot.
      AWAY.subVectors(NEAR_LEFT, NEAR_RIGHT)
        .setY(0)
        .setLength((1.5 * short) / time);
    }
    if (most) this.#swerving.add(AWAY);
  }

  /** Moves the feet's targets. */
  swerve(left: Foot, right: Foot, frame: Frame): void {
    const { size, tempo } = this.#anatomy;
    const { seconds } = frame;
    const frequency = frequencyFor(RETURN * tempo);
    const swerve = this.#swerve;
    this.#swerving.addScaledVector(swerve, -frequency * frequency * seconds).divideScalar(1 + 2 * frequency * seconds);
    if (this.#seen > 1 && !(left.isLocked && right.isLocked)) this.#dodge(frame);
    swerve.addScaledVector(this.#swerving, seconds).clampLength(0, 3 * this.#apart);
    if (swerve.lengthSq() + this.#swerving.lengthSq() < 1e-20) swerve.copy(this.#swerving.set(0, 0, 0));
    // The higher a foot, the more of the way it goes.
    const leftShare = left.isLocked ? 0 : left.lift;
    const rightShare = right.isLocked ? 0 : right.lift;
    const total = leftShare + rightShare + LOW * size;
    left.leg.target.addScaledVector(swerve, leftShare / total);
    right.leg.target.addScaledVector(swerve, -rightShare / total);
  }

  /** Takes note of the shins once they are posed. */
  watch({ seconds }: Frame): void {
    for (let at = 0; at < 4; at++) {
      const { last, end } = this.#anatomy.legs[at >> 1];
      AWAY.copy(end)
        .multiplyScalar(at % 2)
        .applyMatrix4(this.#figure.world[last]);
      this.#velocities[at].subVectors(AWAY, this.#points[at]).divideScalar(seconds);
      this.#points[at].copy(AWAY);
    }
    this.#seen = Math.min(2, this.#seen + 1);
  }
}

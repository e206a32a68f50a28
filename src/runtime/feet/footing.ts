import { Quaternion, Vector3 } from 'three';
import { UP } from '../../math/vector.ts';
import type { Anatomy } from '../anatomy.ts';
import { frequencyFor, Inertializer, Spring } from '../springs.ts';
import { FOOT } from './footfalls.ts';
import type { Frame } from './frame.ts';
import type { Sole } from './sole.ts';
import { RISER, type Terrain } from './terrain.ts';

/** A person's seconds: for a foot to rise to a step, to turn to a slope, and before it lands, in which its foothold stays as it is. */
const CLIMB = 0.11;
const TILT = 0.1;
const COMMITTED = 0.12;
/** In sizes: how far ahead a swinging foot looks for a step, and how far it keeps from a riser. */
const LOOK_AHEAD = 0.7;
const MARGIN = 0.05;

const [MIDDLE, LANDING, WAY, NORMAL] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const [X, Z] = [new Vector3(1, 0, 0), new Vector3(0, 0, 1)];

/** Fits one foot to uneven ground: tilts it to a slope, lifts it early for a step, and lands it clear of risers. */
export class Footing {
  /** The turn that lays the foot on the ground, and the level shift that keeps it on one tread. */
  readonly tilt = new Quaternion();
  readonly nudge = new Vector3();
  /** The height of the sole's lowest point at which it would touch the ground. */
  contact = 0;
  /** Where the point of the sole that is over the highest step starts. */
  highest = 0;
  /** The height from which the foot is lifted. */
  base = 0;
  readonly #anatomy: Anatomy;
  readonly #terrain: Terrain;
  readonly #normal = new Vector3(0, 1, 0);
  readonly #shift: Spring;
  /** The base, as a height in a space that does not move with the character. */
  readonly #height = new Float64Array(1);
  readonly #heights: Inertializer;
  #lastGoal = 0;
  /** The height of a step ahead, or -Infinity. */
  step = -Infinity;

  constructor(anatomy: Anatomy, terrain: Terrain) {
    this.#anatomy = anatomy;
    this.#terrain = terrain;
    this.#shift = new Spring(CLIMB * anatomy.tempo);
    this.#heights = new Inertializer(1, CLIMB * anatomy.tempo);
  }

  /** Looks at the ground under a leg that ends above `end`, and at where `foot` says that it will land. */
  survey({ middle, half }: Sole, end: Vector3, foot: Float64Array, frame: Frame): void {
    const { seconds, velocity, rate } = frame;
    const terrain = this.#terrain;
    const { size, tempo } = this.#anatomy;
    this.step = -Infinity;
    if (!terrain.ground) {
      this.tilt.identity();
      this.nudge.set(0, 0, 0);
      return;
    }
    WAY.copy(velocity).setY(0).normalize();
    terrain.drop(MIDDLE.addVectors(end, middle));
    NORMAL.set(-terrain.slopeAt(MIDDLE, X), 1, -terrain.slopeAt(MIDDLE, Z)).normalize();
    const until = foot[FOOT.until] / rate;
    if (!WAY.lengthSq()) this.#shift.goal = 0;
    else if (until > 0) {
      LANDING.set(foot[FOOT.landingX], 0, foot[FOOT.landingZ]).add(middle).addScaledVector(velocity, until);
      if (until > COMMITTED * tempo) {
        const reach = half + MARGIN * size;
        terrain.drop(LANDING);
        this.#shift.goal = -terrain.overlap(LANDING, WAY, reach) + terrain.overlap(LANDING, WAY.negate(), reach);
        WAY.negate();
      }
      const left = LANDING.sub(MIDDLE).dot(WAY) + this.#shift.goal;
      const ahead = Math.max(0, Math.min(left, LOOK_AHEAD * size));
      const { y } = terrain.drop(LANDING.copy(MIDDLE).addScaledVector(WAY, ahead));
      if (y - MIDDLE.y + (ahead * NORMAL.dot(WAY)) / NORMAL.y > RISER * size) this.step = y;
    }
    this.#shift.advance(frame);
    this.nudge.copy(WAY).multiplyScalar(this.#shift.value);
    this.#normal.lerp(NORMAL, 1 - Math.exp(-frequencyFor(TILT * tempo) * seconds)).normalize();
    this.tilt.setFromUnitVectors(UP, this.#normal);
  }

  /** A toe that has strayed into a riser does not stand on the step above. */
  passOverRisers({ before, grounds }: Sole): void {
    let lowest = Infinity;
    for (let at = 0; at < grounds.length; at++) lowest = Math.min(lowest, grounds[at]);
    for (let at = 0; at < grounds.length; at++)
      if (grounds[at] - before[3 * at + 1] > RISER * this.#anatomy.size) grounds[at] = lowest;
  }

  /** Raises the ground under the part of a sole that overhangs a step, so that the foot does not sink round the edge. */
  bridge({ shape, grounds }: Sole): void {
    const { x, y, z } = this.#normal;
    let top = -Infinity;
    for (let at = 0; at < grounds.length; at++) {
      const level = grounds[at] + (x * shape[3 * at] + z * shape[3 * at + 2]) / y;
      if (level > top) this.highest = 3 * at;
      top = Math.max(top, level);
    }
    for (let at = 0; at < grounds.length; at++) {
      const tread = top - (x * shape[3 * at] + z * shape[3 * at + 2]) / y;
      if (tread - grounds[at] > 2 * RISER * this.#anatomy.size) grounds[at] = tread;
    }
  }

  /** Whether `contact` is so far above where the sole was that it is a step, and not a slope. */
  blocks({ before, height }: Sole, { seconds, velocity }: Frame): boolean {
    if (!this.#terrain.ground || height === Infinity) return false;
    let bottom = Infinity;
    for (let at = 1; at < before.length; at += 3) bottom = Math.min(bottom, before[at]);
    return this.contact - bottom > (RISER / 2) * this.#anatomy.size + velocity.length() * seconds;
  }

  /** Sets `base` for `contact`. A slope is followed, and a step eased. */
  settle(isLocked: boolean, frame: Frame): void {
    const { seconds, velocity, altitude } = frame;
    const { contact } = this;
    this.base = contact;
    if (!this.#terrain.ground) return;
    const height = this.#height;
    height[0] = Math.max(contact, this.step) + altitude;
    const explained = (RISER / 2) * this.#anatomy.size + 2 * velocity.length() * seconds;
    if (Math.abs(height[0] - this.#lastGoal) > explained) this.#heights.switch();
    this.#lastGoal = height[0];
    this.#heights.apply(height, frame);
    if (isLocked) {
      height[0] = contact + altitude;
      this.#heights.hold(height);
    }
    this.base = height[0] - altitude;
  }
}

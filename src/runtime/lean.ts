import { Quaternion, Vector3 } from 'three';
import { clamp, radians, square } from '../math/scalar.ts';
import { UP } from '../math/vector.ts';
import type { Anatomy } from './anatomy.ts';
import type { Frame } from './feet/frame.ts';
import type { Terrain } from './feet/terrain.ts';
import type { Mover } from './mover.ts';
import { Spring } from './springs.ts';

/** A game's accelerations pass 2 g, for which a body would lie flat. It leans no further than this. */
const STEEPEST = radians(20);
/** The lean swings at this many radians in a person's second, and with this damping it overshoots a little, as a weight does. */
const SWING = 19;
const DAMPING = 0.6;
/** In sizes: how far the hips sink for a radian of lean, squared. */
const DIP = 0.35;
/** A person's seconds for the body to follow a step in the ground, and a change of its slope. */
const CLIMB = 0.35;
const SLOPE = 0.4;
/** In sizes. The body is never farther behind the ground than this, as it would get on a fast lift. */
const HIGHEST_STEP = 0.3;
/** A person's seconds in which the body closes on a capsule that it has left, and how many sizes it may leave it by. */
const TRAIL = { seconds: 0.25, farthest: 0.15 };

const [GOAL, AXIS, POINT] = [new Vector3(), new Vector3(), new Vector3()];
const PITCH = new Quaternion();

/** What shows the body's weight: it leans along gravity plus its acceleration, sinks into that, and takes a stair smoothly. */
export class Lean {
  /** What to turn the body by about its pelvis, and to move it by. */
  readonly rotation = new Quaternion();
  readonly offset = new Vector3();
  /** The ground's rise for each unit of travel, over the last moments. */
  grade = 0;
  readonly #anatomy: Anatomy;
  readonly #terrain: Terrain;
  /** The level direction of the lean, times its radians. */
  readonly #tilt = new Vector3();
  readonly #tiltVelocity = new Vector3();
  readonly #pitch: Spring;
  /** How far the body is above the ground under it. */
  readonly #lag: Spring;
  #altitude = 0;
  #gap = 0;

  constructor(anatomy: Anatomy, terrain: Terrain) {
    this.#anatomy = anatomy;
    this.#terrain = terrain;
    this.#pitch = new Spring(SLOPE * anatomy.tempo);
    this.#lag = new Spring(CLIMB * anatomy.tempo);
  }

  /** The body keeps to the slope that it has been on, and catches up with the rest of a change in height. */
  #climb(frame: Frame): void {
    const { seconds, altitude, velocity, isAirborne } = frame;
    const { tempo, size, centre } = this.#anatomy;
    const terrain = this.#terrain;
    // A capsule rides on the edge of a stair, above the ground that the body stands on.
    terrain.level = centre.y;
    const gap = isAirborne ? 0 : terrain.drop(POINT.copy(centre)).y - centre.y;
    const gone = isAirborne ? 0 : Math.sqrt(square(velocity.x) + square(velocity.z)) * seconds;
    const unforeseen = (isAirborne ? 0 : altitude - this.#altitude) + gap - this.#gap - this.grade * gone;
    this.#altitude = altitude;
    this.#gap = gap;
    this.#lag.value = clamp(this.#lag.value - unforeseen, -HIGHEST_STEP * size, HIGHEST_STEP * size);
    this.#lag.advance(frame);
    // The slope is learnt over a leg's length of travel, so a lift that goes straight up is none.
    if (gone > 1e-3 * size * seconds) this.grade = clamp(this.grade + unforeseen / size, -1, 1);
    if (isAirborne) this.grade *= Math.exp(-seconds / (SLOPE * tempo));
    terrain.level = centre.y + gap + this.#lag.value;
  }

  /** The body goes on steadily where a capsule stalls and spurts, and so gets a little ahead of it or behind. */
  #trail({ velocity, step, stairs }: Mover, frame: Frame): void {
    const { size, tempo } = this.#anatomy;
    const { offset } = this;
    if (stairs) offset.addScaledVector(velocity, frame.seconds).sub(step);
    offset
      .setY(0)
      .multiplyScalar(Math.exp(-frame.seconds / (TRAIL.seconds * tempo)))
      .clampLength(0, TRAIL.farthest * size);
    if (offset.lengthSq() < 1e-20) offset.set(0, 0, 0);
    frame.shift.add(offset);
  }

  /** Radians by which the nose should be up: along the way in water and air, and with a long body along the ground. */
  #pitchFor({ velocity, isAfloat }: Mover): number {
    const { ahead, centre, size, gravity, overhang, legs, hasBody } = this.#anatomy;
    if (isAfloat) return Math.atan2(velocity.y, Math.sqrt(square(velocity.dot(ahead)) + 0.02 * gravity * size));
    const half = size * (hasBody && !legs.length ? 0.5 : overhang);
    if (!half || !this.#terrain.ground) return 0;
    const front = this.#terrain.drop(POINT.copy(centre).addScaledVector(ahead, half)).y;
    const slope = (front - this.#terrain.drop(POINT.copy(centre).addScaledVector(ahead, -half)).y) / (2 * half);
    // Beyond 45° it is a wall or a ledge.
    return Math.abs(slope) < 1 ? Math.atan(slope) : 0;
  }

  /** `leans` is false where the clips lean by themselves. Sets the frame's `brace`, and adds to its `shift`. */
  advance(mover: Mover, leans: boolean, frame: Frame): void {
    const { size, gravity, tempo, ahead, overhang, bulk, legs } = this.#anatomy;
    const { seconds } = frame;
    const tilt = this.#tilt;
    this.#climb(frame);
    this.#trail(mover, frame);
    GOAL.copy(mover.acceleration).setY(0).divideScalar(gravity);
    // A long body has legs fore and aft to brace it.
    GOAL.addScaledVector(ahead, GOAL.dot(ahead) * (1 / (1 + 8 * overhang) - 1));
    const pace = Math.min(1, Math.max(mover.velocity.length(), mover.goal.length()) / Math.sqrt(gravity * size));
    // Without legs to plant, a lean would put the feet in the floor.
    const most = leans && legs.length && !frame.isAirborne ? (STEEPEST * pace) / bulk : 0;
    GOAL.setLength(most && most * Math.tanh(GOAL.length() / most));

    // Implicit Euler, which is stable for a small body at a low frame rate.
    const swing = SWING / tempo;
    this.#tiltVelocity
      .addScaledVector(GOAL.sub(tilt), square(swing) * seconds)
      .divideScalar(1 + 2 * DAMPING * swing * seconds + square(swing * seconds));
    tilt.addScaledVector(this.#tiltVelocity, seconds);
    if (tilt.lengthSq() + this.#tiltVelocity.lengthSq() < 1e-20) tilt.copy(this.#tiltVelocity.set(0, 0, 0));
    this.#pitch.goal = this.#pitchFor(mover);
    this.#pitch.advance(frame);
    this.rotation
      .setFromAxisAngle(AXIS.crossVectors(UP, tilt).normalize(), tilt.length())
      .multiply(PITCH.setFromAxisAngle(AXIS.crossVectors(ahead, UP), this.#pitch.value));
    this.offset.y = this.#gap + this.#lag.value - DIP * size * tilt.lengthSq();
    frame.brace.copy(tilt).multiplyScalar(frame.stands ? 0 : -size);
  }
}

import { Vector3 } from 'three';
import { clamp, square } from '../math/scalar.ts';
import { turnLevel } from '../math/vector.ts';
import type { Anatomy } from './anatomy.ts';
import { frequencyFor, Spring, type Tick } from './springs.ts';

/** In sizes a second: a body that is this slow has stopped. */
const STOPPED = 1e-3;
/** A person's seconds over which a followed velocity is smoothed. Physics that runs at its own rate comes in fits. */
const SMOOTHING = 0.14;
/** A followed body is stopping if it would stand within this many of a person's seconds, slowing as it does. */
const STOPPING = 0.16;
/** A capsule stalls at each stair, and goes up or down by more than this share of its travel. */
const STEEP = 0.6;
/** For a person's seconds after that, it is smoothed by so much more. */
const STAIRS = { memory: 0.4, smoothing: 0.4 };

const [OFFSET, PUSH] = [new Vector3(), new Vector3()];

/** The character's velocity and its turning, which the pose then explains. Vectors are in model space, and turn with it. */
export class Mover {
  readonly velocity = new Vector3();
  readonly acceleration = new Vector3();
  /** The velocity that it is closing on, and the seconds in which it gets nine tenths of the way. */
  readonly goal = new Vector3();
  response = 1;
  /** How far it went in this step, and how much farther it would with a goal of zero. */
  readonly step = new Vector3();
  readonly toRest = new Vector3();
  /** For `steer`: the radians that are left to turn, and the most in a second. */
  turn = 0;
  turnRate = 0;
  /** Radians to the left: in this step, and in a second over the last moments. */
  steered = 0;
  spin = 0;
  /** Whether water or air bears it. */
  isAfloat = false;
  /** Above 0 while a followed body is on stairs, or lately was. */
  stairs = 0;
  readonly #anatomy: Anatomy;
  #frequency = 1;
  readonly #heading = new Spring(1);

  constructor(anatomy: Anatomy) {
    this.#anatomy = anatomy;
  }

  /** A critically damped spring on the velocity, and the exact integral of that. */
  #spring({ seconds }: Tick): void {
    const { velocity, acceleration, goal, step } = this;
    const frequency = this.#frequency;
    const decay = Math.exp(-frequency * seconds);
    OFFSET.subVectors(velocity, goal);
    PUSH.copy(acceleration).addScaledVector(OFFSET, frequency);
    step.copy(goal).multiplyScalar(seconds);
    step.addScaledVector(OFFSET, (1 - decay) / frequency);
    step.addScaledVector(PUSH, (1 - decay * (1 + frequency * seconds)) / square(frequency));
    velocity.copy(OFFSET).addScaledVector(PUSH, seconds).multiplyScalar(decay).add(goal);
    acceleration.addScaledVector(PUSH, -frequency * seconds).multiplyScalar(decay);
    const motion = velocity.length() + acceleration.length() / frequency;
    if (!goal.lengthSq() && motion < STOPPED * this.#anatomy.size) acceleration.copy(velocity.set(0, 0, 0));
  }

  /** Closes on `goal`. */
  chase(tick: Tick): void {
    this.stairs = 0;
    this.#frequency = frequencyFor(this.response);
    this.#spring(tick);
    // The integral of the spring to the end of time.
    this.toRest.copy(this.velocity).multiplyScalar(2 / this.#frequency);
    this.toRest.addScaledVector(this.acceleration, 1 / square(this.#frequency));
  }

  /** Goes at a clip's own velocity. */
  ride(velocity: Vector3, { seconds }: Tick): void {
    this.goal.copy(this.velocity.copy(velocity));
    this.step.copy(velocity).multiplyScalar(seconds);
    this.toRest.copy(this.acceleration.set(0, 0, 0));
  }

  /** Has been moved by `step`. Sets `goal` to a guess at what the game's physics is closing on. */
  observe(step: Vector3, isAirborne: boolean, tick: Tick): void {
    const { velocity, acceleration, goal, toRest } = this;
    const { tempo } = this.#anatomy;
    const isSteep = !this.isAfloat && Math.abs(step.y) > STEEP * step.length() && !isAirborne;
    this.stairs = isSteep ? 1 : Math.max(0, this.stairs - tick.seconds / (STAIRS.memory * tempo));
    const frequency = frequencyFor((SMOOTHING + (this.stairs && STAIRS.smoothing)) * tempo);
    this.#frequency = frequency;
    goal.copy(step).divideScalar(tick.seconds);
    // A stair is no change of pace.
    if (!this.isAfloat) goal.y = 0;
    this.#spring(tick);
    this.step.copy(step);
    const speed = Math.min(goal.length(), velocity.length());
    const isStopping = !this.stairs && velocity.lengthSq() + STOPPING * tempo * acceleration.dot(velocity) < 0;
    toRest.copy(velocity).setLength((speed * STOPPING * tempo) / 2);
    // The smoothing lags by 2 / ω. In slowing that is left, so that the gait is kept until a stop shows.
    if (isStopping) goal.set(0, 0, 0);
    else goal.copy(velocity).addScaledVector(acceleration, acceleration.dot(velocity) > 0 ? 2 / frequency : 0);
  }

  /** Closes on `turn` in half the time that a velocity takes, and takes half of that to get up to its rate. */
  steer(tick: Tick): void {
    const { seconds } = tick;
    const heading = this.#heading;
    const before = heading.velocity;
    const most = this.turnRate;
    const gain = (4 * Math.max(most, Math.abs(before)) * seconds) / this.response;
    heading.value = 0;
    heading.goal = this.turn;
    heading.response = this.response / 2;
    heading.advance(tick);
    // With nothing left to turn, it slows where it is and does not spring back.
    const wanted = this.turn
      ? clamp(heading.velocity, -most, most)
      : before * Math.exp((-16 * seconds) / this.response);
    heading.velocity =
      Math.abs(wanted) < Math.abs(before) && wanted * before >= 0
        ? wanted
        : clamp(wanted, before - gain, before + gain);
    this.steered = ((before + heading.velocity) / 2) * seconds;
    this.spin += (this.steered / seconds - this.spin) * (1 - Math.exp(-seconds / (SMOOTHING * this.#anatomy.tempo)));
  }

  /** Keeps the vectors as they are in the world, while model space turns to the left. */
  turnBy(angle: number): void {
    turnLevel(this.velocity, -angle);
    turnLevel(this.acceleration, -angle);
    turnLevel(this.goal, -angle);
    turnLevel(this.toRest, -angle);
  }
}

import { clamp, radians } from '../math/scalar.ts';
import type { Anatomy } from './anatomy.ts';
import type { Course } from './course.ts';
import type { Frame } from './feet/frame.ts';
import type { Mover } from './mover.ts';
import { Blend } from './pose/blend.ts';
import type { BoundMove, BoundState } from './repertoire.ts';
import { Strider } from './strider.ts';

/** A move is played no slower and no faster than this to match a distance, which it catches up with in a person's seconds. */
const [SLOWEST, FASTEST] = [0.6, 1.6];
const CATCH_UP = 0.1;
/** In sizes: a stop that has less than the first to go plays on by the clock, and the feet reach ahead by no more than the second. */
const ARRIVED = 0.03;
export const REACH = 0.45;

/** What sets the time of a move: the distance that the body has gone or has left, the clock, or the clip, which then moves the body. */
export type Timing = 'gone' | 'left' | 'clock' | 'ridden';

/** What is playing, and how far it has got. */
export class Playhead {
  readonly blend = new Blend();
  readonly strider: Strider;
  /** The state that it is in, or that its move leads to, and the one in which it would come to rest. */
  state: BoundState;
  rest: BoundState;
  /** Whether it stands in `rest`. */
  stands = true;
  move?: BoundMove = undefined;
  timing: Timing = 'clock';
  /** Seconds into the move, and the distance along it that the body has gone. */
  time = 0;
  gone = 0;
  /** Seconds of the move in a second: on the clock, and for a jump, until it takes off. */
  rate = 1;
  /** The factor by which the move's turn is stretched. */
  stretch = 1;
  /** Radians to the left that the clips turned in this step, and that the move has yet to. */
  turned = 0;
  turnAhead = 0;
  /** Radians of the body's steering that a turning loop has stepped round. */
  stepped = 0;
  /** Whether the game's physics gives a jump its height, which is then taken out of the clip. */
  isLifted = false;
  /** Of the last switch. */
  slowness = 1;
  #isSwitched = false;
  #seconds = 0;
  readonly #anatomy: Anatomy;

  constructor(anatomy: Anatomy, rest: BoundState) {
    this.#anatomy = anatomy;
    this.strider = new Strider(anatomy);
    this.state = this.rest = rest;
  }

  /** Whether the move would end within the next step. It must hand over first, or its last pose would be held for part of that. */
  get isEnding(): boolean {
    return this.move !== undefined && this.time + this.rate * this.#seconds > this.move.bound.duration;
  }

  /** The phase of the move's loop that the move has got to, as it ends. */
  get phase(): number {
    const { move, time, state } = this;
    return move ? move.to.phase + (time - move.bound.duration) / state.lead.cycle : 0;
  }

  enter(state: BoundState, stands: boolean): void {
    this.state = state;
    this.stands = stands;
    this.move = undefined;
    this.isLifted = false;
    this.turnAhead = 0;
    this.slowness = 1;
    this.#isSwitched = true;
  }

  /** Begins a move at `time`, which is set first. */
  begin(move: BoundMove, timing: Timing): void {
    this.enter(move.target, false);
    this.move = move;
    this.timing = timing;
    this.rate = this.stretch = 1;
    this.gone = move.path.read(this).gone;
    this.turnAhead = move.path.angle - move.path.turned;
  }

  /** Distance matching. The rate follows the time that is wanted smoothly, since a jerky one would show in the legs. */
  #match({ path }: BoundMove, mover: Mover, { seconds }: Frame): void {
    const { size, tempo } = this.#anatomy;
    const left = mover.toRest.length();
    this.gone = this.timing === 'left' ? path.length - left : this.gone + mover.step.length();
    const isLoose = this.timing === 'left' && Math.max(left, path.length - path.gone) < ARRIVED * size;
    const late = isLoose ? 0 : path.seek(this).found - this.time - seconds;
    this.rate = clamp(1 + late / (CATCH_UP * tempo), SLOWEST, FASTEST);
  }

  #play(move: BoundMove, mover: Mover, frame: Frame): void {
    const { path, flight, bound } = move;
    const { turned } = path.read(this);
    if (this.timing === 'gone' || this.timing === 'left') this.#match(move, mover, frame);
    if (flight && this.time >= flight.start && !this.isLifted) this.rate = 1;
    this.time = Math.min(this.time + this.rate * frame.seconds, bound.duration);
    path.read(this);
    this.turned = this.stretch * (path.turned - turned);
    this.turnAhead = this.stretch * (path.angle - path.turned);
    frame.rate = this.rate;
    // The feet land where the body will come to rest, wherever the clip's does.
    if (this.timing === 'left') frame.shift.subVectors(mover.toRest, path.toEnd);
    const layer = this.blend.add(bound);
    layer.time = this.time;
    layer.weight = layer.footing = 1;
    if (this.isLifted && flight)
      this.blend.drop =
        (this.#anatomy.gravity / 2) * Math.max(0, (this.time - flight.start) * (flight.end - this.time));
  }

  /** Fills in the blend, and what the frame says of the clips. */
  advance(course: Course, mover: Mover, frame: Frame): void {
    const { state, move, blend, strider } = this;
    blend.count = blend.drop = 0;
    frame.isSwitched = this.#isSwitched;
    this.#seconds = frame.seconds;
    frame.slowness = this.slowness;
    frame.isStriding = !move && state.kind !== 'turn';
    frame.stands = this.stands;
    frame.rate = 1;
    frame.shift.set(0, 0, 0);
    frame.clipVelocity.set(0, 0, 0);
    this.#isSwitched = false;
    this.turned = this.stepped = 0;
    if (move) this.#play(move, mover, frame);
    else if (this.stands) {
      strider.rest(state, blend, frame);
      frame.shift.copy(mover.toRest);
    } else if (state.kind === 'travel') strider.stride(state, this.rest, course, mover, blend, frame);
    else {
      const spin = radians(state.lead.turnRate);
      if (spin) frame.rate = clamp(mover.spin / spin, SLOWEST, FASTEST);
      strider.loop(state, blend, frame);
      this.stepped = spin * frame.rate * frame.seconds;
    }
    frame.shift.setY(0).clampLength(0, REACH * this.#anatomy.size);
  }
}

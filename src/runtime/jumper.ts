import { radians } from '../math/scalar.ts';
import type { Anatomy } from './anatomy.ts';
import type { Course, Intent } from './course.ts';
import type { Footfalls } from './feet/footfalls.ts';
import type { Mover } from './mover.ts';
import type { Playhead } from './playhead.ts';
import type { BoundMove } from './repertoire.ts';

/** A jump leaves the ground within this share of the response, and before the body has gone this many sizes past its feet. */
const WIND_UP = 0.28;
const RUN_UP = 0.25;
/** A longer wind-up is played up to this many times as fast, and the rest of it is skipped. */
const HURRY = 2;
/** A person's seconds from a landing until the character can go on. */
const LANDING = 0.06;
/** A running jump or landing suits travel this near to straight ahead, and its speed within this logarithm. */
const AHEAD = radians(45);
const SAME_SPEED = 0.5;
/** Where physics lifts it, a leap is played this slowly, and gives way to the fall once this share of its flight is over. */
const LEAP = { rate: 0.85, end: 0.9 };

/** Chooses the clips for leaving the ground and for coming back to it. */
export class Jumper {
  readonly #anatomy: Anatomy;
  readonly #playhead: Playhead;
  readonly #footfalls: Footfalls;
  readonly #mover: Mover;
  #wasAirborne = false;

  constructor(anatomy: Anatomy, playhead: Playhead, footfalls: Footfalls, mover: Mover) {
    this.#anatomy = anatomy;
    this.#playhead = playhead;
    this.#footfalls = footfalls;
    this.#mover = mover;
  }

  /** Whether a jump whose arc is in its clip has yet to land. */
  get isJumping(): boolean {
    const { move, time, isLifted } = this.#playhead;
    if (!move?.flight || isLifted || move.source.kind === 'fall' || move.target.kind === 'fall') return false;
    return time < move.flight.end + LANDING * this.#anatomy.tempo;
  }

  /** Of the moves that run at about the body's speed, the one whose feet fit best at take-off; or else one that stands. */
  #choose(moves: readonly BoundMove[], { state, bearing }: Course): BoundMove | undefined {
    const speed = this.#mover.velocity.length();
    let best: BoundMove | undefined;
    let least = Infinity;
    for (let at = 0; at < moves.length; at++) {
      const { target, source, flight, bound } = moves[at];
      let cost = SAME_SPEED;
      if (target.kind === 'travel') {
        if (!state || Math.abs(bearing) > AHEAD) continue;
        const start = source.kind === 'fall' ? 0 : (flight?.start ?? 0);
        this.#footfalls.match(this.#playhead.blend, bound, Math.max(0, start - WIND_UP * this.#mover.response), start);
        cost = Math.abs(Math.log(speed / target.lead.speed)) + this.#footfalls.best.cost / 10;
      }
      if (cost >= least) continue;
      least = cost;
      best = moves[at];
    }
    return best;
  }

  #jump({ repertoire }: Intent, course: Course): void {
    const playhead = this.#playhead;
    const { response, velocity } = this.#mover;
    const move = this.#choose(repertoire.jumps, course);
    if (!move?.flight) return;
    const { start } = move.flight;
    let windUp = WIND_UP * response;
    if (move.source.kind === 'travel') {
      this.#footfalls.match(playhead.blend, move.bound, Math.max(0, start - windUp), Math.max(0, start - windUp / 2));
      playhead.time = this.#footfalls.best.time;
    } else {
      windUp = Math.min(windUp, (RUN_UP * this.#anatomy.size) / velocity.length());
      playhead.time = Math.max(0, start - HURRY * windUp);
    }
    playhead.begin(move, 'clock');
    playhead.rate = Math.max(1, (start - playhead.time) / windUp);
  }

  /** The game has left the ground already, so the clip begins where it does. */
  #takeOff({ repertoire }: Intent, course: Course): void {
    const playhead = this.#playhead;
    const leap = this.#choose(repertoire.jumps, course);
    const move = leap?.source.kind === 'travel' ? leap : repertoire.takeOffs[0];
    const walksOff = this.#mover.step.y < 0 && !playhead.stands;
    if (!move?.flight || (walksOff && move !== leap)) return;
    playhead.time = move.flight.start;
    playhead.begin(move, 'clock');
    playhead.isLifted = move === leap;
    if (playhead.isLifted) playhead.rate = LEAP.rate;
  }

  #fall({ repertoire: { fall } }: Intent): void {
    const playhead = this.#playhead;
    const { move, time, isLifted } = playhead;
    const flight = isLifted ? move?.flight : undefined;
    const goesOn = flight ? time < flight.start + LEAP.end * (flight.end - flight.start) : playhead.state === fall;
    if (!fall || (goesOn && !playhead.isEnding)) return;
    playhead.strider.phase = goesOn ? 1 + playhead.phase : 0;
    playhead.enter(fall, false);
  }

  #land({ repertoire }: Intent, course: Course): void {
    const playhead = this.#playhead;
    // A leap has a landing of its own, on the foot that it has forward.
    const move = playhead.isLifted && course.state ? playhead.move : this.#choose(repertoire.landings, course);
    if (!move?.flight || Boolean(course.state) !== (move.target.kind === 'travel')) {
      if (repertoire.fall) playhead.enter(repertoire.fall, false);
      return;
    }
    const isTouchDown = playhead.isLifted || move.flight.start === 0;
    playhead.time = isTouchDown ? move.flight.end : 0;
    playhead.begin(move, 'clock');
  }

  /** Returns whether the character is in a jump or a fall, which nothing else interrupts. */
  direct(intent: Intent, course: Course): boolean {
    const airborne = intent.airborne && intent.repertoire.fall !== undefined;
    if (airborne && !this.#wasAirborne) this.#takeOff(intent, course);
    if (airborne) this.#fall(intent);
    else if (this.#wasAirborne) this.#land(intent, course);
    this.#wasAirborne = airborne;
    if (intent.jump && !intent.airborne && !this.isJumping && !this.#mover.isAfloat) this.#jump(intent, course);
    return airborne || this.isJumping;
  }
}

import { radians, unwrap } from '../math/scalar.ts';
import type { Anatomy } from './anatomy.ts';
import { SLACK } from './arc.ts';
import type { Course, Intent } from './course.ts';
import type { Footfalls } from './feet/footfalls.ts';
import { Jumper } from './jumper.ts';
import type { Mover } from './mover.ts';
import { type Playhead, REACH } from './playhead.ts';
import type { BoundState } from './repertoire.ts';
import { isNear, PIVOT_ANGLE, SAME_PACE, Transitions, VEER } from './transitions.ts';
import { Twins } from './twins.ts';

/** A new bearing that is further off than this is switched to, and not swept round to. */
const SWEEP = radians(70);
/** A standing character begins a loop that turns for a turn of more than this. */
const TURN_ANGLE = radians(25);
/** Or once it has been turning at this share of that loop's rate. */
const TURNING = 0.4;
/** A person's hips take this many times as long to swing from one twin to the other as the pose does to take up any other clip. */
const TWIN_SLOWNESS = 1.2;
/** A faster gait is kept while the body goes at more than this many times the speed of the slower one. */
const OVERSPEED = 1.35;
/** Under this share of its speed, a swimmer or a flier holds itself as it does at rest. */
const DRIFTING = 0.25;

/** Decides what the character plays next. Nothing waits: a clip is entered at once, wherever its feet fit best. */
export class Director {
  readonly jumper: Jumper;
  readonly transitions: Transitions;
  readonly #twins: Twins;
  readonly #anatomy: Anatomy;
  readonly #playhead: Playhead;
  readonly #footfalls: Footfalls;
  readonly #mover: Mover;

  constructor(anatomy: Anatomy, playhead: Playhead, footfalls: Footfalls, mover: Mover) {
    this.#anatomy = anatomy;
    this.#playhead = playhead;
    this.#footfalls = footfalls;
    this.#mover = mover;
    this.jumper = new Jumper(anatomy, playhead, footfalls, mover);
    this.transitions = new Transitions(anatomy, playhead, footfalls, mover);
    this.#twins = new Twins(anatomy, playhead.strider, footfalls);
  }

  direct(intent: Intent, course: Course): void {
    const playhead = this.#playhead;
    const gait = course.state?.owner ?? intent.gait;
    const rest = gait?.idle ?? (gait && (gait.isFootless || course.state) ? gait.arcs[0] : intent.repertoire.rest);
    if (rest !== playhead.rest && !playhead.move) playhead.enter(playhead.state, playhead.stands);
    playhead.rest = rest;
    if (this.jumper.direct(intent, course)) return;
    const drifts = gait && gait.medium !== 'ground' && gait.idle && course.speed < DRIFTING * gait.speed;
    const wanted = drifts ? undefined : course.state;
    if (playhead.move && this.transitions.goesOn(playhead.move, wanted ?? rest, course)) return;
    if (this.transitions.changeMedium(wanted ?? rest, intent)) return;
    if (wanted) this.#travel(wanted, intent, course);
    else this.#stand(intent, course);
  }

  #travel(asked: BoundState, intent: Intent, course: Course): void {
    const playhead = this.#playhead;
    const { state, move, stands, strider } = playhead;
    const speed = this.#mover.velocity.length();
    const strides = !move && !stands && state.kind === 'travel';
    const sweeps = strides && Math.abs(unwrap(course.bearing - strider.bearing.value, 0)) < SWEEP;
    const mayChangeTwin = this.#twins.mayChange();
    const isAligned = this.#mover.velocity.angleTo(this.#anatomy.ahead) < 2 * SLACK;
    const isInStride =
      isAligned && strides && isNear(speed, state.lead.speed, SAME_PACE) && Math.abs(strider.bearing.value) < SLACK;
    if (Math.abs(course.bearing) < SLACK && isNear(course.speed, asked.lead.speed, SAME_PACE) && !intent.follows) {
      const isStill = (stands || state.kind === 'idle') && speed < course.speed / 4;
      if (isStill && this.transitions.begin('start', asked, intent, course)) return;
      if (isInStride && this.transitions.begin(state === asked ? 'cut' : 'shift', asked, intent, course)) return;
    }
    const wanted = sweeps && course.strafes ? this.#twins.foresee(state, asked) : asked;
    if (sweeps && state === wanted) return;
    if (sweeps && state.owner === wanted.owner && !mayChangeTwin) return;
    const isSlowing = state.medium === 'ground' && wanted.lead.speed < state.lead.speed && state.owner !== wanted.owner;
    if (sweeps && isSlowing && speed > OVERSPEED * Math.max(course.speed, wanted.lead.speed)) return;

    strider.begin(course, this.#mover);
    strider.arc.bearing = course.bearing;
    const { first, second, share } = strider.arc.aim(wanted);
    const nearest = share < 0.5 ? first : second;
    const { cycle } = wanted.loops[nearest];
    if (move?.target === wanted && playhead.isEnding) strider.phase = 1 + playhead.phase;
    else if (this.#anatomy.legs.length) {
      this.#footfalls.match(playhead.blend, wanted.clips[nearest], 0, cycle);
      strider.phase = this.#footfalls.best.time / cycle;
    }
    playhead.enter(wanted, false);
    if (sweeps && state.owner === wanted.owner) playhead.slowness = TWIN_SLOWNESS * this.#anatomy.bulk;
  }

  #stand(intent: Intent, course: Course): void {
    const playhead = this.#playhead;
    const { state, rest, stands, move, strider } = playhead;
    const { velocity, toRest, spin } = this.#mover;
    if (state.kind === 'travel' && !stands) {
      const isAhead = move ? move.kind !== 'cut' : Math.abs(strider.bearing.value) < VEER;
      const isFast = velocity.length() * SAME_PACE * SAME_PACE > state.lead.speed;
      if (isAhead && isFast && this.transitions.begin('stop', rest, intent, course)) return;
      // With no stop to play, it strides on until its feet can reach the place where it will stand.
      const reach = (state.owner?.isFootless ? REACH / 10 : REACH) * this.#anatomy.size;
      if (!move && toRest.length() > reach) return;
    }
    // A loop that turns goes on for as long as the body is turning.
    if (state.kind === 'turn' && !stands && (spin + course.turn) / radians(state.lead.turnRate) > TURNING / 2) return;
    if (state !== rest || !stands) {
      if (move?.target === rest && playhead.isEnding)
        strider.restTime = rest.lead.duration + playhead.phase * rest.lead.cycle;
      playhead.enter(rest, true);
      return;
    }
    if (Math.abs(course.turn) > PIVOT_ANGLE && this.transitions.begin('pivot', rest, intent, course)) return;
    const { turns } = intent.repertoire;
    for (let at = 0; at < turns.length; at++) {
      const rate = radians(turns[at].lead.turnRate);
      // It is begun for a turn that is wide, or that goes on as fast as it does.
      const suits = Math.abs(course.turn) > TURN_ANGLE || spin / rate > TURNING;
      if (rest !== intent.repertoire.rest || rate * course.turn <= 0 || !suits) continue;
      strider.phase = 0;
      playhead.enter(turns[at], false);
    }
  }
}

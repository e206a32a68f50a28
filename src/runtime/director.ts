import type { MoveKind } from '../core/clip.ts';
import { clamp, radians, unwrap } from '../math/scalar.ts';
import type { Anatomy } from './anatomy.ts';
import { ArcBlend, SLACK } from './arc.ts';
import type { Course, Intent } from './course.ts';
import { FOOT, type Footfalls } from './feet/footfalls.ts';
import { Jumper } from './jumper.ts';
import type { Mover } from './mover.ts';
import { type Playhead, REACH, type Timing } from './playhead.ts';
import type { BoundMove, BoundState, Gait } from './repertoire.ts';

/** A new bearing that is further off than this is switched to, and not swept round to. */
const SWEEP = radians(70);
/** A move is used, and kept, while the turn that is wanted is within this of its own. */
const VEER = radians(40);
/** A standing character pivots for a turn of more than the first, and begins a loop that turns for more than the second. */
const PIVOT_ANGLE = radians(60);
const TURN_ANGLE = radians(25);
/** Or once it has been turning at this share of that loop's rate. */
const TURNING = 0.4;
/** A move suits a speed and a response that are within these factors of its own. */
const SAME_PACE = 1.35;
const SAME_RESPONSE = 1.7;
/** A person's cut is hurried if it would take more than this many responses. */
const LONGEST_CUT = 1.5;
/** A move is entered within this many of a person's seconds of its start. A shift is, only if the feet fit better than this. */
const ENTRY = 0.1;
const GOOD_FIT = 0.03;
/** The twin that has been outrun is kept up to this miss, until the feet are so many sizes apart and uncrossed. The hips swing slowly. */
const TWIN = { sweep: radians(30), miss: radians(60), apart: 0.15, slowness: 1.2, swing: 0.15 };
/** A faster gait is kept while the body goes at more than this many times the speed of the slower one. */
const OVERSPEED = 1.35;
/** Under this share of its speed, a swimmer or a flier holds itself as it does at rest. */
const DRIFTING = 0.25;

/** A cut's path doubles back, where distance says little, so the body rides it. */
const TIMINGS: Partial<Record<MoveKind, Timing>> = { start: 'gone', shift: 'gone', stop: 'left' };

const isNear = (a: number, b: number, factor: number): boolean => a < factor * b && b < factor * a;

/** Decides what the character plays next. Nothing waits: a clip is entered at once, wherever its feet fit best. */
export class Director {
  readonly jumper: Jumper;
  /** Whether moves are played at their own unhurried pace, as where nothing says how quick the character should be. */
  isUnhurried = false;
  /** The response that the moves were planned to, or 0. A long body's cut may take longer than that. */
  planned = 0;
  readonly #anatomy: Anatomy;
  readonly #playhead: Playhead;
  readonly #footfalls: Footfalls;
  readonly #mover: Mover;
  /** How far the left foot was to the left of the right one. */
  #apart = 0;
  readonly #arc = new ArcBlend();

  constructor(anatomy: Anatomy, playhead: Playhead, footfalls: Footfalls, mover: Mover) {
    this.#anatomy = anatomy;
    this.#playhead = playhead;
    this.#footfalls = footfalls;
    this.#mover = mover;
    this.jumper = new Jumper(anatomy, playhead, footfalls, mover);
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
    if (playhead.move && this.#goesOn(playhead.move, wanted ?? rest, course)) return;
    if (this.#changesMedium(wanted ?? rest, intent)) return;
    if (wanted) this.#travel(wanted, intent, course);
    else this.#stand(intent, course);
  }

  /** Whether a move still leads where the character is meant to go. */
  #goesOn({ kind, source, target, lastContact }: BoundMove, wanted: BoundState, course: Course): boolean {
    const { time, turnAhead } = this.#playhead;
    if (this.#playhead.isEnding) return false;
    if (source.medium !== target.medium) {
      // Once a take-off has left the ground, the stick has the body again.
      if (source.medium === 'ground' && time > lastContact) this.#playhead.timing = 'clock';
      return true;
    }
    const astray = Math.abs(unwrap(course.turn - turnAhead, 0));
    if (kind === 'pivot' && !course.state)
      return wanted === target && (astray < VEER || !course.turn || course.turn * turnAhead > 0);
    if (wanted !== target) return false;
    if (!course.state) return astray < PIVOT_ANGLE;
    return astray < VEER && Math.abs(course.bearing) < SLACK && isNear(course.speed, target.lead.speed, SAME_PACE);
  }

  /** Begins the best of the moves of one kind from the present state to `target`, if any suits. */
  #tryMove(kind: MoveKind, target: BoundState, { follows }: Intent, course: Course): boolean {
    const playhead = this.#playhead;
    const footfalls = this.#footfalls;
    const { response, toRest } = this.#mover;
    const { moves } = playhead.state;
    const isRidden = this.isUnhurried && !follows;
    let best: BoundMove | undefined;
    let least = kind === 'shift' && !isRidden ? GOOD_FIT : Infinity;
    let time = 0;
    for (let at = 0; at < moves.length; at++) {
      const move = moves[at];
      const { path } = move;
      const misfit = Math.abs(unwrap(course.turn - path.angle, 0));
      if (move.kind !== kind || move.target !== target || misfit > (path.angle ? Math.PI / 3 : VEER / 2)) continue;
      if (
        kind !== 'pivot' &&
        !isRidden &&
        !isNear((kind === 'cut' && this.planned) || move.response, response, SAME_RESPONSE)
      )
        continue;
      // The tail of a stop only settles, and would not bring the feet down from a stride.
      if (kind === 'stop' && !isRidden && toRest.length() < path.length / 3) continue;
      path.gone = kind === 'stop' && !isRidden ? path.length - toRest.length() : 0;
      const from = path.seek(path).found;
      footfalls.match(
        playhead.blend,
        move.bound,
        from,
        from + (playhead.stands || kind === 'cut' ? 0 : ENTRY * this.#anatomy.tempo),
      );
      const cost = footfalls.best.cost + (path.angle ? misfit + Math.abs(course.turn - path.angle) / 100 : 0);
      if (cost >= least) continue;
      least = cost;
      best = move;
      time = footfalls.best.time;
    }
    if (!best) return false;
    playhead.time = time;
    playhead.begin(best, (isRidden && kind !== 'pivot') || kind === 'cut' ? 'ridden' : (TIMINGS[kind] ?? 'clock'));
    if (kind === 'cut' && !isRidden)
      playhead.rate =
        Math.max(this.planned || best.response, best.response / (LONGEST_CUT * Math.sqrt(this.#anatomy.bulk))) /
        response;
    if (kind === 'cut' || kind === 'pivot') {
      playhead.stretch = clamp(unwrap(course.turn, playhead.turnAhead) / playhead.turnAhead, 0.5, 1.5);
      playhead.turnAhead *= playhead.stretch;
    }
    return true;
  }

  /** A take-off or a landing, which is played to its end and moves the body itself. */
  #changesMedium({ medium }: BoundState, { follows, repertoire }: Intent): boolean {
    const playhead = this.#playhead;
    if (medium === playhead.state.medium) return false;
    const from = playhead.state.medium === 'ground' ? repertoire.rest : repertoire.gaits.get('fly')?.arcs[0];
    if (!from || from.medium !== playhead.state.medium) return false;
    for (let at = 0; at < from.moves.length; at++) {
      const move = from.moves[at];
      if (move.target.medium !== medium) continue;
      // A landing is entered where it has slowed to the body's speed.
      const speed = Math.max(this.#mover.velocity.length(), from.lead.speed / 4);
      playhead.time = 0;
      while (
        medium === 'ground' &&
        playhead.time < move.duration / 2 &&
        move.path.read(playhead).velocity.length() > speed
      )
        playhead.time += 1 / 30;
      playhead.begin(move, follows ? 'clock' : 'ridden');
      return true;
    }
    return false;
  }

  /** From one twin to the other the hips swing right round, which the legs allow only while they are opening. */
  #mayChangeTwin(): boolean {
    const { feet } = this.#footfalls;
    const { ahead, size, tempo } = this.#anatomy;
    if (feet.length !== 2) return true;
    const before = this.#apart;
    this.#apart = (feet[0][FOOT.x] - feet[1][FOOT.x]) * ahead.z - (feet[0][FOOT.z] - feet[1][FOOT.z]) * ahead.x;
    const soonest = Math.min(feet[0][FOOT.until] || Infinity, feet[1][FOOT.until] || Infinity);
    const isOpening = this.#apart > before && this.#apart > TWIN.apart * size && soonest > TWIN.swing * tempo;
    return isOpening || Math.abs(this.#playhead.strider.arc.miss) > TWIN.miss;
  }

  /** Where the bearing sweeps steadily round, the twin that it will need half a cycle on, since a change may have to wait. */
  #foreseen(gait: Gait, current: BoundState, wanted: BoundState): BoundState {
    const { bearing, sweep, arc } = this.#playhead.strider;
    if (Math.abs(sweep) < TWIN.sweep) return wanted;
    this.#arc.bearing = bearing.value + clamp((sweep * arc.cycle) / 2, -TWIN.miss / 2, TWIN.miss / 2);
    const state = this.#arc.choose(gait, current);
    return this.#arc.miss ? wanted : state;
  }

  #travel(wanted: BoundState, intent: Intent, course: Course): void {
    const playhead = this.#playhead;
    const { state, move, stands, strider } = playhead;
    const speed = this.#mover.velocity.length();
    const strides = !move && !stands && state.kind === 'travel';
    const sweeps = strides && Math.abs(unwrap(course.bearing - strider.bearing.value, 0)) < SWEEP;
    const mayChangeTwin = this.#mayChangeTwin();
    const isAligned = this.#mover.velocity.angleTo(this.#anatomy.ahead) < 2 * SLACK;
    const isInStride =
      isAligned && strides && isNear(speed, state.lead.speed, SAME_PACE) && Math.abs(strider.bearing.value) < SLACK;
    if (Math.abs(course.bearing) < SLACK && isNear(course.speed, wanted.lead.speed, SAME_PACE) && !intent.follows) {
      const isStill = (stands || state.kind === 'idle') && speed < course.speed / 4;
      if (isStill && this.#tryMove('start', wanted, intent, course)) return;
      if (isInStride && this.#tryMove(state === wanted ? 'cut' : 'shift', wanted, intent, course)) return;
    }
    if (sweeps && state.owner && state.owner === wanted.owner && course.strafes)
      wanted = this.#foreseen(state.owner, state, wanted);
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
    if (sweeps && state.owner === wanted.owner) playhead.slowness = TWIN.slowness;
  }

  #stand(intent: Intent, course: Course): void {
    const playhead = this.#playhead;
    const { state, rest, stands, move, strider } = playhead;
    const { velocity, toRest, spin } = this.#mover;
    if (state.kind === 'travel' && !stands) {
      const isAhead = move ? move.kind !== 'cut' : Math.abs(strider.bearing.value) < VEER;
      const isFast = velocity.length() * SAME_PACE * SAME_PACE > state.lead.speed;
      if (isAhead && isFast && this.#tryMove('stop', rest, intent, course)) return;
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
    if (Math.abs(course.turn) > PIVOT_ANGLE && this.#tryMove('pivot', rest, intent, course)) return;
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

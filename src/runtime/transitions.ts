import type { MoveKind } from '../core/clip.ts';
import { clamp, radians, unwrap } from '../math/scalar.ts';
import type { Anatomy } from './anatomy.ts';
import { SLACK } from './arc.ts';
import type { Course, Intent } from './course.ts';
import type { Footfalls } from './feet/footfalls.ts';
import type { Mover } from './mover.ts';
import type { Playhead, Timing } from './playhead.ts';
import type { BoundMove, BoundState } from './repertoire.ts';

/** A move is kept while the turn that is wanted is within this of its own. */
export const VEER = radians(40);
/** A standing character pivots for a turn of more than this, and a cut or a pivot is stretched by up to this. */
export const PIVOT_ANGLE = radians(60);
/** A move suits a speed and a response that are within these factors of its own. */
export const SAME_PACE = 1.35;
const SAME_RESPONSE = 1.7;
/** A person's cut is hurried if it would take more than this many responses. */
const LONGEST_CUT = 1.5;
/** A move is entered within this many of a person's seconds of its start. A shift is, only if the feet fit better than this. */
const ENTRY = 0.1;
const GOOD_FIT = 0.03;

/** A cut's path doubles back, where distance says little, so the body rides it. */
const TIMINGS: Record<MoveKind, Timing> = {
  start: 'gone',
  shift: 'gone',
  stop: 'left',
  cut: 'ridden',
  pivot: 'clock',
  jump: 'clock',
};

export const isNear = (a: number, b: number, factor: number): boolean => a < factor * b && b < factor * a;

/** Chooses among the baked moves on the ground, and those between it and the air. */
export class Transitions {
  /** Whether moves are played at their own unhurried pace, as where nothing says how quick the character should be. */
  isUnhurried = false;
  /** The response that the moves were planned to, or 0. A cut may take longer than that. */
  planned = 0;
  readonly #anatomy: Anatomy;
  readonly #playhead: Playhead;
  readonly #footfalls: Footfalls;
  readonly #mover: Mover;

  constructor(anatomy: Anatomy, playhead: Playhead, footfalls: Footfalls, mover: Mover) {
    this.#anatomy = anatomy;
    this.#playhead = playhead;
    this.#footfalls = footfalls;
    this.#mover = mover;
  }

  /** Whether a move still leads where the character is meant to go. */
  goesOn({ kind, source, target, lastContact }: BoundMove, wanted: BoundState, course: Course): boolean {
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

  /** Whether a move is as quick as the character is. */
  #keepsUp({ kind, response, path }: BoundMove): boolean {
    const mover = this.#mover;
    // The tail of a stop only settles, and would not bring the feet down from a stride.
    if (kind === 'stop' && mover.toRest.length() < path.length / 3) return false;
    return kind === 'pivot' || isNear((kind === 'cut' && this.planned) || response, mover.response, SAME_RESPONSE);
  }

  /** Begins the best of the moves of one kind from the present state to `target`, if any suits. */
  begin(kind: MoveKind, target: BoundState, { follows }: Intent, course: Course): boolean {
    const playhead = this.#playhead;
    const footfalls = this.#footfalls;
    const { tempo, bulk } = this.#anatomy;
    const { moves } = playhead.state;
    const isOwnPace = this.isUnhurried && !follows;
    const window = playhead.stands || kind === 'cut' ? 0 : ENTRY * tempo;
    let best: BoundMove | undefined;
    let least = kind === 'shift' && !isOwnPace ? GOOD_FIT : Infinity;
    let time = 0;
    for (let at = 0; at < moves.length; at++) {
      const move = moves[at];
      const { path } = move;
      if (move.kind !== kind || move.target !== target || !(isOwnPace || this.#keepsUp(move))) continue;
      const misfit = Math.abs(unwrap(course.turn - path.angle, 0));
      if (misfit > (path.angle ? PIVOT_ANGLE : VEER / 2)) continue;
      path.gone = kind === 'stop' && !isOwnPace ? path.length - this.#mover.toRest.length() : 0;
      const { found } = path.seek(path);
      footfalls.match(playhead.blend, move.bound, found, found + window);
      // Of two half turns that fit alike, the one that goes the shorter way round.
      const cost = footfalls.best.cost + (path.angle ? misfit + Math.abs(course.turn - path.angle) / 100 : 0);
      if (cost >= least) continue;
      least = cost;
      best = move;
      time = footfalls.best.time;
    }
    if (!best) return false;
    playhead.time = time;
    playhead.begin(best, isOwnPace && kind !== 'pivot' ? 'ridden' : TIMINGS[kind]);
    if (kind === 'cut' && !isOwnPace) {
      const hurried = best.response / (LONGEST_CUT * Math.sqrt(bulk));
      playhead.rate = Math.max(this.planned || best.response, hurried) / this.#mover.response;
    }
    if (kind === 'cut' || kind === 'pivot') {
      playhead.stretch = clamp(unwrap(course.turn, playhead.turnAhead) / playhead.turnAhead, 0.5, 1.5);
      playhead.turnAhead *= playhead.stretch;
    }
    return true;
  }

  /** Begins a take-off or a landing if one is due. It is played to its end and moves the body itself. */
  changeMedium({ medium }: BoundState, { follows, repertoire }: Intent): boolean {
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
}

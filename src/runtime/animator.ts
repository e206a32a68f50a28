import { Vector3 } from 'three';
import { PERSON } from '../graph/proportions.ts';
import { radians, unwrap } from '../math/scalar.ts';
import { turnLevel } from '../math/vector.ts';
import { Actions } from './actions.ts';
import type { BoundCharacter } from './character.ts';
import { Course, Intent } from './course.ts';
import { Director } from './director.ts';
import { Frame } from './feet/frame.ts';
import { Planter } from './feet/planter.ts';
import { Terrain } from './feet/terrain.ts';
import { Lean } from './lean.ts';
import { Mover } from './mover.ts';
import { Playhead } from './playhead.ts';
import { Poser } from './pose/poser.ts';
import type { Repertoire } from './repertoire.ts';

/** A person's seconds for the pose to take up another clip. */
const INERTIA = 0.2;
/** On two legs it turns this many radians in its response, which for a person is 720° a second. */
const AGILITY = 1.2 * Math.PI;
/** A standing character turns at this share of its rate, which its feet can follow by shuffling. */
const STANDING_TURN = 0.22;
/** With nothing to push against, a new velocity takes this many times as long. */
const AIR_CONTROL = 1.5;
/** A body with no feet turns this many times as fast as its own curving loops, or with none, at this share of the rate on feet. */
const CURVING = { loops: 1.5, share: 0.25 };

const RIDE = new Vector3();

/** One step of the character, in model space: first `move` it for the intent, and once it is in its new place, `pose` it. */
export class Animator {
  readonly intent = new Intent();
  readonly frame = new Frame();
  readonly mover: Mover;
  readonly playhead: Playhead;
  readonly terrain: Terrain;
  readonly actions: Actions;
  /** Seconds, and radians a second, where the game has set them. */
  response?: number = undefined;
  turnRate?: number = undefined;
  /** Radians to the left in this step. */
  turned = 0;
  /** The response where the game sets none. */
  readonly ownResponse: number;
  readonly #character: BoundCharacter;
  readonly #course: Course;
  readonly #director: Director;
  readonly #poser: Poser;
  readonly #lean: Lean;
  readonly #planter: Planter;

  constructor(character: BoundCharacter) {
    const { anatomy, figure, channels, footfalls, repertoires } = character;
    this.#character = character;
    this.ownResponse = character.graph.response ?? PERSON.response * anatomy.tempo;
    this.intent.repertoire = repertoires.get(undefined) as Repertoire;
    this.mover = new Mover(anatomy);
    this.playhead = new Playhead(anatomy, this.intent.repertoire.rest);
    this.terrain = new Terrain(anatomy);
    this.actions = new Actions(character);
    this.#course = new Course(anatomy);
    this.#director = new Director(anatomy, this.playhead, footfalls, this.mover);
    this.#poser = new Poser(figure, channels, anatomy.tops, INERTIA * anatomy.tempo);
    this.#lean = new Lean(anatomy, this.terrain);
    this.#planter = new Planter(figure, anatomy, this.terrain);
  }

  #travel(): void {
    const { intent, mover, playhead, frame } = this;
    const course = this.#course;
    const { move } = playhead;
    const action = this.actions.whole;
    if (action?.travels) mover.ride(action.velocity, frame);
    else if (move && playhead.timing === 'ridden') {
      const pace = move.kind === 'cut' ? course.speed / move.target.lead.speed : 1;
      mover.ride(RIDE.copy(move.path.read(playhead).velocity).multiplyScalar(pace), frame);
    } else {
      mover.goal.copy(course.goal);
      const isInFlight =
        intent.airborne || (this.#director.jumper.isJumping && playhead.time > (move?.flight?.start ?? 0));
      const { response } = mover;
      if (isInFlight) mover.response *= AIR_CONTROL;
      mover.chase(frame);
      mover.response = response;
    }
  }

  #steer(): void {
    const { mover, playhead, frame } = this;
    const course = this.#course;
    const { bulk, tempo } = this.#character.anatomy;
    const { state, move, turnAhead } = playhead;
    const gait = state.owner;
    let rate = AGILITY / Math.max(mover.response, (PERSON.response * tempo) / 2) / bulk;
    if (gait?.isFootless)
      rate = gait.turns.length ? CURVING.loops * radians(Math.abs(gait.turns[0].lead.turnRate)) : CURVING.share * rate;
    mover.turnRate = (this.turnRate ?? rate) * (course.state ? 1 : STANDING_TURN);
    mover.turn = move?.kind === 'pivot' || !course.turn ? 0 : unwrap(course.turn - turnAhead - playhead.turned, 0);
    mover.steer(frame);
    const action = this.intent.follows ? undefined : this.actions.whole;
    this.turned = mover.steered + playhead.turned + (action ? action.spin * frame.seconds : 0);
  }

  /** Sets the mover's `step` and `turned`. Where the game's physics leads, the mover has just observed it. */
  move(): void {
    const { intent, mover, playhead, frame, actions } = this;
    const course = this.#course;
    actions.advance(frame);
    if (actions.whole) {
      if (!intent.follows) intent.velocity.set(0, 0, 0);
      intent.jump = false;
    }
    mover.response = this.response ?? this.ownResponse;
    const planned = this.#character.graph.response;
    this.#director.transitions.isUnhurried = this.response === undefined && planned === undefined;
    this.#director.transitions.planned = planned ?? 0;
    course.plan(intent, playhead.state);
    this.#director.direct(intent, course);
    mover.isAfloat = playhead.state.medium !== 'ground';
    if (!intent.follows) this.#travel();
    playhead.strider.grade = this.#lean.grade;
    playhead.advance(course, mover, frame);
    this.#steer();
  }

  /** The frame says how the character's place has changed. */
  pose(): void {
    const { mover, playhead, frame, intent } = this;
    const { footfalls, writer, figure } = this.#character;
    const { move, blend, state } = playhead;
    mover.turnBy(this.turned);
    frame.spin = mover.spin;
    frame.steered = mover.steered - playhead.stepped;
    frame.velocity.copy(mover.velocity);
    // A move is matched to the body's travel.
    frame.drift.subVectors(mover.velocity, move ? mover.velocity : frame.clipVelocity);
    // What has no feet goes where it points, and still leans as the curve needs.
    if (state.owner?.isFootless && !intent.follows) turnLevel(mover.velocity, this.turned);
    frame.isAfloat = mover.isAfloat && !move;
    frame.isAirborne = intent.airborne || (mover.isAfloat && !(move && playhead.timing === 'ridden'));
    this.#lean.advance(mover, !move, frame);
    footfalls.read(blend);
    figure.pose.set(figure.rest);
    this.#poser.pose(blend, frame);
    this.#planter.plant(footfalls.feet, this.#lean, frame);
    this.actions.apply();
    writer.write();
  }
}

import { Vector3 } from 'three';
import { clamp, radians, unwrap } from '../math/scalar.ts';
import { turnLevel } from '../math/vector.ts';
import type { Anatomy } from './anatomy.ts';
import { ArcBlend, SLACK } from './arc.ts';
import type { BoundState, Gait, Repertoire } from './repertoire.ts';

/** What the game asks for, in model space. It is filled in anew for each step. */
export class Intent {
  repertoire!: Repertoire;
  readonly velocity = new Vector3();
  /** The way to face, or zero for the way of travel. */
  readonly facing = new Vector3();
  gait?: Gait = undefined;
  jump = false;
  airborne = false;
  /** Whether the game's physics moves the character, so that `velocity` is only a guess at where that is heading. */
  follows = false;
}

/** Under this share of the slowest gait's speed, the character stands. */
const DEAD_ZONE = 0.05;
/** No loop is played for more than this many times its own speed. */
const FASTEST_PACE = 2;
/** The gait in use is kept until another suits the speed better by this much, as a logarithm. */
const LOYALTY = 0.08;
/** Having to turn aside by a radian is as bad as this much of a misfit in speed, as a logarithm. */
const TURNING_COST = 10;
/** While it turns, a body on two legs travels up to this far off the way that it faces. A long one, less. */
const CONE = radians(60);
/** With no feet to push against, a body that must still turn round keeps this share of its speed. */
const CORNERING = 0.6;
/** A flier glides once it sinks by this share of its speed, and until it sinks by half of that. */
const GLIDE = 0.15;

/** How to travel as intended with the clips that there are. Angles are radians to the left of the way that the character faces. */
export class Course {
  /** Absent where the character should stand. */
  state?: BoundState = undefined;
  /** The bearing and the speed of the loops to play. */
  bearing = 0;
  speed = 0;
  /** What is left to turn. */
  turn = 0;
  /** Whether it is told to face another way than it goes. */
  strafes = false;
  /** The velocity that is wanted, within what the clips allow; and what it can take of that before it has turned. */
  readonly wanted = new Vector3();
  readonly goal = new Vector3();
  readonly #anatomy: Anatomy;
  readonly #arc = new ArcBlend();

  constructor(anatomy: Anatomy) {
    this.#anatomy = anatomy;
  }

  /** The gait that suits the speed best, along the arc's bearing. */
  #choose({ usual }: Repertoire, current: BoundState): Gait {
    let best = usual[0];
    let least = Infinity;
    for (let at = 0; at < usual.length; at++) {
      this.#arc.choose(usual[at], current);
      const { miss, speed } = this.#arc;
      const aside = Math.abs(miss) > SLACK ? TURNING_COST * Math.abs(miss) : 0;
      const cost = Math.abs(Math.log(this.speed / speed)) + aside - (usual[at] === current.owner ? LOYALTY : 0);
      if (cost >= least) continue;
      least = cost;
      best = usual[at];
    }
    return best;
  }

  /** Where no clip goes the way that is asked for, the character turns until one does. `current` is the state that it is in or bound for. */
  plan({ repertoire, velocity, facing, gait: named }: Intent, current: BoundState): void {
    const { forward, overhang } = this.#anatomy;
    const { wanted, goal } = this;
    const arc = this.#arc;
    const slowest: Gait | undefined = named ?? repertoire.usual[0];
    wanted.copy(velocity);
    if (slowest?.medium === 'ground') wanted.y = 0;
    const isFaced = facing.x !== 0 || facing.z !== 0;
    const heading = isFaced ? unwrap(Math.atan2(facing.x, facing.z) - forward, 0) : 0;
    this.speed = wanted.length();
    this.turn = heading;
    this.state = undefined;
    this.strafes = false;
    if (!slowest || !(this.speed > DEAD_ZONE * slowest.speed && this.speed < Infinity)) {
      this.speed = 0;
      goal.copy(wanted.set(0, 0, 0));
      return;
    }

    const bearing = wanted.x || wanted.z ? unwrap(Math.atan2(wanted.x, wanted.z) - forward, 0) : heading;
    const aim = isFaced ? unwrap(bearing - heading, 0) : 0;
    arc.bearing = aim;
    let gait = named ?? this.#choose(repertoire, current);
    if (gait.glide && -wanted.y > this.speed * (current.owner === gait.glide ? GLIDE / 2 : GLIDE)) gait = gait.glide;
    this.state = arc.choose(gait, current);
    const aside = Math.abs(arc.miss) > SLACK ? arc.miss : 0;
    this.bearing = aim - aside;
    this.turn = unwrap(bearing - this.bearing, 0);
    this.speed = Math.min(this.speed, FASTEST_PACE * arc.speed);
    goal.copy(wanted.setLength(this.speed));

    if (Math.abs(aim) > SLACK && !aside) {
      arc.bearing = bearing;
      const state = arc.choose(gait, current);
      this.strafes = Math.abs(arc.miss) <= SLACK;
      if (this.strafes) {
        this.state = state;
        this.bearing = bearing;
        return;
      }
    }
    const cone = gait.isFootless ? 0 : CONE / (1 + overhang);
    const excess = this.turn - clamp(this.turn, -cone, cone);
    turnLevel(goal, -excess).multiplyScalar(Math.max(gait.isFootless ? CORNERING : 0, Math.cos(excess)));
  }
}

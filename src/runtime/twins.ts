import { clamp, radians } from '../math/scalar.ts';
import type { Anatomy } from './anatomy.ts';
import { ArcBlend } from './arc.ts';
import { FOOT, type Footfalls } from './feet/footfalls.ts';
import type { BoundState } from './repertoire.ts';
import type { Strider } from './strider.ts';

/** A twin that the bearing has left is kept up to this miss. */
const WIDEST_MISS = radians(60);
/** Radians a second from which a bearing is taken to be sweeping round. */
const SWEEPING = radians(30);
/** The feet must be uncrossed by so many sizes, and neither may land within a person's seconds, times the body's bulk. */
const APART = 0.15;
const SWING = 0.15;

/**
 * Times the change between a gait's half that steps forwards and its half that steps backwards. The hips swing right
 * round and the feet swap lanes, which the legs allow only while they are opening. The travel does not wait for it.
 */
export class Twins {
  readonly #anatomy: Anatomy;
  readonly #strider: Strider;
  readonly #footfalls: Footfalls;
  readonly #arc = new ArcBlend();
  /** How far the left foot was to the left of the right one. */
  #apart = 0;

  constructor(anatomy: Anatomy, strider: Strider, footfalls: Footfalls) {
    this.#anatomy = anatomy;
    this.#strider = strider;
    this.#footfalls = footfalls;
  }

  /** Asked in every step. */
  mayChange(): boolean {
    const { feet } = this.#footfalls;
    const { ahead, size, tempo, bulk } = this.#anatomy;
    if (feet.length !== 2) return true;
    const before = this.#apart;
    this.#apart = (feet[0][FOOT.x] - feet[1][FOOT.x]) * ahead.z - (feet[0][FOOT.z] - feet[1][FOOT.z]) * ahead.x;
    const soonest = Math.min(feet[0][FOOT.until] || Infinity, feet[1][FOOT.until] || Infinity);
    const isOpening = this.#apart > before && this.#apart > APART * size && soonest > SWING * tempo * bulk;
    return isOpening || Math.abs(this.#strider.arc.miss) > WIDEST_MISS;
  }

  /** Where the bearing sweeps steadily round, the half that it will need half a cycle on; and else the one that is asked for. */
  foresee(current: BoundState, asked: BoundState): BoundState {
    const { bearing, sweep, arc } = this.#strider;
    if (!current.owner || current.owner !== asked.owner || Math.abs(sweep) < SWEEPING) return asked;
    this.#arc.bearing = bearing.value + clamp(sweep * arc.cycle, -WIDEST_MISS, WIDEST_MISS) / 2;
    const state = this.#arc.choose(current.owner, current);
    return this.#arc.miss ? asked : state;
  }
}

// Critically damped springs: x(t) = (x₀ + (v₀ + ω x₀) t) e^(−ωt). Each is exact for any time step.

/** ωt at which a spring that starts at rest has gone 90% of the way. */
const NINE_TENTHS = 3.89;

/** The ω, in radians a second, of a spring that goes 90% of the way in `response` seconds. */
export const frequencyFor = (response: number): number => NINE_TENTHS / response;

/** One step of time. Numbers travel in fields, here and throughout, since V8 boxes those that are passed to a call. */
export interface Tick {
  readonly seconds: number;
}

export class Spring {
  value = 0;
  velocity = 0;
  /** What it is closing on, and the seconds in which it goes nine tenths of the way. */
  goal = 0;
  response: number;

  constructor(response: number) {
    this.response = response;
  }

  advance({ seconds }: Tick): void {
    const frequency = NINE_TENTHS / this.response;
    const offset = this.value - this.goal;
    const push = this.velocity + frequency * offset;
    const decay = Math.exp(-frequency * seconds);
    this.value = this.goal + (offset + push * seconds) * decay;
    this.velocity = (this.velocity - frequency * push * seconds) * decay;
  }
}

/** Over a switch, motion is carried on with this share of its velocity, so that a switch in every frame cannot run away. */
const CARRY = 0.9;
/** Seconds. Over a shorter frame, the least jump in a number would be taken for a great velocity. */
const BRIEFEST = 1 / 500;

/**
 * Inertialization: when the source of some numbers is switched, they go on as they were moving, and their difference
 * from the new source decays. Only the new source is sampled, and nothing is lost to a blend of the two.
 */
export class Inertializer {
  /** The numbers as they were last given out. */
  readonly shown: Float64Array;
  /** And as they last came from the source. */
  readonly source: Float64Array;
  readonly #slots: Uint32Array;
  readonly #response: number;
  #frequency: number;
  readonly #velocity: Float64Array;
  readonly #offset: Float64Array;
  readonly #offsetVelocity: Float64Array;
  /** A new source shows its place in one frame, and its velocity in the next. */
  #next: 'first' | 'place' | 'velocity' | 'decay' = 'first';
  #seconds = 1;

  /** @param slots Which of the `size` numbers it works on. */
  constructor(size: number, response: number, slots: Iterable<number> = new Array(size).keys()) {
    this.#slots = Uint32Array.from(slots);
    this.#response = response;
    this.#frequency = frequencyFor(response);
    this.shown = new Float64Array(size);
    this.#velocity = new Float64Array(size);
    this.source = new Float64Array(size);
    this.#offset = new Float64Array(size);
    this.#offsetVelocity = new Float64Array(size);
  }

  /** The next numbers come from another source, which is taken up in `slowness` times the usual response. */
  switch(slowness = 1): void {
    this.#frequency = frequencyFor(slowness * this.#response);
    if (this.#next !== 'first') this.#next = 'place';
  }

  /** The next numbers are shown as they are. */
  forget(): void {
    this.#next = 'first';
    this.#offset.fill(0);
    this.#offsetVelocity.fill(0);
  }

  /** Turns this frame's numbers from the source into those to show, in place. */
  apply(values: Float64Array, { seconds }: Tick): void {
    const { shown, source } = this;
    const next = this.#next;
    const slots = this.#slots;
    const velocity = this.#velocity;
    const offset = this.#offset;
    const offsetVelocity = this.#offsetVelocity;
    const frequency = this.#frequency;
    const decay = Math.exp(-frequency * seconds);
    const rate = 1 / Math.max(seconds, BRIEFEST);
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at];
      const given = values[slot];
      if (next === 'first') shown[slot] = given;
      else if (next === 'place') offset[slot] = shown[slot] + CARRY * velocity[slot] * seconds - given;
      else {
        if (next === 'velocity') offsetVelocity[slot] = velocity[slot] - (given - source[slot]) * rate;
        const push = offsetVelocity[slot] + frequency * offset[slot];
        // Numbers that have decayed to denormals are slow to work with.
        const kept = Math.abs(push) + Math.abs(offset[slot]) < 1e-12 ? 0 : decay;
        offset[slot] = (offset[slot] + push * seconds) * kept;
        offsetVelocity[slot] = (offsetVelocity[slot] - frequency * push * seconds) * kept;
      }
      source[slot] = given;
      values[slot] = given + offset[slot];
      velocity[slot] = (values[slot] - shown[slot]) * rate;
      shown[slot] = values[slot];
    }
    this.#next = next === 'place' ? 'velocity' : 'decay';
    this.#seconds = Math.max(seconds, BRIEFEST);
  }

  /** Shows `values` in this frame after all. They keep the velocity that this gives them, as their difference decays. */
  amend(values: Float64Array): void {
    for (let at = 0; at < this.#slots.length; at++) {
      const slot = this.#slots[at];
      const gained = (values[slot] - this.shown[slot]) / this.#seconds;
      this.#velocity[slot] += gained;
      this.#offsetVelocity[slot] += gained;
      this.#offset[slot] = values[slot] - this.source[slot];
      this.shown[slot] = values[slot];
    }
  }

  /** As `amend`, but they move on by themselves, whatever the source does, as after a switch. */
  hold(values: Float64Array): void {
    this.amend(values);
    this.#next = 'velocity';
  }

  /** How far a number is from its source. */
  offsetOf(slot: number): number {
    return this.#offset[slot];
  }
}

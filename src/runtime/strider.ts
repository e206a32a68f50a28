import { clamp, degrees, fraction, unwrap } from '../math/scalar.ts';
import type { Anatomy } from './anatomy.ts';
import { ArcBlend } from './arc.ts';
import type { Course } from './course.ts';
import type { Frame } from './feet/frame.ts';
import type { Mover } from './mover.ts';
import type { Blend } from './pose/blend.ts';
import type { BoundState, Gait } from './repertoire.ts';
import { Spring } from './springs.ts';

/** A person's seconds for the loops to take up a new bearing. A new speed takes half of that. */
const EASE = 0.18;
/** A sweep is judged over so many seconds. A bearing that changes by more radians a second has jumped. */
const SWEEP = { seconds: 0.3, fastest: 4 };
/** Legs that are setting off work as for this share of the speed that is wanted. */
const EAGERNESS = 0.7;
/** The slowest and the fastest that a loop is played: on feet, in water, and in the air, where wings must go on bearing the body. */
const RATES = { ground: [0.05, 2.4], water: [0.4, 2], air: [0.9, 1.4] } as const;
/** The stride shortens by this share of the slope, as people's does on stairs. */
const CLIMBING = 0.9;
/** A loop's mean pose is taken from this many of its poses. */
const MEAN_POSES = 4;

/** Plays loops: a stride at any bearing and speed, or a state that stays on the spot. */
export class Strider {
  /** Cycles. */
  phase = 0;
  /** The ground's rise for each unit of travel. */
  grade = 0;
  readonly bearing: Spring;
  /** The radians a second at which the bearing is going steadily round. */
  sweep = 0;
  readonly arc = new ArcBlend();
  readonly #speed: Spring;
  readonly #anatomy: Anatomy;
  /** Seconds of the idle, which goes on under the stride. */
  restTime = 0;
  #restWeight = 0;

  constructor(anatomy: Anatomy) {
    this.#anatomy = anatomy;
    this.bearing = new Spring(EASE * anatomy.tempo);
    this.#speed = new Spring((EASE / 2) * anatomy.tempo);
  }

  begin({ bearing, speed }: Course, { velocity }: Mover): void {
    this.bearing.value = this.bearing.goal = bearing;
    this.#speed.value = Math.max(velocity.length(), EAGERNESS * speed);
    this.bearing.velocity = this.#speed.velocity = 0;
  }

  /** Adds an idle or, in its stead, the mean pose of a loop that moves. Neither has a say in the footsteps. */
  #addRest({ kind, lead, leadClip }: BoundState, blend: Blend): void {
    const count = kind === 'idle' ? 1 : MEAN_POSES;
    for (let at = 0; at < count; at++) {
      const layer = blend.add(leadClip);
      layer.time = count === 1 ? this.restTime % leadClip.duration : (lead.cycle * at) / count;
      layer.weight = this.#restWeight / count;
      layer.footing = 0;
    }
  }

  rest(state: BoundState, blend: Blend, frame: Frame): void {
    this.restTime += frame.seconds;
    this.#restWeight = 1;
    this.#addRest(state, blend);
  }

  /** A fall, or a turn on the spot. */
  loop({ lead, leadClip }: BoundState, blend: Blend, { seconds, rate }: Frame): void {
    this.phase += (rate * seconds) / lead.cycle;
    const layer = blend.add(leadClip);
    layer.time = (this.phase * lead.cycle) % leadClip.duration;
    layer.weight = layer.footing = 1;
  }

  /** Blends in a loop that curves, by how fast the body turns. It shares the phase of the straight one. */
  #addCurve({ turns }: Gait, blend: Blend, { spin, rate }: Frame): void {
    for (let at = 0; at < turns.length; at++) {
      const { lead, leadClip } = turns[at];
      const weight = Math.min(1, degrees(spin) / (lead.turnRate * rate));
      if (weight < 1e-3) continue;
      for (let other = 0; other < blend.count; other++) blend.layers[other].weight *= 1 - weight;
      const layer = blend.add(leadClip);
      layer.time = fraction((this.phase * lead.cycle) / lead.duration) * leadClip.duration;
      layer.weight = weight;
      layer.footing = 0;
      return;
    }
  }

  /** Below a loop's own speed, the cadence and the stride fall alike, as people's do. Above it the cadence rises. */
  stride(state: BoundState, rest: BoundState, course: Course, mover: Mover, blend: Blend, frame: Frame): void {
    const { forward } = this.#anatomy;
    const { seconds } = frame;
    const { arc, bearing } = this;
    const gait = state.owner as Gait;
    const before = bearing.goal;
    bearing.goal = course.state ? unwrap(course.bearing, bearing.value) : bearing.value;
    bearing.advance(frame);
    const swept = clamp((bearing.goal - before) / seconds, -SWEEP.fastest, SWEEP.fastest);
    this.sweep += (swept - this.sweep) * Math.min(1, seconds / SWEEP.seconds);
    this.#speed.goal = Math.max(mover.velocity.length(), EAGERNESS * course.speed);
    this.#speed.advance(frame);
    arc.bearing = bearing.value;
    arc.aim(state);
    // A snake's belly must keep pace with the ground exactly.
    const pace = Math.max(0, gait.isFootless ? mover.velocity.length() : this.#speed.value) / arc.speed;
    const share = gait.isFootless ? 1 : clamp(Math.sqrt(pace), 0.05, 1) / (1 + CLIMBING * Math.abs(this.grade));
    frame.rate = clamp(pace / share, RATES[gait.medium][0], RATES[gait.medium][1]);
    this.phase += (frame.rate * seconds) / arc.cycle;
    this.restTime += seconds;
    const way = forward + arc.bearing - arc.miss;
    frame.clipVelocity.set(Math.sin(way), 0, Math.cos(way)).multiplyScalar(arc.speed * share * frame.rate);

    for (let at = arc.first; at <= arc.second; at++) {
      const { cycle, duration } = state.loops[at];
      const layer = blend.add(state.clips[at]);
      const weight = at === arc.first ? 1 - arc.share : arc.share;
      layer.time = fraction((this.phase * cycle) / duration) * layer.clip.duration;
      layer.weight = weight * share;
      // A short step must still clear the ground.
      layer.footing = weight * Math.sqrt(share);
    }
    this.#restWeight = 1 - share;
    if (share < 0.999) this.#addRest(rest, blend);
    else for (let at = 0; at < blend.count; at++) blend.layers[at].weight /= share;
    this.#addCurve(gait, blend, frame);
  }
}

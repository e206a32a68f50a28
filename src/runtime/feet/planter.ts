import { Quaternion, Vector3 } from 'three';
import { clamp, radians } from '../../math/scalar.ts';
import { HipRange } from '../../solve/hips-first.ts';
import type { Anatomy } from '../anatomy.ts';
import type { Lean } from '../lean.ts';
import type { Figure } from '../pose/figure.ts';
import { Spring } from '../springs.ts';
import { Foot } from './foot.ts';
import type { Frame } from './frame.ts';
import { Passing } from './passing.ts';
import { PosedLeg } from './posed-leg.ts';
import type { Terrain } from './terrain.ts';

/** In sizes, beyond what the ground does: a foot that needs the hips to come down by the first steps, and they never do by more than the second. */
const STRAINED = 0.05;
const DEEPEST_DROP = 0.14;
/** Both are this much more for each unit of slope. */
const CLIMBING = 0.3;
/** A person's seconds by which that is foreseen. */
const WARNING = 0.04;
/** A person's seconds for the hips to come down for a landing foot, and to come back up. */
const SINKING = 0.12;
const RECOVERY = 0.25;
/** The hips' fastest rise or fall: in sizes a second, or as a multiple of the ground's. */
const FASTEST_RISE = 2;
const ON_SLOPES = 1.5;
/** A held foot steps once it is this many sizes from its place; or while the body stands, the second, or turned by the third. */
const FARTHEST = 0.4;
const ASTRAY = { distance: 0.06, twist: radians(15) };

const [PIVOT, POINT, RISE] = [new Vector3(), new Vector3(), new Vector3()];
const UPRIGHT = new Quaternion();

/** Leans the posed body, brings its hips down as far as its feet need, and takes each leg to its foot. */
export class Planter {
  readonly #figure: Figure;
  readonly #anatomy: Anatomy;
  readonly #terrain: Terrain;
  readonly #feet: Foot[];
  readonly #passing?: Passing;
  readonly #rise = new Spring(RECOVERY);
  /** The hips' height in the last frame: as shown, and in the pose. */
  #height = Number.NaN;
  #posed = 0;
  /** And the rise that they had. */
  #last = 0;
  readonly #range = new HipRange();

  constructor(figure: Figure, anatomy: Anatomy, terrain: Terrain) {
    this.#figure = figure;
    this.#anatomy = anatomy;
    this.#terrain = terrain;
    if (anatomy.legs.length === 2) this.#passing = new Passing(figure, anatomy);
    this.#feet = anatomy.legs.map((leg) => new Foot(new PosedLeg(leg, figure, anatomy.tempo), anatomy, terrain));
  }

  /** Turns the whole body about `PIVOT`, and moves it. */
  #move(rotation: Quaternion, offset: Vector3): void {
    const { tops, bearing } = this.#anatomy;
    const figure = this.#figure;
    for (let at = 0; at < tops.length; at++) {
      figure.positionOf(tops[at], POINT).sub(PIVOT).applyQuaternion(rotation).add(PIVOT).add(offset);
      figure.setPosition(tops[at], POINT);
      figure.rotate(tops[at], rotation);
    }
    figure.update(bearing);
  }

  /** No clip will lift the feet of a body that stands, so the worst placed takes a step. Half of them stay down. */
  #shuffle(): void {
    const feet = this.#feet;
    let stepping = 0;
    let worst: Foot | undefined;
    let most = 1;
    for (let at = 0; at < feet.length; at++) {
      const foot = feet[at];
      if (foot.progress < 0.9) stepping++;
      const error = Math.max(foot.astray / ASTRAY.distance, Math.abs(foot.twist) / ASTRAY.twist);
      if (foot.progress < 1 || !foot.isLocked || error <= most) continue;
      most = error;
      worst = foot;
    }
    if (stepping + 1 <= feet.length / 2) worst?.step(false);
  }

  /** Keeps the hips from going up or down much faster than the clips take them, whatever the ground and the feet ask. */
  #steady(lean: Lean, { seconds, altitude, velocity, isAirborne }: Frame): void {
    const { size, tempo } = this.#anatomy;
    const rise = this.#rise;
    const posed = PIVOT.y;
    const usual = Math.max(
      (FASTEST_RISE * size) / Math.max(1, tempo),
      ON_SLOPES * Math.abs(lean.grade) * velocity.length(),
    );
    const most = Math.max(usual * seconds, Math.abs(posed - this.#posed));
    const height = altitude + posed + lean.offset.y + rise.value;
    const excess = isAirborne ? 0 : height - clamp(height, this.#height - most, this.#height + most) || 0;
    // What carries the body faster than that for long, such as a lift, takes the hips with it.
    const steadied = clamp(
      rise.value - excess,
      Math.min(rise.value, this.#last, -STRAINED * size),
      Math.max(rise.value, STRAINED * size),
    );
    if (excess) rise.velocity = 0;
    this.#height = height + steadied - rise.value;
    this.#posed = posed;
    this.#last = rise.value = steadied;
  }

  /** `states` has what each foot does in the clips that the figure is posed by. */
  plant(states: readonly Float64Array[], lean: Lean, frame: Frame): void {
    const { size, tempo, pelvis, bearing } = this.#anatomy;
    const feet = this.#feet;
    this.#figure.update(bearing);
    if (!frame.isAfloat) this.#passing?.swerve(feet[0], feet[1], frame);
    for (let at = 0; at < feet.length; at++) {
      if (frame.isAfloat) feet[at].release();
      else {
        feet[at].leg.read(frame.carried);
        feet[at].aim(states[at], frame);
      }
    }
    this.#figure.positionOf(pelvis, PIVOT);
    this.#move(lean.rotation, lean.offset);
    if (!feet.length || frame.isAfloat) return;
    if (frame.stands) this.#shuffle();

    const range = this.#range;
    let lowest = 0;
    for (let at = 0; at < feet.length; at++)
      lowest = Math.min(lowest, feet[at].leg.sole.grounds[0] - this.#terrain.level);
    // On a climb the hips lead the feet.
    lowest = Math.max(lowest - CLIMBING * Math.abs(lean.grade) * size, -size / 2);
    range.lowest = lowest - DEEPEST_DROP * size;
    range.highest = 0;
    let wanted = 0;
    for (let at = 0; at < feet.length; at++) {
      const foot = feet[at];
      const rise = foot.leg.riseToReach();
      // A foot in the air can be drawn up, until the hips have come down for it.
      wanted = Math.min(wanted, rise + foot.lift);
      const soon = rise + ((rise - foot.rise) * WARNING * tempo) / frame.seconds;
      foot.rise = rise;
      if (!foot.isLocked) continue;
      range.allow(rise);
      if (Math.min(rise, soon) < lowest - STRAINED * size) foot.step(true);
      else if (foot.astray > FARTHEST) foot.step(false);
    }
    const rise = this.#rise;
    rise.goal = Math.max(wanted, range.lowest);
    rise.response = (rise.goal < rise.value ? SINKING : RECOVERY) * tempo;
    rise.advance(frame);
    if (rise.value > range.highest) {
      rise.value = range.highest;
      rise.velocity = 0;
    }
    this.#steady(lean, frame);
    if (Math.abs(rise.value) > 1e-6 * size) this.#move(UPRIGHT, RISE.setY(rise.value));
    for (let at = 0; at < feet.length; at++) feet[at].leg.place(feet[at].isLocked, frame);
    this.#passing?.settle(feet[0], feet[1], frame);
  }
}

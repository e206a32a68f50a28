import { clamp, square } from '../../math/scalar.ts';
import type { Anatomy } from '../anatomy.ts';
import { FOOT } from './footfalls.ts';
import type { Frame } from './frame.ts';

/** The numbers of a foot's place: where its leg ends, and the radians by which it is turned left from the clips. */
export const [X, Z, TWIST] = [0, 1, 2];

/** A person's seconds: a foot brakes over the first, until the second before it lands. It is held from about then. */
const BRAKING = { seconds: 0.11, margin: 0.01 };
/** A foot that has to brake at once takes this share of that time to do so fully. */
const ONSET = 2 / 3;
/** A foot may land with this share of the body's speed. Braking that too would leave it behind its place for the whole stance. */
const TOLERATED = 0.25;
/** Only this share of its turning is braked, and none of the body's steering: the stance needs the ankle's range for that. */
const TWIST_SHARE = 0.5;
/** Nor is a foot braked that is this many sizes out of reach, where it would hang through its contact. */
const OUT_OF_REACH = 0.04;
/** A person's seconds: a step with more than the first to go leaves out a contact of which it would have less than the second. */
const LATE = { step: 0.05, contact: 0.04 };

/** What a landing needs to know of its foot. */
interface Swing {
  readonly isLocked: boolean;
  /** How far the hips would have to rise, 0 or less, for its leg to reach it. */
  readonly rise: number;
  /** A person's seconds until a step that no clip has is down, or 0. */
  readonly stepLeft: number;
  readonly leg: { readonly spun: number; readonly hasFoot: boolean };
}

/**
 * Brings a free foot to rest over the ground before it touches. The clips do that for their own motion. Steering, a
 * warped stride and a switch of clips add to it, and what they add would be stopped dead in one frame.
 */
export class Landing {
  /** Whether the foot stays up through the clips' present contact. */
  isSkipped = false;
  readonly #anatomy: Anatomy;
  /** How far the foot was from the clips' own in the last frame, and how far it moved over the ground beyond them. */
  readonly #extra = new Float64Array(3);
  readonly #slip = new Float64Array(3);
  /** From 0 in a swing to 1 at the ground. */
  #grip = 0;

  constructor(anatomy: Anatomy) {
    this.#anatomy = anatomy;
  }

  /** Sets `isSkipped`. A foot that only tapped the ground would jerk twice, and bear nothing. */
  decide({ isLocked, stepLeft }: Swing, foot: Float64Array, { rate, isSwitched }: Frame): void {
    const left = foot[FOOT.untilOff] / rate / this.#anatomy.tempo;
    const isLate = stepLeft > LATE.step && left < stepLeft + LATE.contact;
    this.isSkipped = !isLocked && !isSwitched && foot[FOOT.down] > 0 && (isLate || this.isSkipped);
  }

  /** Takes the slip out of `place`, ever more as the foot comes down. Returns whether it did. */
  brake(place: Float64Array, swing: Swing, foot: Float64Array, frame: Frame): boolean {
    const { seconds, rate, drift, steered } = frame;
    const { centre, tempo, size } = this.#anatomy;
    const extra = this.#extra;
    const slip = this.#slip;
    // Over a switch the clips' own foot jumps, so the last frame's slip stands.
    if (!frame.isSwitched) {
      const spin = place[TWIST] - extra[TWIST] + (frame.isStriding ? swing.leg.spun : 0);
      slip[X] = place[X] - foot[FOOT.x] - extra[X] + drift.x * seconds + steered * (place[Z] - centre.z);
      slip[Z] = place[Z] - foot[FOOT.z] - extra[Z] + drift.z * seconds - steered * (place[X] - centre.x);
      const tolerated = TOLERATED * frame.velocity.length() * seconds;
      const braked = Math.max(0, 1 - tolerated / Math.sqrt(square(slip[X]) + square(slip[Z])) || 0);
      slip[X] *= braked;
      slip[Z] *= braked;
      slip[TWIST] = swing.leg.hasFoot ? TWIST_SHARE * spin : 0;
    }
    const left = Math.max(foot[FOOT.until] / rate / tempo, swing.stepLeft) - BRAKING.margin;
    const lands = !(swing.isLocked || this.isSkipped || frame.isAirborne);
    const most = Math.min(1, this.#grip + seconds / (ONSET * BRAKING.seconds * tempo));
    this.#grip = lands ? Math.max(0, Math.min(most, 1 - left / BRAKING.seconds)) : 0;
    const share = square(this.#grip) * clamp(1 + swing.rise / (OUT_OF_REACH * size), 0, 1);
    for (let at = X; at <= TWIST; at++) place[at] -= share * slip[at];
    return this.#grip > 0;
  }

  /** Takes note of where the foot went in the end. */
  note(place: Float64Array, foot: Float64Array): void {
    this.#extra[X] = place[X] - foot[FOOT.x];
    this.#extra[Z] = place[Z] - foot[FOOT.z];
    this.#extra[TWIST] = place[TWIST];
  }
}

import { Quaternion, Vector3 } from 'three';
import { clamp, radians, square } from '../../math/scalar.ts';
import { turnLevel, UP } from '../../math/vector.ts';
import type { Anatomy } from '../anatomy.ts';
import { Inertializer } from '../springs.ts';
import { FOOT } from './footfalls.ts';
import { Footing } from './footing.ts';
import type { Frame } from './frame.ts';
import { Landing, TWIST, X, Z } from './landing.ts';
import type { PosedLeg } from './posed-leg.ts';
import type { Terrain } from './terrain.ts';

/** In leg lengths: a sole is held under the first height, and swings over the ground at the second or more. */
const HELD = 0.009;
const CLEARANCE = 0.015;
/** The height, in sizes, about which the legs swing against a lean. */
const BRACE = 0.7;
/** The most that warping adds to a foot's reach, in sizes. */
const LONGER = 0.12;
/** Once the body has turned this far over a held foot, that turns on its ball, and steps. */
const WIDEST_TWIST = radians(40);
/** A person's seconds for a free foot to get back to its place in the clips, and to its height there. */
const RETURN = 0.16;
const RETURN_HEIGHT = 0.12;
/** One that is about to land gets there sooner, down to this share of that time. */
const SOONEST = 0.7;
/** One of a wide body that has more than this many sizes to go takes longer, and so is accelerated no harder. */
const NEAR = 0.2;
/**
 * A step that no clip has: a person's seconds, and its height in sizes. One is taken to land this far from a place.
 * In haste it begins at the first share of its time, and it touches the ground at the second.
 */
const STEP = { seconds: 0.24, lift: 0.06, distance: 0.1, haste: 0.06, down: 0.9 };
/** The share of its length by which a leg's reach shrinks in a person's second, once the clips no longer straighten it. */
const YIELDING = 0.05;

const [POINT, HOME, TURN] = [new Vector3(), new Vector3(), new Quaternion()];

/** Decides where one foot goes: it stays where it was put down, and otherwise goes where the clips, warped, have it. */
export class Foot {
  readonly leg: PosedLeg;
  isLocked = false;
  /** The share that is done of a step that no clip has, or 1. */
  progress = 1;
  /** How far it goes out of its way, to miss the other leg. */
  readonly swerve = new Vector3();
  /** What it last asked of the hips. */
  rise = 0;
  /** Of the sole above the ground. */
  lift = 0;
  /** Where the point that would touch first starts in the sole. */
  #anchor = 0;
  readonly #anatomy: Anatomy;
  readonly #terrain: Terrain;
  readonly #footing: Footing;
  readonly #landing: Landing;
  readonly #place = new Float64Array(3);
  readonly #places: Inertializer;
  readonly #height = new Float64Array(1);
  readonly #heights: Inertializer;

  constructor(leg: PosedLeg, anatomy: Anatomy, terrain: Terrain) {
    this.leg = leg;
    this.#anatomy = anatomy;
    this.#terrain = terrain;
    this.#footing = new Footing(anatomy, terrain);
    this.#landing = new Landing(anatomy);
    this.#places = new Inertializer(3, RETURN * anatomy.tempo);
    this.#heights = new Inertializer(1, RETURN_HEIGHT * anatomy.tempo);
  }

  /** How far it is from its place, in sizes, and by how many radians it is turned from there. */
  get astray(): number {
    return Math.sqrt(square(this.#places.offsetOf(X)) + square(this.#places.offsetOf(Z))) / this.#anatomy.size;
  }

  get twist(): number {
    return this.#place[TWIST];
  }

  get stepLeft(): number {
    return Math.max(0, STEP.down - this.progress) * STEP.seconds;
  }

  /** Leaves it to the clips, until it is next aimed. */
  release(): void {
    this.isLocked = false;
    this.leg.sole.height = Infinity;
    this.#places.forget();
    this.#heights.forget();
  }

  /** Lifts it and puts it down in its place. In haste, it skips the slow start of that. */
  step(isHasty: boolean): void {
    if (this.progress >= 1) this.progress = isHasty ? STEP.haste : 0;
  }

  /** Stride and heading are warped at once: the foot trails by as many seconds of the real travel as it did of the clips'. */
  #warp(foot: Float64Array, { velocity, clipVelocity, spin, rate, shift, brace }: Frame): void {
    const { centre, size } = this.#anatomy;
    const trail = foot[FOOT.trail] / rate;
    const homeX = foot[FOOT.x] + clipVelocity.x * trail - centre.x;
    const homeZ = foot[FOOT.z] + clipVelocity.z * trail - centre.z;
    POINT.set(velocity.x + spin * homeZ, 0, velocity.z - spin * homeX).multiplyScalar(-trail);
    // The stride gets little longer than the clips' own, which is about all that the leg can reach.
    const own = clipVelocity.length() * Math.abs(trail);
    const longer = POINT.length() - own;
    if (longer > 0) POINT.setLength(own + LONGER * size * Math.tanh(longer / (LONGER * size)));
    POINT.add(centre).add(shift).add(this.#footing.nudge);
    POINT.addScaledVector(brace, Math.max(0, BRACE - foot[FOOT.lift] / size));
    // The feet's lanes turn with the travel, or they would close up: by half the sine of twice its angle from the clips'.
    const across = clipVelocity.z * velocity.x - clipVelocity.x * velocity.z;
    const scale = clipVelocity.lengthSq() * Math.max(velocity.lengthSq(), clipVelocity.lengthSq() / 4);
    const miss = (across * clipVelocity.dot(velocity)) / scale || 0;
    POINT.add(turnLevel(HOME.set(homeX, 0, homeZ), miss));
    this.#place[X] = POINT.x;
    this.#place[Z] = POINT.z;
    this.#place[TWIST] = 0;
  }

  /** The clips have been switched, and `#place` is where the new ones have the foot. */
  #switch(foot: Float64Array): void {
    const { size, tempo, bulk } = this.#anatomy;
    const { shown } = this.#places;
    const distance = Math.sqrt(square(this.#place[X] - shown[X]) + square(this.#place[Z] - shown[Z])) / size;
    const haste = clamp(foot[FOOT.until] / (RETURN * tempo) || 1, SOONEST, 1);
    this.#places.switch(haste * clamp(Math.sqrt(distance / NEAR), 1, square(bulk)));
  }

  #raise(foot: Float64Array, frame: Frame): void {
    const { seconds, isSwitched } = frame;
    const { size, length, tempo } = this.#anatomy;
    this.progress = Math.min(1, this.progress + seconds / (STEP.seconds * tempo));
    if (isSwitched) {
      // A foot in the air that the new clips have down finishes its swing first.
      if (!this.isLocked && foot[FOOT.down] > 0.5 && this.astray > STEP.distance) this.progress = 0.5;
      this.#heights.switch();
    }
    this.#landing.decide(this, foot, frame);
    const least = CLEARANCE * length * (this.#landing.isSkipped ? 1 : 1 - foot[FOOT.down]);
    const lift = Math.max(foot[FOOT.lift], least);
    this.#height[0] = lift + STEP.lift * size * square(Math.sin(Math.PI * this.progress));
    this.#heights.apply(this.#height, frame);
    // Inertia must not bring a foot down in mid-swing.
    this.lift = Math.max(this.isLocked ? 0 : least, this.#height[0]);
  }

  /** Samples the ground under the sole, which is where it was or else over `#place`. Sets `#anchor` and the footing's `contact`. */
  #feel(isStill: boolean): void {
    const { shape, before, grounds, lowest } = this.leg.sole;
    const footing = this.#footing;
    for (let at = 0; at < shape.length; at += 3) {
      if (isStill) POINT.fromArray(before, at);
      else POINT.set(this.#place[X] + shape[at], 0, this.#place[Z] + shape[at + 2]);
      grounds[at / 3] = this.#terrain.drop(POINT).y;
    }
    if (isStill) footing.passOverRisers(this.leg.sole);
    footing.bridge(this.leg.sole);
    footing.contact = -Infinity;
    for (let at = 0; at < shape.length; at += 3) {
      const contact = grounds[at / 3] - shape[at + 1] + lowest;
      if (contact <= footing.contact) continue;
      footing.contact = contact;
      this.#anchor = at;
    }
  }

  /** Keeps the anchor where the last frame left it. The rest of the sole rolls about that. */
  #pin(): void {
    const { shape, before } = this.leg.sole;
    this.#place[X] = before[this.#anchor] - shape[this.#anchor];
    this.#place[Z] = before[this.#anchor + 2] - shape[this.#anchor + 2];
  }

  /** Holds the foot by the point that touches; or by a toe or a heel that would otherwise roll into a riser. */
  #hold(frame: Frame): void {
    const footing = this.#footing;
    this.#feel(true);
    this.#pin();
    if (this.#terrain.ground) this.#feel(false);
    if (footing.blocks(this.leg.sole, frame)) {
      this.#anchor = footing.highest;
      this.#pin();
      this.#feel(true);
    }
    this.#places.hold(this.#place);
  }

  /** Sets the leg's `target` and `clearance`, and turns its foot, for what `foot` says of the clips. The leg has just read its pose. */
  aim(foot: Float64Array, frame: Frame): void {
    const { leg } = this;
    const { length, tempo } = this.#anatomy;
    const footing = this.#footing;
    const place = this.#place;
    const twist = place[TWIST];
    footing.survey(leg.sole, leg.target.applyMatrix4(frame.carried), foot, frame);
    this.#warp(foot, frame);
    if (frame.isSwitched) this.#switch(foot);
    this.#places.apply(place, frame);
    this.#raise(foot, frame);
    if (this.#landing.brake(place, this, foot, frame)) this.#places.amend(place);
    place[X] += this.swerve.x;
    place[Z] += this.swerve.z;
    leg.straightest = Math.max(foot[FOOT.span], leg.straightest - (YIELDING * frame.seconds) / tempo);

    this.isLocked =
      !frame.isAirborne && this.lift < HELD * length && (this.isLocked || leg.sole.height < HELD * length);
    if (this.isLocked)
      place[TWIST] = leg.hasFoot
        ? clamp(twist - frame.steered - (frame.isStriding ? leg.spun : 0), -WIDEST_TWIST, WIDEST_TWIST)
        : 0;
    if (Math.abs(place[TWIST]) >= WIDEST_TWIST && this.isLocked && !frame.stands) this.step(true);
    leg.turnFoot(TURN.setFromAxisAngle(UP, place[TWIST]).premultiply(footing.tilt), place[TWIST]);
    if (!this.isLocked) this.#feel(false);
    // A toe that meets a riser waits there until it has been lifted over.
    const isBlocked = !this.isLocked && footing.blocks(leg.sole, frame);
    if (isBlocked) footing.step = Math.max(footing.step, footing.contact);
    if (isBlocked || this.isLocked) this.#hold(frame);
    this.#landing.note(this.#places.shown, foot);

    const { contact } = footing;
    footing.settle(this.isLocked, frame);
    leg.clearance = Math.max(footing.base + this.lift - contact, Math.min(this.lift, CLEARANCE * length));
    leg.slack = Math.min(this.lift, leg.clearance);
    this.lift = leg.clearance;
    leg.target.set(place[X], contact + leg.clearance - leg.sole.lowest, place[Z]);
  }
}

import { Matrix4, type Object3D, Vector3, type Vector3Like } from 'three';
import { unwrap } from '../math/scalar.ts';
import { turnLevel, UP } from '../math/vector.ts';
import { GaitbakeError } from '../support/error.ts';
import type { Anatomy } from './anatomy.ts';
import type { Animator } from './animator.ts';
import type { FollowInput } from './input.ts';

/** A teleport is a move that misses the velocity by this many sizes, and by more than this many in a person's second. */
const TELEPORT = { distance: 0.7, speed: 12 };
/** In sizes: a flier that is this near to the ground is down. */
const NEAR = 0.1;

const [POINT, STEP] = [new Vector3(), new Vector3()];
const INVERSE = new Matrix4();

/** Keeps the character's object in its parent's space, and tells the animator how that has changed. */
export class Placement {
  readonly #object: Object3D;
  readonly #anatomy: Anatomy;
  readonly #animator: Animator;
  /** Radians about +Y. */
  #yaw = 0;
  /** The object's matrix when it was last posed, and whether there has been such a time. */
  readonly #last = new Matrix4();
  #isPlaced = false;
  /** What is left of the way to where physics has the character. */
  readonly #way = new Vector3();

  constructor(object: Object3D, anatomy: Anatomy, animator: Animator) {
    this.#object = object;
    this.#anatomy = anatomy;
    this.#animator = animator;
  }

  /** Takes up any turn that the game has given the object. */
  begin(): void {
    const { y, w } = this.#object.quaternion;
    const yaw = 2 * Math.atan2(y, w);
    if (Math.abs(unwrap(yaw - this.#yaw, 0)) > 1e-9) this.#animator.mover.turnBy(yaw - this.#yaw);
    this.#yaw = yaw;
  }

  /** A vector that is absent or not a number becomes zero. */
  toModel(vector: Vector3Like | undefined, target: Vector3): Vector3 {
    if (vector) turnLevel(target.set(vector.x, vector.y || 0, vector.z), -this.#yaw).divideScalar(this.#object.scale.y);
    return vector && target.lengthSq() < Infinity ? target : target.set(0, 0, 0);
  }

  /** From the object's origin to where the character stands. */
  #centre(): Vector3 {
    return turnLevel(POINT.copy(this.#anatomy.centre).multiply(this.#object.scale), this.#yaw);
  }

  /** How far the object must rise to stand on the ground. 0 where there is none. */
  #toGround(): number {
    const { x, y, z } = this.#centre().add(this.#object.position);
    return (this.#animator.terrain.ground?.heightAt(x, z) ?? y) - y;
  }

  get isAloft(): boolean {
    return -this.#toGround() > NEAR * this.#anatomy.size * this.#object.scale.y;
  }

  /** Moves the object by `STEP` with its feet, as if it had always been there. */
  #carry(): void {
    this.#object.position.add(STEP);
    this.#last.setPosition(STEP.add(POINT.setFromMatrixPosition(this.#last)));
  }

  /** Whether `STEP` is too far for one frame. It is left in model space. */
  #isTeleport(seconds: number): boolean {
    const { size, tempo } = this.#anatomy;
    const missed = this.toModel(STEP, STEP).addScaledVector(this.#animator.mover.velocity, -seconds).length();
    return missed > size * Math.max(TELEPORT.distance, (TELEPORT.speed * seconds) / tempo);
  }

  /** Takes in where physics has the character after a frame. What a platform or a teleport did, it does at once. */
  aim({ position, groundVelocity }: FollowInput, seconds: number, hasGround: boolean): void {
    const object = this.#object;
    const way = this.#way;
    if (!Number.isFinite(position?.x + position?.y + position?.z))
      throw new GaitbakeError(
        'follow was given no position',
        'Give one with x, y and z, as in { position: body.translation() }.',
      );
    this.begin();
    way.copy(position).sub(this.#centre());
    // With no ground, the character stands wherever its file has it stand, as in `update`.
    if (!hasGround) way.y = position.y;
    if (!seconds || !this.#isPlaced) {
      object.position.copy(way);
      way.set(0, 0, 0);
      return;
    }
    object.position.setFromMatrixPosition(this.#last);
    if (groundVelocity) {
      STEP.copy(groundVelocity).multiplyScalar(seconds);
      this.#carry();
    }
    STEP.copy(way.sub(object.position));
    if (!this.#isTeleport(seconds)) return;
    // It goes on as it was going, from the new place.
    STEP.copy(way);
    turnLevel(way.copy(this.#animator.mover.velocity).setY(0), this.#yaw).multiplyScalar(seconds * object.scale.y);
    STEP.sub(way);
    this.#carry();
  }

  /** The next of `steps` even parts of the way, in model space. */
  share(steps: number, target: Vector3): Vector3 {
    this.toModel(this.#way, target).divideScalar(steps);
    this.#way.multiplyScalar(1 - 1 / steps);
    return target;
  }

  /** Moves and turns the object as the animator has decided, and sets `velocity` to its travel. */
  advance(velocity: Vector3): void {
    const object = this.#object;
    const { position } = object;
    const { mover, intent, frame, terrain, turned } = this.#animator;
    turnLevel(velocity.copy(mover.step), this.#yaw).multiplyScalar(object.scale.y);
    position.add(velocity).add(this.#centre());
    velocity.divideScalar(frame.seconds);
    this.#yaw = unwrap(this.#yaw + turned, 0);
    object.quaternion.setFromAxisAngle(UP, this.#yaw);
    position.sub(this.#centre());
    if (terrain.ground && !intent.follows && !intent.airborne) {
      const rise = this.#toGround();
      if (rise > 0 || !mover.isAfloat) position.y += rise;
    }
    object.updateMatrix();
    terrain.matrix.copy(object.matrix);
    if (!this.#isPlaced) this.#last.copy(object.matrix);
    frame.carried.multiplyMatrices(INVERSE.copy(object.matrix).invert(), this.#last);
    STEP.setFromMatrixPosition(this.#last).subVectors(position, STEP);
    // The game may have moved or turned the object itself. If that was far, the feet go with it.
    const isSpun = frame.carried.elements[0] < Math.cos(Math.abs(turned) + 1);
    const rise = STEP.y / object.scale.y;
    if (isSpun || (!intent.follows && this.#isTeleport(frame.seconds))) frame.carried.identity();
    else if (terrain.ground || intent.follows) frame.altitude += rise;
    this.#last.copy(object.matrix);
    this.#isPlaced = true;
  }
}

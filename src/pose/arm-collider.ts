import type { HangingArm } from '../body/arm-fit.ts';
import { depthIn } from '../body/hulls.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { Posture } from '../core/posture.ts';
import { square } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import type { MannerTrack } from '../plan/manner/manner.ts';
import { armLayer } from './arms.ts';
import { type Details, detailsOf } from './details.ts';
import { type Frames, heightAt, slotAt } from './frames.ts';
import type { Layer } from './layer.ts';

/** A hand passes this many body sizes above the ground. */
const FLOOR_GAP = 0.04;

const [POINT, ORIGIN] = [new Vector3(), new Vector3()];
const TO_NEUTRAL = new Quaternion();

/** Poses an arm by a manner that may change, and measures how deep its balls then are. Below 0 they are clear. */
export class ArmCollider {
  readonly fit: HangingArm;
  private readonly body: PreparedBody;
  private readonly frames: Frames;
  private readonly layer: Layer;
  private readonly details: Details;
  private readonly centres: Vector3[];

  constructor(body: PreparedBody, frames: Frames, fit: HangingArm, manner: MannerTrack) {
    this.body = body;
    this.frames = frames;
    this.fit = fit;
    this.layer = armLayer(body, fit, manner);
    const joints = new Set([...this.layer.joints, ...fit.balls.map(({ joint }) => joint)]);
    this.details = detailsOf(manner, (joint) => joints.has(joint));
    this.centres = fit.balls.map(() => new Vector3());
  }

  /** `posture` is the solved body at that frame. */
  place(posture: Posture, frame: number): void {
    const { balls } = this.fit;
    const slot = slotAt(this.frames, frame);
    this.details.clear(posture);
    this.layer.pose(posture, slot);
    this.details.add(posture, slot);
    for (let i = 0; i < balls.length; i++) posture.carried(balls[i].joint, balls[i].centre, this.centres[i]);
  }

  depthInBody(posture: Posture): number {
    const { body, fit, centres } = this;
    let deepest = -fit.radius;
    for (let h = 0; h < body.hulls.length; h++) {
      const hull = body.hulls[h];
      const reach = square(hull.radius + 2 * fit.radius);
      posture.positionOf(hull.joint, ORIGIN);
      posture.rotationOf(hull.joint, TO_NEUTRAL).conjugate();
      for (let i = 0; i < centres.length; i++) {
        if (POINT.subVectors(centres[i], ORIGIN).lengthSq() > reach) continue;
        deepest = Math.max(deepest, depthIn(body, hull, POINT.applyQuaternion(TO_NEUTRAL), fit.balls[i].radius));
      }
    }
    return deepest;
  }

  depthInFloor(frame: number): number {
    const { body, fit, centres, frames } = this;
    let deepest = -Infinity;
    for (let i = 0; i < centres.length; i++)
      deepest = Math.max(deepest, FLOOR_GAP * body.size + fit.balls[i].radius - heightAt(frames, frame, centres[i]));
    return deepest;
  }
}

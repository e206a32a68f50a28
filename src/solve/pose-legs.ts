import type { Body } from '../body/body.ts';
import type { PosedLimb } from '../body/posed-limb.ts';
import type { Posture } from '../core/posture.ts';
import { range } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { turnLevel } from '../math/vector.ts';
import { endIn } from '../pose/reference.ts';
import type { FootTrack } from './foot-track.ts';
import { normalTowards, solveLeg } from './leg-ik.ts';

/** A shoulder blade takes this share of its leg's swing, and an upright knee this share of its foot's turn. */
const BLADE_SHARE = 0.55;
const KNEE_YAW_SHARE = 0.85;

const ROTATION = new Quaternion();
const [END, POSED, NORMAL, LINE] = range(4, () => new Vector3());

/** A shoulder blade swings after its foot, unless an artist has posed it. */
export const swingsBlade = ({ guide }: FootTrack): boolean => guide.shaped?.swingsBlade ?? false;

export function swingBlade(posture: Posture, body: Body, track: FootTrack, slot: number): void {
  const { blade, end, length } = track.leg;
  if (blade === undefined || !swingsBlade(track)) return;
  const ahead =
    END.fromArray(track.ends, 3 * slot)
      .sub(end)
      .dot(body.forward) / length;
  posture.bend(blade, ROTATION.setFromAxisAngle(body.left, -BLADE_SHARE * ahead));
}

/** Turns the foot and its toes. */
export function poseFoot(posture: Posture, body: Body, { leg, guide, rotations }: FootTrack, slot: number): void {
  const { foot, heading } = leg;
  if (!foot) return;
  posture.setRotation(foot.ankle, ROTATION.fromArray(rotations, 4 * slot));
  if (foot.toe === undefined || !guide.shaped) return;
  posture.setBend(
    foot.toe,
    ROTATION.setFromAxisAngle(turnLevel(LINE.copy(body.left), heading), -guide.shaped.toeBends[slot]),
  );
}

/** The normal of the plane in which a leg folds, to reach `END`. An upright knee points the way of its foot. */
function foldNormal(posture: Posture, body: Body, { leg }: FootTrack, yaw: number): Vector3 {
  const { limb, build, heading } = leg;
  const { kneeDirection } = leg.leg;
  posture.rotationOf(limb.joints[0], ROTATION);
  if (kneeDirection !== undefined && limb.joints.length > 1) {
    const { origins } = body.armature;
    NORMAL.subVectors(origins[kneeDirection], origins[limb.joints[1]]).applyQuaternion(ROTATION);
    return NORMAL.cross(posture.positionOf(limb.joints[0], LINE).negate().add(END));
  }
  if (build === 'sprawled') return NORMAL.copy(limb.normal).applyQuaternion(ROTATION);
  if (build === 'bent') return turnLevel(NORMAL.copy(limb.normal), yaw - heading);
  // The knee turns less than the foot does, from where the hips point.
  LINE.copy(body.forward).applyQuaternion(ROTATION);
  const hipYaw = Math.atan2(LINE.dot(body.left), LINE.dot(body.forward));
  return turnLevel(NORMAL.copy(body.left), hipYaw + KNEE_YAW_SHARE * (yaw - hipYaw));
}

/** Takes an artist's leg to `END`, changing it as little as will do. */
function correctLeg(posture: Posture, { leg, blend }: FootTrack, limb: PosedLimb): void {
  const { joints } = leg.limb;
  endIn(posture, leg, POSED);
  // A leg in one piece is its own foot: it keeps the artist's rotation, and moves in its socket.
  if (joints.length < 2 && !leg.foot) posture.translate(joints[0], LINE.subVectors(END, POSED));
  else {
    limb.read(posture, POSED);
    solveLeg(posture, limb, END, normalTowards(posture, limb, END, blend, leg.leg.kneeDirection));
  }
}

/** Bends a leg to its foot at one slot, turns the foot, and notes how far it fell short. */
export function poseLeg(posture: Posture, body: Body, track: FootTrack, slot: number): void {
  const { leg, guide, posedLimb } = track;
  END.fromArray(track.ends, 3 * slot);
  if (guide.posed) END.lerp(POSED.fromArray(guide.posed.ends, 3 * slot), 1 - track.blend);
  if (leg.raise) posture.setPosition(leg.limb.joints[0], END);
  else if (posedLimb) correctLeg(posture, track, posedLimb);
  else solveLeg(posture, leg.limb, END, foldNormal(posture, body, track, guide.shaped?.yaws[slot] ?? 0));
  poseFoot(posture, body, track, slot);
  track.misses[slot] = endIn(posture, leg, POSED).distanceTo(END);
}

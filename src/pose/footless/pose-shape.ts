import { outwardsFromPelvis, turnLink } from '../../body/axis.ts';
import { type Body, bodyRotation } from '../../body/body.ts';
import type { FootlessBody } from '../../body/footless.ts';
import type { BodyLeg } from '../../body/leg.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { SpreadWing } from '../../body/wing-spread.ts';
import type { Posture } from '../../core/posture.ts';
import { lerp } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { between, rotationAbout, rotationBetween, thenRotate, UP } from '../../math/vector.ts';
import type { LegShape, Shape, WingTurn } from '../../plan/footless/stroke.ts';

/** Fingers and feathers are swept by this share of their bone's sweep, so that a wing shuts like a fan. */
const FAN = 0.45;
/** The share of the way from as it is modelled that an arm trails. */
const TRAILING = 0.6;

const [ROTATION, FRAME] = [new Quaternion(), new Quaternion()];
const POINT = new Vector3();

const jointsOfWing = ({ bones, others }: SpreadWing): number[] => [...bones, ...others].map(({ joint }) => joint);

/** The joints that a shape poses. */
export function shapedJoints({ rig, legs, wings: folded }: PreparedBody, parts: FootlessBody): number[] {
  return [
    ...rig.roots,
    ...[...parts.axis.links, ...parts.followers, ...parts.arms].map(({ joint }) => joint),
    ...[...parts.wings, ...parts.fins].flatMap(jointsOfWing),
    ...folded.flatMap(({ turns }) => turns.map(({ joint }) => joint)),
    ...legs.flatMap(({ limb, foot }) => [...limb.joints, ...(foot ? [foot.ankle] : [])]),
  ];
}

function poseWing(
  posture: Posture,
  { forward, left }: Body,
  wing: SpreadWing,
  turns: readonly WingTurn[],
  frame: Quaternion,
): void {
  const turned = ({ raise, sweep, twist }: WingTurn, share: number): Quaternion => {
    thenRotate(ROTATION.copy(frame), forward, wing.leftward * raise);
    return thenRotate(thenRotate(ROTATION, left, -twist), UP, wing.leftward * sweep * share);
  };
  const { carriers } = posture.armature;
  // A joint between two bones of the edge is set too, so the bones come again after the others.
  for (let round = 0; round < 2; round++) {
    wing.bones.forEach(({ joint, spread }, i) => {
      posture.setRotation(joint, turned(turns[i], 1).multiply(spread));
    });
    for (const { joint, bone, spread } of round ? [] : wing.others) {
      const leadsOn = wing.bones.some((next) => carriers[next.joint] === joint);
      posture.setRotation(joint, turned(turns[bone], leadsOn ? 1 : FAN).multiply(spread));
    }
  }
}

function poseLeg(posture: Posture, { forward, left }: Body, { limb, hip, end, foot }: BodyLeg, shape: LegShape): void {
  const standing = between(hip, end).normalize();
  const flex = lerp(limb.baseFlex, limb.maxFlex, shape.fold);
  const back = standing.clone().cross(forward).negate().normalize();
  const swing = rotationAbout(back, shape.trail - (standing.angleTo(forward) - Math.PI / 2));
  limb.fold(posture, flex, swing.multiply(rotationBetween(limb.reachAt(flex, POINT), standing)));
  if (!foot) return;
  // A foot that stands square to its leg is pointed along it, and no farther.
  const last = limb.bones[limb.bones.length - 1];
  posture.setBend(foot.ankle, rotationAbout(left, Math.min(shape.point, 0.85 * last.angleTo(forward))));
}

/** Gives a posture a shape. `anchor` is the station of the axis that its shift is of. */
export function poseShape(
  posture: Posture,
  body: PreparedBody,
  parts: FootlessBody,
  shape: Shape,
  anchor: number,
): void {
  const { axis } = parts;
  const { carriers } = posture.armature;
  const turnOf = (link: number): Quaternion => {
    const { yaw, pitch, roll } = shape.links[link];
    return bodyRotation(body, yaw, pitch, roll, ROTATION);
  };
  for (const link of outwardsFromPelvis(axis)) turnLink(posture, axis.links[link], turnOf(link));
  for (const { joint, link } of parts.followers) posture.setRotation(joint, turnOf(link));
  const station = axis.stations[anchor];
  posture.carried(axis.links[Math.min(anchor, axis.links.length - 1)].joint, station, POINT);
  posture.translate(body.rig.pelvis, POINT.negate().add(station).add(shape.shift));

  shape.fins.forEach((turns, i) => {
    const fin = parts.fins[i];
    poseWing(posture, body, fin, turns, posture.rotationOf(carriers[fin.bones[0].joint], FRAME));
  });
  const { wings } = shape;
  wings?.turns.forEach((turns, i) => {
    poseWing(posture, body, parts.wings[i], turns, FRAME.setFromAxisAngle(body.left, wings.pitch));
  });
  for (const { root, turns } of wings ? [] : body.wings) {
    posture.rotationOf(carriers[root], FRAME);
    for (const { joint, rotation } of turns) posture.setRotation(joint, ROTATION.multiplyQuaternions(FRAME, rotation));
  }
  shape.legs.forEach((leg, i) => {
    poseLeg(posture, body, body.legs[i], leg);
  });
  for (const { joint, reach, leftward } of parts.arms) {
    POINT.set(0, -1, 0)
      .addScaledVector(body.forward, -0.5)
      .addScaledVector(body.left, 0.45 * leftward);
    posture.setBend(joint, ROTATION.identity().slerp(rotationBetween(reach, POINT), TRAILING));
  }
}

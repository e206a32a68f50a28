// Arms rest in a T, an A or any pose. Each is brought to hang straight down, and the two are matched there.
import type { HangingArm } from '../../body/arm-fit.ts';
import type { Body } from '../../body/body.ts';
import { leftwardOf } from '../../body/links.ts';
import { chestOf } from '../../core/rig.ts';
import { radians } from '../../math/scalar.ts';
import { Matrix4, Quaternion, type Vector3 } from '../../math/three.ts';
import { between, centroid, rotationAbout, rotationBetween } from '../../math/vector.ts';
import type { Lead, Link } from './link.ts';
import type { Bodies } from './links.ts';

/** In a relaxed hand: the bend of each finger joint, and how far the thumb has closed. */
const [RELAXED_CURL, RELAXED_THUMB] = [radians(20), radians(35)];
const FINGER_JOINTS = 3;

/** From the forefinger to the little one. */
function fingersOf({ forward, armature: { origins } }: Body, { arm, hand }: HangingArm): number[][] {
  const ahead = forward.clone().applyQuaternion(hand.clone().conjugate());
  return arm.fingers.toSorted((a, b) => origins[b[0]].dot(ahead) - origins[a[0]].dot(ahead));
}

/** The axes of a palm, along it and across its knuckles, where there are fingers enough to show them. */
function palmOf(body: Body, fit: HangingArm): Quaternion | undefined {
  const { origins } = body.armature;
  const knuckles = fingersOf(body, fit).map(([base]) => origins[base]);
  if (fit.arm.wrist === undefined || knuckles.length < 2) return undefined;
  const along = between(origins[fit.arm.wrist], centroid(knuckles)).normalize();
  const across = between(knuckles[knuckles.length - 1], knuckles[0])
    .projectOnPlane(along)
    .normalize();
  if (!along.lengthSq() || !across.lengthSq()) return undefined;
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(along, across, along.clone().cross(across)));
}

/** Joint by joint, each bone is laid along its twin. The last, whose end no joint marks, lies as the one before. */
function digitLinks({ source, target }: Bodies, theirs: readonly number[], ours: readonly number[], hand: Lead) {
  const boneOf = ({ armature: { origins } }: Body, chain: readonly number[], i: number): Vector3 =>
    between(origins[chain[i]], origins[chain[i + 1]]);
  let { fit } = hand;
  return ours.slice(0, Math.min(FINGER_JOINTS, theirs.length)).map((joint, i): Link => {
    if (i + 1 < Math.min(ours.length, theirs.length))
      fit = rotationBetween(boneOf(target, ours, i).applyQuaternion(fit), boneOf(source, theirs, i)).multiply(fit);
    return { joint, from: { joint: theirs[i], fit } };
  });
}

/** Fingers that have none to follow are held a little bent, with the thumb beside them. */
function relaxedLinks({ arm, knuckles, thumb }: HangingArm, hand: Lead): Link[] {
  const bends = knuckles.map(({ joint, axis, bend }) => ({
    joint,
    turn: rotationAbout(axis, Math.max(0, RELAXED_CURL - bend)),
  }));
  if (thumb)
    bends.push({ joint: thumb.joints[0], turn: rotationAbout(thumb.axis, Math.max(0, RELAXED_THUMB - thumb.closed)) });
  let { fit } = hand;
  return bends.map(({ joint, turn }) => {
    const isBase = joint === thumb?.joints[0] || arm.fingers.some(([base]) => base === joint);
    fit = (isBase ? hand.fit : fit).clone().multiply(turn);
    return { joint, from: { joint: hand.joint, fit } };
  });
}

function fingerLinks(bodies: Bodies, theirs: HangingArm, ours: HangingArm, hand: Lead): Link[] {
  const [leading, following] = [fingersOf(bodies.source, theirs), fingersOf(bodies.target, ours)];
  // A recording has one stub for all the fingers, if any.
  if (leading.every((finger) => finger.length < 2)) return relaxedLinks(ours, hand);
  const twinOf = (i: number): number[] =>
    leading[Math.round((leading.length - 1) * (following.length > 1 ? i / (following.length - 1) : 1 / 3))];
  return [
    ...following.flatMap((finger, i) => digitLinks(bodies, twinOf(i), finger, hand)),
    ...(theirs.thumb && ours.thumb ? digitLinks(bodies, theirs.thumb.joints, ours.thumb.joints, hand) : []),
  ];
}

/** An arm that the source lacks hangs from the chest. */
function hangingLinks({ source, target, backFit }: Bodies, ours: HangingArm): Link[] {
  if (!ours.hangs) return [];
  const spread = rotationAbout(target.forward, leftwardOf(ours.arm.side) * ours.spread);
  const from = { joint: chestOf(source.rig), fit: backFit.clone().multiply(spread).multiply(ours.upperArm) };
  return [{ joint: ours.arm.shoulder, from }];
}

/** From the collarbone to the fingertips. */
export function armLinks(bodies: Bodies, theirs: HangingArm | undefined, ours: HangingArm): Link[] {
  if (!theirs) return hangingLinks(bodies, ours);
  const { source, target, fit } = bodies;
  const { shoulder, elbow = shoulder, wrist = elbow } = theirs.arm;
  const lead = (joint: number, bone: 'upperArm' | 'forearm' | 'hand', own = bone): Lead => ({
    joint,
    fit: theirs[bone].clone().conjugate().multiply(fit).multiply(ours[own]),
  });
  const collar = ours.collar &&
    theirs.collar && { joint: ours.collar.joint, from: { joint: theirs.collar.joint, fit: bodies.backFit } };
  const links: Link[] = collar ? [collar] : [];
  const { arm } = ours;
  // An arm of one piece points to where the hand of a bent one would be.
  if (arm.elbow === undefined) {
    const [from, to] = [lead(shoulder, 'upperArm'), lead(elbow, 'forearm', 'upperArm')];
    return [...links, { joint: arm.shoulder, from, to, share: 0.5 }];
  }
  links.push(
    { joint: arm.shoulder, from: lead(shoulder, 'upperArm') },
    { joint: arm.elbow, from: lead(elbow, 'forearm') },
  );
  if (arm.wrist === undefined) return links;
  const [theirPalm, ourPalm] = [palmOf(source, theirs), palmOf(target, ours)];
  const hand =
    theirPalm && ourPalm ? { joint: wrist, fit: theirPalm.multiply(ourPalm.conjugate()) } : lead(wrist, 'hand');
  return [...links, { joint: arm.wrist, from: hand }, ...fingerLinks(bodies, theirs, ours, hand)];
}

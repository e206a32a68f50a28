import type { Body } from '../body/body.ts';
import type { Panel, Skirt } from '../body/skirt.ts';
import type { Posture } from '../core/posture.ts';
import { clamp, max, range, smoothstep, square } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { angleAbout, between, UP } from '../math/vector.ts';
import type { Layer } from './layer.ts';

/** Each bone of a leg pushes at this many points. */
const POINTS_PER_BONE = 4;
/** In thigh radii: a leg pushes a panel fully from this far to its side, as the cloth between panels would, and then less. */
const BESIDE = { full: 1.5, none: 3.5 };
/** The cloth between two panels is nearer to a leg than they are, so they keep their gap, up to this many thigh radii. */
const MAX_GAP = 2;
/** A panel beside a thigh takes this share of its swing. */
const DRAG = 0.85;
/** Radians over which a push sets in, so that a panel does not start with a jerk. */
const ONSET = 0.1;

/** A point in the middle of a leg: in the neutral pose, and as it is now. */
interface Flesh {
  joint: number;
  rest: Vector3;
  posed: Vector3;
}

const [FRAME, TURN] = [new Quaternion(), new Quaternion()];
const [ORIGIN, OFFSET] = [new Vector3(), new Vector3()];

/** Radians outwards from straight down, of a line that passes `gap` outside the point so far `out` and `up`. */
const angleOf = (out: number, up: number, gap: number): number =>
  Math.atan2(out, -up) + Math.asin(gap / Math.max(gap, Math.sqrt(square(out) + square(up)), 1e-12));

function panelPoser(
  { armature: { origins, carriers }, legs, left }: Body,
  { joints, ends, outwards }: Panel,
  flesh: readonly Flesh[],
  radius: number,
): (posture: Posture) => void {
  const axis = outwards.clone().cross(UP);
  const nearest = max(flesh.map(({ rest }) => rest.dot(outwards)));
  const gap = clamp(ends[0].dot(outwards) - nearest, radius, MAX_GAP * radius);
  const bones = joints.map((joint, at) => {
    const bone = between(origins[joint], ends[at]);
    const hang = angleOf(bone.dot(outwards), bone.y, 0);
    // A leg that is modelled against the skirt does not push it from there.
    const free = flesh
      .map(({ rest }) => between(origins[joint], rest))
      .map((offset) => Math.max(hang, offset.y < 0 ? angleOf(offset.dot(outwards), offset.y, gap) : hang));
    return { joint, length: bone.length(), free };
  });
  const { limb } = legs.find(({ leftward }) => leftward * outwards.dot(left) > 0) ?? legs[0];
  const drag = DRAG * square(outwards.dot(left));
  return (posture) => {
    posture.rotationOf(carriers[joints[0]], FRAME);
    OFFSET.copy(limb.bones[0]).applyQuaternion(posture.rotationOf(limb.joints[0], TURN));
    OFFSET.applyQuaternion(TURN.copy(FRAME).conjugate());
    FRAME.multiply(TURN.setFromAxisAngle(outwards, drag * angleAbout(outwards, limb.bones[0], OFFSET)));
    let lift = 0;
    for (const { joint, length, free } of bones) {
      posture.positionOf(joint, ORIGIN);
      TURN.copy(FRAME).conjugate();
      // Cloth hangs again below where it is lifted, but not at a sharp crease.
      lift /= 2;
      for (let i = 0; i < flesh.length; i++) {
        OFFSET.subVectors(flesh[i].posed, ORIGIN).applyQuaternion(TURN);
        const [out, up] = [OFFSET.dot(outwards), OFFSET.y];
        const beside = 1 - smoothstep(BESIDE.full * radius, BESIDE.none * radius, Math.abs(OFFSET.dot(axis)));
        const within = 1 - smoothstep(length + gap, length + 3 * gap, Math.sqrt(square(out) + square(up)));
        // What is above a bone is for the one before it to clear.
        const under = smoothstep(-gap, 0, out - up);
        const over = Math.max(0, angleOf(out, up, gap) - free[i]);
        lift = Math.max(lift, beside * within * under * over * smoothstep(0, ONSET, over));
      }
      posture.setRotation(joint, TURN.setFromAxisAngle(axis, lift).premultiply(FRAME));
    }
  };
}

/** Swings each bone of a skirt outwards, as far as keeps the legs inside it. */
export function skirtLayer(body: Body, { panels, radius }: Skirt): Layer {
  const flesh = body.legs.flatMap(({ limb }) =>
    limb.joints.flatMap((joint, bone) =>
      range(POINTS_PER_BONE, (at): Flesh => {
        const rest = body.armature.origins[joint].clone().addScaledVector(limb.bones[bone], (at + 1) / POINTS_PER_BONE);
        return { joint, rest, posed: new Vector3() };
      }),
    ),
  );
  const posers = panels.map((panel) => panelPoser(body, panel, flesh, radius));
  return {
    joints: panels.flatMap(({ joints }) => joints),
    pose(posture) {
      for (const { joint, rest, posed } of flesh) posture.carried(joint, rest, posed);
      for (const pose of posers) pose(posture);
    },
  };
}

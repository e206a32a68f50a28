import type { Body } from '../body/body.ts';
import type { Panel, Skirt } from '../body/skirt.ts';
import type { Posture } from '../core/posture.ts';
import { range, smoothstep } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { between, UP } from '../math/vector.ts';
import type { Layer } from './layer.ts';

/** Each bone of a leg pushes at this many points. */
const POINTS_PER_BONE = 4;
/** In thigh radii: a leg pushes a panel fully from this far to its side, as the cloth between panels would, and then less. */
const BESIDE = { full: 1.5, none: 3.5 };
/** Radians over which a push sets in, so that a panel does not start with a jerk. */
const ONSET = 0.1;

const [FRAME, TURN] = [new Quaternion(), new Quaternion()];
const [ORIGIN, OFFSET] = [new Vector3(), new Vector3()];

/** Swings each bone of a skirt outwards, as far as keeps the legs inside it. */
export function skirtLayer({ legs, armature: { origins, carriers } }: Body, { panels, radius }: Skirt): Layer {
  const flesh = legs.flatMap(({ limb }) =>
    limb.joints.flatMap((joint, bone) =>
      range(POINTS_PER_BONE, (at) => {
        const rest = origins[joint].clone().addScaledVector(limb.bones[bone], (at + 1) / POINTS_PER_BONE);
        return { joint, rest, posed: new Vector3() };
      }),
    ),
  );
  const posePanel = ({ joints, ends, outwards }: Panel): ((posture: Posture) => void) => {
    const axis = outwards.clone().cross(UP);
    const angleOf = (offset: Vector3, beyond = 0): number =>
      Math.atan2(offset.dot(outwards), -offset.y) + Math.asin(beyond / Math.max(beyond, offset.length(), 1e-12));
    const bones = joints.map((joint, at) => {
      const bone = between(origins[joint], ends[at]);
      // A leg that is modelled through the skirt does not push it from there.
      const free = flesh.map(({ rest }) => Math.max(angleOf(bone), angleOf(between(origins[joint], rest), radius)));
      return {
        joint,
        length: bone.length(),
        free: free.map((angle, i) => (flesh[i].rest.y < origins[joint].y ? angle : angleOf(bone))),
      };
    });
    return (posture) => {
      posture.rotationOf(carriers[joints[0]], FRAME);
      let above = 0;
      for (const { joint, length, free } of bones) {
        posture.positionOf(joint, ORIGIN);
        TURN.copy(FRAME).conjugate();
        let push = 0;
        for (let i = 0; i < flesh.length; i++) {
          OFFSET.subVectors(flesh[i].posed, ORIGIN).applyQuaternion(TURN);
          const near = 1 - smoothstep(BESIDE.full * radius, BESIDE.none * radius, Math.abs(OFFSET.dot(axis)));
          const within = 1 - smoothstep(length + radius, length + 3 * radius, OFFSET.length());
          // What is above a bone is for the one before it to clear.
          const ahead = smoothstep(-radius, radius, OFFSET.dot(outwards) - OFFSET.y - radius);
          const over = Math.max(0, angleOf(OFFSET, radius) - free[i]);
          push = Math.max(push, near * within * ahead * over * smoothstep(0, ONSET, over));
        }
        // Cloth hangs again below where it was lifted, but not at a sharp crease.
        above = Math.max(push, above / 2);
        posture.setRotation(joint, TURN.setFromAxisAngle(axis, above).premultiply(FRAME));
      }
    };
  };
  const posers = panels.map(posePanel);
  return {
    joints: panels.flatMap(({ joints }) => joints),
    pose(posture) {
      for (const { joint, rest, posed } of flesh) posture.carried(joint, rest, posed);
      for (const pose of posers) pose(posture);
    },
  };
}

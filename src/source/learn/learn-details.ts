import type { PreparedBody } from '../../body/prepare.ts';
import type { Posture } from '../../core/posture.ts';
import { fitHarmonics, type Harmonics } from '../../math/harmonics.ts';
import { range, tabulate } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { addManner, type Details, emptyTrack, type Manner } from '../../plan/manner/manner.ts';
import { layersOf } from '../../pose/layers.ts';
import { poseTrunks, trunkJoints } from '../../pose/trunk.ts';
import { PHASES, phaseSamples, type SourceCycle } from './read-cycle.ts';

/** Harmonics kept of each joint: enough for an ear's flick. */
const ORDERS = 7;
/** In radians, or shares of the body's size: less is rounding. */
const UNSEEN = 2e-4;

/** A rotation as its axis times its angle, on the same side of a half turn as `near`. */
function vectorOf(rotation: Quaternion, near?: Quaternion): number[] {
  const sign = (near ? rotation.dot(near) : rotation.w) < 0 ? -1 : 1;
  const axis = new Vector3(rotation.x, rotation.y, rotation.z).multiplyScalar(sign);
  return axis.setLength(2 * Math.atan2(axis.length(), sign * rotation.w)).toArray();
}

/** Whether a joint is where a leg joins the trunk. A leg in one piece has no such joint, since its foot places it. */
const isSocket = ({ legs }: PreparedBody, joint: number): boolean =>
  legs.some(({ limb, foot }) => limb.joints[0] === joint && (foot || limb.hinges.length));

/** The details that take some joints from `ours`, at each phase, to where the artist has them. */
function residualsOf(
  body: PreparedBody,
  cycle: SourceCycle,
  joints: readonly number[],
  ours: (phase: number) => Posture,
): Details<Harmonics> {
  const bends = range(PHASES, (k) => {
    const posture = ours(k);
    return joints.map((joint) => posture.bendOf(joint).conjugate());
  });
  const firsts: Quaternion[] = [];
  const read = phaseSamples(cycle).map((sample, k) => {
    const posture = cycle.poses.load(sample);
    return joints.map((joint, i) => {
      const gap = bends[k][i].clone().multiply(posture.bendOf(joint));
      firsts[i] ??= gap.w < 0 ? new Quaternion(-gap.x, -gap.y, -gap.z, -gap.w) : gap;
      // The solver turns a leg, but takes its socket as the artist has moved it.
      const bend = isSocket(body, joint) ? [0, 0, 0] : vectorOf(gap, firsts[i]);
      return [...bend, ...posture.shiftOf(joint, new Vector3())];
    });
  });
  const details = joints.flatMap((joint, i): [number, Harmonics[]][] => {
    const curves = range(6, (part) =>
      fitHarmonics(
        read.map((all) => all[i][part]),
        ORDERS,
      ),
    );
    const shows = (some: typeof curves, unit: number): boolean =>
      some.flat().some((weight) => Math.abs(weight) > UNSEEN * unit);
    const parts = shows(curves.slice(3), body.size) ? 6 : shows(curves.slice(0, 3), 1) ? 3 : 0;
    return parts ? [[joint, curves.slice(0, parts)]] : [];
  });
  return new Map(details);
}

/**
 * A manner with all that it leaves out of an artist's clip: each joint's own share of the spine's bend, and every
 * finger, ear and prop. The result is good for this rig alone.
 */
export function withDetails(body: PreparedBody, cycle: SourceCycle, manner: Manner): Manner {
  const { armature, rig, legs } = body;
  const isInLeg = (joint: number): boolean => legs.some(({ limb }) => armature.carriedBy(limb.joints[0]).has(joint));
  const joints = [...armature.carriedBy(rig.pelvis)].filter(
    (joint) => joint !== rig.pelvis && (isSocket(body, joint) || !isInLeg(joint)),
  );
  const trackOf = (some: Manner) => {
    const track = emptyTrack(PHASES);
    addManner(
      track,
      some,
      0,
      tabulate(PHASES, (k) => k / PHASES),
    );
    return track;
  };

  const inTrunk = trunkJoints(body);
  const bare = poseTrunks(body, trackOf(manner));
  const ofTrunk = residualsOf(
    body,
    cycle,
    joints.filter((joint) => inTrunk.has(joint)),
    (k) => bare.load(k),
  );
  const track = trackOf({ ...manner, details: ofTrunk });
  const [trunks, layers] = [poseTrunks(body, track), layersOf(body, track)];
  const posed = (k: number): Posture => {
    const posture = trunks.load(k);
    for (const layer of layers) layer.pose(posture, k);
    return posture;
  };
  const ofRest = residualsOf(
    body,
    cycle,
    joints.filter((joint) => !inTrunk.has(joint)),
    posed,
  );
  return { ...manner, details: new Map([...ofTrunk, ...ofRest]) };
}

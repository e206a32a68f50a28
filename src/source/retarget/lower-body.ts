import { bearingJoints } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { Poses } from '../../core/poses.ts';
import { Posture } from '../../core/posture.ts';
import { range } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { turnLevel } from '../../math/vector.ts';
import { type ClipFacts, planArtistClip } from '../../plan/clip/plan-clip.ts';
import { placementFor } from '../../plan/ground/footing.ts';
import { setUpGround } from '../../plan/ground/ground-setup.ts';
import type { MotionPlan } from '../../plan/motion-plan.ts';
import { artistReference } from '../../pose/artist.ts';
import { withCarriers } from '../../pose/play-clip.ts';
import { solvedJoints } from '../../pose/reference.ts';
import type { Pin } from '../../solve/hip-height.ts';
import { solve } from '../../solve/solve.ts';
import { footfallsOf } from '../footfalls.ts';
import { grippingBelow } from './feet.ts';
import type { Sequence } from './give-way.ts';
import { footLinks, legFollower } from './legs.ts';
import { follow } from './link.ts';
import type { Pairing } from './pairing.ts';
import type { Take } from './read-take.ts';
import { restOnFloor } from './support.ts';
import type { Touches } from './touches.ts';

/** Seconds. A clip that is no gait has no cycle, and its hips may move as quickly as in a gait with this one. */
const USUAL_CYCLE = 1;

const [POINT, HIPS] = [new Vector3(), new Vector3()];

function hipsIn(posture: Posture, legs: readonly BodyLeg[], target: Vector3): Vector3 {
  target.set(0, 0, 0);
  for (const { limb } of legs) target.add(posture.positionOf(limb.joints[0], POINT));
  return target.divideScalar(legs.length);
}

/** The trunk and the legs at the source's angles, with the hips where its hips are, to scale. */
function copyAngles(pairing: Pairing, take: Take): Poses {
  const { bodies, facing, stride, legs } = pairing;
  const { source, target } = bodies;
  const feet = legs.flatMap((pair) => footLinks(bodies, pair, take.flats[pair.twin]));
  const followers = legs.filter(({ isAlike }) => !isAlike).map((pair) => legFollower(bodies, pair));
  const posture = new Posture(target.armature);
  for (const joint of solvedJoints(target)) posture.unskew(joint);
  const joints = [...target.rig.roots, ...pairing.bearing.map(({ joint }) => joint), ...solvedJoints(target)];
  const poses = new Poses(posture, withCarriers(posture, [...joints, ...bearingJoints(target)]), take.poses.count);
  // Ankles stay as high as they are modelled, and only the legs above them scale.
  const [theirBase, ourBase] = [source, target].map(({ legs: own, centre, rig }) => {
    const { endHeight = 0 } = legs[0].isAlike ? own[0] : {};
    return centre.clone().setY(endHeight + (rig === source.rig ? take.floor : rig.floor));
  });
  const place = new Vector3();
  for (let k = 0; k < poses.count; k++) {
    const theirs = take.poses.load(k);
    follow(posture, theirs, pairing.bearing, facing);
    for (const follower of followers) follower(posture, theirs);
    follow(posture, theirs, feet, facing);
    hipsIn(theirs, source.legs, place).sub(theirBase).applyQuaternion(facing).multiplyScalar(stride).add(ourBase);
    posture.translate(target.rig.pelvis, place.sub(hipsIn(posture, target.legs, HIPS)));
    poses.save(k);
  }
  return poses;
}

/** The source's travel, to scale, from where the target stands and the way that it faces. */
function travelOf({ facing, stride, target }: Pairing, take: Take): ClipFacts['travelAt'] {
  const home = new Vector3();
  const heading = take.travelAt(0, home);
  return (sample, place) => {
    const yaw = take.travelAt(sample, place) - heading;
    turnLevel(place.sub(home).setY(0), -heading).applyQuaternion(facing).multiplyScalar(stride).add(target.body.centre);
    return yaw;
  };
}

/** Where more than the feet is on the floor, the hips are as high as they must be already. */
function pinsOf({ hips, chest, head, knees }: Touches, count: number): Pin[] {
  const parts = [hips, chest, head, ...knees];
  return range(count, (slot) => (parts.some(({ weights }) => weights[slot] === 1) ? [{ slot, rise: 0 }] : [])).flat();
}

/** The target's trunk and legs in a take, with its feet planted by the solver wherever the source's are. */
export function poseLowerBody(pairing: Pairing, take: Take, touches: Touches): { plan: MotionPlan; poses: Poses } {
  const { target, legs } = pairing;
  const body = take.isGait ? target.body : grippingBelow(target.body);
  const { samples, interval, loops, isGait } = take;
  const poses = copyAngles(pairing, take);
  const sequence: Sequence = {
    posture: poses.posture,
    count: loops ? samples : samples + 1,
    interval,
    cyclic: loops,
    load: (k) => poses.load(k),
    save: (k) => poses.save(k),
  };
  restOnFloor(target, sequence, touches);
  if (loops) {
    poses.load(0);
    poses.save(samples);
  }

  const feet = footfallsOf(body, poses, [], take.clip.duration).map((foot, i) => ({
    ...foot,
    down: take.feet[legs[i].twin].down,
  }));
  const posed = {
    ...take,
    poses,
    feet,
    floor: body.rig.floor,
    cycles: isGait ? take.cycles : take.clip.duration / USUAL_CYCLE,
    travelAt: travelOf(pairing, take),
    keepsFootwork: !isGait,
  };
  const start = body.centre.clone();
  const scene = { start, ground: setUpGround(body, {}, start), placement: placementFor(body.legLength) };
  const plan = planArtistClip(body, posed, { last: samples }, scene);
  const solution = solve(body, plan, artistReference(body, plan, posed), pinsOf(touches, plan.timeline.count));
  return { plan, poses: solution.poses };
}

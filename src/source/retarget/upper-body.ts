import type { PreparedBody } from '../../body/prepare.ts';
import { varies } from '../../core/clip.ts';
import { Poses } from '../../core/poses.ts';
import { range } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { between } from '../../math/vector.ts';
import type { MotionPlan } from '../../plan/motion-plan.ts';
import { followThrough } from '../../pose/follow-through.ts';
import { framesOf } from '../../pose/frames.ts';
import type { Layers } from '../../pose/layers.ts';
import { twistLayer } from '../../pose/twist.ts';
import { clearBody, clearFloor, clearHead, noteOverlaps, raiseTip } from './clear-arms.ts';
import { EASE, smoothly } from './give-way.ts';
import { keepTogether, leanOnFloor, wristIn } from './hands.ts';
import { follow, type Link } from './link.ts';
import type { Pairing } from './pairing.ts';
import type { Take } from './read-take.ts';
import type { Touches } from './touches.ts';

/** A chain that the source moves keeps its artist's timing. One that it holds stiff, or lacks, trails by itself. */
function splitChains({ chains }: PreparedBody, links: readonly Link[], { clip }: Take): PreparedBody['chains'][] {
  const moves = ({ from }: Link): boolean =>
    clip.tracks.some((track) => track.joint === from.joint && track.path === 'rotation' && varies(track, 1e-2));
  const led = chains.filter(({ joints }) => links.some((link) => joints.includes(link.joint) && moves(link)));
  return [led, chains.filter((chain) => !led.includes(chain))];
}

/** Poses all that bears no weight over a solved body: arms, hands, wings, tails, ears, hair and twist bones. */
export function poseUpperBody(pairing: Pairing, take: Take, touches: Touches, plan: MotionPlan, solved: Poses): Layers {
  const { source, target, facing, stride } = pairing;
  const { body } = target;
  const { samplesPerFrame: step, cyclic } = plan.timeline;
  const links = pairing.free.filter(({ joint }) => !solved.joints.includes(joint));
  const twists = body.twists.map((bone) => twistLayer(body, bone));
  const joints = [...links.map(({ joint }) => joint), ...[...twists, ...body.chains].flatMap((part) => part.joints)];
  const own = joints.filter((joint) => !solved.joints.includes(joint));
  const poses = new Poses(solved.posture, own, framesOf(plan, solved).count);
  const frames = { ...framesOf(plan, solved, poses), cyclic, posture: solved.posture };

  const overlaps = source.body.arms.map((): number[] => []);
  const wrists = source.body.arms.map((): Vector3[] => []);
  for (let frame = 0; frame < frames.count; frame++) {
    const theirs = take.poses.load(step * frame);
    follow(solved.load(step * frame), theirs, links, facing);
    poses.save(frame);
    source.body.arms.forEach((arm, i) => {
      noteOverlaps(source.body, theirs, arm, frame, overlaps[i]);
      wrists[i].push(wristIn(theirs, arm, new Vector3()).applyQuaternion(facing));
    });
  }

  const corrected = body.rig.arms.flatMap(({ shoulder, elbow = [], wrist = [] }) => [shoulder, elbow, wrist].flat());
  smoothly(frames, corrected, EASE, () => {
    pairing.arms.forEach((twin, i) => {
      if (twin === undefined) return;
      clearBody(body, frames, body.arms[i], overlaps[twin]);
      raiseTip(target, frames, i, touches.hands[i], step);
      const scaled = wrists[twin].map((wrist) => wrist.clone().multiplyScalar(stride));
      leanOnFloor(target, frames, i, touches.hands[i], step, scaled);
    });
    const [first, second] = pairing.arms;
    if (first !== undefined && second !== undefined && first !== second) {
      const gaps = range(frames.count, (frame) => between(wrists[first][frame], wrists[second][frame]));
      if (keepTogether(pairing, frames, gaps))
        for (const [i, twin] of [first, second].entries()) clearHead(body, frames, body.arms[i], overlaps[twin]);
    }
    for (const i of body.arms.keys()) clearFloor(target, frames, i, touches, step);
  });

  // Smoothing may have let a hand that strikes the floor go through it.
  for (const i of body.arms.keys()) leanOnFloor(target, frames, i, touches.hands[i], step);

  for (let frame = 0; twists.length && frame < frames.count; frame++) {
    const posture = frames.load(frame);
    for (const twist of twists) twist.pose(posture, step * frame);
    frames.save(frame);
  }
  splitChains(body, links, take).forEach((chains, trail) => {
    followThrough(body, frames, chains, trail);
  });
  return { poses, held: [] };
}

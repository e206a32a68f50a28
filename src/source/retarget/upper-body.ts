import type { PreparedBody } from '../../body/prepare.ts';
import { varies } from '../../core/clip.ts';
import { Poses } from '../../core/poses.ts';
import type { MotionPlan } from '../../plan/motion-plan.ts';
import { followThrough } from '../../pose/follow-through.ts';
import { framesOf } from '../../pose/frames.ts';
import type { Layers } from '../../pose/layers.ts';
import { twistLayer } from '../../pose/twist.ts';
import { correctArms } from './arms.ts';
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
  const { target, facing } = pairing;
  const { body } = target;
  const step = take.samplesPerFrame;
  const links = pairing.free.filter(({ joint }) => !solved.joints.includes(joint));
  const twists = body.twists.map((bone) => twistLayer(body, bone));
  const joints = [...links.map(({ joint }) => joint), ...[...twists, ...body.chains].flatMap((part) => part.joints)];
  const own = joints.filter((joint) => !solved.joints.includes(joint));
  const poses = new Poses(solved.posture, own, framesOf(plan, solved).count);
  const frames = framesOf(plan, solved, poses);
  for (let frame = 0; frame < frames.count; frame++) {
    follow(solved.load(step * frame), take.poses.load(step * frame), links, facing);
    poses.save(frame);
  }
  correctArms(pairing, take, touches, frames);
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

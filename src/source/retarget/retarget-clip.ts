import { pivotOf } from '../../body/body.ts';
import { type ClipMetadata, RETARGETED } from '../../core/clip.ts';
import { metadataOf, trajectoryOf } from '../../keys/metadata.ts';
import { type Sampled, sampleMotion } from '../../keys/sample-motion.ts';
import { betweenFrames } from '../../plan/trajectory.ts';
import { poseLowerBody } from './lower-body.ts';
import type { Pairing } from './pairing.ts';
import type { Take } from './read-take.ts';
import { touchesOf } from './touches.ts';
import { poseUpperBody } from './upper-body.ts';

interface RetargetOptions {
  /** Of the new clip. */
  name: string;
  rootMotion?: boolean;
}

/** One of the source's clips as the target does it: posed, planted, and sampled for keying. */
export function retargetClip(pairing: Pairing, take: Take, { name, rootMotion = false }: RetargetOptions): Sampled {
  const { body } = pairing.target;
  const touches = touchesOf(pairing, take);
  const { plan, poses } = poseLowerBody(pairing, take, touches);
  const layers = poseUpperBody(pairing, take, touches, plan, poses);

  const { timeline, root } = plan;
  const labels = { gait: RETARGETED, rootMotion, pivot: take.turns ? pivotOf(body) : undefined };
  // A loop that goes straight says all with its velocity.
  const trajectory = take.rootMotion && (take.turns || !take.loops) && trajectoryOf(body, plan);
  const metadata: ClipMetadata = {
    ...metadataOf(body, plan, labels),
    cycles: take.isGait ? Math.max(1, Math.round(take.cycles)) : 1,
    ...(touches.underFloor && { underFloor: true }),
    ...(trajectory && (rootMotion ? { rootTrajectory: trajectory } : { trajectory })),
  };
  // A game follows a trajectory in straight lines, so the clip keeps the rest, or its feet would skid.
  const travel = metadata.trajectory ? { root: betweenFrames(root, timeline), rootMotion: true } : { root, rootMotion };
  const motion = { timeline, poses, layers, ...travel, roots: body.rig.roots };
  return sampleMotion(body, motion, { name, duration: take.clip.duration, metadata });
}

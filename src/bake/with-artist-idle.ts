// Moves are planned and solved against our own idle, standing in the artist's footprints. Here they are led the rest
// of the way into the artist's pose.
import type { Body } from '../body/body.ts';
import { PosedLimb } from '../body/posed-limb.ts';
import type { ClipMetadata } from '../core/clip.ts';
import { Poses } from '../core/poses.ts';
import { metadataOf } from '../keys/metadata.ts';
import type { Motion } from '../keys/sample-motion.ts';
import { range, smoothstep } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { slotOf } from '../plan/timeline.ts';
import { endIn } from '../pose/reference.ts';
import { solveLeg } from '../solve/leg-ik.ts';
import type { ArtistIdle } from '../source/artist-idle.ts';
import { easeInto } from './join-move.ts';

type Labelled = Motion & { metadata: ClipMetadata };

/** Seconds over which a move leaves the artist's pose or settles into it, or this share of a shorter move. */
const EASE = { seconds: 0.45, share: 0.5 };

const [END, GAP] = [new Vector3(), new Vector3()];

/** A motion with its layers and the artist's joints all in its poses, so that any of them can change. */
function flattened(motion: Labelled, idle: ArtistIdle): Labelled {
  const { poses, layers, timeline } = motion;
  const { posture } = poses;
  const joints = [...poses.joints, ...(layers?.poses.joints ?? []), ...(layers?.held ?? []), ...idle.poses.joints];
  const all = new Poses(posture, joints, poses.count);
  for (let slot = 0; slot < poses.count; slot++) {
    layers?.poses.load(Math.floor(slot / timeline.samplesPerFrame));
    poses.load(slot);
    all.save(slot);
  }
  for (const joint of idle.poses.joints) posture.unseated[joint] ||= idle.poses.posture.unseated[joint];
  return { ...motion, poses: all, layers: undefined };
}

/** Eases a move into the artist's pose at one sample. The legs then bend back to their feet. */
function joinAt(body: Body, { poses, timeline }: Motion, sample: number, phase: number, idle: ArtistIdle): void {
  const { interval, last, samplesPerFrame } = timeline;
  const reach = samplesPerFrame * Math.ceil(Math.min(EASE.seconds / interval, EASE.share * last) / samplesPerFrame);
  const slot = slotOf(timeline, sample);
  const slots = range(2 * reach + 1, (i) => slot - reach + i).filter((near) => near >= 0 && near < poses.count);
  const feetAt = (near: number) => {
    const posture = poses.load(near);
    return body.legs.map((leg) => ({
      end: endIn(posture, leg, new Vector3()),
      rotation: posture.rotationOf(leg.foot?.ankle ?? -1, new Quaternion()),
    }));
  };
  const [before, ours] = [slots.map(feetAt), feetAt(slot)];
  const { values } = idle.poses.load(Math.round(phase * idle.poses.count) % idle.poses.count);
  easeInto(poses, poses.joints, slot, reach, values);
  const theirs = feetAt(slot);

  const limbs = body.legs.map(({ limb }) => new PosedLimb(limb.joints, limb.axes));
  slots.forEach((near, at) => {
    const weight = smoothstep(reach, 0, Math.abs(near - slot));
    const posture = poses.load(near);
    body.legs.forEach((leg, i) => {
      const { end, rotation } = before[at][i];
      end.addScaledVector(GAP.subVectors(theirs[i].end, ours[i].end), weight);
      if (leg.raise) posture.translate(leg.limb.joints[0], end.sub(endIn(posture, leg, END)));
      else solveLeg(posture, limbs[i].read(posture, endIn(posture, leg, END)), end);
      if (!leg.foot) return;
      const turn = ours[i].rotation.clone().conjugate().multiply(theirs[i].rotation);
      posture.setRotation(leg.foot.ankle, rotation.multiply(new Quaternion().slerp(turn, weight)));
    });
    poses.save(near);
  });
}

/** The artist's idle in place of ours, or a move that joins that one. Any other motion is left as it is. */
export function withArtistIdle(
  body: Body,
  motion: Labelled,
  idle: ArtistIdle,
  idleName: string,
  name: string,
): Labelled {
  const { plan, poses } = idle;
  const { gait, rootMotion, from, to } = motion.metadata;
  if (name === idleName) {
    const metadata = metadataOf(body, plan, { gait, rootMotion });
    return { timeline: plan.timeline, poses, root: plan.root, rootMotion, roots: motion.roots, metadata };
  }
  if (from?.clip !== idleName && to?.clip !== idleName) return motion;
  const joined = flattened(motion, idle);
  if (from?.clip === idleName) joinAt(body, joined, 0, from.phase, idle);
  if (to?.clip === idleName) joinAt(body, joined, motion.timeline.last, to.phase, idle);
  return joined;
}

import type { ClipMetadata } from '../core/clip.ts';
import { Poses } from '../core/poses.ts';
import { Posture } from '../core/posture.ts';
import { metadataOf } from '../keys/metadata.ts';
import type { Motion } from '../keys/sample-motion.ts';
import { Vector3 } from '../math/three.ts';
import type { FootlessPlan, Mover } from '../plan/footless/stroke.ts';
import type { TakeOffPlan } from '../plan/footless/take-off.ts';
import { betweenFrames, upright } from '../plan/trajectory.ts';
import { followThrough } from '../pose/follow-through.ts';
import { blendFromStanding } from '../pose/footless/leave-ground.ts';
import { poseLike } from '../pose/footless/pose-like.ts';
import { poseShape, shapedJoints } from '../pose/footless/pose-shape.ts';
import { framesOf } from '../pose/frames.ts';
import { endIn } from '../pose/reference.ts';
import type { ClipRequest } from '../request/clip-request.ts';
import type { FootlessRequest } from '../request/list-footless.ts';
import type { ResolvedRequest } from '../request/resolve.ts';
import { solveLeg } from '../solve/leg-ik.ts';

type Posed = Required<Pick<Motion, 'poses' | 'layers'>>;

function poseStroke(mover: Mover, plan: FootlessPlan, isOnGround: boolean): Posed {
  const { body, parts, parameters, like } = mover;
  const { count, samplesPerFrame } = plan.timeline;
  const posture = new Posture(body.armature);
  const poses = new Poses(
    posture,
    [...shapedJoints(body, parts), ...(like?.changes.map(({ joint }) => joint) ?? [])],
    count,
  );
  for (const joint of poses.joints) posture.unskew(joint);
  const neutral = posture.values.slice();
  plan.shapes.forEach((shape, slot) => {
    posture.values.set(neutral);
    posture.invalidate();
    poseShape(posture, body, parts, shape, plan.anchor);
    if (like) poseLike(posture, like, shape);
    poses.save(slot);
  });
  const chains = body.chains.filter(({ joints }) => !joints.some((joint) => poses.joints.includes(joint)));
  const trailing = new Poses(
    posture,
    chains.flatMap(({ joints }) => joints),
    Math.ceil(count / samplesPerFrame),
  );
  for (let frame = 0; frame < trailing.count; frame++) trailing.save(frame);
  const ground = isOnGround ? plan.ground : { ...plan.ground, surface: () => -Infinity };
  followThrough(body, framesOf({ ...plan, ground }, poses, trailing), chains, parameters.followThrough);
  return { poses, layers: { poses: trailing, held: [] } };
}

/** A loop's first posture, and the joints that the loop poses. */
function startOf({ poses, layers }: Motion): { posture: Posture; joints: number[] } {
  layers?.poses.load(0);
  const joints = [...poses.joints, ...(layers?.poses.joints ?? []), ...(layers?.held ?? [])];
  return { posture: poses.load(0), joints };
}

/** Poses the way between the first poses of an idle and of a flight, with the feet in their places while they are down. */
function poseTakeOff({ body, parts, like }: Mover, plan: TakeOffPlan, idle: Motion, flight: Motion): Posed {
  const [standing, flying] = [idle, flight].map(startOf);
  const posture = new Posture(body.armature);
  const poses = new Poses(posture, [...standing.joints, ...flying.joints], plan.timeline.count);
  const neutral = posture.values.slice();
  for (const joint of poses.joints) {
    posture.unskew(joint);
    posture.unseated[joint] |= standing.posture.unseated[joint];
  }
  plan.shapes.forEach((shape, slot) => {
    posture.values.set(like ? neutral : flying.posture.values);
    posture.invalidate();
    poseShape(posture, body, parts, shape, plan.anchor);
    if (like) poseLike(posture, like, shape);
    blendFromStanding(posture, standing.posture, body, plan.airborne[slot]);
    for (const leg of plan.airborne[slot].crouch ? body.legs : []) {
      const { limb, foot } = leg;
      const target = endIn(standing.posture, leg, new Vector3());
      target.y -= plan.root.y[slot] - plan.root.anchor.y;
      solveLeg(posture, limb, target, limb.normal.clone().applyQuaternion(standing.posture.rotationOf(limb.joints[0])));
      if (foot) posture.setRotation(foot.ankle, standing.posture.rotationOf(foot.ankle));
    }
    poses.save(slot);
  });
  return { poses, layers: { poses: new Poses(posture, [], poses.count), held: [] } };
}

/**
 * The pipeline for a clip that has no steps to solve: plan, poses, layers. `solved` gives the loops that a move joins.
 */
export function solveFootless(
  { options }: ResolvedRequest,
  { gait, direction, pivot, mover, move, ...request }: FootlessRequest,
  solved: (loop: ClipRequest | FootlessRequest) => Motion,
): Motion & { metadata: ClipMetadata } {
  const { body } = mover;
  const plan = request.plan();
  const { timeline, root } = plan;
  const posed = move
    ? poseTakeOff(mover, plan as TakeOffPlan, solved(move.idle), solved(move.flight))
    : poseStroke(mover, plan, gait.startsWith('slither'));

  const rootMotion = options.rootMotion === true || plan.ground.terrain !== undefined || !(timeline.cyclic || move);
  const ends = move && [move.idle, move.flight].map(({ name }) => ({ clip: name, phase: 0 }));
  const [from, to] = (move?.kind === 'stop' ? ends?.toReversed() : ends) ?? [];
  const joins = move && { move: move.kind, from, to };
  const metadata = metadataOf(body, { ...plan, root: upright(root) }, { gait, direction, rootMotion, pivot, joins });
  const travel = metadata.trajectory ? { root: betweenFrames(root, timeline), rootMotion: true } : { root, rootMotion };
  // The climb of a take-off stays in the clip, so it is no part of what a game moves the character by.
  if (move) metadata.velocity[1] = 0;
  return { timeline, ...posed, ...travel, roots: body.rig.roots, metadata };
}

import { pivotOf } from '../body/body.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { ClipMetadata, MoveEnd } from '../core/clip.ts';
import type { Poses } from '../core/poses.ts';
import { metadataOf } from '../keys/metadata.ts';
import type { Motion } from '../keys/sample-motion.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { centreOfTurn } from '../plan/cycles.ts';
import type { Stride } from '../plan/gait/stride.ts';
import { softened } from '../plan/like/soften.ts';
import type { GaitMotionPlan } from '../plan/motion-plan.ts';
import { betweenFrames } from '../plan/trajectory.ts';
import { armLayer } from '../pose/arms.ts';
import { poseFreeLegs } from '../pose/free-legs.ts';
import { applyHold } from '../pose/hold.ts';
import { poseLayers } from '../pose/layers.ts';
import { shapeFoot } from '../pose/shape-foot.ts';
import { poseTrunks } from '../pose/trunk.ts';
import type { ClipRequest, Join } from '../request/clip-request.ts';
import { responseOf } from '../request/list-moves.ts';
import { planClip } from '../request/plan-clip.ts';
import type { ResolvedRequest } from '../request/resolve.ts';
import { keepAboveFloor } from '../solve/above-floor.ts';
import { type Solution, solve } from '../solve/solve.ts';
import { findMissedFoot, verifyTrajectory } from '../solve/verify.ts';
import { GaitbakeError } from '../support/error.ts';
import { joinUnweighted } from './join-move.ts';

/** A foot that misses its place is an error where the ground is to blame, and a warning where the request is. */
function warningOf(missed: string, { rig }: PreparedBody, options: MotionOptions): string {
  const asked = { ...rig.placement, ...options.placement };
  if (asked.maxHipDrop !== undefined || asked.minWaistFloorDistance || asked.minWaistAnkleDistance)
    return `${missed}, within the limits set on the hips`;
  if (!options.ground && !options.slope) return `${missed}; a shorter stride or a lower step would keep it planted`;
  throw new GaitbakeError(
    `the ground is too steep: ${missed}`,
    'Take a shorter --stride, or walk where it is gentler.',
  );
}

function freeTheLegs(body: PreparedBody, plan: GaitMotionPlan, stride: Stride, poses: Poses): void {
  for (let slot = 0; slot < poses.count; slot++) {
    poseFreeLegs(poses.load(slot), body, stride, (plan.timeline.first + slot) / stride.samplesPerCycle);
    poses.save(slot);
  }
  keepAboveFloor(body, poses, plan);
}

const endOf = ({ loop, phase }: Join): MoveEnd => ({ clip: loop.name, phase });

export interface SolvedClip extends Motion, Solution {
  metadata: ClipMetadata;
  /** A warning of the first foot that misses its place. */
  miss?: string;
}

/** The pipeline for one clip: plan, reference poses, feet and hips, layers, joins. `solved` gives the loops that a move joins. */
export function solveClip(
  resolved: ResolvedRequest,
  request: ClipRequest,
  solved: (loop: ClipRequest) => SolvedClip,
  softness = 0,
): SolvedClip {
  const { name, gait, direction, stride, move } = request;
  const { body, options, hold } = resolved;
  const plan = softened(planClip(resolved, request), softness);
  const { timeline, root, manner } = plan;
  verifyTrajectory(plan, name);

  const ends = move ? [move.from, move.to] : [];
  const joins = ends.map(({ loop, phase }, i) => ({ sample: i * timeline.last, loop: solved(loop), phase }));
  const trunks = poseTrunks(body, manner);
  if (hold) applyHold(body, trunks, manner, hold);
  let solution: Solution = { poses: trunks, feet: [], rises: new Float64Array(), shifts: new Float64Array() };
  if (options.feet === 'free') freeTheLegs(body, plan, stride, trunks);
  else {
    const feet = body.legs.map((_, i) => shapeFoot(body, i, plan));
    const arms = hold ? [] : body.arms.map((arm) => armLayer(body, arm, manner));
    solution = solve(body, plan, { poses: trunks, feet, weight: { masses: body.masses, arms } }, { joins });
  }
  const missed = findMissedFoot(body, plan, solution, name);
  const miss = missed && warningOf(missed, body, options);
  const layers = poseLayers(body, plan, solution.poses, hold?.joints);

  const rootMotion = options.rootMotion === true || !(timeline.cyclic || move);
  const turns = move?.kind === 'pivot' || move?.kind === 'cut';
  const pivot = turns ? pivotOf(body) : stride.turn ? centreOfTurn(body, stride) : undefined;
  const labels = move && { move: move.kind, from: endOf(move.from), to: endOf(move.to) };
  const response = responseOf(body, options);
  const metadata = metadataOf(body, plan, { gait, direction, rootMotion, pivot, response, joins: labels });
  // A game follows a move's trajectory in straight lines, so the clip keeps the rest, or its feet would skid.
  const travel = metadata.trajectory ? { root: betweenFrames(root, timeline), rootMotion: true } : { root, rootMotion };
  const motion = { ...solution, timeline, layers, ...travel, roots: body.rig.roots, metadata, miss };
  for (const { sample, loop, phase } of joins) joinUnweighted(body, motion, sample, loop, phase);
  return motion;
}

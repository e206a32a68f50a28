import type { Body } from '../body/body.ts';
import { hipIn } from '../body/leg.ts';
import { LocalPose } from '../core/local-pose.ts';
import { Poses } from '../core/poses.ts';
import { square, tabulate } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { SOFT_REACH } from '../plan/clip/steps.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import type { Reference } from '../pose/reference.ts';
import { Balance } from './balance.ts';
import { type FootTrack, layFootTrack } from './foot-track.ts';
import { type Pin, solveHipHeight } from './hip-height.ts';
import { type Join, joinLifts, joinShifts, joinStances, joinSwings, joinTurns, pinsOf } from './join.ts';
import { keepInReach, liftFoot } from './lift-foot.ts';
import { legPoser, poseFoot, swingBlade, swingsBlade } from './pose-legs.ts';
import { carryPosedFoot, liftLooseEnds } from './posed-swing.ts';
import { rollStance } from './roll.ts';
import { roundRiser } from './round-riser.ts';
import { settleSoles } from './settle-soles.ts';
import { skinDragged, skinSoles } from './skin-soles.ts';
import { carryFoot, holdAtEnds, leanSwing, swingsOf } from './swing.ts';
import { riseToUnfold } from './unfold.ts';

/** A body with its legs and its height solved, in root space. */
export interface Solution {
  poses: Poses;
  feet: FootTrack[];
  /** How far the waist has risen from the reference at each slot. */
  rises: Float64Array;
  /** How far it has moved on the level, as x, 0, z. */
  shifts: Float64Array;
}

/** A leg that an artist had nearly straight may stay so, less this share of the foot's largest correction. */
const SLACK_PER_CORRECTION = 0.3;

const [POINT, MOVED] = [new Vector3(), new Vector3()];

function softenReach({ timeline, leg, guide, ends, swings, reaches }: FootTrack): void {
  if (!guide.posed || !leg.limb.hinges.length) return;
  const posed = guide.posed.ends;
  let correction = 0;
  // A timeline's margins cut stances short, which then need other corrections than the clip's own do.
  const [from, to] = [-timeline.first, Math.min(timeline.count, timeline.last + 1 - timeline.first)];
  for (let at = 3 * from; at < 3 * to; at += 3) {
    const gap =
      square(ends[at] - posed[at]) + square(ends[at + 1] - posed[at + 1]) + square(ends[at + 2] - posed[at + 2]);
    if (!swings[at / 3]) correction = Math.max(correction, Math.sqrt(gap));
  }
  guide.reaches.forEach((reach, slot) => {
    reaches[slot] = Math.max(reach - SLACK_PER_CORRECTION * correction, Math.min(reach, SOFT_REACH * leg.limb.length));
  });
}

/** Puts the feet on the plan's footsteps, the hips where the legs can reach them, and the legs in between. */
export function solve(
  body: Body,
  plan: MotionPlan,
  reference: Reference,
  fixed: readonly Pin[] = [],
  joins: readonly Join[] = [],
): Solution {
  const { posture, joints, count } = reference.poses;
  const feet = reference.feet.map((guide, i) => layFootTrack(body, i, plan, guide));
  for (const [i, track] of feet.entries()) joinTurns(plan, track, i, joins);
  const pins = [...fixed, ...joins.flatMap((join) => pinsOf(plan.timeline, join))];
  const placed = feet.filter(({ blend }) => blend);
  const swings = placed.map(swingsOf);
  const posers = feet.map((track) => legPoser(body, track));
  const pose = new LocalPose(
    posture,
    body.legs.flatMap(({ soleJoints }) => soleJoints),
  );
  const poses = new Poses(posture, joints, count);
  const waists = new Float64Array(3 * count);
  const hasBlades = feet.some(swingsBlade);
  /** Takes each hip from the posture, as it will be once the waist has shifted. */
  const readHips = (slot: number, shift?: Vector3): void => {
    for (let i = 0; i < feet.length; i++) {
      hipIn(posture, feet[i].leg, POINT);
      (shift ? POINT.add(shift) : POINT).toArray(feet[i].hips, 3 * slot);
    }
  };
  const shiftHips = (shifts: Float64Array, sign: number): void => {
    for (const { hips } of feet) for (let at = 0; at < hips.length; at++) hips[at] += sign * shifts[at];
  };
  const loadTrunk = (slot: number): void => {
    reference.poses.load(slot);
    for (let i = 0; hasBlades && i < feet.length; i++) swingBlade(posture, body, feet[i], slot);
  };
  const swingFeet = (rises: Float64Array): void =>
    placed.forEach((track, i) => {
      for (const swing of swings[i]) {
        if (track.guide.posed) carryPosedFoot(track, track.guide.posed, swing, rises);
        liftFoot(track, swing, rises);
      }
      joinLifts(plan, track, i, joins);
      if (track.guide.posed) liftLooseEnds(track, plan.cycle / plan.timeline.interval);
    });

  // The first guess at each sole is from its foot alone.
  for (let slot = 0; slot < count; slot++) {
    reference.poses
      .load(slot)
      .positionOf(body.waist, POINT)
      .toArray(waists, 3 * slot);
    readHips(slot);
    for (const track of placed) poseFoot(posture, body, track, slot);
    skinSoles(pose, placed, slot);
  }

  let rises: Float64Array = new Float64Array(count);
  const balance = new Balance(plan, placed, waists, body.size, reference.weight);
  const flies = balance.flies.some(Boolean);
  let passes = 0;
  settleSoles(placed, (skins) => {
    if (flies && passes++ > 0) {
      shiftHips(balance.shifts, -1);
      balance.planShifts();
      joinShifts(plan, balance.shifts, joins);
      shiftHips(balance.shifts, 1);
    }
    placed.forEach((track, i) => {
      for (const stance of track.stances) rollStance(track, stance);
      joinStances(track, i, joins);
      for (const swing of track.guide.posed ? [] : swings[i]) {
        carryFoot(track, swing);
        roundRiser(track, swing);
        if (plan.lean) leanSwing(body, track, swing, plan.lean);
      }
      joinSwings(plan, track, i, joins);
      holdAtEnds(track);
      softenReach(track);
    });
    for (let slot = 0; hasBlades && slot < count; slot++) {
      loadTrunk(slot);
      readHips(slot, MOVED.fromArray(balance.shifts, 3 * slot));
    }
    rises = solveHipHeight(body, plan, placed, waists, balance, pins);
    swingFeet(rises);
    const unfolding = tabulate(count, (slot) => (plan.posesHips ? 0 : riseToUnfold(placed, rises, slot)));
    const unfolds = unfolding.some(Boolean);
    // The highest ankle and the most folded leg are swinging ones, whose heights are only now known.
    if (unfolds || plan.placement.minWaistAnkleDistance > 0)
      rises = solveHipHeight(body, plan, placed, waists, balance, pins, unfolding);
    if (unfolds) swingFeet(rises);
    placed.forEach((track, i) => {
      for (const swing of swings[i]) if (track.guide.posed) keepInReach(track, swing, rises, track.guide.posed.folds);
    });

    for (let slot = 0; slot < count; slot++) {
      loadTrunk(slot);
      MOVED.fromArray(balance.shifts, 3 * slot).setY((placed[0]?.blend ?? 0) * rises[slot]);
      posture.translate(body.waist, MOVED);
      for (let i = 0; i < posers.length; i++) posers[i](posture, slot);
      if (skins) skinDragged(pose, placed, slot);
      poses.save(slot);
      balance.weigh(posture, slot, MOVED);
    }
    return balance.endPass();
  });
  return { poses, feet, rises, shifts: balance.shifts };
}

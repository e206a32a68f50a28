import type { Body } from '../body/body.ts';
import { clamp, radians, range, square } from '../math/scalar.ts';
import { smooth } from '../math/smooth.ts';
import { Vector3 } from '../math/three.ts';
import { riseFor } from '../math/vector.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { riseAt, toWorld } from '../plan/trajectory.ts';
import type { Balance } from './balance.ts';
import type { FootTrack } from './foot-track.ts';
import { HipRange } from './hips-first.ts';

/** A rise that the hips must have, as where a move meets a loop. */
export interface Pin {
  slot: number;
  rise: number;
}

/** The hips ignore ripples shorter than this share of a cycle. */
const RIPPLE = 1 / 5;
/** At mid-swing a foot may be this far out of reach, in leg lengths: it is lifted, and does not pull the hips down. */
const SWING_SLACK = 0.3;
/**
 * A standing knee keeps this share of the bend that its curve has, as far as that lies between these angles. Any
 * straighter, and it would lock, and then snap as the foot leaves.
 */
const SOFT_KNEE = { share: 0.75, least: radians(7), most: radians(20) };

/** Even a straight knee counts as bent this much, and one that is bent as much again has a weight of 1. */
const LEAST_FLEX = radians(10);

/** A knee's angle changes with its leg's span as 1 / sin(flex / 2), so the straighter it is, the more it shows an error. */
const weightOf = (flex: number): number =>
  square(Math.sin(LEAST_FLEX) / (Math.sin(flex / 2) + Math.sin(LEAST_FLEX / 2)));

const [HIP, END] = [new Vector3(), new Vector3()];

const RANGE = new HipRange();

/** The rises that the placement options allow at one slot. */
function rangeAt(plan: MotionPlan, tracks: readonly FootTrack[], waists: Float64Array, slot: number): HipRange {
  const { placement, root, ground } = plan;
  if (!placement.minWaistFloorDistance && !placement.minWaistAnkleDistance) return RANGE.begin(placement, 0, 0, 0);
  const sample = plan.timeline.first + slot;
  const { x, y, z } = toWorld(root, sample, HIP.fromArray(waists, 3 * slot));
  let ankle = -Infinity;
  for (const { ends } of tracks) ankle = Math.max(ankle, ends[3 * slot + 1] + riseAt(root, sample));
  return RANGE.begin(placement, y, ground.surface(x, z), ankle);
}

/**
 * How far the hips rise at each sample: smoothly, near what the standing legs would like, never out of any leg's
 * reach, and as the balance of the whole body allows.
 *
 * @param waists Where the waist is before that, as x, y, z in root space.
 * @param unfolding A further rise that folded legs would like.
 */
export function solveHipHeight(
  body: Body,
  plan: MotionPlan,
  tracks: readonly FootTrack[],
  waists: Float64Array,
  balance: Balance,
  pins: readonly Pin[],
  unfolding?: Float64Array,
): Float64Array {
  const { timeline, placement, manner } = plan;
  const { count, interval } = timeline;
  const [values, weights, floors, ceilings, bobs] = range(5, () => new Float64Array(count));
  for (let slot = 0; slot < count; slot++) {
    let total = 0;
    let weight = 0;
    const allowed = rangeAt(plan, tracks, waists, slot);
    let dip = 0;
    for (let i = 0; i < tracks.length; i++) {
      const { leg, guide, swings, hips, ends, reaches } = tracks[i];
      const { shaped } = guide;
      // An artist's swinging leg goes where the hips take it.
      if (swings[slot] && !shaped) continue;
      HIP.fromArray(hips, 3 * slot);
      END.fromArray(ends, 3 * slot);
      // A foot that is thrown out in a flight is lifted sooner: to drag the body down after it would take the bounce.
      const lifted = Math.sin(Math.PI * swings[slot]);
      const slack = SWING_SLACK * leg.length * (balance.flies[slot] && shaped?.flexes[slot] ? lifted : square(lifted));
      if (!shaped?.leaps[slot]) allowed.reach(HIP, END, reaches[slot] + slack);
      if (!shaped || (swings[slot] && !plan.posesHips)) continue;
      const flex = shaped.flexes[slot];
      const soft = Math.min(flex, clamp(SOFT_KNEE.share * flex, SOFT_KNEE.least, SOFT_KNEE.most));
      if (flex && !swings[slot]) allowed.reach(HIP, END, leg.limb.span(soft));
      const vault = swings[slot] ? 0 : shaped.vaults[slot] * weightOf(flex);
      const carry = plan.posesHips ? plan.posesHips * (1 - shaped.vaults[slot]) : shaped.carries[slot];
      if (vault) total += vault * riseFor(HIP, END, leg.limb.span(flex));
      total += carry * (tracks[i].floors[slot] + shaped.hipHeights[slot] - HIP.y);
      total -= (vault + carry) * placement.footShift;
      dip += (vault + carry) * shaped.dips[slot];
      weight += vault + carry;
    }
    bobs[slot] = body.size * (manner?.pelvisUp[slot] ?? 0) - (weight && dip / weight);
    values[slot] = (weight && total / weight) + placement.waistShift + bobs[slot] + (unfolding?.[slot] ?? 0);
    weights[slot] = balance.flies[slot] ? 1e-6 : (2 * weight) / body.legs.length || 1;
    floors[slot] = allowed.lowest;
    ceilings[slot] = allowed.highest;
  }
  for (const { slot, rise } of pins) floors[slot] = ceilings[slot] = rise;
  const ripple = (RIPPLE * plan.cycle) / interval;
  const bends = balance.bends(bobs.some(Boolean) ? smooth({ values: bobs, weights }, ripple, timeline.cyclic) : bobs);
  return smooth({ values, weights, floors, ceilings, ...bends }, ripple, timeline.cyclic);
}

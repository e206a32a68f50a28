import type { Body } from '../body/body.ts';
import { hipIn } from '../body/leg.ts';
import { LocalPose } from '../core/local-pose.ts';
import { Poses } from '../core/poses.ts';
import type { Posture } from '../core/posture.ts';
import { Vector3 } from '../math/three.ts';
import { store } from '../math/vector.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import type { Reference } from '../pose/reference.ts';
import { Balance } from './balance.ts';
import { type FootTrack, layFootTrack } from './foot-track.ts';
import { type Pin, solveHipHeight } from './hip-height.ts';
import { type Join, joinLifts, joinShifts, joinStances, joinSwings, joinTurns, pinsOf } from './join.ts';
import { keepInReach, liftFoot } from './lift-foot.ts';
import { poseFoot, poseLeg, swingBlade, swingsBlade } from './pose-legs.ts';
import { carryPosedFoot, liftLooseEnds } from './posed-swing.ts';
import { rollStance } from './roll.ts';
import { roundRiser } from './round-riser.ts';
import { settleSoles } from './settle-soles.ts';
import { skinDragged, skinSoles } from './skin-soles.ts';
import { softenReach } from './soften-reach.ts';
import { carryFoot, holdAtEnds, leanSwing, type Swing, swingsOf } from './swing.ts';
import { risesToUnfold } from './unfold.ts';

/** A body with its legs and its height solved, in root space. */
export interface Solution {
  poses: Poses;
  feet: FootTrack[];
  /** How far the waist has risen from the reference at each slot. */
  rises: Float64Array;
  /** How far it has moved on the level, as x, 0, z. */
  shifts: Float64Array;
}

const [POINT, MOVED] = [new Vector3(), new Vector3()];

/** What a clip's ends must meet: heights of the hips, or for a move its loops. */
interface Ends {
  pins?: readonly Pin[];
  joins?: readonly Join[];
}

/** One clip's solve. It is a class, since V8 drops a closure's optimised code along with the closure. */
class Solver implements Solution {
  readonly poses: Poses;
  readonly feet: FootTrack[];
  rises: Float64Array;
  readonly shifts: Float64Array;
  private readonly body: Body;
  private readonly plan: MotionPlan;
  private readonly reference: Poses;
  private readonly joins: readonly Join[];
  private readonly pins: readonly Pin[];
  /** The feet that are solved at all, and the swings of each. */
  readonly placed: FootTrack[];
  private readonly swings: Swing[][];
  private readonly localPose: LocalPose;
  /** Where the waist is in the reference, as x, y, z. */
  private readonly waists: Float64Array;
  private readonly balance: Balance;

  constructor(body: Body, plan: MotionPlan, reference: Reference, { pins = [], joins = [] }: Ends) {
    const { posture, joints, count } = reference.poses;
    this.body = body;
    this.plan = plan;
    this.reference = reference.poses;
    this.joins = joins;
    this.pins = [...pins, ...joins.flatMap((join) => pinsOf(plan.timeline, join))];
    this.poses = new Poses(posture, joints, count);
    this.rises = new Float64Array(count);
    this.feet = reference.feet.map((guide, i) => layFootTrack(body, i, plan, guide));
    for (const track of this.feet) joinTurns(plan, track, joins);
    this.placed = this.feet.filter(({ blend }) => blend);
    this.swings = this.placed.map(swingsOf);
    this.localPose = new LocalPose(
      posture,
      body.legs.flatMap(({ soleJoints }) => soleJoints),
    );
    this.waists = new Float64Array(3 * count);
    this.balance = new Balance(body, plan, this.placed, reference.weight);
    this.shifts = this.balance.shifts;
    for (let slot = 0; slot < count; slot++) this.guess(slot);
  }

  /** The first guess at each sole is from its foot alone. */
  private guess(slot: number): void {
    const { body, placed } = this;
    const posture = this.reference.load(slot);
    store(this.waists, 3 * slot, posture.positionOf(body.waist, POINT));
    this.readHips(posture, slot);
    for (let i = 0; i < placed.length; i++) poseFoot(posture, body, placed[i], slot);
    skinSoles(this.localPose, placed, slot);
    this.balance.weighReference(posture, slot);
  }

  /** Takes each hip from the posture, as it will be once the waist has shifted. */
  private readHips(posture: Posture, slot: number): void {
    MOVED.fromArray(this.shifts, 3 * slot);
    for (let i = 0; i < this.feet.length; i++)
      store(this.feet[i].hips, 3 * slot, hipIn(posture, this.feet[i].leg, POINT).add(MOVED));
  }

  private loadTrunk(slot: number): Posture {
    const posture = this.reference.load(slot);
    for (let i = 0; i < this.feet.length; i++) swingBlade(posture, this.body, this.feet[i], slot);
    return posture;
  }

  /** Solves for the soles and the centre of mass as they are taken to be, and says whether that centre held. */
  pass(skins: boolean): boolean {
    const { count } = this.poses;
    if (this.balance.flies.includes(1)) this.shiftHips();
    for (let i = 0; i < this.placed.length; i++) this.placeFoot(i);
    if (this.feet.some(swingsBlade)) for (let slot = 0; slot < count; slot++) this.readHips(this.loadTrunk(slot), slot);
    this.raiseHips();
    for (let slot = 0; slot < count; slot++) this.pose(slot, skins);
    return this.balance.endPass();
  }

  private shiftHips(): void {
    const { shifts } = this;
    const before = shifts.slice();
    this.balance.planShifts();
    joinShifts(this.plan, shifts, this.joins);
    for (const { hips } of this.feet) for (let at = 0; at < hips.length; at++) hips[at] += shifts[at] - before[at];
  }

  /** Its stances, and its swings as seen from above. */
  private placeFoot(index: number): void {
    const { body, plan, joins } = this;
    const track = this.placed[index];
    for (const stance of track.stances) rollStance(track, stance);
    joinStances(track, joins);
    for (const swing of track.guide.posed ? [] : this.swings[index]) {
      carryFoot(track, swing);
      roundRiser(track, swing);
      if (plan.lean) leanSwing(body, track, swing, plan.lean);
    }
    joinSwings(plan, track, joins);
    holdAtEnds(track);
    softenReach(track);
  }

  /** The heights of the hips, and then of the swinging feet under them. */
  private raiseHips(): void {
    const { body, plan, placed, waists, balance, pins } = this;
    this.rises = solveHipHeight(body, plan, placed, waists, balance, pins);
    this.liftFeet();
    // The highest ankle and the most folded leg are swinging ones, whose heights are only now known.
    const unfolding = plan.posesHips ? undefined : risesToUnfold(placed, this.rises);
    if (unfolding || plan.placement.minWaistAnkleDistance > 0)
      this.rises = solveHipHeight(body, plan, placed, waists, balance, pins, unfolding);
    if (unfolding) this.liftFeet();
    for (const [i, track] of placed.entries()) {
      const { posed } = track.guide;
      if (posed) for (const swing of this.swings[i]) keepInReach(track, swing, this.rises, posed.folds);
    }
  }

  private liftFeet(): void {
    const { plan, rises } = this;
    for (const [i, track] of this.placed.entries()) {
      const { posed } = track.guide;
      for (const swing of this.swings[i]) {
        if (posed) carryPosedFoot(track, posed, swing, rises);
        liftFoot(track, swing, rises);
      }
      joinLifts(plan, track, this.joins);
      if (posed) liftLooseEnds(track, plan.cycle / plan.timeline.interval);
    }
  }

  private pose(slot: number, skins: boolean): void {
    const { body, placed } = this;
    const posture = this.loadTrunk(slot);
    MOVED.fromArray(this.shifts, 3 * slot).y = placed.length && placed[0].blend * this.rises[slot];
    posture.translate(body.waist, MOVED);
    for (let i = 0; i < placed.length; i++) poseLeg(posture, body, placed[i], slot);
    if (skins) skinDragged(this.localPose, placed, slot);
    this.poses.save(slot);
    this.balance.weigh(posture, slot, MOVED);
  }
}

/** Puts the feet on the plan's footsteps, the hips where the legs can reach them, and the legs in between. */
export function solve(body: Body, plan: MotionPlan, reference: Reference, ends: Ends = {}): Solution {
  const solver = new Solver(body, plan, reference, ends);
  settleSoles(solver.placed, (skins) => solver.pass(skins));
  const { poses, feet, rises, shifts } = solver;
  return { poses, feet, rises, shifts };
}

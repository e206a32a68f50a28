import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { indexIn, type Knots } from '../../math/curves.ts';
import { clamp, fraction, lerp, max, phaseBetween, radians, smoothstep } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between } from '../../math/vector.ts';
import type { WantedStep } from '../footsteps.ts';
import { longestSweep } from '../gait/reach.ts';
import { curveThrough, knotPlaces } from '../gait/step-shape.ts';
import type { Stride } from '../gait/stride.ts';
import { durationOf, onSample, type Seconds } from '../timeline.ts';
import { toRoot, toWorld } from '../trajectory.ts';
import { turnPerCycle } from './heading.ts';
import { type Change, MAX_HURRY, type Pacing, stands } from './pacing.ts';
import { comeToStand, leaveStanding, standingStep } from './standing.ts';
import { type Transition, transitionSteps } from './transition.ts';

/** Shares of its longest sweep that a leg may use, along the body and across it. Two legs lunge, and more would sprawl. */
const REACH = { two: [1, 1.25], more: [0.85, 0.75] };
/** A foot lands no farther from its home than this share of its reach. */
const LANDING_REACH = 0.85;
/** One that lands within this much of a cycle from the loop that the move leaves is too near to change its place. */
const COMMITTED = 0.25;
/** A foot that would land this near to where it will stand, in shares of its reach, and turned as nearly, goes straight there. */
const NEAR = { place: 0.4, yaw: radians(20) };
/** A foot that speeds the body up lands this share of its stance's travel ahead of its home. */
const MIN_AHEAD = 0.42;
/** A swing keeps at least this share of its time, and a stance this many samples. */
const MIN_SWING = 0.7;
const MIN_STANCE = 4;
/** A swing within this factor of its usual time keeps its shape. */
const USUAL_SWING = 1.1;

type Stepping = Omit<Transition, 'strideAt'>;

/** The stride of a step that lands at each phase: partly one loop's and partly the other's, or stepping on the spot. */
function stridesOf(body: Body, change: Change, pacing: Pacing, { timeline, phases }: Stepping): Transition['strideAt'] {
  const { from, to, spot, turn } = change;
  const [first, last] = [from, to].map((end, i) => (stands(end) ? [to, from][i] : end));
  const [order, newOrder] = [first, last].map((end) => (stands(end) ? spot : end.stride).phases);
  const [before, after] = [from, to].map((end) => (stands(end) ? spot : end.stride));
  const towards = turn ? { ...spot, turn: clamp(turn, -turnPerCycle(body, spot), turnPerCycle(body, spot)) } : after;
  const [speed, newSpeed] = [0, Infinity].map((time) => pacing.velocityAt(time).length());
  return (phase) => {
    const land = (timeline.first + indexIn(phases, phase)) * timeline.interval;
    if (land < timeline.interval && speed) return before;
    // A step that gathers speed is shaped for the speed that it will have.
    const time = land + (newSpeed > speed ? pacing.cycles[1] / 4 : 0);
    const slowing = speed ? 1 - pacing.velocityAt(time).length() / speed : pacing.turningAt(time);
    const reordered = pacing.reorder && smoothstep(0, pacing.reorder - 0.5, phase - from.phase);
    const strikes = order.map((at, i) => fraction(at + reordered * phaseBetween(at, newOrder[i])));
    const share = turn ? slowing : pacing.progressAt(time);
    return { ...before, phases: strikes, towards: { stride: { ...towards, phases: strikes }, share } };
  };
}

/** How far a foot may be from its home along a way in root space. Its own loops prove as much as they use. */
function reachOf(body: Body, leg: BodyLeg, strides: readonly Stride[]): (way: Vector3) => number {
  const proven = max(strides.map(({ step, stanceShare }) => step.length() * stanceShare));
  const [ahead, aside] = REACH[body.legs.length > 2 ? 'more' : 'two'];
  const along = Math.max(proven, ahead * longestSweep(body, leg, body.forward));
  const across = aside * longestSweep(body, leg, body.left);
  return (way) => Math.hypot(way.dot(body.forward) / along, way.dot(body.left) / across) * 2;
}

/** A step that pushes off as the one before it would, since that one's stance is as long, and changes in the air. */
function bridged(step: WantedStep, before: WantedStep): WantedStep {
  const [old, shape] = [before.shape, step.shape];
  const oldShareAt = (progress: number): number => smoothstep(0.3, 0.7, progress) * smoothstep(1.8, 1.1, progress);
  const knots = (from: Knots, to: Knots): Knots => {
    const [leaving, landing] = [curveThrough(from, old.stanceShare), curveThrough(to, shape.stanceShare)];
    return knotPlaces([from, to]).map((at) => [at, lerp(landing(at), leaving(at), oldShareAt(at))]);
  };
  const flex = old.flex && shape.flex ? knots(old.flex, shape.flex) : shape.flex;
  return { ...step, shape: { ...shape, pitch: knots(old.pitch, shape.pitch), flex } };
}

/** In a short swing a leg has time to fold and to rise only so much less. In a long one it still leaves the ground as soon. */
function retimed(step: WantedStep, before: WantedStep, cycle: Seconds): WantedStep {
  const { land, shape } = step;
  const length = (land - before.lift) / (cycle * (1 - shape.stanceShare));
  const share = Math.min(1, length * USUAL_SWING);
  const scaled = (curve: Knots): Knots => {
    const at = curveThrough(curve, shape.stanceShare);
    return curve.map(([progress, angle]) => [
      progress,
      progress > 1 ? lerp(lerp(at(1), at(0), progress - 1), angle, share) : angle,
    ]);
  };
  const [pitch, flex] = [scaled(shape.pitch), shape.flex && scaled(shape.flex)];
  const tuckAt = shape.tuckAt / Math.max(1, length / USUAL_SWING);
  return { ...step, shape: { ...shape, pitch, flex, tuck: share * shape.tuck, tuckAt } };
}

/**
 * Each leg's footsteps through a change. The clock says when a foot lands. It lands under the load, which is behind the
 * body in a start, ahead in a stop and outside in a cut, and it lifts by the clock or as the body outruns it.
 */
export function changeSteps(body: Body, change: Change, pacing: Pacing, stepping: Stepping): WantedStep[][] {
  const { from, to } = change;
  const { timeline, root } = stepping;
  const { interval } = timeline;
  const strideAt = stridesOf(body, change, pacing, stepping);
  return transitionSteps(body, { ...stepping, strideAt }).map((wanted, i) => {
    const strainOf = reachOf(body, body.legs[i], [from.stride, to.stride]);
    const strainAt = (time: Seconds, place: Vector3, home: Vector3): number =>
      strainOf(toRoot(root, time / interval, place.clone()).sub(home));
    const outrun = (place: Vector3, home: Vector3, since: Seconds, until: Seconds): Seconds => {
      let time = since;
      while (time < until - interval / 2 && strainAt(time + interval, place, home) <= 1) time += interval;
      return onSample(timeline, time);
    };

    const placed = wanted.map((step, k): WantedStep => {
      const { land, shape, home } = step;
      const homeAt = (time: Seconds): Vector3 => toWorld(root, time / interval, home.clone());
      const least = Math.min(step.lift, land + MIN_STANCE * interval);
      const committed = stands(from) ? 0 : smoothstep(COMMITTED * pacing.cycles[0], 0, land);
      const [velocity, later] = [land, step.lift].map(pacing.velocityAt);
      // A foot that changes the body's speed stays down for as long as it can. One that the body has passed cannot brake.
      const helps = later.lengthSq() > velocity.lengthSq() ? 1 : 1 - committed;
      const longer = helps * Math.max(0, 0.5 / shape.stanceShare - 1) * (pacing.hurryAt(step.lift) / MAX_HURRY);
      const next = wanted[k + 1] ?? { land: Infinity };
      const swing = (MIN_SWING * (1 - Math.max(0.5, shape.stanceShare)) * (step.lift - land)) / shape.stanceShare;
      const latest = Math.max(least, Math.min(step.lift + longer * (step.lift - land), next.land - swing));
      const most = Math.max(LANDING_REACH, (strainOf(to.stride.step) * to.stride.stanceShare) / 2);
      // It must be in reach as it lands, and for a while after, though the body turns over it.
      const place = step.place.clone();
      for (const time of [0.6, 0.3, 0].map((share) => lerp(land, step.lift, share)))
        place.lerp(homeAt(time), 1 - 1 / Math.max(1, strainAt(time, place, home) / most));
      // However hard it pushes, a foot lands ahead of its hip, or the body would seem to stumble.
      const travel = between(homeAt(land), homeAt(step.lift));
      const ahead = between(homeAt(land), place).dot(travel) / (travel.lengthSq() || 1);
      if (later.dot(velocity) > velocity.lengthSq()) place.addScaledVector(travel, Math.max(0, MIN_AHEAD - ahead));
      const steady = toWorld(
        root,
        land / interval,
        home.clone().addScaledVector(from.stride.step, shape.stanceShare / 2),
      );
      place.lerp(steady, committed);
      return { ...step, place, lift: step.lift <= 0 ? step.lift : outrun(place, home, least, latest) };
    });
    let steps = placed.map((step, k) =>
      k
        ? retimed(bridged(step, placed[k - 1]), placed[k - 1], lerp(...pacing.cycles, pacing.progressAt(step.land)))
        : step,
    );

    if (pacing.opening) {
      const standing = standingStep(body, i, from.stride, timeline, root, 0);
      const { time } = pacing.opening;
      const [{ home }] = wanted;
      const latest = outrun(toWorld(root, 0, home.clone()), home, time, durationOf(timeline));
      steps = leaveStanding(steps, standing, timeline, 0, time, latest);
    }
    if (!stands(to)) return steps;
    const end = durationOf(timeline);
    const standing = standingStep(body, i, to.stride, timeline, root, end);
    const isNear = (step: WantedStep): boolean =>
      step.land > 0 &&
      strainAt(end, step.place, wanted[wanted.length - 1].home) < NEAR.place &&
      Math.abs(step.yaw - steps[steps.length - 1].yaw) < NEAR.yaw;
    const { land } = steps.find((step) => step.land >= pacing.end || isNear(step)) ?? standing;
    return comeToStand(steps, standing, land, end);
  });
}

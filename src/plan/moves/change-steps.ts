import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { indexIn } from '../../math/curves.ts';
import { clamp, fraction, lerp, phaseBetween, radians, smoothstep, square } from '../../math/scalar.ts';
import { between, turnLevel } from '../../math/vector.ts';
import type { WantedStep } from '../footsteps.ts';
import { isRun } from '../gait/gaits.ts';
import { blended, type Stride } from '../gait/stride.ts';
import { durationOf, type Seconds } from '../timeline.ts';
import { toWorld, yawAt } from '../trajectory.ts';
import { turnPerCycle } from './heading.ts';
import { type Change, MAX_HURRY, type Pacing, stands } from './pacing.ts';
import { comeToStand, leaveStanding, standingStep } from './standing.ts';
import { bridged, fitted } from './swing-shapes.ts';
import { type Tether, tetherOf } from './tether.ts';
import { type Transition, transitionSteps } from './transition.ts';

/** A foot that lands within this much of a cycle from the loop that a move leaves is too near to change its place. */
const COMMITTED = 0.25;
/** One that would land this near to where it will stand, in shares of its reach, and turned as nearly, goes straight there. */
const NEAR = { place: 0.4, yaw: radians(20) };
/** One that speeds the body up lands this share of its stance's travel ahead of its home, or the body would seem to stumble. */
const MIN_AHEAD = 0.42;
/** Two feet stand this much farther out in a turn, in shares of the body's size, so that one can pass the other. */
const WIDER = 0.09;
/** A hurried runner's leg is never straighter than this, or its knee would snap as it took the load. */
const SOFT_KNEE = radians(30);
/** A swing keeps at least this share of its time, and a stance this many samples. */
const MIN_SWING = 0.7;
const MIN_STANCE = 4;

type Stepping = Omit<Transition, 'strideAt'>;

/** A stride whose legs strike at these phases. */
const inOrder = (stride: Stride, phases: number[]): Stride =>
  phases.every((at, i) => at === stride.phases[i]) ? stride : { ...stride, phases };

/** The stride of a step that lands at each phase: partly one loop's and partly the other's, or stepping on the spot. */
function stridesOf(body: Body, change: Change, pacing: Pacing, { timeline, phases }: Stepping): Transition['strideAt'] {
  const { from, to, spot, turn } = change;
  const [first, last] = [from, to].map((end, i) => (stands(end) ? [to, from][i] : end));
  const [order, newOrder] = [first, last].map((end) => (stands(end) ? spot : end.stride).phases);
  const [before, after] = [from, to].map((end) => (stands(end) ? spot : end.stride));
  const towards = turn ? { ...spot, turn: clamp(turn, -turnPerCycle(body, spot), turnPerCycle(body, spot)) } : after;
  const [speed, newSpeed] = [pacing.before.length(), pacing.after.length()];
  const settled = inOrder(after, newOrder);
  const [leaving, reaching] = [inOrder(before, order), inOrder(towards, order)];
  return (phase) => {
    const land = (timeline.first + indexIn(phases, phase)) * timeline.interval;
    if (land < timeline.interval && speed) return before;
    if (land > pacing.end && (!pacing.reorder || phase > from.phase + pacing.reorder)) return settled;
    // A step that gathers speed is shaped for the speed that it will have.
    const time = land + (newSpeed > speed ? pacing.cycles[1] / 4 : 0);
    const slowing = speed ? 1 - pacing.velocityAt(time).length() / speed : pacing.turningAt(time);
    const share = turn ? slowing : pacing.progressAt(time);
    if (!pacing.reorder) return blended(leaving, reaching, share);
    const reordered = smoothstep(0, pacing.reorder - 0.5, phase - from.phase);
    const strikes = order.map((at, i) => fraction(at + reordered * phaseBetween(at, newOrder[i])));
    return blended(inOrder(before, strikes), inOrder(towards, strikes), share);
  };
}

/** A step that the leg can keep to. It lifts by the clock, or sooner if the body outruns it or `next` must land. */
function withinReach(
  { forward, left, size, legs }: Body,
  leg: BodyLeg,
  { from, to }: Change,
  pacing: Pacing,
  { timeline: { interval }, root }: Stepping,
  tether: Tether,
  step: WantedStep,
  next: Seconds,
): WantedStep {
  const { land, lift, shape, home } = step;
  if ((lift <= 0 && !stands(from)) || (land > pacing.calm && !step.stride.blend)) return step;
  const cycle = (lift - land) / shape.stanceShare;
  const effort = Math.max(
    pacing.hurryAt(land) / MAX_HURRY / 2,
    pacing.turningAt(land),
    pacing.turningAt(land - cycle / 3),
  );
  const wider = legs.length > 2 ? 0 : WIDER * size * effort * leg.leftward;
  const place = turnLevel(left.clone(), yawAt(root, (land + lift) / 2 / interval))
    .multiplyScalar(wider)
    .add(step.place);
  // It must be in reach as it lands, and for a while after, though the body turns over it.
  for (const share of [0.6, 0.3, 0]) tether.drawIn(lerp(land, lift, share), place, home);
  const [velocity, later] = [land, lift].map(pacing.velocityAt);
  const pushes = later.lengthSq() > velocity.lengthSq();
  if (pushes) {
    const [under, way] = [toWorld(root, land / interval, home.clone()), later.clone().normalize()];
    const short =
      (MIN_AHEAD * (lift - land) * velocity.clone().add(later).dot(way)) / 2 - between(under, place).dot(way);
    const facing = turnLevel(forward.clone(), yawAt(root, land / interval)).dot(way);
    place.addScaledVector(way, Math.max(0, short) * square(Math.max(0, facing)));
  }
  const committed = stands(from) ? 0 : smoothstep(COMMITTED * pacing.cycles[0], 0, land);
  const steady = home.clone().addScaledVector(from.stride.step, shape.stanceShare / 2);
  place.lerp(toWorld(root, land / interval, steady), committed);

  // A foot that changes the body's speed stays down for as long as a walker's. One that the body has passed cannot brake.
  const helps = (pushes ? 1 : 1 - committed) * smoothstep(0.75 * pacing.end, 0.5 * pacing.end, land);
  const longer = (helps * Math.max(0, 0.5 - shape.stanceShare) * cycle * pacing.hurryAt(lift)) / MAX_HURRY;
  const latest = Math.min(lift + longer, next - MIN_SWING * cycle * (1 - Math.max(0.5, shape.stanceShare)));
  const runs = Number(isRun(Math.min(from.stride.stanceShare, to.stride.stanceShare)));
  const soft = SOFT_KNEE * runs * (1 - committed) * smoothstep(0, MAX_HURRY / 2, pacing.hurryAt(land));
  return {
    ...step,
    place,
    shape: soft ? { ...shape, minFlex: Math.max(shape.minFlex, soft) } : shape,
    lift: tether.outrun(place, home, Math.min(lift, land + MIN_STANCE * interval), latest),
  };
}

/**
 * Each leg's footsteps through a change. The clock says when a foot lands, and it lands under the load: behind the body
 * in a start, ahead in a stop and outside in a cut.
 *
 * @param duration When the move joins its loop. Steps that come well after that are left out.
 */
export function changeSteps(
  body: Body,
  change: Change,
  pacing: Pacing,
  stepping: Stepping,
  duration: Seconds,
): WantedStep[][] {
  const { from, to } = change;
  const { timeline, root } = stepping;
  const end = durationOf(timeline);
  return transitionSteps(body, { ...stepping, strideAt: stridesOf(body, change, pacing, stepping) }).map((all, i) => {
    const wanted = stands(to) ? all : all.slice(0, all.findIndex(({ lift }) => lift > duration) + 2);
    const tether = tetherOf(body, body.legs[i], [from.stride, to.stride], timeline, root);
    let steps = wanted
      .map((step, k) =>
        withinReach(body, body.legs[i], change, pacing, stepping, tether, step, wanted[k + 1]?.land ?? Infinity),
      )
      .map((step, k) => (k ? bridged(step, wanted[k - 1]) : step));
    if (pacing.opening) {
      const [{ home }, { time }] = [wanted[0], pacing.opening];
      const standing = standingStep(body, i, from.stride, timeline, root, 0);
      const latest = tether.outrun(stands(to) ? toWorld(root, 0, home.clone()) : standing.place, home, time, end);
      steps = leaveStanding(steps, standing, timeline, 0, time, latest);
    }
    if (stands(to)) {
      const { home, yaw } = wanted[wanted.length - 1];
      const isLast = (step: WantedStep): boolean =>
        step.land >= pacing.end ||
        (step.land > 0 && tether.strainAt(end, step.place, home) < NEAR.place && Math.abs(step.yaw - yaw) < NEAR.yaw);
      const standing = standingStep(body, i, to.stride, timeline, root, end);
      steps = comeToStand(steps, standing, (steps.find(isLast) ?? standing).land, end);
    }
    const cycleAt = (time: Seconds): Seconds => lerp(...pacing.cycles, pacing.progressAt(time));
    return steps.map((step, k) => (k ? fitted(step, steps[k - 1], cycleAt(step.land)) : step));
  });
}

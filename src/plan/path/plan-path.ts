import type { PreparedBody } from '../../body/prepare.ts';
import type { Scene } from '../cycles.ts';
import { onFootholds, type WantedStep } from '../footsteps.ts';
import { shapeStairSteps } from '../gait/stair-shape.ts';
import { footingOf } from '../ground/footing.ts';
import { followStrides, lookAhead } from '../manner/follow.ts';
import { leanOnGround } from '../manner/gait-manner.ts';
import { emptyTrack } from '../manner/manner.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { type Transition, timeScaleOf, transitionSteps } from '../moves/transition.ts';
import { overGround } from '../trajectory.ts';
import { idleAtPauses, standAtPauses } from './pauses.ts';
import type { Route } from './route.ts';
import { eased, type RouteSamples, sampleRoute, stridesAlong } from './samples.ts';
import { surveyRoute } from './survey.ts';
import { findTreadSteps, followTreadSteps } from './treads.ts';

/** Seconds by which a person's head leads round a bend. */
const HEAD_LEAD = 0.2;

/** The root and the wanted footsteps of a walk that is `distances` along its path. */
function walkAlong(
  body: PreparedBody,
  { path, idle }: Route,
  { timeline, schedule, cycle, pinned, phases, distances, yaw }: RouteSamples,
  strideAt: Transition['strideAt'],
  { ground }: Scene,
): { transition: Transition; wanted: WantedStep[][] } {
  const samplesPerCycle = cycle / timeline.interval;
  const points = Array.from(distances, (distance) => path.pointAt(distance));
  const exact = (['x', 'z'] as const).map((axis) => Float64Array.from(points, (point) => point[axis]));
  // Even at a crawl, going through a point where the path doubles back would be a jolt.
  const [x, z] = exact.map((values) => eased(values, pinned, samplesPerCycle));
  const root = overGround(body, { x, z, yaw }, timeline, ground, samplesPerCycle);
  const transition = { timeline, root, phases, strideAt };
  const steps = transitionSteps(body, transition);
  return {
    transition,
    wanted: idle ? steps.map((own, i) => standAtPauses(body, i, own, idle, schedule, transition)) : steps,
  };
}

/** A walk along a route over any ground. The body turns so that the stride lies along the path. */
export function planPath(body: PreparedBody, route: Route, scene: Scene): GaitMotionPlan {
  const { path, stretches, idle } = route;
  const { ground, placement } = scene;
  const survey = surveyRoute(body, route, scene);
  const samples = sampleRoute(body, route, survey);
  const { timeline, schedule, cycle, pinned, phases, distances } = samples;
  const strideAt = stridesAlong(body, route, survey.progress, samples);
  let { transition, wanted } = walkAlong(body, route, samples, strideAt, scene);

  // On stairs the feet choose their treads, and the body then moves along the path to stay over them.
  const footings = body.legs.map((_, i) => footingOf(ground, placement, i));
  if (survey.climbs.length) {
    const treadSteps = findTreadSteps(body, wanted, survey.climbs, footings, { path, timeline, distances });
    const { values, weights } = followTreadSteps(treadSteps, wanted, timeline);
    const free = values.map((shift, slot) => (pinned[slot] ? 0 : shift));
    const shifted = eased(free, pinned, cycle / timeline.interval, weights).map(
      (shift, slot) => distances[slot] + shift,
    );
    ({ transition, wanted } = walkAlong(body, route, { ...samples, distances: shifted }, strideAt, scene));
    for (const { leg, step, foothold } of treadSteps) wanted[leg][step].foothold = foothold;
  }
  const placed = wanted.map((own, i) => onFootholds(body, i, own, footings[i]));
  const steps = shapeStairSteps(body, placed, (leg, step) =>
    footings[leg].weight < 1 ? undefined : wanted[leg][step].stride,
  );

  const { root } = transition;
  const manner = emptyTrack(timeline.count);
  const going = idle && idleAtPauses(body, manner, idle, schedule, transition);
  followStrides(body, manner, strideAt, phases, going);
  lookAhead(manner, timeline, root, HEAD_LEAD * timeScaleOf(body));
  leanOnGround(body, manner, root);
  const flier = stretches.reduce((a, b) => (b.stride.stanceShare < a.stride.stanceShare ? b : a));
  return { timeline, root, steps, manner, cycle, gravity: flier.stride.pace.gravity, ground, placement };
}

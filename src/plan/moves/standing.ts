import type { Body } from '../../body/body.ts';
import { lerp } from '../../math/scalar.ts';
import type { WantedStep } from '../footsteps.ts';
import { planLeg } from '../gait/leg-stride.ts';
import type { Stride } from '../gait/stride.ts';
import { ROLL_SHARE } from '../stances.ts';
import { onSample, type Seconds, type Timeline } from '../timeline.ts';
import { type Trajectory, toWorld, yawAt } from '../trajectory.ts';

/** A foot that has missed more of a swing than this waits for its next one. */
const MAX_LATE = 0.4;
/** A foot that starts from under the body has less far to swing, so its knee folds this share as much. */
const FIRST_FOLD = 0.65;
/** Far outside any timeline. */
const EVER: Seconds = 1e6;

/** The footstep that a leg has in the idle, for all time, where the root is at `time`. */
export function standingStep(
  body: Body,
  index: number,
  idle: Stride,
  timeline: Timeline,
  root: Trajectory,
  time: Seconds,
): WantedStep {
  const { home, yaw, shape } = planLeg(body, idle, index);
  const sample = time / timeline.interval;
  const place = toWorld(root, sample, home.clone());
  return {
    land: -EVER,
    lift: EVER,
    place,
    yaw: yawAt(root, sample) + yaw,
    shape,
    stride: idle,
    home,
    rest: { shape, from: -EVER, to: EVER },
  };
}

/**
 * A leg's steps with a standing one in place of those that come too soon.
 *
 * @param still Until when the foot keeps quite still.
 * @param go When the first foot of the body lifts.
 * @param latest When this one must.
 */
export function leaveStanding(
  steps: readonly WantedStep[],
  standing: WantedStep,
  timeline: Timeline,
  still: Seconds,
  go: Seconds,
  latest: Seconds = EVER,
): WantedStep[] {
  const first = steps.findIndex(
    ({ land }, i) => i > 0 && go - steps[i - 1].lift < MAX_LATE * (land - steps[i - 1].lift),
  );
  const before = steps[first - 1];
  const lift = onSample(timeline, Math.max(Math.min(before.lift, latest), go));
  const to = Math.max(still, lift - ROLL_SHARE * (before.lift - before.land));
  const { shape } = steps[first];
  const flex = shape.flex?.map(
    ([at, angle]) => [at, at > 1 ? Math.min(angle, lerp(shape.flex?.[0][1] ?? 0, angle, FIRST_FOLD)) : angle] as const,
  );
  const opening = { ...steps[first], shape: { ...shape, flex } };
  return [{ ...standing, lift, rest: standing.rest && { ...standing.rest, to } }, opening, ...steps.slice(first + 1)];
}

/**
 * A leg's steps up to the first that lands after `arrive`, which becomes the standing one.
 *
 * @param still From when the foot keeps quite still.
 */
export function comeToStand(
  steps: readonly WantedStep[],
  standing: WantedStep,
  arrive: Seconds,
  still: Seconds,
): WantedStep[] {
  const last = steps.findIndex(({ land }) => land >= arrive);
  const { land, lift, shape, stride } = steps[last];
  const from = Math.min(still, land + ROLL_SHARE * (lift - land));
  return [
    ...steps.slice(0, last),
    { ...standing, land, shape, stride, rest: standing.rest && { ...standing.rest, from } },
  ];
}

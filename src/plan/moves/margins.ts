import { lookUp } from '../../math/curves.ts';
import { lerp, max, min } from '../../math/scalar.ts';
import type { WantedStep } from '../footsteps.ts';
import { FLAT_AT } from '../stances.ts';
import { durationOf, frameIn, openTimeline, type Seconds, type Timeline } from '../timeline.ts';
import { type Trajectory, trajectoryWith } from '../trajectory.ts';

/** What a move is made of, but for its manner. */
export interface MoveParts {
  timeline: Timeline;
  root: Trajectory;
  steps: WantedStep[][];
}

/** Values by slot of one timeline, for those of another. Past the ends they run straight on, as a loop's travel does. */
export function reslotted(values: Float64Array, from: Timeline, to: Timeline): Float64Array {
  const moved = new Float64Array(to.count);
  for (let slot = 0; slot < to.count; slot++) moved[slot] = lookUp(values, to.first + slot - from.first);
  return moved;
}

/**
 * A move that lasts the whole frames which hold `duration`, with only the margins that its solve needs: a frame, and
 * the whole of each swing that is under way at a join, from where its foot last lay flat to where it next will.
 */
export function withMargins(
  { timeline: planned, root, steps }: MoveParts,
  duration: Seconds = durationOf(planned),
): MoveParts {
  const { samplesPerFrame } = planned;
  const samplesIn = (time: Seconds): number => samplesPerFrame * Math.max(1, Math.ceil(time / frameIn(planned) - 1e-6));
  const last = samplesIn(duration);
  const end = last * planned.interval;
  const flatAt = ({ land, lift }: WantedStep): Seconds => lerp(land, lift, FLAT_AT);
  const kept = steps.map((own) => {
    const [from, to] = [own.findLastIndex(({ land }) => land < 1e-9), own.findIndex(({ lift }) => lift > end - 1e-9)];
    return own.slice(from, to + 1);
  });
  const before = min(kept.map(([step]) => (step.lift < 0 ? flatAt(step) : 0)));
  const after = max(kept.map((own) => own[own.length - 1]).map((step) => (step.land > end ? flatAt(step) : end)));
  const timeline = openTimeline(planned.interval, samplesPerFrame, last, samplesIn(-before), samplesIn(after - end));
  const { first } = timeline;
  const [x, y, z, yaw, gradeAhead, gradeLeft] = [root.x, root.y, root.z, root.yaw, root.gradeAhead, root.gradeLeft].map(
    (values) => reslotted(values, planned, timeline),
  );
  return { timeline, root: trajectoryWith(root, { first, x, y, z, yaw, gradeAhead, gradeLeft }), steps: kept };
}

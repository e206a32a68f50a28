import type { Body } from '../body/body.ts';
import { CLIP_FORMAT, type ClipMetadata, type Contact } from '../core/clip.ts';
import { tidy } from '../math/rounding.ts';
import { degrees, range } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { between } from '../math/vector.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { stancesOn } from '../plan/stances.ts';
import { durationOf } from '../plan/timeline.ts';
import { toRoot, toWorld, yawAt } from '../plan/trajectory.ts';

/** What a clip's plan does not say of it. */
interface Labels extends Pick<ClipMetadata, 'gait' | 'direction' | 'rootMotion' | 'response'> {
  /** The point of root space that a clip which turns on the spot turns about. */
  pivot?: Vector3;
  joins?: Required<Pick<ClipMetadata, 'move' | 'from' | 'to'>>;
}

function contactsOf({ legs }: Body, { timeline, steps }: MotionPlan): Contact[] {
  const { cyclic, count, last, interval } = timeline;
  const shifts = cyclic ? range(last / count + 1, (loop) => (loop - 1) * count) : [0];
  return legs.flatMap(({ leg }, i) => {
    const stances = stancesOn(timeline, steps[i]).filter(({ step }) => step.hang === undefined);
    const spans =
      cyclic && stances.length && !stances[0].next
        ? [[0, last]]
        : shifts.flatMap((shift) =>
            stances.map((at) => [Math.max(0, at.first + shift), Math.min(last, at.last + shift)]),
          );
    return spans
      .filter(([start, end]) => end > start)
      .map(([start, end]) => ({ leg: leg.name, start: tidy(start * interval), end: tidy(end * interval) }));
  });
}

/** For each frame, how the root has moved since the first: where the world's origin has gone, and its turn. */
export function trajectoryOf({ size }: Body, { timeline, root }: MotionPlan): ClipMetadata['trajectory'] {
  const origin = toRoot(root, 0, new Vector3());
  return range(timeline.last / timeline.samplesPerFrame + 1, (frame) => {
    const sample = frame * timeline.samplesPerFrame;
    const { x, z } = toWorld(root, sample, origin.clone());
    return [tidy(x, size), tidy(z, size), tidy(degrees(yawAt(root, sample) - yawAt(root, 0)))];
  });
}

/** What a clip stores about itself: rounded, and with its keys in one order. */
export function metadataOf(
  body: Body,
  plan: MotionPlan,
  { gait, direction, rootMotion, pivot, response, joins }: Labels,
): ClipMetadata {
  const { timeline, root } = plan;
  const { gradient } = plan.ground;
  const { size } = body;
  const duration = durationOf(timeline);
  const [from, to] = [0, timeline.last].map((sample) => toWorld(root, sample, (pivot ?? body.centre).clone()));
  const velocity = between(from, to).divideScalar(duration);
  const turnRate = degrees(yawAt(root, timeline.last) - yawAt(root, 0)) / duration;
  return {
    format: CLIP_FORMAT,
    gait,
    ...(direction !== undefined && { direction }),
    velocity: [tidy(velocity.x, size), tidy(velocity.y, size), tidy(velocity.z, size)],
    ...(pivot && { turnRate: tidy(turnRate), pivot: [tidy(from.x, size), tidy(from.z, size)] }),
    rootMotion,
    loop: timeline.cyclic,
    // A move is measured by its cycle, of which it need not hold a whole number.
    cycles: Math.max(1, joins ? tidy(duration / plan.cycle) : Math.round(duration / plan.cycle)),
    contacts: contactsOf(body, plan),
    ...joins,
    ...(response && { response }),
    ...(joins && { [rootMotion ? 'rootTrajectory' : 'trajectory']: trajectoryOf(body, plan) }),
    ...(gradient && { groundGradient: [tidy(gradient[0]), tidy(gradient[1])] }),
  };
}

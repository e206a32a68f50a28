import { Vector3 } from '../../math/three.ts';
import { turnLevel } from '../../math/vector.ts';
import type { Footstep, MotionPlan } from '../../plan/motion-plan.ts';
import type { Stance } from '../../plan/stances.ts';
import { slotOf } from '../../plan/timeline.ts';
import { yawAt } from '../../plan/trajectory.ts';
import type { FootTrack } from '../../solve/foot-track.ts';
import type { Solution } from '../../solve/solve.ts';

/** In leg lengths: a planted foot may pull its leg so much straighter than it was posed. */
const NEAR_ENOUGH = 0.004;
/** A foothold moves this many times as far as it is out of reach, since it moves on the level and not along the leg. */
const OVERDRAW = 1.5;

const [LINE, END] = [new Vector3(), new Vector3()];

/** How far a foothold must move to be in reach throughout its stance. Undefined if it is. */
function pullOn(track: FootTrack, rises: Float64Array, { first, last }: Stance): Vector3 | undefined {
  const { leg, timeline, root, guide, hips, ends } = track;
  let worst = NEAR_ENOUGH * leg.length;
  let pull: Vector3 | undefined;
  for (let sample = first; sample <= last; sample++) {
    const slot = slotOf(timeline, sample);
    LINE.fromArray(hips, 3 * slot).sub(END.fromArray(ends, 3 * slot)).y += rises[slot];
    const excess = LINE.length() - guide.reaches[slot];
    if (excess <= worst) continue;
    worst = excess;
    pull = turnLevel(LINE.setLength(OVERDRAW * excess).setY(0), yawAt(root, sample)).clone();
  }
  return pull;
}

/**
 * The plan with each foothold that was out of reach moved towards its hip, if there are any. Hips sink to bring a foot
 * within reach, but those that lie on the floor cannot.
 */
export function drawnIn(plan: MotionPlan, { feet, rises }: Solution): MotionPlan | undefined {
  const moved = new Map<Footstep, Footstep>();
  for (const track of feet) {
    for (const stance of track.stances) {
      const pull = pullOn(track, rises, stance);
      if (pull) moved.set(stance.step, { ...stance.step, place: pull.add(stance.step.place) });
    }
  }
  if (!moved.size) return undefined;
  return { ...plan, steps: plan.steps.map((steps) => steps.map((step) => moved.get(step) ?? step)) };
}

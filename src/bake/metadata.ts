import type { Body } from '../core/body.ts';
import { CLIP_FORMAT, type ClipMetadata, type Contact } from '../core/clip.ts';
import type { LegCycle } from '../core/leg-cycle.ts';
import { pivotOf } from '../gait/plan.ts';
import { significant } from '../math/digits.ts';
import { movePoint } from '../math/move.ts';
import { degrees, range } from '../math/scalar.ts';
import type { Journey } from './journey.ts';
import type { ClipPlan } from './plan-clips.ts';

/** Metadata is for people and diffs too: seven digits, and no -0 or 1e-17. */
export const tidy = (value: number, scale = 1): number => (Math.abs(value) < 1e-9 * scale ? 0 : significant(value, 7));

function contactsOf(body: Body, cycles: readonly LegCycle[], journey: Journey): Contact[] {
  const { samplesPerCycle, pace } = journey.plan;
  const last = journey.cycles * samplesPerCycle;
  const seconds = (sample: number): number => tidy((sample / samplesPerCycle) * pace.duration);
  return cycles.flatMap(({ strike, stance }, i) => {
    const starts = range(journey.cycles + 1, (cycle) => strike + (cycle - 1) * samplesPerCycle);
    const spans =
      stance === samplesPerCycle
        ? [[0, last]]
        : starts.map((start) => [Math.max(0, start), Math.min(last, start + stance)]);
    const { name } = body.legs[i].leg;
    return spans
      .filter(([start, end]) => end > start)
      .map(([start, end]) => ({ leg: name, start: seconds(start), end: seconds(end) }));
  });
}

export function metadataOf(
  body: Body,
  { direction }: ClipPlan,
  journey: Journey,
  cycles: readonly LegCycle[],
  rootMotion: boolean,
): ClipMetadata {
  const { plan, route, timeline, gradient } = journey;
  const pivot = pivotOf(body);
  const [from, to] = [0, journey.cycles * plan.samplesPerCycle].map((sample) =>
    movePoint(route.moveAt(sample), timeline.cyclic ? pivot : body.centre),
  );
  const { x, y, z } = to
    .clone()
    .sub(from)
    .divideScalar(journey.cycles * plan.pace.duration);
  return {
    format: CLIP_FORMAT,
    gait: plan.gait.name,
    ...(direction !== undefined && { direction }),
    velocity: [tidy(x, body.size), tidy(y, body.size), tidy(z, body.size)],
    ...(plan.turn !== 0 && {
      turnRate: tidy(degrees(plan.turn) / plan.pace.duration),
      pivot: [tidy(from.x, body.size), tidy(from.z, body.size)],
    }),
    rootMotion,
    loop: timeline.cyclic,
    cycles: journey.cycles,
    contacts: contactsOf(body, cycles, journey),
    ...(gradient && { groundGradient: [tidy(gradient[0]), tidy(gradient[1])] }),
  };
}

import type { PreparedBody } from '../../body/prepare.ts';
import { indexIn, lookUp } from '../../math/curves.ts';
import { smoothstep, tabulate } from '../../math/scalar.ts';
import type { WantedStep } from '../footsteps.ts';
import type { Stride } from '../gait/stride.ts';
import { mannerOf } from '../manner/gait-manner.ts';
import { addManner, type MannerTrack } from '../manner/manner.ts';
import { comeToStand, leaveStanding, standingStep } from '../moves/standing.ts';
import type { Transition } from '../moves/transition.ts';
import { addHalt, addWeightShift } from '../moves/weight-shift.ts';
import { durationOf, overTime, type Seconds, slotAtTime, type Timeline } from '../timeline.ts';
import { LAST_STEP, slowed } from './ramp.ts';
import type { Pause, Schedule } from './schedule.ts';

/** In cycles: from a halt until the body is idling, and from the first foot's lift until it is walking. */
const IDLING = 0.5;
const WALKING = 0.4;

const timeAt = ({ times, phases }: Schedule, phase: number): Seconds => lookUp(times, indexIn(phases, phase));

/** The slots from a pause's start to its end. At an end of the walk it goes on for ever. */
export function slotsOf({ from, to, braking, starting }: Pause, timeline: Timeline): [number, number] {
  const [first, last] = [from, to].map((time) => slotAtTime(timeline, time));
  return [braking ? first : 0, starting ? last : timeline.count - 1];
}

/** One leg's steps, with one standing step in place of those of each pause. */
export function standAtPauses(
  body: PreparedBody,
  index: number,
  steps: readonly WantedStep[],
  idle: Stride,
  schedule: Schedule,
  { timeline, root }: Transition,
): WantedStep[] {
  let own = [...steps];
  for (const { from, to, braking, starting, halt, go } of schedule.pauses.filter(({ stands }) => stands)) {
    const standing = standingStep(body, index, idle, timeline, root, (from + to) / 2);
    // Every foot has landed and none has yet lifted.
    const still = braking && starting ? timeAt(schedule, (halt + 1 - LAST_STEP + go) / 2) : braking ? to : 0;
    const arrive = timeAt(schedule, halt - LAST_STEP) - timeline.interval / 2;
    const kept = braking ? comeToStand(own, standing, arrive, still) : [standing];
    const after = starting
      ? leaveStanding(own, kept[kept.length - 1], timeline, still, timeAt(schedule, go))
      : kept.slice(-1);
    own = [...kept.slice(0, -1), ...after];
  }
  return own;
}

/** Adds the idle at each pause, with the weight shifts into it and out of it. Returns how much of the gait is left. */
export function idleAtPauses(
  body: PreparedBody,
  track: MannerTrack,
  idle: Stride,
  schedule: Schedule,
  { timeline, strideAt }: Transition,
): Float64Array {
  const going = overTime(timeline, () => 1);
  const manner = mannerOf(body, idle);
  for (const { from, braking, starting, halt, go, stands } of schedule.pauses) {
    const at = (phase: number): Seconds => timeAt(schedule, phase);
    const settled = Math.min(at(halt + IDLING), durationOf(timeline));
    if (braking) addHalt(track, timeline, [at(halt - 0.6), from, settled], braking);
    if (!stands) continue;

    const cycle = starting && at(go + 1) - at(go);
    const leans = starting && Math.max(from, at(go) - cycle / 2);
    if (starting) {
      const leftLifts = Math.round(2 * (go - slowed(strideAt(go), 0).stanceShare)) % 2 === 0;
      addWeightShift(body, track, timeline, [leans, at(go), cycle], leftLifts);
    }
    const [slows, walks] = [at(halt - braking / 2), starting && at(go + WALKING)];
    const [first, last] = [braking ? slows : -Infinity, starting ? walks : Infinity].map((time) =>
      slotAtTime(timeline, time),
    );
    const times = tabulate(last - first + 1, (k) => (timeline.first + first + k) * timeline.interval);
    const weights = times.map((time, k) => {
      const idling = (braking ? smoothstep(slows, settled, time) : 1) * (starting ? smoothstep(walks, leans, time) : 1);
      const weight = going[first + k] * idling;
      going[first + k] -= weight;
      return weight;
    });
    // The walk's own ends are at the idle's phase 0, so that it follows that clip and leads into it.
    const zero = starting ? from : durationOf(timeline);
    const phases = times.map((time) => (time - zero) / idle.pace.duration);
    addManner(track, manner, first, phases, weights);
  }
  return going;
}

import type { PreparedBody } from '../../body/prepare.ts';
import { max, radians, smoothstep, square } from '../../math/scalar.ts';
import { angleAbout, between, UP } from '../../math/vector.ts';
import { isRun } from '../gait/gaits.ts';
import { gravityFor } from '../gait/pace.ts';
import { lookAhead } from '../manner/follow.ts';
import { mannerOf } from '../manner/gait-manner.ts';
import { addManner, emptyTrack, type MannerTrack } from '../manner/manner.ts';
import { durationOf, frameIn, overTime, type Seconds } from '../timeline.ts';
import { addCrouch } from './crouch.ts';
import { turnPerCycle } from './heading.ts';
import { spreadRoomOf } from './jump-gestures.ts';
import { foldRoomOf } from './leap.ts';
import type { MoveParts } from './margins.ts';
import { type Change, type Pacing, stands } from './pacing.ts';
import { addLoopManner, awayFromJoins, timeScaleOf } from './transition.ts';
import { addHalt, addWeightShift } from './weight-shift.ts';

/** Seconds by which a person's head leads a turn. */
const HEAD_LEAD = 0.25;
/** At an effort of 1, which is a change of velocity at about a gravity: how far a runner's hips sink, as a share of how far the legs fold. Four legs sink only to brake. */
const SINK = { upright: 0.15, bent: 0.12, sprawled: 0 };
/** Degrees at that effort: braking throws the arms forwards and out, and a cut throws them out. */
const BRAKING = { swing: 30, spread: 16, elbow: 12 };
/** Degrees at the height of a turn: the elbows bend, the arms leave the sides, and the inside one swings back. */
const TURNING = { swing: 16, spread: 10, elbow: 34 };
/** The least seconds in which a person's hips go over the foot that stays. */
const SHIFT_TIME = 0.15;
/** The body takes this long to show an effort, in seconds for a person. */
const FOLLOW = 0.12;

/** Shows a change's effort in the arms and the hips, by a weight at each slot. */
function addEffort(
  body: PreparedBody,
  { from, to, turn }: Change,
  { before, after, end, progressAt, turningAt }: Pacing,
  { timeline, root }: MoveParts,
  weights: Float64Array,
  manner: MannerTrack,
): void {
  const follow = FOLLOW * timeScaleOf(body);
  const gain = after.distanceTo(before) / (3 * follow * gravityFor(body));
  const backwards = angleAbout(UP, body.forward, between(after, before));
  const leftRoom = spreadRoomOf(body, 'left');
  const rightRoom = spreadRoomOf(body, 'right');
  const sink = SINK[body.legs[0].build] * foldRoomOf(body.legs[0]);
  const turningElbow = stands(from) && stands(to) ? TURNING.elbow : 0;
  const { leftSwing, rightSwing, leftSpread, rightSpread, leftElbow, rightElbow } = manner;
  const depths = new Float64Array(timeline.count);
  for (let slot = 0; slot < timeline.count; slot++) {
    const time = (timeline.first + slot) * timeline.interval;
    if (time > end + 2 * follow) break;
    const push = gain * (progressAt(time + follow) - progressAt(time - 2 * follow));
    if (!push && !turn) continue;
    const effort = weights[slot] * Math.tanh(push) * smoothstep(0, 0.5, push);
    const braking = effort * Math.max(0, Math.cos(backwards - root.yaw[slot]));
    const turning = turningAt(time);
    // The arms wind up as the turn gathers speed, and swing back the other way as it ends.
    const winding = Math.sign(turn) * (turningAt(time + follow) - turningAt(time - follow)) * weights[slot];
    const spread = radians(BRAKING.spread * braking + TURNING.spread * turning);
    const elbow = radians(BRAKING.elbow * braking + turningElbow * turning);
    leftSwing[slot] += radians(BRAKING.swing * braking - TURNING.swing * winding);
    rightSwing[slot] += radians(BRAKING.swing * braking + TURNING.swing * winding);
    leftSpread[slot] += leftRoom * spread;
    rightSpread[slot] += rightRoom * spread;
    leftElbow[slot] += elbow;
    rightElbow[slot] += elbow;
    depths[slot] = sink * (body.legs.length > 2 ? braking : effort);
  }
  // An artist's run is as low as its legs can go already.
  if ([from, to].some(({ stride }) => isRun(stride.stanceShare) && !stride.like?.takesSteps))
    addCrouch(body, manner, depths);
}

/** What the trunk and the arms do through a change: one loop's manner gives way to the other's, and the effort shows. */
export function changeManner(
  body: PreparedBody,
  change: Change,
  pacing: Pacing,
  parts: MoveParts,
  phases: Float64Array,
): MannerTrack {
  const { timeline, root, steps } = parts;
  const { from, to, spot, turn } = change;
  const [duration, scale, cycle] = [durationOf(timeline), timeScaleOf(body), pacing.cycles[1]];
  const frame = frameIn(timeline);
  const landed = max(steps.map((own) => own[own.length - 1].land));
  const go = pacing.opening?.time ?? 0;
  const isPivot = stands(from) && stands(to);
  const rising = (begin: Seconds, end: Seconds): Float64Array =>
    overTime(timeline, (time) => smoothstep(Math.max(begin, frame), Math.min(end, duration - frame), time));
  const arrived = stands(to)
    ? rising(isPivot ? landed - go : 0.35 * pacing.end, (landed + duration) / 2)
    : rising(0, Math.max(0.6 * pacing.end, go + 0.3 * cycle));
  const left = isPivot ? rising(0, 2 * go).map((share, slot) => Math.max(share, arrived[slot])) : arrived;

  const manner = emptyTrack(timeline.count);
  [left.map((share) => 1 - share), arrived].forEach((weights, i) => {
    const end = [from, to][i];
    if (stands(end)) addLoopManner(body, manner, timeline, end.stride, i * duration, weights);
    else addManner(manner, mannerOf(body, end.stride), 0, phases, weights);
  });
  if (isPivot) {
    const turning = { ...spot, turn: body.legs.length > 2 ? Math.sign(turn) * turnPerCycle(body, spot) : 0 };
    const weights = left.map((share, slot) => share - arrived[slot]);
    addManner(manner, mannerOf(body, turning), 0, phases, weights);
  }

  // Quicker steps leave less time to bounce in.
  if (pacing.hurry) {
    const hurries = overTime(timeline, pacing.hurryAt);
    for (let slot = 0; slot < hurries.length; slot++) manner.pelvisUp[slot] /= square(1 + hurries[slot]);
  }

  const within = awayFromJoins(timeline, FOLLOW * scale);
  if (turn) lookAhead(manner, timeline, root, HEAD_LEAD * scale, within);
  // A brisk start has no time to shift its weight.
  if (pacing.opening && !isPivot && go > SHIFT_TIME * scale)
    addWeightShift(body, manner, timeline, [frame, go, cycle], steps[0][0].lift < (steps[1]?.[0].lift ?? Infinity));
  if (stands(to) && !isPivot)
    addHalt(manner, timeline, [pacing.end / 2, Math.min(pacing.end, landed), duration], 1 + pacing.hurry);

  addEffort(body, change, pacing, parts, within, manner);
  return manner;
}

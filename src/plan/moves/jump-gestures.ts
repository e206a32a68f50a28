import type { Body } from '../../body/body.ts';
import { lerp, radians, square } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import { addArmGesture, addGesture } from '../manner/gesture.ts';
import type { MannerTrack } from '../manner/manner.ts';
import { durationOf, type Seconds, type Timeline } from '../timeline.ts';

/** The key poses of a jump. */
export type JumpMoment = 'stand' | 'crouch' | 'dip' | 'takeOff' | 'top' | 'falling' | 'touchDown' | 'give';

type Row = Partial<Record<JumpMoment, number>>;

/** Degrees at each key pose of a full jump, after the standing jumps of the Carnegie Mellon University Graphics Lab. */
const BIPED: Record<'hipsPitch' | 'chestPitch' | 'headPitch', Row> = {
  hipsPitch: { crouch: 24, dip: 15, falling: 3, takeOff: 3, top: 2, touchDown: 5, give: 18 },
  chestPitch: { crouch: 38, dip: 24, falling: 7, takeOff: 2, top: 1, touchDown: 9, give: 30 },
  headPitch: { crouch: 12, dip: 6, falling: 10, takeOff: -10, top: -3, touchDown: 8, give: 15 },
};
/** A long body sits back, rears as it leaves, and dives to land. */
const LONG_BODY: typeof BIPED = {
  hipsPitch: { crouch: -5, dip: -4, falling: 2, takeOff: -11, top: -6, touchDown: 7, give: 2 },
  chestPitch: { crouch: 2, dip: 2, falling: 5, takeOff: -13, top: 6, touchDown: 7, give: 3 },
  headPitch: { crouch: 6, dip: 4, falling: 14, takeOff: -14, top: 0, touchDown: 6, give: 12 },
};
const ARMS: Record<'Swing' | 'Spread' | 'Elbow', Row> = {
  Swing: { crouch: -42, dip: -22, falling: 14, takeOff: 62, top: 52, touchDown: 18, give: 24 },
  Spread: { crouch: 5, dip: 4, falling: 36, takeOff: 10, top: 24, touchDown: 22, give: 10 },
  Elbow: { crouch: 8, dip: 14, falling: 34, takeOff: 52, top: 42, touchDown: 28, give: 36 },
};
/** A tail trails: it is up as the body sinks, and down as it rises. */
const TAIL: Row = { crouch: 14, dip: 10, falling: 34, takeOff: -22, top: 6, touchDown: 34, give: 4 };
/** The hips go back under a chest that leans, in shares of the body's size for each radian. */
const COUNTERWEIGHT = 0.16;
/** A body on sprawled legs, or one that is level on two, tips by this share of what others do. */
const LEVEL_SHARE = 0.35;

/** The share of a forward pitch that a body can take. A head that is low and far ahead would meet the ground. */
function diveShareOf({ rig, armature, centre, forward }: Body): number {
  if (rig.head === undefined) return 1;
  const head = armature.origins[rig.head];
  const [height, ahead] = [head.y - rig.floor, between(centre, head).dot(forward)];
  return ahead > height ? square(Math.max(0, height) / ahead) : 1;
}

/**
 * Takes the body above the legs through some key poses.
 *
 * @param vigour 1 for a full jump.
 */
export function addJumpGestures(
  body: Body,
  track: MannerTrack,
  timeline: Timeline,
  moments: readonly (readonly [Seconds, JumpMoment])[],
  vigour: number,
): void {
  const knotsOf = (row: Row): [Seconds, number][] =>
    moments.map(([time, moment]) => [time, vigour * radians(row[moment] ?? 0)]);
  const isBiped = body.legs.length <= 2;
  const share = body.legs[0].build === (isBiped ? 'upright' : 'bent') ? 1 : LEVEL_SHARE;
  const rows = isBiped ? BIPED : LONG_BODY;
  const dive = diveShareOf(body);
  for (const channel of ['hipsPitch', 'chestPitch', 'headPitch'] as const)
    addGesture(
      track[channel],
      timeline,
      knotsOf(rows[channel]).map(([time, pitch]) => [time, pitch > 0 ? dive * pitch : pitch]),
      share,
    );
  // Hips may be keyed on whole frames only, so they keep their loop's speed for the frame at each join.
  const duration = durationOf(timeline);
  const still = Math.min(timeline.interval * timeline.samplesPerFrame, duration / 4);
  const leans = knotsOf(rows.chestPitch).map(
    ([time, lean]) => [lerp(still, duration - still, time / duration), lean] as const,
  );
  if (isBiped) addGesture(track.pelvisAhead, timeline, leans, -COUNTERWEIGHT * share);
  for (const channel of ['Swing', 'Spread', 'Elbow'] as const)
    addArmGesture(track, channel, timeline, knotsOf(ARMS[channel]));
  for (const column of [track.tailBaseLift, track.tailMiddleLift, track.tailTipLift])
    addGesture(column, timeline, knotsOf(TAIL));
}

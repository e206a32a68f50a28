import type { Body } from '../../body/body.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { Side } from '../../core/rig.ts';
import { radians, square } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import { addGesture } from '../manner/gesture.ts';
import { armChannel, type MannerTrack } from '../manner/manner.ts';
import type { Seconds, Timeline } from '../timeline.ts';

/** The key poses of a jump. `loop` is none at all. */
type JumpMoment = 'loop' | 'crouch' | 'takeOff' | 'top' | 'falling' | 'touchDown' | 'give';
/** A key pose at some time, and the share of it that the body takes. */
export type JumpKey = readonly [time: Seconds, moment: JumpMoment, share?: number];

/** Degrees at each key pose. */
type Row = Partial<Record<JumpMoment, number>>;
type Trunk = Record<'hipsPitch' | 'chestPitch' | 'headPitch', Row>;
type Arm = Record<'Swing' | 'Spread' | 'Elbow', Row>;

/** After the standing and running jumps of the Carnegie Mellon University Graphics Lab. */
const STANDING: Trunk = {
  hipsPitch: { crouch: 28, takeOff: 3, top: 2, falling: 3, touchDown: 7, give: 20 },
  chestPitch: { crouch: 44, takeOff: 0, top: 3, falling: 7, touchDown: 12, give: 34 },
  headPitch: { crouch: 12, takeOff: -10, top: -3, falling: 10, touchDown: 8, give: 15 },
};
const RUNNING: Trunk = {
  hipsPitch: { crouch: 5, takeOff: 2, top: 4, falling: 3, touchDown: 13, give: 12 },
  chestPitch: { crouch: 9, takeOff: -1, top: 7, falling: 7, touchDown: 23, give: 22 },
  headPitch: { crouch: 0, takeOff: -9, top: 2, falling: 10, touchDown: 12, give: 8 },
};
/** A long body rears as it leaves, and dives to land. */
const LONG_BODY: Trunk = {
  hipsPitch: { takeOff: -15, top: -3, falling: 2, touchDown: 9, give: 0 },
  chestPitch: { crouch: 3, takeOff: -15, top: 5, falling: 5, touchDown: 8, give: 2 },
  headPitch: { crouch: 6, takeOff: -14, top: 0, falling: 14, touchDown: 2, give: 12 },
};
const BOTH_ARMS: Arm = {
  Swing: { crouch: -48, takeOff: 72, top: 58, falling: 14, touchDown: 18, give: 26 },
  Spread: { crouch: 5, takeOff: 10, top: 26, falling: 36, touchDown: 22, give: 10 },
  Elbow: { crouch: 8, takeOff: 52, top: 36, falling: 34, touchDown: 24, give: 38 },
};
/** A runner throws up the arm that is opposite the leading knee, and flings the other back and then out. */
const THROWN_ARM: Arm = {
  Swing: { takeOff: 68, top: 88, falling: 14, touchDown: 38, give: 8 },
  Spread: { takeOff: 6, top: 24, falling: 36, touchDown: 28, give: 10 },
  Elbow: { takeOff: 70, top: 28, falling: 34, touchDown: 34, give: 8 },
};
const FLUNG_ARM: Arm = {
  Swing: { takeOff: -46, top: -42, falling: 14, touchDown: -8, give: 0 },
  Spread: { takeOff: 10, top: 40, falling: 36, touchDown: 44, give: 14 },
  Elbow: { takeOff: 44, top: 6, falling: 34, touchDown: 30, give: 8 },
};
/** The chest turns with those arms, towards the side of the leading knee. */
const TWIST: Row = { takeOff: 15, top: 19, touchDown: 8 };
/** An arm that hangs this far out goes no farther. */
const WIDEST = radians(55);
/** A tail trails: it is up as the body sinks, and down as it rises. */
const TAIL: Row = { crouch: 14, takeOff: -22, top: 6, falling: 34, touchDown: 34, give: 4 };
/** A body on sprawled legs, or one that is level on two, tips by this share of what others do. */
const LEVEL_SHARE = 0.35;

/** The share of a gesture's spread that an arm takes. A stout body holds its arms out already. */
export const spreadRoomOf = ({ arms }: PreparedBody, side: Side): number =>
  Math.max(0, 1 - (arms.find(({ arm, hangs }) => hangs && arm.side === side)?.spread ?? 0) / WIDEST);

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
 * @param leading 1 if a runner's left knee leads, -1 if the right, and 0 for a jump from both feet.
 */
export function addJumpGestures(
  body: PreparedBody,
  track: MannerTrack,
  timeline: Timeline,
  keys: readonly JumpKey[],
  leading: number,
): void {
  const knotsOf = (row: Row): [Seconds, number][] =>
    keys.map(([time, moment, share = 1]) => [time, share * radians(row[moment] ?? 0)]);
  const isBiped = body.legs.length <= 2;
  const share = body.legs[0].build === (isBiped ? 'upright' : 'bent') ? 1 : LEVEL_SHARE;
  const trunk = isBiped ? (leading ? RUNNING : STANDING) : LONG_BODY;
  const dive = diveShareOf(body);
  for (const channel of ['hipsPitch', 'chestPitch', 'headPitch'] as const) {
    const pitches = knotsOf(trunk[channel]).map(([time, pitch]) => [time, pitch > 0 ? dive * pitch : pitch] as const);
    addGesture(track[channel], timeline, pitches, share);
  }
  if (isBiped) addGesture(track.chestYaw, timeline, knotsOf(TWIST), share * leading);
  for (const side of ['left', 'right'] as const) {
    const arm = leading ? (leading > 0 === (side === 'left') ? FLUNG_ARM : THROWN_ARM) : BOTH_ARMS;
    const room = spreadRoomOf(body, side);
    for (const channel of ['Swing', 'Spread', 'Elbow'] as const)
      addGesture(track[armChannel(side, channel)], timeline, knotsOf(arm[channel]), channel === 'Spread' ? room : 1);
  }
  if (!body.rig.tails.length) return;
  for (const column of [track.tailBaseLift, track.tailMiddleLift, track.tailTipLift])
    addGesture(column, timeline, knotsOf(TAIL));
}

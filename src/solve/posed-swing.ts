import { lerp, range, smoothstep } from '../math/scalar.ts';
import { smooth } from '../math/smooth.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { clearingAt, type PosedLeg, TOE_CLEARANCE } from '../pose/reference.ts';
import { clearanceOf } from './clearance.ts';
import type { FootTrack } from './foot-track.ts';
import type { Swing } from './swing.ts';

/** The speed that a stance has added to a leg dies away over about this share of the swing. */
const SETTLING_SHARE = 0.9;
/** That speed carries a leg at most this many radians farther from the artist's than the stances have it. */
const MAX_OVERSHOOT = 0.15;

const [POSED, SOLVED, TURN] = range(3, () => new Vector3());
const ROTATION = new Quaternion();

/** Carries on smoothly from the first two values and leads into the last two, keeping `held` of them in between. */
function bridged(known: Float64Array, held: number, least?: Float64Array): Float64Array {
  const last = known.length - 1;
  const [values, floors, ceilings] = [known.slice(), known.slice(), known.slice()];
  for (let i = 0; i <= last; i++) {
    values[i] = held * lerp(known[1], known[last - 1], smoothstep(1, last - 1, i));
    if (i < 2 || i > last - 2) continue;
    floors[i] = least ? least[i] : Math.min(0, known[1], known[last - 1]) - MAX_OVERSHOOT;
    ceilings[i] = least ? Infinity : Math.max(0, known[1], known[last - 1]) + MAX_OVERSHOOT;
  }
  return smooth({ values, floors, ceilings }, SETTLING_SHARE * known.length);
}

/** From a hip to one of `points`. */
const lineTo = (points: Float64Array, { hips }: FootTrack, slot: number, target: Vector3): Vector3 =>
  target.fromArray(points, 3 * slot).sub(TURN.fromArray(hips, 3 * slot));

/**
 * The bend of a leg that spans `share` of its length: near straight, half a knee's angle; folded, the logarithm of the
 * span. A leg with no knee slides in its socket.
 */
const bendFor = (share: number, hasKnee: boolean): number => (hasKnee ? Math.acosh(Math.max(1, 1 / share)) : 1 - share);

/**
 * Carries an artist's foot from one stance to the next, by easing what the stances have done to the leg's aim and to
 * its bend. Easing the foot's own offset would snap a knee that the swing straightens, and whip a thigh that it folds.
 */
export function carryPosedFoot(track: FootTrack, posed: PosedLeg, { slots }: Swing, rises: Float64Array): void {
  const { leg, ends, hips } = track;
  const hasKnee = leg.limb.hinges.length > 0;
  const bends = new Float64Array(slots.length);
  for (let i = 0; i < slots.length; i++)
    bends[i] = bendFor(lineTo(posed.ends, track, slots[i], POSED).length() / posed.lengths[slots[i]], hasKnee);
  const changes = range(4, () => new Float64Array(slots.length));
  for (const i of [0, 1, slots.length - 2, slots.length - 1]) {
    lineTo(posed.ends, track, slots[i], POSED);
    lineTo(ends, track, slots[i], SOLVED).y -= rises[slots[i]];
    TURN.crossVectors(POSED, SOLVED).setLength(POSED.angleTo(SOLVED));
    for (let axis = 0; axis < 3; axis++) changes[axis][i] = TURN.getComponent(axis);
    changes[3][i] = bendFor(SOLVED.length() / posed.lengths[slots[i]], hasKnee) - bends[i];
  }
  const straight = hasKnee ? bends.map((bend) => -bend) : undefined;
  const [x, y, z] = range(3, (axis) => bridged(changes[axis], 1));
  const more = bridged(changes[3], hasKnee ? 0 : 1, straight);

  for (let i = 2; i < slots.length - 2; i++) {
    const slot = slots[i];
    const bend = bends[i] + more[i];
    const share = hasKnee ? 1 / Math.cosh(bend) : 1 - bend;
    lineTo(posed.ends, track, slot, POSED).setLength(share * posed.lengths[slot]);
    const angle = TURN.set(x[i], y[i], z[i]).length();
    POSED.applyQuaternion(ROTATION.setFromAxisAngle(TURN.normalize(), angle));
    POSED.add(TURN.fromArray(hips, 3 * slot)).y += rises[slot];
    POSED.toArray(ends, 3 * slot);
  }
}

/** A one-shot may start or end with a foot in the air. That has no swing to lift it, and must clear the ground too. */
export function liftLooseEnds(track: FootTrack, cycle: number): void {
  const { leg, timeline, stances, ends } = track;
  if (timeline.cyclic && stances.length) return;
  const [from, to] = [stances[0]?.first ?? Infinity, stances.at(-1)?.last ?? Infinity];
  const [values, floors, ceilings] = range(3, () => new Float64Array(timeline.count));
  let isUnder = false;
  for (let slot = 0; slot < timeline.count; slot++) {
    const away = Math.max(0, from - timeline.first - slot, timeline.first + slot - to);
    if (!away) continue;
    const wanted = stances.length && TOE_CLEARANCE * leg.length * clearingAt(Math.min(0.5, (2 * away) / cycle));
    floors[slot] = wanted - clearanceOf(track, timeline.first + slot, POSED.fromArray(ends, 3 * slot));
    ceilings[slot] = Infinity;
    isUnder ||= floors[slot] > 0;
  }
  if (!isUnder) return;
  const lifts = smooth({ values, floors, ceilings }, cycle / 4, timeline.cyclic);
  for (let slot = 0; slot < timeline.count; slot++) ends[3 * slot + 1] += lifts[slot];
}

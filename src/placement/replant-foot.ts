import type { BodyLeg } from '../core/body-leg.ts';
import type { Posture } from '../core/posture.ts';
import { UP } from '../math/rotation.ts';
import { least, smoothstep } from '../math/scalar.ts';
import { smooth, type Wish } from '../math/smooth.ts';
import { Vector3 } from '../math/three.ts';
import { clearances, type Footing, type FootPlace } from './foot-state.ts';
import { findFoothold, normalAt } from './foothold.ts';
import { riseFor } from './hips.ts';
import { FLAT_AT, rollStance } from './roll.ts';
import { LEEWAY } from './strides.ts';
import { CLEARING_SHARE, TOE_CLEARANCE } from './swing.ts';

/** An artist's foot at one sample, in the world. `end` and `sole` are where placement has them so far. */
export interface PosedFoot extends FootPlace {
  /** The body, carried over the ground, with the leg as the artist posed it. */
  posture: Posture;
  /** Where the limb ends in that. */
  posed: Vector3;
  /** Where the hip is in that, and the farthest from it that the end may go. */
  hip: Vector3;
  reach: number;
  /** Of the sole above the floor that the artist worked on. */
  lift: number;
  /** Level unit vector along the foot. */
  ahead: Vector3;
}

/** The samples from `first` to `last`, both included, for which a foot is down. */
export interface Contact {
  first: number;
  last: number;
  /** It may land as late as the one, and leave as soon as the other. */
  latest: number;
  soonest: number;
}

interface Stance extends Contact {
  foothold: Vector3;
  normal: Vector3;
}

/** One foot through a whole clip. */
export interface FootTrack {
  leg: BodyLeg;
  feet: PosedFoot[];
  stances: Stance[];
  footing: Footing;
  /** From one strike to the next, in samples. */
  stride: number;
  /** Whether the samples are whole laps of a loop. */
  loops: boolean;
}

/** A stance's correction carries on into the swing for about this share of a stride, across and in height. */
const COAST_SHARE = 0.3;
const LIFT_SHARE = 0.25;
/** In leg lengths: rather than pull the hips farther down than this on the level, a foot lands later or leaves sooner. */
const MOST_DIP = 0.03;
/** So it does where the artist has it slip at more than this share of the body's speed. */
const MOST_SLIP = 0.4;

/** For each sample, the stances before and after it, and how far it is from one to the other. */
function betweenStances({ feet, stances }: FootTrack): { from?: Stance; to?: Stance; share: number }[] {
  let next = 0;
  return feet.map((_, k) => {
    if (stances[next]?.last < k) next++;
    const [from, to] = [stances[stances[next]?.first <= k ? next : next - 1], stances[next]];
    return { from, to, share: from && to && from !== to ? (k - from.last) / (to.first - from.last) : 0.5 };
  });
}

const flatSample = ({ first, last }: Stance): number => first + Math.round(FLAT_AT * (last - first));

const offsetOf = ({ end, posed }: PosedFoot): Vector3 => end.clone().sub(posed);

function roll({ leg, feet, footing }: FootTrack, { first, last, foothold }: Stance): PosedFoot[] {
  const stance = feet.slice(first, last + 1);
  rollStance(leg, { stance, foothold }, footing);
  return stance;
}

/** Shortens a stance to what the leg can stand through, and returns the place that is, on average, the artist's. */
function fitStance(track: FootTrack, stance: Stance): Vector3 {
  const { leg, feet, stride } = track;
  const rolled = roll(track, stance);
  const total = rolled.reduce((sum, foot) => sum.add(offsetOf(foot)), new Vector3());
  const travel = feet[stance.last].hip.distanceTo(feet[stance.first].hip) / rolled.length;
  const mostSlip = MOST_SLIP * Math.max(travel, leg.length / stride);
  /** Over 1 if the foot had better not stand at sample `k`, which is next to `inner`. */
  const strainAt = (k: number, inner: number, shift: Vector3): number => {
    const { hip, end, posed, lift, reach } = feet[k];
    const dip = -riseFor(
      hip,
      end
        .clone()
        .add(shift)
        .setY(posed.y - lift),
      reach,
    );
    const slip = offsetOf(feet[k]).sub(offsetOf(feet[inner])).setY(0).length();
    return Math.max(dip / (MOST_DIP * leg.length), slip / mostSlip);
  };
  let count = rolled.length;
  const centring = (): Vector3 => total.clone().divideScalar(-count);
  for (; ; count--) {
    const landing = stance.first < stance.latest ? strainAt(stance.first, stance.first + 1, centring()) : 0;
    const leaving = stance.last > stance.soonest ? strainAt(stance.last, stance.last - 1, centring()) : 0;
    if (Math.max(landing, leaving) <= 1) break;
    total.sub(offsetOf(feet[landing > leaving ? stance.first++ : stance.last--]));
  }
  return centring().add(feet[flatSample(stance)].end);
}

/**
 * Chooses where each stance is: so that the foot is, on average, where the artist had it, or off an edge near there.
 * Returns the normal of the ground at each sample, eased from one foothold's to the next.
 */
export function chooseFootholds(track: FootTrack): Vector3[] {
  const { leg, feet, stances, footing, stride } = track;
  for (const stance of stances) {
    const wanted = fitStance(track, stance);
    const middle = flatSample(stance);
    const { posed, ahead, posture } = feet[middle];
    const [before, after] = [-0.5, 0.5].map((side) => feet[middle + Math.round(side * stride)] ?? feet[middle]);
    const leeway = after.posed.clone().sub(before.posed).setY(0).multiplyScalar(LEEWAY);
    const { position, normal } = findFoothold(leg, footing.surface, wanted, ahead, leeway);
    const { probe } = leg.leg;
    stance.foothold = position;
    stance.normal =
      probe === undefined
        ? normal
        : normalAt(footing.surface, posture.positionOf(probe).sub(posed).add(position), leg.length);
  }
  return betweenStances(track).map(({ from, to, share }, k) => {
    feet[k].swing = from && from === to ? undefined : share;
    const [before, after] = [from ?? to, to ?? from].map((stance) => stance?.normal ?? UP);
    return before
      .clone()
      .lerp(after, smoothstep(0, 1, share))
      .normalize();
  });
}

/** Rolls the foot through its stances, and eases what that changed across the swings between them. */
export function stepAcross(track: FootTrack): void {
  const { feet, stances, stride, loops } = track;
  for (const stance of stances) roll(track, stance);
  if (loops && feet.every(({ swing }) => swing === undefined)) {
    // A foot that never lifts has no swing in which to make up what it has crept.
    const creep = offsetOf(feet[feet.length - 1])
      .sub(offsetOf(feet[0]))
      .setY(0);
    for (const [k, { end }] of feet.entries()) end.addScaledVector(creep, FLAT_AT - k / (feet.length - 1));
  }
  const eased = betweenStances(track).map(({ from, to, share }, k) => {
    if (feet[k].swing === undefined) return offsetOf(feet[k]);
    const [before, after] = [from?.last ?? to?.first, to?.first ?? from?.last].map((at) =>
      at === undefined ? new Vector3() : offsetOf(feet[at]),
    );
    return before.lerp(after, smoothstep(0, 1, share));
  });
  const [xs, zs] = (['x', 'z'] as const).map((axis) =>
    smooth(
      feet.map((foot, k) => wishFor(foot, eased[k][axis])),
      COAST_SHARE * stride,
    ),
  );
  feet.forEach((foot, k) => {
    if (foot.swing !== undefined) foot.end = new Vector3(xs[k], 0, zs[k]).add(foot.posed);
  });
}

/** A standing foot stays where it has been put. */
const wishFor = ({ swing }: PosedFoot, value: number, floor?: number): Wish =>
  swing === undefined ? { value, floor: value, ceiling: value } : { value, floor };

/**
 * Gives the swings their height: the artist's lift above the new ground, joined smoothly to the stances, and higher
 * where the foot would skim.
 */
export function keepLift({ leg, feet, footing, stride }: FootTrack): void {
  const wishes = feet.map((foot) => {
    const { end, posed, swing = 0, lift } = foot;
    const touching = end.y - least(clearances(foot, footing)) - posed.y;
    if (foot.swing === undefined) return wishFor(foot, end.y - posed.y);
    const clear =
      smoothstep(0, CLEARING_SHARE, Math.min(swing, 1 - swing)) * Math.max(lift, TOE_CLEARANCE * leg.length);
    return wishFor(foot, touching + Math.max(0, lift), touching + clear);
  });
  smooth(wishes, LIFT_SHARE * stride).forEach((rise, k) => {
    feet[k].end.y = feet[k].posed.y + rise;
  });
}

/** Draws a swinging foot smoothly in towards its hip, which has risen by `rises`, wherever it is out of reach. */
export function keepInReach({ feet, stride }: FootTrack, rises: readonly number[]): void {
  const lines = feet.map(({ hip, end }, k) => hip.clone().addScaledVector(UP, rises[k]).sub(end));
  const wishes = feet.map((foot, k) => wishFor(foot, 0, Math.max(0, lines[k].length() - foot.reach)));
  smooth(wishes, LIFT_SHARE * stride).forEach((draw, k) => {
    feet[k].end.add(lines[k].setLength(draw));
  });
}

import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import type { Posture } from '../../core/posture.ts';
import { median, min, radians, range, smoothstep } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { UP } from '../../math/vector.ts';
import { memoize } from '../../support/memoize.ts';
import type { Actor } from './actor.ts';
import type { Pairing } from './pairing.ts';
import { DEEPEST_SLIP, type Take } from './read-take.ts';
import { lowOf, type Part } from './surface.ts';

/** What the source's parts ask of one of the target's, by sample. Heights are the target's, in root space. */
export interface Touch {
  /** How near the source's part is to the floor: 1 on it, and 0 well clear. */
  weights: Float64Array;
  /** Where the part's lowest point is wanted, as far as that goes. */
  heights: Float64Array;
  /** The lowest that it may be. */
  floors: Float64Array;
}

/** By part, as in `Surface`. Legs and arms are the target's. */
export type Touches = Record<'hips' | 'chest' | 'head', Touch> &
  Record<'knees' | 'feet' | 'elbows' | 'hands', Touch[]> & {
    /** By leg and sample, the leg lengths from the foot's lowest point up to its underside, as when it lies on its instep. */
    tilts: Float64Array[];
    /** By leg and sample, whether the foot is planted. */
    down: boolean[][];
    /** Whether the source is meant to go under the floor. */
    underFloor: boolean;
  };

/** In leg lengths: a part touches up to the first height, and has no more to do with the floor from the second. */
interface Nearness {
  on: number;
  off: number;
}

const NEAR = { body: { on: 0.02, off: 0.1 }, foot: { on: 0.03, off: 0.25 } };
/** No part that is higher than this many leg lengths is looked at closely. */
const CLEAR = 0.3;
/** A foot that tilts less is flat on the floor. */
const FLAT = radians(25);

/** In leg lengths: a shoulder comes down by so much before its hand can lean on the floor. A long arm only brushes it. */
const STOOP = { from: 0.3, to: 0.5 };

const [POINT, ROTATION] = [new Vector3(), new Quaternion()];

/** What a take's parts do at each sample, whichever the target. Heights are above the floor, in the source's leg lengths. */
interface Lifts {
  lifts: Map<Part | undefined, Float64Array>;
  /** By leg: the sole's height, and how much higher than the foot's lowest point its underside is. */
  soles: Float64Array[];
  tilts: Float64Array[];
  /** By leg, how far it may be kneeling, 0 to 1. */
  kneeling: Float64Array[];
  /** By arm, how far it may be leaning on the floor, 0 to 1. */
  stooping: Float64Array[];
  /** A swimmer's origin is at the water's surface, and there is no floor to touch. */
  hasFloor: boolean;
  /** Whether all that is under the floor is so by an artist's slip, however deep. */
  isOnFloor: boolean;
}

/** A cartoon's knee is near the floor in any squat. Nobody kneels on a leg whose foot is flat. */
function kneelingOf(posture: Posture, { foot, build, leg }: BodyLeg, legs: number, isGait: boolean): number {
  // An animal sits on its hocks. An elbow that is low, or any joint in a prowl, only grazes the floor.
  if (!foot || build !== 'upright') return Number(legs <= 2 || (leg.pair > 0 && !isGait));
  const tilt = POINT.copy(UP).applyQuaternion(posture.rotationOf(foot.ankle, ROTATION)).angleTo(UP);
  return smoothstep(FLAT, 2 * FLAT, tilt);
}

function liftsOf({ body: { legs, rig, armature, size }, surface }: Actor, take: Take): Lifts {
  const { poses, floor } = take;
  const { hips, chest, head, knees, feet, undersides, elbows, palms } = surface;
  const parts = [hips, chest, head, ...knees, ...elbows, ...palms];
  const ceiling = floor + CLEAR * size;
  const [lifts, soles, tilts, kneeling, stooping] = [parts, legs, legs, legs, rig.arms].map(({ length }) =>
    range(length, () => new Float64Array(poses.count)),
  );
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    for (let i = 0; i < parts.length; i++) lifts[i][k] = (lowOf(posture, parts[i], ceiling) - floor) / size;
    for (let i = 0; i < legs.length; i++) {
      soles[i][k] = (take.feet[i].lows[3 * k + 1] - floor) / size;
      if (undersides[i].length)
        tilts[i][k] = (lowOf(posture, undersides[i], ceiling) - lowOf(posture, feet[i], ceiling)) / size;
      kneeling[i][k] = kneelingOf(posture, legs[i], legs.length, take.isGait);
    }
    for (let i = 0; i < rig.arms.length; i++) {
      const { shoulder } = rig.arms[i];
      const drop = armature.origins[shoulder].y - rig.floor - (posture.positionOf(shoulder, POINT).y - floor);
      stooping[i][k] = smoothstep(STOOP.from, STOOP.to, drop / size);
    }
  }
  const hasFloor = median([...lifts[0]]) > -CLEAR;
  // Hips that lie on the floor show that it is there. Hips that go far under it are meant to, as into a grave.
  const lowest = min(lifts[0]);
  const isOnFloor = lowest > -CLEAR && (take.isGrounded || lowest < 0);
  return {
    lifts: new Map(parts.map((part, i) => [part, lifts[i]])),
    soles,
    tilts,
    kneeling,
    stooping,
    hasFloor,
    isOnFloor,
  };
}

const lifted = new WeakMap<Take, Lifts>();

/** @param shares By sample, how much the touch counts. Default 1. */
function touchOf({ rig, size }: Body, known: Lifts, lifts: Float64Array, near: Nearness, shares?: Float64Array): Touch {
  const { hasFloor, isOnFloor } = known;
  const [weights, heights, floors] = range(3, () => new Float64Array(lifts.length));
  for (let k = 0; k < lifts.length; k++) {
    // What sinks by an artist's slip is brought up to the floor.
    const lift = Math.max(lifts[k], isOnFloor ? 0 : Math.min(0, lifts[k] + DEEPEST_SLIP));
    weights[k] = hasFloor ? (shares ? shares[k] : 1) * smoothstep(near.off, near.on, Math.abs(lift)) : 0;
    heights[k] = rig.floor + size * lift;
    floors[k] = hasFloor ? rig.floor + size * Math.min(0, lift) : -Infinity;
  }
  return { weights, heights, floors };
}

/** How the parts of the source meet the floor, for the target to do likewise. */
export function touchesOf({ source, target, legs, arms }: Pairing, take: Take): Touches {
  const { hips, chest, head, knees, elbows, palms } = source.surface;
  const known = memoize(lifted, take, () => liftsOf(source, take));
  const { lifts, soles, tilts, kneeling, stooping, isOnFloor } = known;
  const clear = new Float64Array(take.poses.count).fill(CLEAR);
  const touchBy = (part?: Part, shares?: Float64Array): Touch =>
    touchOf(target.body, known, lifts.get(part) ?? clear, NEAR.body, shares);
  return {
    hips: touchBy(hips),
    chest: touchBy(chest),
    head: touchBy(head),
    knees: legs.map(({ twin }) => touchBy(knees[twin], kneeling[twin])),
    feet: legs.map(({ twin }) => touchOf(target.body, known, soles[twin], NEAR.foot)),
    elbows: arms.map((twin = -1) => touchBy(elbows[twin])),
    hands: arms.map((twin = -1) => touchBy(palms[twin], stooping[twin])),
    tilts: legs.map(({ twin }) => tilts[twin]),
    down: legs.map(({ twin }) => take.feet[twin].down),
    underFloor: !isOnFloor && min([...lifts.values(), ...soles].map(min)) < -DEEPEST_SLIP,
  };
}

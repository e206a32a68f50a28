import type { Body } from '../../body/body.ts';
import { median, min, radians, range, smoothstep, tabulate } from '../../math/scalar.ts';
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
    /** By leg and sample, how much higher than the foot's lowest point its underside is, as when it lies on its instep. */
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

const [POINT, ROTATION] = [new Vector3(), new Quaternion()];

/** What a take's parts do at each sample, whichever the target. */
interface Lifts {
  /** Each part's height above the floor, in the source's leg lengths. */
  lifts: Map<Part | undefined, Float64Array>;
  /** By leg, how far it may be kneeling, 0 to 1. */
  kneeling: Float64Array[];
  /** A swimmer's origin is at the water's surface, and there is no floor to touch. */
  hasFloor: boolean;
  /** Whether all that is under the floor is so by an artist's slip, however deep. */
  isOnFloor: boolean;
}

function liftsOf({ body: { legs, size }, surface }: Actor, take: Take): Lifts {
  const { poses, floor } = take;
  const { hips, chest, head, knees, feet, undersides, elbows, palms } = surface;
  const parts = [hips, chest, head, ...knees, ...feet, ...undersides, ...elbows, ...palms];
  const lifts = parts.map(() => new Float64Array(poses.count));
  // An animal sits on its hocks. An elbow that is low, or any joint in a prowl, only grazes the floor.
  const mayKneel = (pair: number): boolean => legs.length <= 2 || (pair > 0 && !take.isGait);
  const kneeling = legs.map(({ leg }) => new Float64Array(poses.count).fill(Number(mayKneel(leg.pair))));
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    // A cartoon's knee is near the floor in any squat. Nobody kneels on a leg whose foot is flat.
    for (let i = 0; i < legs.length; i++) {
      const { foot, build } = legs[i];
      if (!foot || build !== 'upright') continue;
      const tilt = POINT.copy(UP).applyQuaternion(posture.rotationOf(foot.ankle, ROTATION)).angleTo(UP);
      kneeling[i][k] = smoothstep(FLAT, 2 * FLAT, tilt);
    }
    for (let i = 0; i < parts.length; i++)
      lifts[i][k] = (lowOf(posture, parts[i], floor + CLEAR * size) - floor) / size;
  }
  const hasFloor = median([...lifts[0]]) > -CLEAR;
  // Hips that lie on the floor show that it is there. Hips that go far under it are meant to, as into a grave.
  const lowest = min(lifts[0]);
  const isOnFloor = lowest > -CLEAR && (take.isGrounded || lowest < 0);
  return { lifts: new Map(parts.map((part, i) => [part, lifts[i]])), kneeling, hasFloor, isOnFloor };
}

const lifted = new WeakMap<Take, Lifts>();

/** @param lifts Of the source's part, in its leg lengths. */
function touchOf({ rig, size }: Body, { hasFloor, isOnFloor }: Lifts, lifts: Float64Array, near: Nearness): Touch {
  const [weights, heights, floors] = range(3, () => new Float64Array(lifts.length));
  for (let k = 0; k < lifts.length; k++) {
    // What sinks by an artist's slip is brought up to the floor.
    const lift = Math.max(lifts[k], isOnFloor ? 0 : Math.min(0, lifts[k] + DEEPEST_SLIP));
    weights[k] = hasFloor ? smoothstep(near.off, near.on, Math.abs(lift)) : 0;
    heights[k] = rig.floor + size * lift;
    floors[k] = hasFloor ? rig.floor + size * Math.min(0, lift) : -Infinity;
  }
  return { weights, heights, floors };
}

/** How the parts of the source meet the floor, for the target to do likewise. */
export function touchesOf({ source, target, legs, arms }: Pairing, take: Take): Touches {
  const { poses, floor } = take;
  const { hips, chest, head, knees, feet, undersides, elbows, palms } = source.surface;
  const known = memoize(lifted, take, () => liftsOf(source, take));
  const clear = new Float64Array(poses.count).fill(CLEAR);
  const liftOf = (part?: Part): Float64Array => known.lifts.get(part) ?? clear;
  const touchBy = (part?: Part): Touch => touchOf(target.body, known, liftOf(part), NEAR.body);
  return {
    hips: touchBy(hips),
    chest: touchBy(chest),
    head: touchBy(head),
    knees: legs.map(({ twin }) => {
      const { weights, heights, floors } = touchBy(knees[twin]);
      return { weights: weights.map((weight, k) => weight * known.kneeling[twin][k]), heights, floors };
    }),
    feet: legs.map(({ twin }) => {
      const { lows } = take.feet[twin];
      const lifts = tabulate(poses.count, (k) => (lows[3 * k + 1] - floor) / source.body.size);
      return touchOf(target.body, known, lifts, NEAR.foot);
    }),
    tilts: legs.map(({ twin }) => {
      const [whole, underside] = [liftOf(feet[twin]), liftOf(undersides[twin].length ? undersides[twin] : feet[twin])];
      return underside.map((lift, k) => target.body.size * (lift - whole[k]));
    }),
    down: legs.map(({ twin }) => take.feet[twin].down),
    underFloor: !known.isOnFloor && min([...known.lifts.values()].map(min)) < -DEEPEST_SLIP,
    elbows: arms.map((twin = -1) => touchBy(elbows[twin])),
    hands: arms.map((twin = -1) => touchBy(palms[twin])),
  };
}

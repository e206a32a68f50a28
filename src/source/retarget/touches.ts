import { median, min, radians, smoothstep, tabulate } from '../../math/scalar.ts';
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
  };

/** In leg lengths: a part touches up to the first height, and has no more to do with the floor from the second. */
const NEAR = { body: [0.02, 0.1], foot: [0.03, 0.25] } as const;
/** No part that is higher than this many leg lengths is looked at closely. */
const CLEAR = 0.3;
/** A foot that tilts less is flat on the floor. */
const FLAT = radians(25);

const [POINT, ROTATION] = [new Vector3(), new Quaternion()];

/** In the source's leg lengths, by sample: each part's height above the floor. By leg: how far it may be kneeling, 0 to 1. */
function liftsOf(source: Actor, take: Take) {
  const { size } = source.body;
  const { poses, floor } = take;
  const { hips, chest, head, knees, feet, undersides, elbows, palms } = source.surface;
  const parts = [hips, chest, head, ...knees, ...feet, ...undersides, ...elbows, ...palms];
  const lifts = new Map<Part | undefined, Float64Array>(parts.map((part) => [part, new Float64Array(poses.count)]));
  // An animal sits on its hocks. An elbow that is low, or any joint in a prowl, only grazes the floor.
  const { legs } = source.body;
  const mayKneel = (pair: number): boolean => legs.length <= 2 || (pair > 0 && !take.isGait);
  const kneeling = legs.map(({ leg }) => new Float64Array(poses.count).fill(Number(mayKneel(leg.pair))));
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    // A cartoon's knee is near the floor in any squat. Nobody kneels on a leg whose foot is flat.
    legs.forEach(({ foot, build }, i) => {
      if (!foot || build !== 'upright') return;
      const tilt = POINT.copy(UP).applyQuaternion(posture.rotationOf(foot.ankle, ROTATION)).angleTo(UP);
      kneeling[i][k] = smoothstep(FLAT, 2 * FLAT, tilt);
    });
    for (const [part = [], own] of lifts) own[k] = (lowOf(posture, part, floor + CLEAR * size) - floor) / size;
  }
  return { lifts, kneeling };
}

const lifted = new WeakMap<Take, ReturnType<typeof liftsOf>>();

/** How the parts of the source meet the floor, for the target to do likewise. */
export function touchesOf({ source, target, scale, legs, arms }: Pairing, take: Take): Touches {
  const { size } = source.body;
  const { poses, floor } = take;
  const { hips, chest, head, knees, feet, undersides, elbows, palms } = source.surface;
  const { lifts, kneeling } = memoize(lifted, take, () => liftsOf(source, take));
  // A swimmer's origin is at the water's surface, and there is no floor to touch.
  const hasFloor = median([...(lifts.get(hips) ?? [])]) > -CLEAR;
  const isOnFloor = hasFloor && (take.isGrounded || min(lifts.get(hips) ?? []) < 0);
  const clear = new Float64Array(poses.count).fill(CLEAR);

  const touchOf = (own: Float64Array = clear, [on, off]: readonly [number, number] = NEAR.body): Touch => {
    const heightOf = (lift: number): number => target.body.rig.floor + scale * size * lift;
    // What sinks by an artist's slip is brought up to the floor.
    const wanted = own.map((lift) => Math.max(lift, isOnFloor ? 0 : Math.min(0, lift + DEEPEST_SLIP)));
    return {
      weights: wanted.map((lift) => (hasFloor ? smoothstep(off, on, Math.abs(lift)) : 0)),
      heights: wanted.map(heightOf),
      floors: wanted.map((lift) => (hasFloor ? heightOf(Math.min(0, lift)) : -Infinity)),
    };
  };
  return {
    hips: touchOf(lifts.get(hips)),
    chest: touchOf(lifts.get(chest)),
    head: touchOf(lifts.get(head)),
    knees: legs.map(({ twin }) => {
      const touch = touchOf(lifts.get(knees[twin]));
      return { ...touch, weights: touch.weights.map((weight, k) => weight * kneeling[twin][k]) };
    }),
    feet: legs.map(({ twin }) =>
      touchOf(
        tabulate(poses.count, (k) => (take.feet[twin].lows[3 * k + 1] - floor) / size),
        NEAR.foot,
      ),
    ),
    tilts: legs.map(({ twin }) => {
      const [whole = clear, underside = clear] = [feet[twin], undersides[twin]].map((part) => lifts.get(part));
      return undersides[twin].length
        ? underside.map((lift, k) => scale * size * (lift - whole[k]))
        : clear.map(() => 0);
    }),
    down: legs.map(({ twin }) => take.feet[twin].down),
    elbows: arms.map((twin = -1) => touchOf(lifts.get(elbows[twin]))),
    hands: arms.map((twin = -1) => touchOf(lifts.get(palms[twin]))),
  };
}

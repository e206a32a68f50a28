import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { max, square } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { longestSweep } from '../gait/reach.ts';
import type { Stride } from '../gait/stride.ts';
import { onSample, type Seconds, type Timeline } from '../timeline.ts';
import { type Trajectory, toRoot, toWorld } from '../trajectory.ts';

/** Shares of its longest sweep that a leg may use, along the body and across it. A person's lunges, where others would sprawl. */
const REACH = { upright: [1, 1.25], other: [0.85, 0.75] };
/** Nor does it go far past what its loops use: a leg that is modelled bent could reach out only by lying down. */
const UNPROVEN = 1.35;
/** A foot lands no farther from its home than this share of its reach. */
const LANDING_REACH = 0.85;

const WAY = new Vector3();

/** How far a leg lets its foot be from its home, as the body goes along a trajectory. A home is in root space. */
export interface Tether {
  /** The share of its reach that a place in the world takes at some time. */
  strainAt(time: Seconds, place: Vector3, home: Vector3): number;
  /** Brings a place, in place, to where the foot could land on it at some time. */
  drawIn(time: Seconds, place: Vector3, home: Vector3): void;
  /** When, between two times, the body gets out of reach of a place. */
  outrun(place: Vector3, home: Vector3, since: Seconds, until: Seconds): Seconds;
}

/** @param loops Prove as much reach as they use. */
export function tetherOf(
  body: Body,
  leg: BodyLeg,
  loops: readonly Stride[],
  timeline: Timeline,
  root: Trajectory,
): Tether {
  const { interval } = timeline;
  const proven = max(loops.map(({ step, stanceShare }) => step.length() * stanceShare));
  const [ahead, aside] = REACH[leg.build === 'upright' ? 'upright' : 'other'];
  const [longest, widest] = [body.forward, body.left].map((way) => longestSweep(body, leg, way));
  const along = Math.max(
    proven,
    Math.min(ahead * longest, proven ? Math.max(UNPROVEN * proven, longest / 2) : Infinity),
  );
  const across = Math.min(aside * widest, along);
  const most = Math.max(LANDING_REACH, proven / along);
  // A person rises on the toes of a trailing foot, but a paw would pull the whole body down.
  const trail = leg.build === 'upright' ? 1 : LANDING_REACH;
  const strainAt: Tether['strainAt'] = (time, place, home) => {
    const way = toRoot(root, time / interval, WAY.copy(place)).sub(home);
    return 2 * Math.sqrt(square(way.dot(body.forward) / along) + square(way.dot(body.left) / across));
  };
  return {
    strainAt,
    drawIn(time, place, home) {
      place.lerp(toWorld(root, time / interval, home.clone()), 1 - most / Math.max(most, strainAt(time, place, home)));
    },
    outrun(place, home, since, until) {
      let time = since;
      while (time < until - interval / 2 && strainAt(time + interval, place, home) <= trail) time += interval;
      return onSample(timeline, time);
    },
  };
}

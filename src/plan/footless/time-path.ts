import { indexIn, lookUp } from '../../math/curves.ts';
import { range, sum, tabulate } from '../../math/scalar.ts';
import { GaitbakeError } from '../../support/error.ts';
import type { Seconds } from '../timeline.ts';

/** A point of a path: how far along it is, the speed from there on, and the seconds to wait there. */
interface Cue {
  distance: number;
  speed?: number;
  wait?: number;
}

/** How a path is to be travelled. */
interface TimingRequest {
  /** The speed until a cue gives one. */
  speed: number;
  /** Of the whole, which then sets that speed. */
  duration?: Seconds;
  /** Whether it starts from rest, and whether it comes to rest. */
  starts: boolean;
  stops: boolean;
  /** Seconds that a change of speed takes. */
  easing: Seconds;
}

/** How far along a path a body is at each time. */
interface PathTiming {
  duration: Seconds;
  /** The speed where no cue gives one. */
  speed: number;
  distanceAt(time: Seconds): number;
}

const TAPS = 32;

/** Goes from cue to cue, each at its speed, with the changes eased. */
export function timePath(cues: readonly Cue[], { speed, duration, starts, stops, easing }: TimingRequest): PathTiming {
  let given: number | undefined;
  const legs = cues.slice(1).map(({ distance }, i) => {
    given = cues[i].speed ?? given;
    return { length: distance - cues[i].distance, speed: given };
  });
  const last = cues.length - 1;
  // Easing takes half its time from each end of a halt.
  const halts = cues.map(({ wait = 0 }, i) => {
    const isEnd = i === 0 || i === last;
    return wait || (i === 0 && starts) || (i === last && stops) ? wait + (isEnd ? easing / 2 : easing) : 0;
  });
  const fixed = sum(halts) + sum(legs.map((leg) => (leg.speed ? leg.length / leg.speed : 0)));
  const free = sum(legs.map((leg) => (leg.speed ? 0 : leg.length)));
  if (duration !== undefined && (duration <= fixed || !free)) {
    throw new GaitbakeError(
      `the path's own speeds and waits take ${fixed.toFixed(2)} s${free ? '' : ', and leave no speed to choose'}`,
      free ? 'Give a longer --path-duration.' : 'Leave out --path-duration.',
    );
  }
  const own = duration === undefined ? speed : free / (duration - fixed);
  const [times, distances] = [[0], [cues[0].distance]];
  const goOn = (seconds: number, length: number): void => {
    if (!seconds) return;
    times.push(times[times.length - 1] + seconds);
    distances.push(distances[distances.length - 1] + length);
  };
  halts.forEach((halt, i) => {
    goOn(halt, 0);
    if (i < last) goOn(legs[i].length / (legs[i].speed ?? own), legs[i].length);
  });
  const shares = range(TAPS, (tap) => (tap + 0.5) / TAPS - 0.5);
  const weights = tabulate(TAPS, (tap) => Math.cos(Math.PI * shares[tap]));
  return {
    duration: times[times.length - 1],
    speed: own,
    distanceAt: (time) =>
      sum(shares.map((share, tap) => weights[tap] * lookUp(distances, indexIn(times, time + share * easing)))) /
      sum(weights),
  };
}

import { carriedAt, travelOf } from '../core/travel.ts';
import { tidy } from '../math/rounding.ts';
import { radians, range } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { turnLevel } from '../math/vector.ts';
import type { Graph, Move } from './graph.ts';
import type { OwnClip } from './states.ts';

/** A velocity has been reached once this share of the change is left. */
const SETTLED = 0.1;

/** The longest span of a clip for which no foot is down. */
function flightOf({ metadata, duration }: OwnClip): Move['flight'] {
  let [longest, start] = [{ start: 0, end: 0 }, 0];
  const end = tidy(duration);
  for (const contact of [...metadata.contacts.toSorted((a, b) => a.start - b.start), { start: end, end }]) {
    if (contact.start - start > longest.end - longest.start) longest = { start, end: contact.start };
    start = Math.max(start, contact.end);
  }
  return longest;
}

/** `steps` are the travel in each of the clip's even intervals. */
function responseOf(steps: readonly Vector3[], duration: number): number {
  const last = steps[steps.length - 1];
  const change = last.distanceTo(steps[0]);
  if (change <= SETTLED * last.length()) return 0;
  return tidy(
    (duration * (steps.findLastIndex((step) => step.distanceTo(last) > SETTLED * change) + 1)) / steps.length,
  );
}

/** What a one-shot clip does, but for the states that it joins. Undefined if it does not say where it goes. */
export function courseOf(
  clip: OwnClip,
  { forward, centre }: Pick<Graph, 'forward' | 'centre'>,
): Omit<Move, 'name' | 'from' | 'to'> | undefined {
  const { name, duration, metadata } = clip;
  const { move: kind, rootMotion, contacts } = metadata;
  const whole = travelOf(metadata);
  // Before 1.2, root motion was in the keys alone. That of a jump is steady.
  if (!kind || (!whole.trajectory && kind !== 'jump')) return undefined;
  const count = whole.trajectory?.length ?? 2;
  const start = new Vector3(centre[0], 0, centre[1]);
  const places = range(count, (at) => {
    const place = start.clone().applyMatrix4(carriedAt(whole, (at / (count - 1)) * duration, duration));
    return turnLevel(place.sub(start).setY(0), -radians(forward));
  });
  const steps = places.slice(1).map((place, at) => place.clone().sub(places[at]));
  const rounded = (length: number): number => Number(length.toFixed(6)) + 0;
  let gone = 0;
  return {
    clip: name,
    duration,
    rootMotion,
    contacts,
    kind,
    travel: places.map(({ x, z }, at) => [rounded(-x), rounded(z), whole.trajectory?.[at][2] ?? 0]),
    distance: places.map((_, at) => {
      gone += steps[at - 1]?.length() ?? 0;
      return rounded(gone);
    }),
    response: kind === 'jump' || kind === 'pivot' ? 0 : responseOf(steps, duration),
    ...(kind === 'jump' && { flight: flightOf(clip) }),
  };
}

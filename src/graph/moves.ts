import { carriedAt, travelOf } from '../core/travel.ts';
import { rounded, tidy } from '../math/rounding.ts';
import { radians, range } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { turnLevel } from '../math/vector.ts';
import type { Graph, Move, OwnClip } from './graph.ts';

/** A velocity has been reached once this share of the change is left. */
const SETTLED = 0.1;
/** The points that stand for a steady curve. */
const CURVE_POINTS = 33;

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

function responseOf(travel: Move['travel'], duration: number): number {
  const steps = travel.slice(1).map(([x, z], at) => new Vector3(x - travel[at][0], 0, z - travel[at][1]));
  const last = steps[steps.length - 1];
  const change = last.distanceTo(steps[0]);
  if (change <= SETTLED * last.length()) return 0;
  return tidy(
    (duration * (steps.findLastIndex((step) => step.distanceTo(last) > SETTLED * change) + 1)) / steps.length,
  );
}

type Frame = Pick<Graph, 'forward' | 'centre'>;

/** Where a clip takes the character. */
export function pathOf({ duration, metadata }: OwnClip, { forward, centre }: Frame): Pick<Move, 'travel' | 'distance'> {
  const whole = travelOf(metadata);
  const count = whole.trajectory?.length ?? (metadata.turnRate ? CURVE_POINTS : 2);
  const start = new Vector3(centre[0], 0, centre[1]);
  const times = range(count, (at) => (duration * at) / (count - 1));
  const places = times.map((time) =>
    turnLevel(
      start
        .clone()
        .applyMatrix4(carriedAt(whole, time, duration))
        .sub(start)
        .setY(0),
      -radians(forward),
    ),
  );
  const turnAt = (at: number): number => whole.trajectory?.[at][2] ?? (metadata.turnRate ?? 0) * times[at];
  let gone = 0;
  return {
    travel: places.map(({ x, z }, at) => [rounded(-x), rounded(z), rounded(turnAt(at))]),
    distance: places.map((place, at) => {
      gone += place.distanceTo(places[at - 1] ?? place);
      return rounded(gone);
    }),
  };
}

/** What a one-shot clip does, but for the states that it joins. Undefined if it does not say where it goes. */
export function moveOf(clip: OwnClip, frame: Frame): Omit<Move, 'name' | 'from' | 'to'> | undefined {
  const { name, duration, metadata } = clip;
  const { move: kind, rootMotion, contacts } = metadata;
  // Before 1.2, root motion was in the keys alone. That of a jump is steady.
  if (!kind || (!travelOf(metadata).trajectory && kind !== 'jump')) return undefined;
  const path = pathOf(clip, frame);
  return {
    clip: name,
    duration,
    rootMotion,
    contacts,
    kind,
    ...path,
    response: kind === 'jump' || kind === 'pivot' ? 0 : responseOf(path.travel, duration),
    ...(kind === 'jump' && { flight: flightOf(clip) }),
  };
}

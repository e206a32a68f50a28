import type { PageClip } from '../page/data.ts';

/** A foot's whole time on the ground. `start` is negative for one that began in the lap before. */
interface Step {
  leg: number;
  start: number;
  /** When the foot is most surely flat. */
  middle: number;
}

/** Seconds. */
const SEAM = 1e-3;

/** A clip's contacts in order of time, with the two halves of one that crosses the loop's seam joined. */
export function stepsOf({ contacts, duration, loop }: PageClip): Step[] {
  const steps = contacts.flatMap((contact): Step[] => {
    const others = loop ? contacts.filter((other) => other !== contact && other.leg === contact.leg) : [];
    if (contact.end > duration - SEAM && others.some(({ start }) => start < SEAM)) return [];
    const earlier = contact.start < SEAM ? others.find(({ end }) => end > duration - SEAM) : undefined;
    const start = earlier ? earlier.start - duration : contact.start;
    return [{ leg: contact.leg, start, middle: start + 0.4 * (contact.end - start) }];
  });
  return steps.sort((a, b) => a.start - b.start);
}

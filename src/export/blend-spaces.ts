import { type Graph, leadOf, type State } from '../graph/graph.ts';
import { tidy } from '../math/rounding.ts';

/** A clip in a blend space whose axes are the character's velocity. */
export interface Sample {
  clip: string;
  /** Units per second. */
  right: number;
  forward: number;
  /** How much faster than itself it plays. */
  rate: number;
}

/** Shares of a gait's speed. A blend of two neighbours is within 3% of its place's. */
const PACES = [1, 0.7, 0.5, 0.35, 0.25];

/**
 * A state's samples for Unity and Unreal, which lock no feet. Both play a blend for the mean of its samples' lengths, so a
 * long idle would slow a walk at half speed to a crawl. Its square hips would also turn a strafe's steps off their line.
 * So slower travel is the loops played more slowly, and only the slowest is mixed with the idle at the origin.
 */
export function samplesOf({ states }: Graph, state: State): Sample[] {
  const lead = leadOf(state);
  const rings = (state.kind === 'travel' ? PACES : [1]).flatMap((pace) =>
    state.loops.map(({ clip, duration, position }) => {
      // A ring's samples have one length.
      const rate = (pace * Math.fround(duration)) / Math.fround(lead.duration);
      return { clip, right: tidy(rate * position[0]), forward: tidy(rate * position[1]), rate: tidy(rate) };
    }),
  );
  const idle = states.find(({ name }) => name === state.idle)?.loops[0];
  return idle ? [...rings, { clip: idle.clip, right: 0, forward: 0, rate: 1 }] : rings;
}

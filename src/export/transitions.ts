import { type Graph, type Join, leadOf, type Move, type State } from '../graph/graph.ts';
import { tidy } from '../math/rounding.ts';

export interface Transition {
  from: string;
  to: string;
  /** Whether it waits for the trigger that has the name of `to`. */
  isTriggered: boolean;
  /** Of the cross-fade. */
  seconds: number;
  /** The share of `from` at which it may begin, or 0 for any. */
  exitTime: number;
  /** The share of `to` at which that begins. */
  offset: number;
}

/** Seconds. */
const FADE = 0.2;
const QUICK_FADE = 0.1;
/** Unity tests an exit time on every lap only if it is under 1. */
const END_OF_LAP = 0.999;

/** The graph's joins for a state machine that cross-fades, as an engine's own does. */
export function transitionsOf({ states, moves }: Graph): Transition[] {
  const stateOf = (join: Join): State => states.find(({ name }) => name === join.state) as State;
  const shareOf = (join: Join): number => {
    const { cycle, duration } = leadOf(stateOf(join));
    return tidy((join.phase * cycle) / duration);
  };
  const fades = (from: string, but: string): Transition[] =>
    states
      .filter(({ name }) => name !== but)
      .map(({ name }) => ({ from, to: name, isTriggered: true, seconds: FADE, exitTime: 0, offset: 0 }));
  const joins = ({ name, kind, from, to }: Move): Transition[] => {
    // With no foot locks, a move keeps the feet planted only from its own phase of a gait. A jump cannot wait.
    const waits = stateOf(from).kind === 'travel' && kind !== 'jump';
    const entry = waits ? { seconds: 0, exitTime: shareOf(from) || END_OF_LAP } : { seconds: QUICK_FADE, exitTime: 0 };
    return [
      { from: from.state, to: name, isTriggered: true, ...entry, offset: 0 },
      { from: name, to: to.state, isTriggered: false, seconds: 0, exitTime: 1, offset: shareOf(to) },
      ...fades(name, to.state),
    ];
  };
  return [...states.flatMap(({ name }) => fades(name, name)), ...moves.flatMap(joins)];
}

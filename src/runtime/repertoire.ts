// The graph with its names resolved: states and moves that hold their clips, grouped by variant.
import { type Graph, type Loop, leadOf, type Move, type State } from '../graph/graph.ts';
import { type Gait as GaitOf, type Repertoire as RepertoireOf, repertoiresOf } from '../graph/repertoire.ts';
import { max, radians } from '../math/scalar.ts';
import { Path } from './path.ts';
import type { BoundClip } from './pose/bound-clip.ts';

export interface BoundState extends State {
  /** One for each loop. */
  clips: BoundClip[];
  /** The loop that is nearest to straight ahead, and its clip. */
  lead: Loop;
  leadClip: BoundClip;
  /** Those that leave it. */
  moves: BoundMove[];
  /** Only to travel. */
  owner?: Gait;
}

export interface BoundMove extends Move {
  bound: BoundClip;
  path: Path;
  /** When its last foot leaves the ground. */
  lastContact: number;
  source: BoundState;
  target: BoundState;
}

export type Gait = GaitOf<BoundState>;
export type Repertoire = RepertoireOf<BoundState, BoundMove>;

/** By variant. Under `undefined` is the plain set. */
export function bindGraph(
  { states, moves, forward }: Graph,
  clips: ReadonlyMap<string, BoundClip>,
): Map<string | undefined, Repertoire> {
  const clipOf = ({ clip }: { clip: string }): BoundClip => clips.get(clip) as BoundClip;
  const bound = new Map(
    states.map((state): [string, BoundState] => [
      state.name,
      { ...state, clips: state.loops.map(clipOf), lead: leadOf(state), leadClip: clipOf(leadOf(state)), moves: [] },
    ]),
  );
  for (const move of moves) {
    const [source, target] = [move.from, move.to].map(({ state }) => bound.get(state) as BoundState);
    const path = new Path(move, radians(forward));
    const lastContact = max([0, ...move.contacts.map(({ end }) => end)]);
    source.moves.push({ ...move, bound: clipOf(move), path, lastContact, source, target });
  }
  const all = [...bound.values()];
  const repertoires = repertoiresOf({ states: all, moves: all.flatMap((state) => state.moves) });
  for (const gait of [...repertoires.values()].flatMap(({ gaits }) => [...gaits.values()]))
    for (const arc of gait.arcs) arc.owner = gait;
  return repertoires;
}

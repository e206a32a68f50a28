// A graph's states and moves, grouped as a controller chooses among them. `S` and `M` may carry more, such as their clips.
import { type Join, leadOf, type Medium, type Move, type State } from './graph.ts';

export interface Gait<S extends State = State> {
  name: string;
  medium: Medium;
  /** Whether it has no footsteps to plant, and so goes only the way that it points. */
  isFootless: boolean;
  /** Of its loop that is nearest to straight ahead. */
  speed: number;
  arcs: S[];
  idle?: S;
  /** Its own loops that curve, and for a flier the gait in which it comes down. */
  turns: S[];
  glide?: Gait<S>;
}

/** What the character can do in one variant. What that lacks, other than its idle, comes from the plain set. */
export interface Repertoire<S extends State = State, M extends Move = Move> {
  /** By name, from the slowest to the fastest, and those that are chosen by speed. */
  gaits: Map<string, Gait<S>>;
  usual: Gait<S>[];
  /** Where it rests when no gait is named. Without an idle it is a loop that moves, and the mean pose of that stands in. */
  rest: S;
  fall?: S;
  /** Loops that turn on the spot. */
  turns: S[];
  /** The jumps whose whole arc is in their clips, and the moves into a fall and out of it. */
  jumps: M[];
  takeOffs: M[];
  landings: M[];
}

function gaitsOf<S extends State>(states: readonly S[]): Gait<S>[] {
  const travel = states.filter(({ kind }) => kind === 'travel');
  const gaits = [...new Set(travel.map(({ gait }) => gait))].map((name): Gait<S> => {
    const arcs = travel.filter(({ gait }) => gait === name);
    const { speed, contacts } = leadOf({ loops: arcs.flatMap(({ loops }) => loops) });
    return {
      name,
      medium: arcs[0].medium,
      isFootless: !contacts.length,
      speed,
      arcs,
      idle: states.find((state) => state.name === arcs[0].idle),
      turns: states.filter((state) => state.kind === 'turn' && state.gait === name),
    };
  });
  for (const gait of gaits) if (gait.name === 'fly') gait.glide = gaits.find(({ name }) => name === 'glide');
  return gaits;
}

const firstFilled = <Item>(...lists: (Item[] | undefined)[]): Item[] => lists.find((list) => list?.length) ?? [];

function repertoireOf<S extends State, M extends Move>(
  states: readonly S[],
  moves: readonly M[],
  plain?: Repertoire<S, M>,
): Repertoire<S, M> | undefined {
  const own = gaitsOf(states);
  const lacking = [...(plain?.gaits.values() ?? [])].filter(({ name }) => !own.some((gait) => gait.name === name));
  const chosen = own.filter(({ arcs }) => arcs[0].isUsual);
  const usual = firstFilled(
    chosen.filter(({ medium }) => medium === 'ground'),
    chosen,
    plain?.usual,
    own,
  );
  const idles = states.filter(({ kind }) => kind === 'idle');
  const turns = states.filter(({ kind, gait }) => kind === 'turn' && !own.some(({ name }) => name === gait));
  const [slowest] = usual.filter((gait) => own.includes(gait));
  const rest = slowest ? (slowest.idle ?? slowest.arcs[0]) : (idles.find(({ gait }) => gait === 'idle') ?? idles[0]);
  if (!rest && !own.length && !turns.length) return plain;
  const kindOf = (join: Join): string | undefined => states.find(({ name }) => name === join.state)?.kind;
  const jumps = moves.filter(({ kind, from }) => kind === 'jump' && kindOf(from));
  const jumpsWith = (fromFall: boolean, toFall: boolean): M[] =>
    jumps.filter(({ from, to }) => (kindOf(from) === 'fall') === fromFall && (kindOf(to) === 'fall') === toFall);
  return {
    gaits: new Map([...own, ...lacking].sort((a, b) => a.speed - b.speed).map((gait) => [gait.name, gait])),
    usual,
    rest: rest ?? plain?.rest ?? turns[0],
    fall: states.find(({ kind }) => kind === 'fall') ?? plain?.fall,
    turns,
    jumps: firstFilled(jumpsWith(false, false), plain?.jumps),
    takeOffs: firstFilled(jumpsWith(false, true), plain?.takeOffs),
    landings: firstFilled(jumpsWith(true, false), plain?.landings),
  };
}

/** By variant. Under `undefined` is the plain set, or where there is none the first variant. */
export function repertoiresOf<S extends State, M extends Move>({
  states,
  moves,
}: {
  states: readonly S[];
  moves: readonly M[];
}): Map<string | undefined, Repertoire<S, M>> {
  const repertoires = new Map<string | undefined, Repertoire<S, M>>();
  for (const variant of new Set([undefined, ...states.map((state) => state.variant)])) {
    const own = states.filter((state) => state.variant === variant);
    const repertoire = repertoireOf(own, moves, repertoires.get(undefined));
    if (repertoire) repertoires.set(variant, repertoire);
    if (repertoire && !repertoires.has(undefined)) repertoires.set(undefined, repertoire);
  }
  return repertoires;
}

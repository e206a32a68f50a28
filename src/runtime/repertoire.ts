// The graph with its names resolved: states and moves that hold their clips, grouped by variant.
import { type Graph, type Loop, leadOf, type Medium, type Move, type State } from '../graph/graph.ts';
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

export interface Gait {
  name: string;
  medium: Medium;
  /** Whether it has no footsteps to plant, and so goes only the way that it points. */
  isFootless: boolean;
  /** Of its loop that is nearest to straight ahead. */
  speed: number;
  arcs: BoundState[];
  idle?: BoundState;
  /** Its own loops that curve, and for a flier the gait in which it comes down. */
  turns: BoundState[];
  glide?: Gait;
}

/** What the character can do in one variant. What that lacks, other than its idle, comes from the plain set. */
export interface Repertoire {
  /** By name, from the slowest to the fastest, and those that are chosen by speed. */
  gaits: Map<string, Gait>;
  usual: Gait[];
  /** Where it rests when no gait is named. Without an idle it is a loop that moves, and the mean pose of that stands in. */
  rest: BoundState;
  fall?: BoundState;
  /** Loops that turn on the spot. */
  turns: BoundState[];
  /** The jumps whose whole arc is in their clips, and the moves into a fall and out of it. */
  jumps: BoundMove[];
  takeOffs: BoundMove[];
  landings: BoundMove[];
}

function bindStates({ states, moves, forward }: Graph, clips: ReadonlyMap<string, BoundClip>): BoundState[] {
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
  return [...bound.values()];
}

function gaitsOf(states: readonly BoundState[]): Gait[] {
  const travel = states.filter(({ kind }) => kind === 'travel');
  const gaits = [...new Set(travel.map(({ gait }) => gait))].map((name) => {
    const arcs = travel.filter(({ gait }) => gait === name);
    const { speed, contacts } = leadOf({ loops: arcs.flatMap(({ loops }) => loops) });
    const gait: Gait = {
      name,
      medium: arcs[0].medium,
      isFootless: !contacts.length,
      speed,
      arcs,
      idle: states.find((state) => state.name === arcs[0].idle),
      turns: states.filter((state) => state.kind === 'turn' && state.gait === name),
    };
    for (const arc of arcs) arc.owner = gait;
    return gait;
  });
  for (const gait of gaits) if (gait.name === 'fly') gait.glide = gaits.find(({ name }) => name === 'glide');
  return gaits;
}

const firstFilled = <Item>(...lists: (Item[] | undefined)[]): Item[] => lists.find((list) => list?.length) ?? [];

function repertoireOf(states: readonly BoundState[], plain?: Repertoire): Repertoire | undefined {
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
  const jumps = states.flatMap(({ moves }) => moves.filter(({ kind }) => kind === 'jump'));
  const jumpsWith = (fromFall: boolean, toFall: boolean): BoundMove[] =>
    jumps.filter(({ source, target }) => (source.kind === 'fall') === fromFall && (target.kind === 'fall') === toFall);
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
export function repertoiresOf(
  graph: Graph,
  clips: ReadonlyMap<string, BoundClip>,
): Map<string | undefined, Repertoire> {
  const states = bindStates(graph, clips);
  const repertoires = new Map<string | undefined, Repertoire>();
  for (const variant of new Set([undefined, ...states.map((state) => state.variant)])) {
    const own = states.filter((state) => state.variant === variant);
    const repertoire = repertoireOf(own, repertoires.get(undefined));
    if (repertoire) repertoires.set(variant, repertoire);
    if (repertoire && !repertoires.has(undefined)) repertoires.set(undefined, repertoire);
  }
  return repertoires;
}

// The graph as Godot's script reads it: by name, in radians, under Godot's names for the clips, and with nothing absent.
import type { Body } from '../../body/body.ts';
import type { Character } from '../../core/character.ts';
import type { Clip } from '../../core/clip.ts';
import { positionOf } from '../../core/skeleton.ts';
import { type Graph, type Loop, leadOf, type State } from '../../graph/graph.ts';
import { max, radians } from '../../math/scalar.ts';
import { gravityFor } from '../../plan/gait/pace.ts';
import { figureOf, rounded } from './figure.ts';

/** For a person, in seconds: √(leg / gravity), and the response where nothing says otherwise. */
const PERSON = { time: 0.308, response: 0.3 };

const byName = <Item extends { name: string }, Value>(items: readonly Item[], describe: (item: Item) => Value) =>
  Object.fromEntries(items.map((item) => [item.name, describe(item)]));

const firstFilled = <Item>(...lists: Item[][]): Item[] => lists.find(({ length }) => length) ?? [];

/** What the character can do in one variant, as names. What that lacks comes from the plain set. */
function variantOf({ states, moves }: Graph, variant?: string) {
  const [own, plain] = [variant, undefined].map((wanted) => states.filter((state) => state.variant === wanted));
  const either = (isWanted: (state: State) => boolean): State[] =>
    firstFilled(own.filter(isWanted), plain.filter(isWanted));
  const namesOf = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);
  const gaitsOf = (arcs: readonly State[]): string[] => [...new Set(arcs.map(({ gait }) => gait))];
  const travel = states.filter((state) => state.kind === 'travel' && (own.includes(state) || plain.includes(state)));
  const usual = firstFilled(
    either(({ isUsual, medium }) => Boolean(isUsual) && medium === 'ground'),
    either(({ isUsual }) => Boolean(isUsual)),
    travel,
  );
  const idle =
    own.find(({ kind, gait }) => kind === 'idle' && gait === 'idle') ?? own.find(({ kind }) => kind === 'idle');
  const isFall = (name: string): boolean => states.some((state) => state.name === name && state.kind === 'fall');
  const jumps = (fromFall: boolean, toFall: boolean): string[] => {
    const fitting = moves.filter(
      ({ kind, from, to }) => kind === 'jump' && isFall(from.state) === fromFall && isFall(to.state) === toFall,
    );
    return namesOf(
      firstFilled(...[own, plain].map((set) => fitting.filter(({ from }) => namesOf(set).includes(from.state)))),
    );
  };
  return {
    gaits: Object.fromEntries(
      gaitsOf(travel).map((gait) => [gait, namesOf(either((state) => state.kind === 'travel' && state.gait === gait))]),
    ),
    usual: gaitsOf(usual),
    rest: (own.includes(usual[0]) ? usual[0].idle : idle?.name) ?? usual[0]?.idle ?? (usual[0] ?? own[0]).name,
    fall: either(({ kind }) => kind === 'fall')[0]?.name ?? '',
    turns: namesOf(own.filter(({ kind, gait }) => kind === 'turn' && gait === 'turn')),
    jumps: jumps(false, false),
    take_offs: jumps(false, true),
    landings: jumps(true, false),
  };
}

/** In a blend space every loop is stretched to the length of the lead, and so goes faster or slower. */
export const positionIn = (state: State, { position, duration }: Loop): number[] =>
  position.map((part) => rounded((part * duration) / leadOf(state).duration));

export function graphDataOf(
  character: Character,
  body: Body,
  clips: readonly Clip[],
  graph: Graph,
  nameOf: (clip: string) => string,
) {
  const { data, footstepsOf } = figureOf(character, body, graph.body);
  const clipOf = (name: string): Clip => clips.find((clip) => clip.name === name) as Clip;
  const stateOf = (state: State) => {
    const { name, kind, gait, medium, idle = '' } = state;
    const lead = leadOf(state);
    const loops = state.loops.map((loop) => ({
      bearing: rounded(radians(loop.bearing)),
      position: positionIn(state, loop),
      speed: rounded((loop.speed * loop.duration) / lead.duration),
      turn_rate: rounded(radians(loop.turnRate)),
      duration: rounded(loop.duration),
      ...footstepsOf(clipOf(loop.clip), kind === 'idle'),
    }));
    const footless = kind === 'travel' && !lead.contacts.length;
    return {
      name,
      kind,
      gait,
      medium,
      idle,
      footless,
      is_rear: lead.bearing >= 90 && state.loops.some(({ bearing }) => bearing > 90),
      cycle: rounded(lead.cycle),
      lead: state.loops.indexOf(lead),
      loops,
    };
  };
  const { size, forward, centre, armature, legs } = body;
  const gravity = gravityFor(body);
  const tempo = Math.sqrt(size / gravity) / PERSON.time;
  const reaches = legs.map(({ limb }) => Math.abs(positionOf(armature.world[limb.joints[0]]).sub(centre).dot(forward)));
  const variants = [...new Set(graph.states.map(({ variant }) => variant))];
  return {
    size: rounded(size),
    gravity: rounded(gravity),
    tempo: rounded(tempo),
    // How far the legs of a long body are ahead of its centre, in sizes.
    overhang: rounded(legs.length > 2 ? max(reaches) / size : 0),
    response: rounded(
      graph.response ?? (graph.moves.find(({ kind }) => kind === 'start')?.response || PERSON.response * tempo),
    ),
    ...data,
    variants: {
      '': variantOf(graph, variants.includes(undefined) ? undefined : variants[0]),
      ...Object.fromEntries(variants.flatMap((variant) => (variant ? [[variant, variantOf(graph, variant)]] : []))),
    },
    clips: Object.fromEntries(
      [...graph.states.flatMap(({ loops }) => loops), ...graph.moves].map((played) => [
        nameOf(played.clip),
        { loop: 'cycle' in played, root_motion: played.rootMotion },
      ]),
    ),
    states: byName(graph.states, stateOf),
    moves: byName(graph.moves, ({ name, kind, clip, from, to, duration, response, flight, travel, distance }) => {
      const { contacts, feet } = footstepsOf(clipOf(clip), false);
      return {
        ...{ name, kind, from: from.state, to: to.state, phase: to.phase, duration: rounded(duration), response },
        flight: flight ? [flight.start, flight.end] : [],
        turns: travel.map(([, , turn]) => rounded(radians(turn))),
        distance,
        contacts,
        feet,
      };
    }),
  };
}

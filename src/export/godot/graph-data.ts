// The graph as Godot's script reads it: by name, in radians, under Godot's names for the clips, and with nothing absent.
import type { Body } from '../../body/body.ts';
import type { Character } from '../../core/character.ts';
import type { Clip } from '../../core/clip.ts';
import { type Graph, type Loop, leadOf, type State } from '../../graph/graph.ts';
import { PERSON, proportionsOf } from '../../graph/proportions.ts';
import { type Repertoire, repertoiresOf } from '../../graph/repertoire.ts';
import { rounded } from '../../math/rounding.ts';
import { max, radians } from '../../math/scalar.ts';
import { gravityFor } from '../../plan/gait/pace.ts';
import { figureOf } from './figure.ts';

const byName = <Item extends { name: string }, Value>(items: readonly Item[], describe: (item: Item) => Value) =>
  Object.fromEntries(items.map((item) => [item.name, describe(item)]));

const namesOf = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);

const variantOf = ({ gaits, usual, rest, fall, turns, jumps, takeOffs, landings }: Repertoire) => ({
  gaits: byName([...gaits.values()], ({ arcs }) => namesOf(arcs)),
  usual: namesOf(usual),
  rest: rest.name,
  fall: fall?.name ?? '',
  turns: namesOf(turns),
  jumps: namesOf(jumps),
  take_offs: namesOf(takeOffs),
  landings: namesOf(landings),
});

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
  const { tempo, overhang, bulk } = proportionsOf(
    { size, gravity, centre, ahead: forward },
    legs.map(({ limb, end }) => ({ hip: armature.origins[limb.joints[0]], end })),
  );
  return {
    size: rounded(size),
    gravity: rounded(gravity),
    tempo: rounded(tempo),
    overhang: rounded(overhang),
    bulk: rounded(bulk),
    response: rounded(
      graph.response ?? (graph.moves.find(({ kind }) => kind === 'start')?.response || PERSON.response * tempo),
    ),
    ...data,
    variants: Object.fromEntries([...repertoiresOf(graph)].map(([name = '', each]) => [name, variantOf(each)])),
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
        last_contact: max([0, ...contacts.flat(2)]),
        feet,
      };
    }),
  };
}

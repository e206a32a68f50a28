import { type Graph, leadOf, type State } from '../../graph/graph.ts';
import { rounded } from '../../math/rounding.ts';
import { max, range } from '../../math/scalar.ts';
import { SEAL } from '../editable.ts';
import { transitionsOf } from '../transitions.ts';
import { positionIn } from './graph-data.ts';
import { construct, literal, section, subResource } from './resource-text.ts';

/** Values of `AnimationNodeStateMachineTransition`'s enumerations. */
const AT_END = 2;
const BY_ITSELF = 2;

/** Gives Godot's name for a clip. */
type NameOf = (clip: string) => string;

function animationNode(id: string, name: string, stretchedTo?: number): string {
  return section(`sub_resource type="AnimationNodeAnimation" id="${id}"`, {
    animation: `&${literal(name)}`,
    ...(stretchedTo && {
      use_custom_timeline: true,
      timeline_length: rounded(stretchedTo),
      stretch_time_scale: true,
      loop_mode: 1,
    }),
  });
}

/** A fan of triangles about the idle; or for a single loop, a line from the idle at 0 to the loop at 1. */
function blendSpace({ states }: Graph, state: State, nameOf: NameOf): string[] {
  const { name: id, loops } = state;
  const lead = leadOf(state);
  const idle = states.find(({ name }) => name === state.idle)?.loops[0] ?? lead;
  const points = [[0, 0], ...loops.map((loop) => positionIn(state, loop))];
  const reach = max(points.flat().map(Math.abs));
  const isFan = loops.length > 1;
  const entries = points.flatMap((point, at) => [
    [`blend_point_${at}/node`, subResource(`${id}_at_${at}`)],
    [`blend_point_${at}/pos`, isFan ? construct('Vector2', ...point) : `${at}.0`],
  ]);
  const fan = {
    triangles: construct('PackedInt32Array', ...range(loops.length - 1, (at) => [0, at + 1, at + 2]).flat()),
    min_space: construct('Vector2', -reach, -reach),
    max_space: construct('Vector2', reach, reach),
    x_label: literal('right'),
    y_label: literal('forwards'),
  };
  return [
    animationNode(`${id}_at_0`, nameOf(idle.clip)),
    ...loops.map(({ clip, duration }, at) =>
      animationNode(`${id}_at_${at + 1}`, nameOf(clip), rounded(duration - lead.duration) ? lead.duration : undefined),
    ),
    section(`sub_resource type="AnimationNodeBlendSpace${isFan ? 2 : 1}D" id="${id}"`, {
      ...(isFan && { auto_triangles: false }),
      ...Object.fromEntries(entries),
      ...(isFan ? fan : { min_space: '0.0' }),
      sync: true,
    }),
  ];
}

/** A line for each member, down to the states and moves. */
function table(value: unknown, levels = 2): string {
  if (!levels || typeof value !== 'object' || Array.isArray(value)) return literal(value);
  return `{\n${Object.entries(Object(value))
    .map(([key, member]) => `${literal(key)}: ${table(member, levels - 1)}`)
    .join(',\n')}\n}`;
}

/** An `AnimationNodeStateMachine`, as the text of a .tres. `data` is kept with it, so that an edited script follows a new bake. */
export function treeText(graph: Graph, nameOf: NameOf, data: object): string {
  const { states, moves } = graph;
  const travel = states.filter(({ kind }) => kind === 'travel');
  const others = states.filter(({ kind }) => kind !== 'travel');
  const nodes = [
    ...others.map(({ name, loops }) => animationNode(name, nameOf(loops[0].clip))),
    ...travel.flatMap((state) => blendSpace(graph, state, nameOf)),
    ...moves.map(({ name, clip }) => animationNode(name, nameOf(clip))),
  ];
  const placed = [others, travel, moves].flatMap((group, column) =>
    group.flatMap(({ name }, row) => [
      [`states/${name}/node`, subResource(name)],
      [`states/${name}/position`, construct('Vector2', 400 + 350 * column, 200 + 80 * row)],
    ]),
  );
  // These are for the editor, and for a script of the user's that calls travel().
  const first = states.find(({ kind }) => kind !== 'fall') ?? states[0];
  const transitions = [
    { from: 'Start', to: first.name, properties: { advance_mode: BY_ITSELF } },
    ...transitionsOf(graph).map(({ from, to, isTriggered, seconds }) => ({
      from,
      to,
      properties: isTriggered ? { xfade_time: seconds } : { switch_mode: AT_END, advance_mode: BY_ITSELF },
    })),
  ];
  const idOf = (at: number): string => `${at}_transition`;
  return [
    section('gd_resource type="AnimationNodeStateMachine" format=3'),
    ...nodes,
    ...transitions.map(({ properties }, at) =>
      section(`sub_resource type="AnimationNodeStateMachineTransition" id="${idOf(at)}"`, properties),
    ),
    section('resource', {
      ...Object.fromEntries(placed),
      transitions: `[\n${transitions.map(({ from, to }, at) => `"${from}", "${to}", ${subResource(idOf(at))}`).join(',\n')}\n]`,
      'metadata/graph': table(data),
      'metadata/seal': literal(SEAL),
    }),
  ].join('\n');
}

import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { graphOf } from '../../src/graph/build.ts';
import { bake } from '../../src/index.ts';
import { motionOf } from '../support/motion.ts';

const loop = (name, gait, direction, velocity, more = {}, duration = 1) => ({
  name,
  duration,
  metadata: { gait, direction, velocity, rootMotion: false, loop: true, cycles: 1, contacts: [], ...more },
});
const outline = ({ states }) =>
  states.map(({ name, idle, loops }) => [name, idle, ...loops.map(({ bearing }) => bearing)]);

describe('the graph', () => {
  it('keeps the two halves of a gait together, whatever their durations', () => {
    const graph = graphOf([
      loop('run_forward', 'run', 'forward', [3, 0, 0]),
      loop('run_backward', 'run', 'backward', [-3, 0, 0], {}, 0.8),
      loop('run_left', 'run', 'left', [0, 0, -3]),
      loop('walk_forward', 'walk', 'forward', [1, 0, 0]),
    ]);
    expect(outline(graph)).toEqual([
      ['walk', undefined, 0],
      ['run', undefined, -90, 0],
      ['run_rear', undefined, 180],
    ]);
    expect(graph.forward).toBe(90);
    expect(graph.states[1].loops[0].position).toEqual([-3, 0]);
  });

  it('rests each variant and each style in its own idle', () => {
    const set = (prefix, more = {}) => [
      loop(`${prefix}idle`, 'idle', undefined, [0, 0, 0], more),
      loop(`${prefix}walk_forward`, 'walk', 'forward', [0, 0, 1], more),
    ];
    expect(outline(graphOf([...set(''), ...set('tired_'), ...set('armed_', { variant: 'armed' })])).slice(3)).toEqual([
      ['walk', 'idle', 0],
      ['walk_2', 'idle_2', 0],
      ['armed_walk', 'armed_idle', 0],
    ]);
  });

  it('has no state for a slope, a path or a clip from elsewhere', () => {
    const others = [{ groundGradient: [0, 0.2] }, { loop: false }, { gait: 'placed' }, { gait: 'retargeted' }];
    expect(graphOf(others.map((more) => loop('clip', 'walk', 'forward', [0, 0, 1], more))).states).toEqual([]);
  });

  it('has the same moves with root motion as in place, as quick as they were asked to be', async () => {
    const character = await buildCharacter('mannequin');
    const graphWith = async (rootMotion) => {
      const { bytes } = await bake(character, {
        directions: 'forward',
        moves: ['start', 'stop'],
        response: 0.4,
        rootMotion,
      });
      return graphOf((await motionOf(bytes)).clips);
    };
    const [inPlace, travelling] = [await graphWith(false), await graphWith(true)];
    expect(inPlace.moves.map(({ name, from, to }) => [name, from.state, to.state])).toEqual([
      ['walk_start', 'idle', 'walk'],
      ['walk_stop', 'walk', 'idle'],
      ['walk_stop_half', 'walk', 'idle'],
    ]);
    expect(travelling.moves.map(({ travel }) => travel)).toEqual(inPlace.moves.map(({ travel }) => travel));
    for (const { response } of inPlace.moves) expect(Math.abs(response - 0.4)).toBeLessThan(0.07);
  });

  it('reads a body of format 1, and leaves out one of a later format', () => {
    const body = JSON.parse(readFileSync('fixtures/formats/body-1.json', 'utf8'));
    const graphWith = (format) => graphOf([loop('idle', 'idle', undefined, [0, 0, 0], { body: { ...body, format } })]);
    expect(graphWith(1).body.legs.map(({ name }) => name)).toEqual(['left', 'right']);
    expect(graphWith(2).body).toBeUndefined();
  });
});

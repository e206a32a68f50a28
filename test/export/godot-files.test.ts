import { describe, expect, it } from 'vitest';
import { editableFile, SEAL } from '../../src/export/editable.ts';
import { importSettings } from '../../src/export/godot/import-settings.ts';
import { importWarnings } from '../../src/export/godot/importable.ts';
import { godotNames } from '../../src/export/godot/names.ts';
import { graphOf } from '../../src/graph/build.ts';

const textOf = ({ chunks }) => Buffer.concat(chunks).toString();

it.each([
  [
    ['walk-loop', 'Run_Loop', 'a_cycle.001', 'loop'],
    ['walk', 'Run', 'a_001', 'loop'],
  ],
  [
    ['idle', 'idle-loop'],
    ['idle', 'idle-loop'],
  ],
  [
    ['idle_loop', 'idle-loop'],
    ['idle_loop', 'idle'],
  ],
  [
    ['a:b', 'a/b', 'a[1], "x"-loop'],
    ['a_b', 'a_b2', 'a_1]_ _x_'],
  ],
])('Godot calls %j %j', (names, expected) => expect([...godotNames(names).values()]).toEqual(expected));

it('warns of what Godot cannot import, and of nothing else', () => {
  const warningsOf = (extensionsRequired, name) => importWarnings({ json: { extensionsRequired } }, name);
  expect(warningsOf(['KHR_texture_basisu', 'KHR_mesh_quantization'], 'a.glb')).toEqual([
    expect.stringContaining('requires KHR_mesh_quantization.'),
  ]);
  expect(warningsOf(undefined, 'a.VRM')).toEqual([expect.stringContaining('add-on')]);
  expect(warningsOf(['KHR_texture_basisu'], 'a.glb')).toEqual([]);
});

describe('import settings', () => {
  const { merge } = importSettings('hero.glb');
  const own = (subresources, fps = 30) =>
    `[remap]\n\nimporter="scene"\nuid="uid://abc"\n\n[params]\n\nnodes/root_name="a=b"\nanimation/fps=${fps}\n_subresources=${subresources}\ngltf/naming_version=1\n`;
  const subresourcesOf = (text) => JSON.parse(/_subresources=(.*)\r?\ngltf/s.exec(text)[1]);
  const player = 'PATH:AnimationPlayer';

  it.each([
    {},
    { materials: { 'a "}" nodes': { 'use_external/enabled': true }, nodes: {} } },
    { nodes: { 'PATH:Body': { 'optimizer/enabled': true } } },
    { meshes: {}, nodes: { [player]: { 'compression/page_size': 8 } } },
  ])('are added to %j, once, whatever the line ends', (before) => {
    for (const newline of ['\n', '\r\n']) {
      const { text, warning } = merge(own(JSON.stringify(before, null, 1)).replaceAll('\n', newline));
      const nodes = { ...before.nodes, [player]: { ...before.nodes?.[player], 'optimizer/enabled': false } };
      expect([subresourcesOf(text), warning]).toEqual([{ ...before, nodes }, undefined]);
      expect(text.replaceAll(newline, '\n').replace(/_subresources=.*\ngltf/s, '_subresources=\ngltf')).toBe(
        own('', 120),
      );
      expect(merge(text)).toEqual({});
    }
  });

  it("pass over Godot's own types, and keep a higher rate", () => {
    const rest = '"bones": {"map": Resource("res://a (1).tres"), "at": [Vector3(0, 1, 2)]}}';
    const { text } = merge(own(`{${rest}`, 240));
    expect(text).toContain(rest);
    expect(text).toContain('fps=240');
  });

  it('say which choices of the user they overrule, or cannot work with', () => {
    const { text, warning } = merge(
      `${own(`{"nodes": {"${player}": {"optimizer/enabled": true}}}`, 15)}nodes/root_scale=0.5\n`,
    );
    expect(warning).toMatch(/fps=15.*optimizer.*root_scale=0.5/);
    expect(text).toMatch(/fps=120.*false.*root_scale=0.5/s);
    expect(merge('[remap]\n\nimporter="skip"\n')).toEqual({ warning: expect.stringContaining('kept') });
  });

  it.each([own('{"nodes": {'), 'hello', `<<<<<<< ours\n${own('{}')}`])('refuse %j', (text) =>
    expect(() => merge(text)).toThrow('Mend it'),
  );
});

it('writes a file again until it is edited, and warns only once the edited file is out of date', () => {
  const [old, fresh] = ['a', 'b'].map((line) => editableFile('.gd', `# ${SEAL}\n${line}\n`));
  expect(fresh.merge(textOf(old))).toEqual({ text: textOf(fresh) });
  expect(fresh.merge(textOf(old).replaceAll('\n', '\r\n'))).toEqual({ text: textOf(fresh) });
  expect(fresh.merge(`${textOf(fresh)}mine`)).toEqual({});
  for (const theirs of [`${textOf(old)}mine`, 'all mine'])
    expect(fresh.merge(theirs)).toEqual({ warning: expect.stringContaining('kept'), stale: true });
});

it.each([
  ['forward', { walk: ['forward'] }],
  ['left right', { walk: ['left'], walk_2: ['right'] }],
  ['forward backward left right', { walk: ['left', 'forward', 'right'], walk_rear: ['backward'] }],
  ['left backward_left backward', { walk: ['left'], walk_rear: ['backward', 'backward_left', 'left'] }],
  ['left left_rear backward_left', { walk: ['left'], walk_rear: ['backward_left', 'left_rear'] }],
  ['forward forward', { walk: ['forward'], walk_2: ['forward'] }],
])('of the loops %s, only those that blend share a state', (directions, expected) => {
  const clips = directions.split(' ').map((direction) => ({
    name: direction,
    duration: 1,
    metadata: { gait: 'walk', direction, loop: true, velocity: [0, 0, 1] },
  }));
  const arcs = graphOf(clips).states.map(({ name, loops }) => [name, loops.map(({ clip }) => clip)]);
  expect(Object.fromEntries(arcs)).toEqual(expected);
});

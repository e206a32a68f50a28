import { Command } from 'commander';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tidyArguments } from '../../src/cli/arguments.ts';
import { addFlags } from '../../src/cli/flags.ts';
import { flagOf, GROUPS, type Group, OPTION_ROWS, OPTIONS } from '../../src/options/option-table.ts';
import { fuzzReader } from '../support/fuzz.ts';

function read(line: string) {
  const command = new Command().argument('[files...]').exitOverride();
  const flags = addFlags(command, Object.keys(GROUPS) as Group[]);
  command.parse(tidyArguments(line.split(' ')), { from: 'user' });
  return { ...flags, ...(command.args.length && { files: command.args }) };
}

test.each([
  ['--directions forward, left ,-45 a.glb', { directions: ['forward', 'left', -45], files: ['a.glb'] }],
  ['--directions=left, right --directions -45', { directions: ['left', 'right', -45] }],
  ['--start -3, -4', { start: [-3, -4] }],
  ['--terrain-height=−1,2 --terrain-size 30x20', { terrainHeight: [-1, 2], terrainSize: [30, 20] }],
  ['--FPS 29.97 --Root_Motion –feet Free', { fps: 29.97, rootMotion: true, feet: 'free' }],
  ['--gait walk, --no-root-motion', { gait: ['walk'], rootMotion: false }],
  ['--set a=1,b=-.5 --set a=2', { set: { a: 2, b: -0.5 } }],
  ['--probe left=mixamorig:LeftToe', { probe: { left: 'mixamorig:LeftToe' } }],
  ['--shard 2/4 -j2 --no-cache -o a, -- --B', { shard: [2, 4], jobs: 2, noCache: true, output: 'a,', files: ['--B'] }],
  ['--slope -15° --directions 45°,left', { slope: -15, directions: [45, 'left'] }],
  ['--set a = 1, b= -2 --set c =3 a.glb', { set: { a: 1, b: -2, c: 3 }, files: ['a.glb'] }],
  ['--start (1, -2) --terrain-height [0,2]', { start: [1, -2], terrainHeight: [0, 2] }],
  ['a, b.glb', { files: ['a,', 'b.glb'] }],
])('%s', (line, flags) => {
  expect(read(line)).toEqual(flags);
});

test.each(['30 x 20', '30 20', '30 , 20', ' 30×20 '])('--terrain-size "%s"', (typed) => {
  expect(OPTIONS.terrainSize.kind.fromText(typed, undefined)).toEqual([30, 20]);
});

test.each([
  ['--fps 0', '--fps cannot be "0". Give a number from 1 to 480.'],
  ['--cycles 1e9', '--cycles cannot be "1e9". Give a whole number from 1 to 1000.'],
  ['--speed 1,5', 'with a point for decimals'],
  ['--speed NaN', '--speed cannot be "NaN"'],
  ['--speed 1e999', '--speed cannot be'],
  ['--speed=', '--speed cannot be ""'],
  ['--start 3', 'Give two numbers, X,Z.'],
  ['--start 1,5;2,5', 'Give two numbers, X,Z.'],
  ['--set lean', 'Give KEY=VALUE'],
  ['--set lean=1,5', 'Give KEY=VALUE'],
  ['--shard 0/2', 'with I from 1 to N'],
  ['--shard 3/2', 'with I from 1 to N'],
  ['--response 0', 'Give a number from 0.05 to 5, or quick.'],
  [`--variant ${'a'.repeat(65)}`, 'Give a name of up to 64 characters.'],
  ['--feet stuck', 'Give planted or free.'],
  ['--gait ,', '--gait cannot be ","'],
])('%s is refused', (line, message) => {
  expect(() => read(line)).toThrow(message);
});

test('any value after any flag is refused with our own error, or is one that a settings file could hold', async () => {
  const rows = OPTION_ROWS.filter(([, { kind }]) => kind.placeholder);
  const pieces = fc.constantFrom('1', '0.5', '-', ',', '=', '/', '#', 'e999', 'NaN', 'quick', 'all', '__proto__', '°');
  const typed = fc.tuple(fc.constantFrom(...rows), fc.array(pieces, { minLength: 1, maxLength: 3 }));
  await fuzzReader(
    typed,
    0.2,
    ([[key], parts]) => read(`${flagOf(key)}=${parts.join('')}`),
    (flags, [[key]]) => {
      expect(Object.keys(flags)).toEqual([key]);
      // JSON has no NaN and no infinity.
      expect(JSON.stringify(flags)).not.toContain('null');
    },
  );
});

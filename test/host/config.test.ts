import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { settingsFinder } from '../../src/host/settings/config.ts';
import { parseConfig } from '../../src/host/settings/config-schema.ts';
import { loadOptions } from '../../src/host/settings/load-options.ts';
import { listRetargetFiles } from '../../src/host/settings/retarget-files.ts';
import { motionsOf } from '../../src/options/options.ts';
import { parseJson } from '../../src/support/text.ts';
import { scratchFolder } from '../support/cli.ts';
import { damagedText, fuzzReader } from '../support/fuzz.ts';

const SAMPLE = resolve('fixtures/settings');

async function motionsFor(config: object | string, flags = {}, file = 'a/b.glb') {
  const text = typeof config === 'string' ? config : JSON.stringify(config);
  const settings = await settingsFinder(flags)(join(scratchFolder({ 'gaitbake.config.json': text }), file));
  return motionsOf((await loadOptions(settings)).options);
}

test('the frozen sample: defaults, overrides, clips, styles and rigs', async () => {
  const settingsOf = (name: string) => settingsFinder({})(join(SAMPLE, name));
  const tired = { style: join(SAMPLE, 'tired.style.json'), directions: ['forward', 45] };
  const plain = { fps: 60, set: { armAmplitude: 20 }, clips: { '{name}': {}, 'tired_{direction}': tired } };
  expect(await settingsOf('heroes/old-ann.glb')).toEqual(plain);
  expect(await settingsOf('heroes/ann.glb')).toEqual({
    ...plain,
    fps: null,
    rootMotion: true,
    rig: { forward: [0, 0, 1] },
  });
  expect((await settingsOf('wild/creatures/big/fox.glb')).clips).toEqual({ '{name}': {}, trot: { gait: 'trot' } });
});

test('the frozen sample of a mirrored terrain', async () => {
  const settings = await settingsFinder({}, { config: join(SAMPLE, 'mirrored.config.json') })('a.glb');
  const { heightAt } = (await loadOptions(settings)).options.terrain!;
  expect([heightAt(2, -1), heightAt(1, -1), heightAt(2, 1)]).toEqual([0, 0.5, 2]);
});

test('the frozen sample of retargeting, a response and a variant', async () => {
  const settings = await settingsFinder({}, { config: join(SAMPLE, 'armed.config.json') })('a.glb');
  const formats = resolve('fixtures/formats');
  expect(await listRetargetFiles(settings.retarget)).toEqual([`${join(formats, 'legs.bvh')}#0`]);
  expect(settings).toMatchObject({ retargetRig: join(formats, 'rig-1.json'), response: 'quick' });
  expect(motionsOf(settings)).toMatchObject([{ gaits: ['sprint'], moves: ['cut'], response: 0.4, variant: 'armed' }]);
});

test('damaged settings give requests within the limits, or one of our errors', async () => {
  const pieces = ['null', '0', '9', '-', '"', '[]', '{}', ',', '#', '"quick"', ' ', 'x'.repeat(70)];
  const texts = damagedText(readFileSync(join(SAMPLE, 'armed.config.json'), 'utf8'), pieces, 1);
  const read = (text: string) => {
    const { defaults, clips } = parseConfig(parseJson(text));
    return motionsOf({ ...defaults, clips });
  };
  await fuzzReader(texts, 0.1, read, (motions) => {
    for (const { response = 'quick', variant = '' } of motions) {
      expect(response === 'quick' || (response >= 0.05 && response <= 5)).toBe(true);
      expect(variant.length).toBeLessThanOrEqual(64);
    }
  });
});

test('too many files to retarget are refused before any is read', async () => {
  const entries = Array.from({ length: 5001 }, (_, at) => join(SAMPLE, `${at}.bvh`));
  await expect(listRetargetFiles(entries)).rejects.toThrow('5001 files, and the limit is 5000');
});

test('the nearest file counts, unless one is chosen or none is wanted', async () => {
  const folder = scratchFolder({
    'gaitbake.config.json': '{ "defaults": { "fps": 24 } }',
    'a/gaitbake.config.json': '\ufeff// ours\n{ "defaults": { "fps": 48, "terrain": "..\\\\g.png", }, }',
  });
  const input = join(folder, 'a/b/c.glb');
  expect(await settingsFinder({})(input)).toEqual({ fps: 48, terrain: join(folder, 'g.png') });
  expect(await settingsFinder({}, { config: join(folder, 'gaitbake.config.json') })(input)).toEqual({ fps: 24 });
  expect(await settingsFinder({}, { noConfig: true })(input)).toEqual({});
});

test('flags win over named clips, which win over overrides, which win over defaults', async () => {
  const config = {
    defaults: { fps: 10, cycles: 2, slope: 1, tolerance: 1, set: { sway: 0.1, toeOut: 1 } },
    overrides: [{ files: '*.GLB', cycles: 3, slope: 2, tolerance: 2 }],
    clips: { stroll: { slope: 3, tolerance: 3, set: { toeOut: 2 } } },
  };
  expect(await motionsFor(config, { tolerance: 4, set: { stoop: 3 }, replace: true })).toMatchObject([
    {
      name: 'stroll',
      directions: ['forward'],
      fps: 10,
      cycles: 3,
      slope: 3,
      tolerance: 4,
      set: { sway: 0.1, toeOut: 2, stoop: 3 },
    },
  ]);
});

test('a flag that chooses clips sets the named ones aside', async () => {
  const [motion, ...others] = await motionsFor({ clips: { a: {}, b: {} } }, { gait: ['run'] });
  expect([motion.gaits, motion.name, others]).toEqual([['run'], undefined, []]);
});

test.each([{ pack: 'player' }, { moves: ['start'] }])(
  '%o makes a set, and leaves a named clip one clip',
  async (flags) => {
    const climb = { slope: 15 };
    const [alone] = await motionsFor({ clips: { climb } });
    const [set] = await motionsFor({ clips: { '{name}': {} } }, flags);
    expect(set.moves).toHaveLength(1);
    for (const clips of [{ climb }, { '{name}': {}, climb }])
      expect(await motionsFor({ clips }, flags)).toEqual([set, alone]);
  },
);

test('--moves gives a named path its ends, and adds no set', async () => {
  const path = join(scratchFolder({ 'route.csv': '0,0\n0,4' }), 'route.csv');
  expect(await motionsFor({ clips: { scene: { path } } }, { moves: ['start'] })).toMatchObject([
    { name: 'scene', moves: ['start'] },
  ]);
});

test('a flag pushes out a setting that it cannot stand beside', async () => {
  const defaults = { stride: 1, duration: 1, terrain: 'absent.png' };
  const [motion] = await motionsFor({ defaults }, { speed: 2, slope: 5 });
  expect(motion).toEqual({ speed: 2, stride: 1, slope: 5, placement: {} });
});

test('a flag on how to read a file needs the file', async () => {
  await expect(motionsFor({}, { terrainSize: [1, 1] })).rejects.toThrow('--terrain-size has no file to apply to');
});

test('a style of the settings is found by its name in any case, also from a flag', async () => {
  const [motion] = await motionsFor({ styles: { tired: { scale: { stoop: 2 } } } }, { style: 'Tired' });
  expect(motion.style).toEqual({ name: 'tired', scale: { stoop: 2 } });
});

test.each([
  [{ defaults: { rootmotion: true } }, 'unknown key "defaults.rootmotion" in the settings. Did you mean "rootMotion"?'],
  [{ clips: { a: { gait: 'walk, rnu' } } }, 'there is no gait called "rnu"'],
  [{ defaults: { style: 'tird' }, styles: { tired: {} } }, 'Did you mean "tired"?'],
  [{ overides: [] }, 'Did you mean "overrides"?'],
  [{ clips: { a: { sped: 1 } } }, 'Did you mean "speed"?'],
  [{ styles: { a: { sets: {} } } }, 'Did you mean "set"?'],
  [{ overrides: [{ fps: 30 }] }, '"overrides[0].files" in the settings is missing'],
  [{ defaults: { fps: '30' } }, '"defaults.fps" in the settings cannot be "30". Give a number from 1 to 480.'],
  [{ fps: 30 }, 'Write "defaults": { "fps": … }'],
  [{ format: 2, presets: {} }, 'format 2 of the settings is newer'],
  [{ styles: { a: { curves: {}, format: 3 } } }, 'format 3 of "styles.a" in the settings is newer'],
  [{ defaults: { style: { format: 3 } } }, 'format 3 of "defaults.style" in the settings is newer'],
  ['{\n"defaults" {}}', 'line 2 is not valid JSON'],
])('%j is refused, naming the file', async (config, message) => {
  const error = await motionsFor(config).catch((thrown) => thrown);
  expect(error.message).toContain(message);
  expect(error.file).toMatch(/gaitbake\.config\.json$/);
});

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encode } from 'fast-png';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { settingsFinder } from '../../src/host/settings/config.ts';
import { bake } from '../../src/index.ts';
import { range } from '../../src/math/scalar.ts';
import { Locomotion } from '../../src/runtime/index.ts';
import { BIN, scratchFolder } from '../support/cli.ts';

const PAGES = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))];
const blocksOf = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(
    (match) => match[1],
  );

/** A folder with the files that the examples speak of. */
async function exampleFolder() {
  const data = Uint8Array.from({ length: 64 * 64 }, (_, i) => 128 + 60 * Math.sin((i % 64) / 5) * Math.cos(i / 64 / 6));
  const clips = { swagger: {}, stroll: {}, jog: { gait: 'run' }, aim: { gait: 'idle' } };
  return scratchFolder({
    'hero.glb': (await bake(await buildCharacter('mannequin'), { directions: 'forward', clips })).bytes,
    'knight.glb': await buildCharacter('mannequin'),
    'library.glb': (await bake(await buildCharacter('mannequin'), { directions: 'forward', name: 'charge' })).bytes,
    'bestiary/fish.glb': await buildCharacter('fish'),
    'horse.glb': await buildCharacter('quadruped'),
    'characters/ann.glb': await buildCharacter('mannequin'),
    'hills.png': encode({ width: 64, height: 64, channels: 1, data }),
    'route.csv': 'x,z\n0,0\n1,2\n3,3\n',
    'errand.csv': blocksOf('docs/ground.md', 'csv')[0],
  });
}

test.skipIf(process.platform === 'win32').each(['README.md', 'docs/gaits.md', 'docs/ground.md', 'docs/manner.md'])(
  'the commands of %s run',
  async (page) => {
    const commands = blocksOf(page, 'sh').flatMap((block) =>
      block.split('\n').filter((line) => line.startsWith('gaitbake ')),
    );
    const cwd = await exampleFolder();
    const env = { ...process.env, NODE: process.execPath, ENTRY: BIN, GAITBAKE_CACHE_DIR: join(cwd, 'cache') };
    expect(commands.length).toBeGreaterThan(1);
    for (const command of commands) {
      const { status, stderr } = spawnSync('sh', ['-c', command.replace('gaitbake', '"$NODE" "$ENTRY"')], {
        cwd,
        env,
        encoding: 'utf8',
      });
      expect(status, `${command}\n${stderr}`).toBe(0);
    }
  },
);

test("the manual's three.js page walks with a planted foot", async () => {
  const { bytes } = await bake(await buildCharacter('mannequin'));
  class Loader extends GLTFLoader {
    loadAsync = () => this.parseAsync(bytes.slice().buffer, '');
  }
  let drawFrame: (milliseconds: number) => void;
  let scene: THREE.Scene;
  class WebGLRenderer {
    setSize() {}
    setAnimationLoop(callback) {
      drawFrame = callback;
    }
    render(drawn) {
      scene = drawn;
    }
  }
  const globals = {
    THREE: { ...THREE, WebGLRenderer },
    GLTFLoader: Loader,
    Locomotion,
    addEventListener: (type, listener) => type === 'keydown' && listener({ code: 'KeyS' }),
    innerWidth: 800,
    innerHeight: 600,
    document: { body: { append() {} } },
  };
  const [, script] = blocksOf('docs/three.md', 'html')[0].match(/<script type="module">(.*)<\/script>/s);
  const run = new (async () => {}).constructor(...Object.keys(globals), script.replace(/^ *import .*/gm, ''));
  await run(...Object.values(globals));
  const start = performance.now();
  const toes = range(120, (frame) => {
    drawFrame(start + (1000 * frame) / 30);
    return scene.getObjectByName('leftToes').getWorldPosition(new THREE.Vector3());
  });
  const planted = toes.slice(60).filter((toe, frame) => toe.distanceTo(toes[59 + frame]) < 0.001);
  expect(planted.length).toBeGreaterThan(15);
  expect(toes[119].z - toes[0].z).toBeGreaterThan(4);
});

test.skipIf(process.platform === 'win32')(
  "the workflow's review passes when the characters are first added",
  async () => {
    const cwd = await exampleFolder();
    const [, review] = blocksOf('docs/batches.md', 'yaml')[0].split('review:');
    const steps = [...review.matchAll(/- run: (?!npm)(.*)/g)].map(([, step]) =>
      step.replace('npx gaitbake', '"$NODE" "$ENTRY"'),
    );
    const env = { ...process.env, NODE: process.execPath, ENTRY: BIN, GITHUB_STEP_SUMMARY: 'summary.md' };
    expect(spawnSync('sh', ['-ec', steps.join('\n')], { cwd, env }).status).toBe(0);
    expect(readFileSync(join(cwd, 'summary.md'), 'utf8')).toMatch(/ann\.glb.*added/s);
  },
);

test('the settings file of docs/batches.md is a valid one', async () => {
  const folder = scratchFolder({ 'gaitbake.config.json': blocksOf('docs/batches.md', 'jsonc')[0] });
  const { rig, fps, clips } = await settingsFinder({})(join(folder, 'heroes/ann.glb'));
  expect([rig, fps, clips.climb]).toEqual([join(folder, 'rigs/hero.json'), 60, { slope: 15 }]);
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

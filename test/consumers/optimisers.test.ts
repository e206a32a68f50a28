// Baked files through the optimisers that come after us in a pipeline.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { bake } from '../../src/bake/library/bake.ts';
import { measureClip } from '../../src/metrics/measure.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { scratchFolder } from '../support/cli.ts';
import { motionOf } from '../support/motion.ts';
import { gltfpack } from '../support/repack.ts';

const GLTF_TRANSFORM = fileURLToPath(new URL('../../node_modules/@gltf-transform/cli/bin/cli.js', import.meta.url));
const options = { directions: 'forward' };
const { bytes } = await bake((await dress({ convention: 'mixamo' })).bytes, options);
const [original] = (await motionOf(bytes)).clips;

/** The walk is still there, at its speed and with planted feet. `maxSlide` is in percent of the speed. */
async function expectWalk(packed, maxSlide) {
  const { character, clips } = await motionOf(packed);
  const { speed, slide, duration } = measureClip(character, resolveRigs(character)[0].rig, clips[0]);
  expect([clips[0].name, duration]).toEqual(['walk_forward', expect.closeTo(original.duration, 4)]);
  expect(speed / original.metadata.velocity[2]).toBeCloseTo(1, 2);
  expect(slide).toBeLessThan(maxSlide);
  return clips[0];
}

it('survives gltfpack, which drops the metadata, so that the next bake needs --replace', async () => {
  const packed = (await gltfpack(bytes, '-cc', '-ke'))['out.glb'];
  expect((await expectWalk(packed, 3)).metadata).toBeUndefined();
  await expect(bake(packed, options)).rejects.toThrow('--replace');
  await expectWalk((await bake(packed, { ...options, replace: true })).bytes, 1);
});

it('survives gltfpack unharmed with the flags that the manual gives', async () => {
  await expectWalk((await gltfpack(bytes, '-cc', '-af', '0', '-ar', '16'))['out.glb'], 1);
});

it('survives gltf-transform optimize with its metadata, and can be baked again', async () => {
  const cwd = scratchFolder({ 'in.glb': bytes });
  execFileSync(process.execPath, [GLTF_TRANSFORM, 'optimize', 'in.glb', 'out.glb', '--meshopt-level', 'medium'], {
    cwd,
    stdio: 'pipe',
  });
  const packed = readFileSync(join(cwd, 'out.glb'));
  expect((await expectWalk(packed, 1)).metadata).toEqual(original.metadata);
  await expectWalk((await bake(packed, options)).bytes, 1);
});

import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { bake, check } from '../../src/index.ts';
import { describeShared, sharedPath } from '../support/shared.ts';

describeShared('a bird that is modelled in flight', () => {
  const read = (name: string) => readFileSync(sharedPath('wild', 'aus-phoenix', name));

  it('is told that it cannot stand, by bake and check alike, only when it walks', async () => {
    for (const gait of ['fly', 'walk']) {
      const options = { readResource: read };
      const { bytes, report } = await bake(read('aus-phoenix.gltf'), { ...options, gait, directions: 'forward' });
      for (const { warnings } of [report, await check(bytes, options)])
        expect(/--stance a frame/.test(warnings.join()), gait).toBe(gait === 'walk');
    }
  });
});

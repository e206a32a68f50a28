import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { bake, check } from '../../src/index.ts';
import { describeShared, sharedRig } from '../support/shared.ts';

describeShared('retargeting between real characters', () => {
  it('settles a boot that its shin drags about, through a spin on one foot', async () => {
    const [source, target] = ['mannequiny', 'godot-player'].map((name) => readFileSync(sharedRig(name).path));
    const { bytes } = await bake(target, { retarget: source, replace: true });
    const [{ sink }] = (await check(bytes, { clip: ['fight_kick'] })).clips;
    expect(sink).toBeLessThan(1);
  });
});

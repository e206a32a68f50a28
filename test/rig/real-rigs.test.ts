import { describe, expect, it } from 'vitest';
import { sampleClip } from '../../src/core/interpolate.ts';
import { legJoints, type Rig } from '../../src/core/rig.ts';
import { readClips } from '../../src/gltf/read-clips.ts';
import { loadAsset } from '../../src/host/files/load-asset.ts';
import { toSavedRig } from '../../src/rig/formats/saved.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { describeShared, sharedRigs } from '../support/shared.ts';
import { rigOf } from './invariants.ts';
import { nameless, placed, reoriented, restingIn } from './mutations.ts';

const jointsOf = (rig: Rig) => rig.legs.map(legJoints);

describeShared('real characters', () => {
  describe.each(sharedRigs)('$name', ({ path, kind, legs = [], forward, floor = 0 }) => {
    const loading = loadAsset(path);

    if (kind === 'legless')
      it('is refused', async () => {
        const { character } = (await loading).asset;
        for (const variant of [character, nameless(character)]) expect(() => resolveRigs(variant)).toThrow(/no legs/);
      });
    if (kind === 'legless') return;

    it('has the labelled legs, facing and floor', async () => {
      const rig = rigOf((await loading).asset.character);
      expect(rig.legs.map(({ side, pair, ankle }) => [side[0].toUpperCase(), pair, ankle])).toEqual(
        legs.map(({ side, pair, ankle }) => [side, pair, ankle]),
      );
      // Of three bones, the first may be taken for a link to the body.
      for (const [index, { hip, knee, mid }] of legs.entries()) {
        const labelled = [hip, knee, mid].filter((joint) => joint !== undefined);
        expect(mid === undefined ? [labelled] : [labelled, [knee, mid]]).toContainEqual(rig.legs[index].hinges);
      }
      expect(rig.forward.toArray()).toEqual(forward);
      expect(Math.abs(rig.floor - floor)).toBeLessThan(0.0063);
    });

    it('has the same legs without names, turned and rescaled with other bone axes, and through a saved rig', async () => {
      const { character } = (await loading).asset;
      const rig = rigOf(character);
      const moved = placed(nameless(reoriented(character, 1)), { yaw: 217, scale: 0.01, offset: [3, -2, 5] });
      const after = rigOf(moved.character);
      expect(rigOf(nameless(character)).legs).toEqual(rig.legs);
      // The clips do not fit the new axes, and so no longer show how the hinges bend.
      expect(after.legs).toEqual(rigOf({ ...character, clips: [] }).legs);
      expect(after.forward.distanceTo(rig.forward.clone().transformDirection(moved.matrix))).toBeLessThan(1e-3);
      expect(rigOf(character, { saved: toSavedRig(character.skeleton, rig) })).toEqual(rig);
    });

    it('has the same legs with a frame of each of its first clips as the rest pose', async () => {
      const { asset } = await loading;
      const { character } = asset;
      const expected = jointsOf(rigOf(character));
      const frames = (await readClips(asset))
        .slice(0, 4)
        .map((clip) => sampleClip(clip, character.skeleton.rest, 0.3 * clip.duration));
      // Without a skin there is no bind pose to find the legs of a fallen character in.
      const usable = character.skins.length ? frames : frames.slice(0, 1);
      expect(usable.map((pose) => jointsOf(rigOf(restingIn(character, pose))))).toEqual(usable.map(() => expected));
    });
  });
});

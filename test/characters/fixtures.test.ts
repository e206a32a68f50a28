// Other tests trust the answers that come with a dressed character, so these check them against the files.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BODIES, manyLegged } from '../../fixtures/characters/bodies.ts';
import { CONVENTION_NAMES, dress, type Outfit } from '../../fixtures/characters/index.ts';
import { lineage, positionOf, worldMatrices } from '../../src/core/skeleton.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { min } from '../../src/math/scalar.ts';
import { UP } from '../../src/math/vector.ts';
import { outline } from '../../src/preview/model.ts';
import { complaintsAbout } from '../support/validate.ts';

/** Real exporters earn both of these. */
const USUAL_WARNING = /^(NODE_SKINNED_MESH_NON_ROOT|INVALID_EXTENSION_NAME_FORMAT)/;

async function expectTrueAnswers(outfit: Outfit) {
  const { bytes, legs, forward, floor, hipHeight, nodes } = await dress(outfit);
  expect((await complaintsAbout(bytes)).filter((complaint) => !USUAL_WARNING.test(complaint))).toEqual([]);
  const { character } = await openAsset(bytes);
  const world = worldMatrices(character.skeleton, character.skeleton.rest);
  const at = (joint) => positionOf(world[joint]);
  const left = UP.clone().cross(forward);
  const middle = at(nodes.head ?? nodes.root);
  for (const { side, hinges } of legs) {
    const offset = at(hinges[0]).sub(middle).dot(left) / hipHeight;
    expect(Math.abs(offset) < 1e-3 ? 'centre' : offset > 0 ? 'left' : 'right').toBe(side);
    expect(lineage(character.skeleton, hinges.at(-1))).toEqual(expect.arrayContaining(hinges));
  }
  if (legs[0]?.toe !== undefined) expect(at(legs[0].toe).sub(at(legs[0].ankle)).dot(forward)).toBeGreaterThan(0);
  if (!legs.length || outfit.body === 'flatCrawler') return;
  expect((at(legs.at(-1)!.hinges[0]).y - floor) / hipHeight).toBeCloseTo(1, 3);
  expect((min(outline(character, world).map(({ y }) => y)) - floor) / hipHeight).toBeCloseTo(0, 2);
}

it.each(CONVENTION_NAMES)('dresses the mannequin as %s', (convention) => expectTrueAnswers({ convention }));

it.each(Object.keys(BODIES))('builds the %s', (body) => expectTrueAnswers({ body }));

it('builds any number of pairs', async () => {
  expect((await dress({ body: manyLegged(7) })).legs.map(({ name }) => name).slice(-2)).toEqual(['left_7', 'right_7']);
});

it('gives true answers however the quirks are combined', () => {
  const outfits = fc.record(
    {
      convention: fc.constantFrom(...CONVENTION_NAMES),
      proportions: fc.constantFrom('child', 'giant', 'cartoon', 'wide'),
      knees: fc.constantFrom('straight', 'hyperextended', 'backward', 'none'),
      toes: fc.constant(false),
      highHeels: fc.boolean(),
      pegLeg: fc.boolean(),
      pose: fc.constant('aPose'),
      bind: fc.constant('posed'),
      decoys: fc.subarray(['ik', 'hair', 'cape', 'tail']),
      detachedFeet: fc.constantFrom(true, 'no-shin-end'),
      names: fc.constantFrom('none', 'doubled', 'swapped', 'shifted'),
      axes: fc.nat(),
      matrices: fc.boolean(),
      mesh: fc.constantFrom('skinned', 'rigid'),
      skins: fc.constant(3),
      yaw: fc.integer({ min: -180, max: 180 }),
      offset: fc.constant([3, -1, 2]),
      scale: fc.constantFrom(0.01, 100),
      mirror: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  return fc.assert(fc.asyncProperty(outfits, expectTrueAnswers), { seed: 1, numRuns: 6 });
});

it('dresses Mixamo as its files come out of Blender', async () => {
  const { json } = await openAsset((await dress({ convention: 'mixamo' })).bytes);
  const named = (name) => json.nodes.find((node) => node.name === name);
  const near = (values) => values.map((value) => expect.closeTo(value, 4));
  expect(named('Armature')).toMatchObject({
    rotation: near([Math.SQRT1_2, 0, 0, Math.SQRT1_2]),
    scale: near([0.01, 0.01, 0.01]),
  });
  expect(json.nodes[named('Armature').children[0]]).toMatchObject({
    name: 'mixamorig:Hips',
    translation: near([0, 0, -97]),
  });
  expect(named('mixamorig:LeftLeg').translation).toEqual(near([0, Math.hypot(42, 0.8), 0]));
  expect(json.skins[0].joints).toHaveLength(65);
});

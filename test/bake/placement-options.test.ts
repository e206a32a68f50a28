// Each placement option must show in the clip that `bake --terrain` writes, whichever way it was given.
import { join } from 'node:path';
import { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { auditClip } from '../../src/bake/audit-clip.ts';
import { addFlags } from '../../src/cli/flags.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { readClips } from '../../src/gltf/read-clips.ts';
import { loadOptions } from '../../src/host/settings/load-options.ts';
import { bake } from '../../src/index.ts';
import { baked as bakedFigure } from '../support/baked.ts';
import { scratchFolder } from '../support/cli.ts';
import { farthest, meanOf, stage } from './place-scenes.ts';

const { bytes, character, rig, nodes, trail } = await stage();
const nameOf = (joint) => character.skeleton.joints[joint].name;
const [left, right] = rig.legs;
const GRADE = 0.3;
const SLOPE = { size: [20, 20], heights: [-1, 1].map((end) => [10 * GRADE * end, 10 * GRADE * end]) };
/** Rises to the character's left, so that the right foot is the lower. */
const BANK = { size: [20, 20], heights: [1, 1].map(() => [-10 * GRADE, 10 * GRADE]) };
/** Its slope changes from a foot's heel to its toes. */
const WAVES = {
  size: [20, 20],
  heights: Array.from({ length: 401 }, (_, row) => [1, 1].fill(0.05 * Math.sin(row / 4))),
};

async function baked(ground, flags = [], files = {}) {
  const folder = scratchFolder({ 'ground.json': JSON.stringify(ground), ...files });
  const command = new Command();
  const settings = addFlags(command, ['rig', 'ground', 'placement']);
  const paths = Object.keys(files).flatMap((name) => ['--rig', join(folder, name)]);
  command.parse(['--terrain', join(folder, 'ground.json'), ...paths, ...flags.map(String)], { from: 'user' });
  const written = await bake(bytes, { ...(await loadOptions(settings)).options, directions: 'forward' });
  return (await readClips(await openAsset(written.bytes)))[0];
}

const savedLegs = (extra = {}) =>
  rig.legs.map(({ hinges, ankle, toe }, i) => ({ hinges, ankle, toe, ...(i === 0 && extra) }));
const defLegs = Object.fromEntries(
  rig.legs.flatMap(({ hinges: [hip, knee], ankle }, i) =>
    Object.entries({ hip, knee, ankle }).map(([part, joint]) => [`ik_${part}${i + 1}`, nameOf(joint)]),
  ),
);
const defText = (keys) =>
  `entityDef hero {\n${Object.entries({ ik_numLegs: 2, ...defLegs, ...keys })
    .map(([key, value]) => `"${key}" "${value}"`)
    .join('\n')}\n}`;
const WAYS = {
  flags: baked,
  saved: (ground, saved) => baked(ground, [], { 'rig.json': JSON.stringify({ legs: savedLegs(), ...saved }) }),
  def: (ground, keys) => baked(ground, ['--def-unit', 0.01], { 'hero.def': defText(keys) }),
};

const heights = (clip, joint) => trail(clip, joint).map(({ y }) => y);
const overSlope = (clip, joint) => trail(clip, joint).map(({ y, z }) => y - GRADE * z);
const raised = (clip, plain, joint) => meanOf(trail(clip, joint), 'y') - meanOf(trail(plain, joint), 'y');
const toePitch = (clip) => meanOf(trail(clip, left.toe), 'y') - meanOf(trail(clip, left.ankle), 'y');
/** How much higher the left foot stands than the right. */
const stagger = (clip) => Math.min(...heights(clip, left.ankle)) - Math.min(...heights(clip, right.ankle));

// `holds` is true of the clip with the option, and false of the one without it.
const CASES = {
  weight: {
    ground: BANK,
    flags: ['--placement-weight', 0],
    saved: { placement: { weight: 0 } },
    holds: (clip) => Math.abs(stagger(clip)) < 0.002,
  },
  maxHipDrop: {
    flags: ['--max-hip-drop', 0],
    saved: { placement: { maxHipDrop: 0 } },
    holds: (clip, plain) => raised(clip, plain, rig.pelvis) > 0.01,
  },
  ankleWeight: {
    flags: ['--ankle-weight', 0],
    saved: { placement: { ankleWeight: 0 } },
    holds: (clip, plain) => toePitch(clip) < toePitch(plain) - 0.02,
  },
  footSize: {
    flags: ['--foot-size', 0.4],
    saved: { placement: { footSize: 0.4 } },
    def: { ik_footSize: 40 },
    holds: (clip, plain) => Math.abs(raised(clip, plain, left.ankle) - 0.2 * GRADE) < 0.01,
  },
  minWaistFloorDistance: {
    flags: ['--min-waist-floor-distance', 1],
    saved: { placement: { minWaistFloorDistance: 1 } },
    def: { ik_minWaistFloorDist: 100 },
    holds: (clip) => Math.min(...overSlope(clip, rig.pelvis)) > 0.998,
  },
  minWaistAnkleDistance: {
    flags: ['--min-waist-ankle-distance', 0.8],
    saved: { placement: { minWaistAnkleDistance: 0.8 } },
    def: { ik_minWaistAnkleDist: 80 },
    holds: (clip) =>
      [left, right].every(({ ankle }) => {
        const [waist, own] = [rig.pelvis, ankle].map((joint) => heights(clip, joint));
        return waist.every((y, k) => y - own[k] > 0.795);
      }),
  },
  footShift: {
    flags: ['--foot-shift', 0.05],
    saved: { placement: { footShift: 0.05 } },
    def: { ik_footShift: 5 },
    holds: (clip, plain) =>
      Math.abs(Math.min(...overSlope(clip, left.toe)) - Math.min(...overSlope(plain, left.toe)) - 0.05) < 0.005,
  },
  waistShift: {
    flags: ['--waist-shift', -0.1],
    saved: { placement: { waistShift: -0.1 } },
    def: { ik_waistShift: -10 },
    holds: (clip, plain) => raised(clip, plain, rig.pelvis) < -0.05,
  },
  legCount: {
    ground: BANK,
    flags: ['--leg-count', 0],
    saved: { placement: { legCount: 0 } },
    def: { ik_numLegs: 0 },
    holds: (clip) => Math.abs(stagger(clip)) < 0.002,
  },
  waist: {
    flags: ['--waist', nameOf(rig.roots[0])],
    saved: { waist: rig.roots[0] },
    def: { ik_waist: nameOf(rig.roots[0]) },
    holds: (clip, plain) =>
      farthest(trail(clip, rig.roots[0]), trail(plain, rig.roots[0])) > 0.01 &&
      farthest(trail(clip, left.ankle), trail(plain, left.ankle)) < 0.003,
  },
  probe: {
    ground: WAVES,
    flags: ['--probe', `left=${nameOf(left.toe)}`],
    saved: { legs: savedLegs({ probe: left.toe }) },
    def: { ik_foot1: nameOf(left.toe) },
    holds: (clip, plain) => farthest(trail(clip, left.toe), trail(plain, left.toe)) > 0.003,
  },
  kneeDirection: {
    flags: ['--knee-direction', `left=${nameOf(nodes.leftHand)}`],
    saved: { legs: savedLegs({ kneeDirection: nodes.leftHand }) },
    def: { ik_dir1: nameOf(nodes.leftHand) },
    holds: (clip, plain) => meanOf(trail(clip, left.hinges[1]), 'x') > meanOf(trail(plain, left.hinges[1]), 'x') + 0.05,
  },
};

const plainClips = new Map();
describe.each(Object.entries(CASES))('%s', (_, { ground = SLOPE, holds, ...given }) => {
  it.each(Object.keys(given))('acts from %s', async (way) => {
    const key = `${way} ${[SLOPE, BANK, WAVES].indexOf(ground)}`;
    if (!plainClips.has(key)) plainClips.set(key, await WAYS[way](ground));
    const plain = plainClips.get(key);
    const clip = await WAYS[way](ground, given[way]);
    expect([holds(plain, plain), holds(clip, plain)]).toEqual([false, true]);
  });
});

it('feet that miss their places in many clips give one warning', async () => {
  const { report } = await bakedFigure({}, { maxHipDrop: 0 });
  expect(report.warnings.filter((warning) => /cannot reach/.test(warning))).toEqual([
    expect.stringMatching(/limits set on the hips\. Likewise in \d more clip/),
  ]);
});

it('feet that are raised off the ground are not held to it, but may not pop', async () => {
  const { character, rig, first, report } = await bakedFigure({}, { footShift: 0.1, directions: 'forward' });
  expect(report.warnings).toEqual([]);
  const knee = first.tracks.find(({ joint, path }) => joint === rig.legs[0].hinges[1] && path === 'rotation');
  knee.values.set([0.6, 0, 0, 0.8], 4 * 5);
  const { findings } = auditClip(character, rig, first, { placement: { footShift: 0.1 } });
  expect(findings.map(({ seen }) => seen)).toContainEqual(expect.stringMatching(/check": pop is [^,]*$/));
});

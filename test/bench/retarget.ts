// npm run bench:retarget [-- --assets FOLDER]: a library of clips on three characters, beside three.js and Babylon.js.
// The folder holds library/human-base-animations.glb and the characters in rigs/; docs/retargeting.md says whose they are.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { bake } from '../../dist/library/index.js';
import { formatTable } from '../../src/cli/output.ts';
import { max, mean, median } from '../../src/math/scalar.ts';
import { compareFeet, openActor } from '../retarget/footwork.ts';
import { type BoneMap, type NamedClip, withBabylon, withThree } from './retarget-rivals.ts';

const ROUNDS = 3;
const { values } = parseArgs({ options: { assets: { type: 'string' } } });
const assets = values.assets ?? fileURLToPath(new URL('../../../shared', import.meta.url));
const library = readFileSync(join(assets, 'library/human-base-animations.glb'));

const TRUNK = 'hips spine.001 spine.002 spine.003 neck head';
const LIMBS = 'shoulder upper_arm forearm hand thigh shin foot toe';
const FINGERS = ['index', 'middle', 'ring', 'pinky', 'thumb'].flatMap((finger) =>
  ['01', '02', '03'].map((joint) => [`${finger === 'thumb' ? '' : 'f_'}${finger}.${joint}`, `${finger}_${joint}`]),
);

/** The character's bones in the order of `TRUNK` and `LIMBS`, with a dash for one that it lacks. */
function boneMap(trunk: string, limbs: string, sided: (bone: string, side: string) => string, fingers = []): BoneMap {
  const zip = (theirs: string, ours: string): string[][] =>
    theirs.split(' ').flatMap((bone, i) => (ours.split(' ')[i] === '-' ? [] : [[bone, ours.split(' ')[i]]]));
  const both = [...zip(LIMBS, limbs), ...fingers].flatMap(([theirs, ours]) =>
    ['L', 'R'].map((side) => [`${theirs}.${side}`, sided(ours, side.toLowerCase())]),
  );
  return {
    bones: [...zip(TRUNK, trunk), ...both].map(([theirs, ours]) => [`DEF-${theirs}`, ours]),
    foot: 'DEF-foot.L',
  };
}

const CHARACTERS = {
  'm2m-human': boneMap(
    'pelvis spine_01 spine_02 spine_03 neck_01 head',
    'clavicle upperarm lowerarm hand thigh calf foot ball',
    (bone, side) => `${bone}_${side}`,
    FINGERS,
  ),
  'kaykit-knight': boneMap(
    'hips spine - chest - head',
    '- upperarm lowerarm wrist upperleg lowerleg foot toes',
    (bone, side) => `${bone}.${side}`,
  ),
  // Its sides are named the wrong way round.
  'godot-player': boneMap(
    'hip waist - chest neck head',
    '- arm forearm - thigh leg foot -',
    (bone, side) => `${side === 'l' ? 'r' : 'l'}-${bone}`,
  ),
};

async function timed<Result>(work: () => Promise<Result>): Promise<{ result: Result; seconds: number }> {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return { result, seconds: (user + system) / 1e6 };
}

const source = await openActor(library);
const takes = source.clips.filter(({ name }) => name !== 'T-Pose');
const rows = [['character', 'tool', 'skid, mean', 'worst', 'hover, mean', 'worst', 'CPU seconds']];
for (const [name, map] of Object.entries(CHARACTERS)) {
  const bytes = readFileSync(join(assets, `rigs/${name}.glb`));
  const target = await openActor(bytes);
  const { joints } = target.character.skeleton;
  const byIndex = ({ tracks, ...clip }: NamedClip) => ({
    ...clip,
    tracks: tracks.map(({ node, path, times, values: keys }) => ({
      joint: joints.findIndex((joint) => joint.name === node && joint.inSkin),
      path,
      interpolation: 'LINEAR',
      times: Float32Array.from(times),
      values: Float32Array.from(keys),
    })),
  });
  const tools = {
    // A copy, or the library would be known from the round before.
    gaitbake: () => bake(bytes, { retarget: Uint8Array.from(library), replace: true }),
    'three.js': () => withThree(bytes, library, map),
    'Babylon.js': () => withBabylon(bytes, library, map),
  };
  const runs = Object.keys(tools).map(() => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [i, tool] of Object.values(tools).entries()) runs[i].push(await timed(tool));
  for (const [i, tool] of Object.keys(tools).entries()) {
    const { result } = runs[i][0];
    const clips = result.bytes ? (await openActor(result.bytes)).clips : result().map(byIndex);
    const figures = takes
      .map((take) =>
        compareFeet(
          source,
          take,
          target,
          clips.find((clip) => clip.name === take.name),
        ),
      )
      .filter(({ stances }) => stances);
    const columns = ['skid', 'hover'].flatMap((key) =>
      [mean, max].map((pick) => pick(figures.map((each) => each[key]))),
    );
    const seconds = median(runs[i].map((run) => run.seconds));
    rows.push([name, tool, ...[...columns, seconds].map((value) => value.toFixed(2))]);
  }
}
console.log(`${takes.length} clips. Skid and hover are % of the leg, over the clips in which a foot stands still.`);
console.log(formatTable(rows, [2, 3, 4, 5, 6]));

// npm run bench:retarget [-- --assets FOLDER]: a library of clips on three characters, beside three.js and Babylon.js.
// The folder holds library/human-base-animations.glb and the characters in rigs/; docs/retargeting.md says whose they are.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { bake } from '../../dist/library/index.js';
import { formatTable } from '../../src/cli/output.ts';
import { max, mean, median } from '../../src/math/scalar.ts';
import { compareFeet, openActor } from '../retarget/footwork.ts';
import { type BoneMap, disposeOfBabylon, type NamedClip, withBabylon, withThree } from './retarget-rivals.ts';

/** Enough that the median is neither the round that warms up nor one that meets a full collection. */
const ROUNDS = 7;
const { values } = parseArgs({ options: { assets: { type: 'string' }, time: { type: 'string' } } });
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

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const characters = Object.entries(CHARACTERS).map(([name, map]) => ({
  name,
  map,
  bytes: readFileSync(join(assets, `rigs/${name}.glb`)),
}));

async function withGaitbake(): Promise<Uint8Array[]> {
  // A copy, or the library would be known from the round before.
  const retarget = Uint8Array.from(library);
  const files = [];
  for (const { bytes } of characters) files.push((await bake(bytes, { retarget, replace: true })).bytes);
  return files;
}

const TOOLS = {
  gaitbake: withGaitbake,
  'three.js': () => withThree(library, characters),
  'Babylon.js': () => withBabylon(library, characters),
};

// Each tool is timed in a process of its own. In one, a tool would pay for collecting the garbage of the one before.
if (values.time) {
  const seconds = [];
  for (let round = 0; round < ROUNDS; round++) {
    seconds.push(await secondsOf(TOOLS[values.time]));
    disposeOfBabylon();
  }
  console.log(JSON.stringify(seconds));
  process.exit();
}
const times = Object.keys(TOOLS).map((name) => {
  const flags = [...process.execArgv, ...process.argv.slice(1), '--time', name];
  const seconds = JSON.parse(execFileSync(process.execPath, flags, { encoding: 'utf8' }));
  return [name, ...[seconds[0], seconds[1], median(seconds)].map((value) => value.toFixed(2))];
});

const tools = [];
for (const [name, run] of Object.entries(TOOLS)) tools.push({ name, result: await run() });

const byIndex = ({ joints }, { name, tracks }: NamedClip) => ({
  name,
  tracks: tracks.map(({ node, path, times, values: keys }) => ({
    joint: joints.findIndex((joint) => joint.name === node && joint.inSkin),
    path,
    interpolation: 'LINEAR',
    times: Float32Array.from(times),
    values: Float32Array.from(keys),
  })),
});

const source = await openActor(library);
const takes = source.clips.filter(({ name }) => name !== 'T-Pose');
const rows = [['character', 'tool', 'skid, mean', 'worst', 'hover, mean', 'worst']];
for (const [i, { name, bytes }] of characters.entries()) {
  const target = await openActor(bytes);
  for (const tool of tools) {
    const made = tool.result[i];
    const clips =
      typeof made === 'function'
        ? made().map((clip) => byIndex(target.character.skeleton, clip))
        : (await openActor(made)).clips;
    const named = new Map(clips.map((clip) => [clip.name, clip]));
    const figures = takes
      .map((take) => compareFeet(source, take, target, named.get(take.name)))
      .filter(({ stances }) => stances);
    const columns = ['skid', 'hover'].flatMap((key) =>
      [mean, max].map((pick) => pick(figures.map((each) => each[key]))),
    );
    rows.push([name, tool.name, ...columns.map((value) => value.toFixed(2))]);
  }
}
console.log(`${takes.length} clips. Skid and hover are % of the leg, over the clips in which a foot stands still.`);
console.log(formatTable(rows, [2, 3, 4, 5]));
console.log(`\nCPU seconds for all three characters, from bytes to clips:`);
console.log(formatTable([['tool', 'first round', 'second', 'median'], ...times], [1, 2, 3]));

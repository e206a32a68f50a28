// Part of npm run test:blender [-- FILE...]: bakes to and from FBX with the built command, and plays the results in three.js.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { dress } from '../../fixtures/characters/index.ts';
import { fbxOf } from '../../fixtures/fbx.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { rotationOf, worldMatrices } from '../../src/core/skeleton.ts';
import { objectsLost, playFbx } from '../support/fbx.ts';
import { motionOf } from '../support/motion.ts';

const BIN = join(import.meta.dirname, '../../bin/gaitbake.js');
const FBX = `é 'a' "b" $c.fbx`;
const CLIPS = ['--gait', 'walk,run', '--directions', 'forward,left', '--name', 'out {name}'];
const cwd = mkdtempSync(join(tmpdir(), 'gaitbake-'));
const read = (name: string) => readFileSync(join(cwd, name));
// three.js wants a page in which to load textures.
Object.assign(globalThis, { window: globalThis, document: { createElementNS: () => ({ addEventListener() {} }) } });

function gaitbake(...args) {
  const { stdout, stderr, status } = spawnSync(process.execPath, [BIN, ...args, '--json'], { cwd, encoding: 'utf8' });
  assert.equal(status, 0, `${args.join(' ')}\n${stdout}${stderr}`);
  const [report] = JSON.parse(stdout).files;
  assert.ok(!/Blender|FBX/.test(report.warnings), String(report.warnings));
  return report;
}

/** The bones that three.js can tell apart by name. */
function bonesOf({ character: { skeleton } }) {
  const names = skeleton.joints.map(({ name }) => name);
  const isOwn = (name) => name && !/\.\d{3}$/.test(name) && names.indexOf(name) === names.lastIndexOf(name);
  return skeleton.joints.filter(({ name, inSkin }) => inSkin && isOwn(name)).map(({ name }) => name);
}

/** How far apart two players put any bone in any of the first's clips, in metres. */
function widestGap(ours, theirs, bones) {
  const gaps = ours.clips.flatMap(({ name, duration }) =>
    [0, 0.5].flatMap((share) => {
      const time = Math.round(30 * share * duration) / 30;
      return bones.map((bone) => ours.at(name, bone, time).distanceTo(theirs.at(name, bone, time)));
    }),
  );
  return Math.max(0, ...gaps);
}

/** Reads the FBX back as back.glb, whose clips must go as they were baked. */
async function readBack(baked) {
  gaitbake('bake', FBX, '-o', 'back.glb', '--directions', 'forward', '--name', 'again');
  const { clips } = gaitbake('check', 'back.glb', '--clip', 'out *,again');
  const slides = baked.map((clip) => {
    const { duration, speed, slide } = clips.find((back) => back.name === clip.name);
    assert.ok(Math.abs(duration - clip.duration) < 1e-4, `${clip.name} lasts ${duration}, not ${clip.duration}`);
    assert.ok(Math.abs(speed / clip.speed - 1) < 0.01, `${clip.name} goes at ${speed}, not ${clip.speed}`);
    assert.ok(slide < Math.max(1, clip.slide), `${clip.name} slides ${slide}%, and ${clip.slide}% as baked`);
    return slide;
  });
  const back = await motionOf(read('back.glb'));
  back.clips = back.clips.filter(({ name }) => name !== 'again');
  const [before, after] = [baked.map(({ slide }) => slide), slides].map((all) => Math.max(...all).toFixed(2));
  return { back, summary: `slide up to ${before}% as baked, and ${after}% after the round trip` };
}

async function fromGltf(name, bytes, flags) {
  writeFileSync(join(cwd, 'hero.glb'), bytes);
  const bake = ['bake', 'hero.glb', ...CLIPS, ...flags, '-o'];
  const { clips } = gaitbake(...bake, FBX);
  assert.equal(gaitbake(...bake, FBX, '--check').status, 'unchanged');
  gaitbake(...bake, 'baked.glb');
  const [ours, { back, summary }] = [await motionOf(read('baked.glb')), await readBack(clips)];
  const bones = bonesOf(ours);
  for (const other of [back, playFbx(read(FBX))]) {
    const gap = widestGap(ours, other, bones);
    assert.ok(gap < 1e-3, `${name}: a bone is ${gap} from where the GLB has it`);
  }
  const [was, is] = [ours, back].map(({ character: { skeleton } }) => {
    const world = worldMatrices(skeleton, skeleton.rest);
    return bones.map((bone) => rotationOf(world[skeleton.joints.findIndex(({ name }) => name === bone)]));
  });
  assert.deepEqual(
    bones.filter((_, at) => was[at].angleTo(is[at]) > 0.005),
    [],
    'bones have other axes',
  );
  // The bind pose has come through if the same walk is baked from either file.
  gaitbake('bake', 'hero.glb', '-o', 'again.glb', '--directions', 'forward', '--name', 'again');
  const again = await motionOf(read('again.glb'));
  const drift = widestGap({ ...again, clips: [again.clip('again')] }, back, bonesOf(again));
  assert.ok(drift < 0.02, `${name}: a walk that is baked from the FBX is ${drift} from one baked from the GLB`);
  console.log(`To FBX, ${name}: ${summary}`);
}

async function fromFbx(name, bytes, flags, root?) {
  writeFileSync(join(cwd, 'hero.fbx'), bytes);
  const { clips } = gaitbake('bake', 'hero.fbx', '-o', FBX, ...CLIPS, ...flags);
  const { back, summary } = await readBack(clips);
  const [before, after] = [playFbx(bytes), playFbx(read(FBX))];
  assert.deepEqual(objectsLost(bytes, read(FBX)), [], 'quads, UV sets, properties and bones are as they were');
  const bones = bonesOf(back).filter((bone) => before.nodeOf(bone));
  const gap = widestGap(back, after, bones);
  assert.ok(gap < 1e-3, `${name}: three.js puts a bone ${gap} from where we do`);
  // Another of the user's files, made for the skeleton that went in, is played on the one that came back.
  for (const clip of before.scene.animations) {
    after.scene.animations.push(Object.assign(clip.clone(), { name: 'other' }));
    const misfit = Math.max(
      ...bones.map((bone) => before.at(clip.name, bone, 0.5).distanceTo(after.at('other', bone, 0.5))),
    );
    assert.ok(misfit < 1e-6, `${name}: its own clip is ${misfit} off`);
    after.scene.animations.pop();
  }
  if (root) {
    const [{ name: clip, speed, duration }] = clips;
    const travel = after.at(clip, root, 0).distanceTo(after.at(clip, root, duration));
    assert.ok(Math.abs(travel / (speed * duration) - 1) < 0.01, `${name}: ${root} travels ${travel}`);
  }
  console.log(`From FBX, ${name}: ${summary}`);
}

const figure = async (outfit) => (await dress(outfit)).bytes;
const [mixamo, unreal] = [await figure({ convention: 'mixamo' }), await figure({ convention: 'unreal', axes: 1 })];
const take = 'mixamorig:LeftUpLeg';
const UNREAL = ['--engine', 'unreal', '--root-motion'];
const files = process.argv
  .slice(2)
  .map((path) => [/\.fbx$/i.test(path) ? fromFbx : fromGltf, basename(path), readFileSync(path), []]);
const CASES = [
  [fromGltf, 'quadruped with root motion', await buildCharacter('quadruped'), ['--root-motion']],
  [fromGltf, 'Mixamo rig with an added root', mixamo, ['--root-motion', '--add-root']],
  [fromGltf, 'posed hips', await figure({ convention: 'mixamo', pose: 'pinUp' }), []],
  [fromGltf, 'rigid parts', await figure({ mesh: 'rigid' }), []],
  [fromFbx, 'Mixamo', await fbxOf(mixamo, { take }), []],
  [
    fromFbx,
    'no mesh, and an added root',
    await fbxOf(mixamo, { take, mesh: false, version: 7700 }),
    [...UNREAL, '--add-root'],
    'root',
  ],
  [
    fromFbx,
    'an armature, and an added root',
    await fbxOf(mixamo, { armature: 'Armature' }),
    [...UNREAL, '--add-root'],
    'root',
  ],
  [fromFbx, "an armature that is Unreal's root", await fbxOf(unreal, { armature: 'rig' }), UNREAL, 'rig'],
  [fromFbx, 'Unreal', await fbxOf(unreal, { zUp: true, top: 'Root' }), UNREAL, 'root'],
  [
    fromFbx,
    'posed, with post-rotations',
    await fbxOf(await figure({ convention: 'mixamo', pose: 'midStride' }), { take, isTangled: true }),
    [],
  ],
];

try {
  for (const [run, ...args] of files.length ? files : CASES) {
    for (const name of readdirSync(cwd)) rmSync(join(cwd, name));
    await run(...args);
  }
} finally {
  rmSync(cwd, { recursive: true });
}

// npm run test:godot [-- FILE...]: has Godot ($GODOT, or godot on the PATH) import baked files and play their scenes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { dress } from '../../fixtures/characters/index.ts';
import { bake } from '../../src/bake/library/bake.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { importSettings } from '../../src/export/godot/import-settings.ts';
import { GODOT_EXTENSIONS } from '../../src/export/godot/importable.ts';
import { degrees, unwrap } from '../../src/math/scalar.ts';
import { measureContextOf } from '../../src/metrics/context.ts';
import { measureClip } from '../../src/metrics/measure.ts';
import { rigsFor } from '../../src/options/rig-options.ts';
import { motionOf } from '../support/motion.ts';
import { asImported, boneName, footworkOf, gapOf, shinsOf } from './godot-feet.ts';
import { FEW, FLIGHT, PERSON, PLAYER, TICK } from './godot-steps.ts';

const mixamo = (await dress({ convention: 'mixamo', yaw: 90, offset: [2, 1, 0] })).bytes;
const ARMED = { engine: 'godot', variant: 'armed', gait: 'idle,walk', directions: 'forward' };
const armed = (await bake(await buildCharacter('mannequin'), ARMED)).bytes;
const files = process.argv
  .slice(2)
  .map((path) => [basename(path), readFileSync(path), { pack: 'player', replace: true }, PLAYER]);
const CASES = files.length
  ? files
  : [
      ['person.glb', armed, { pack: 'player' }, [...PLAYER, ...PERSON]],
      ['quadruped.glb', await buildCharacter('quadruped'), { pack: 'player' }, PLAYER],
      ['root motion.glb', mixamo, { pack: 'player', rootMotion: true }, PLAYER],
      ['bird.glb', await buildCharacter('bird'), { pack: 'player' }, FLIGHT],
      ['plain.glb', mixamo, {}, FEW],
      ["é's #1 [a]; %s.glb", mixamo, { directions: 'forward', name: 'a"\\ [b], c:d/é.$cycle\n{name}' }, FEW],
      ['twice.glb', (await bake(mixamo, { directions: 'forward' })).bytes, { directions: 'forward' }, FEW],
    ];

const project = mkdtempSync(join(tmpdir(), 'gaitbake-'));
const read = (name) => readFileSync(join(project, name), 'utf8');
const faults = [];
const expect = (isTrue, fault) => isTrue || faults.push(fault);

function godot(...flags) {
  const program = process.env.GODOT || 'godot';
  const { error, status, stderr } = spawnSync(program, ['--headless', '--path', project, ...flags], {
    encoding: 'utf8',
    timeout: 600_000,
  });
  assert.ok(!error && status === 0, `${program} failed. Set GODOT to Godot 4.4 or later.\n${error ?? ''}\n${stderr}`);
  return stderr;
}

async function prepare([file, input, options, steps]) {
  const { bytes, extraFiles } = await bake(input, { engine: 'godot', controller: true, fileName: file, ...options });
  for (const [suffix, content] of Object.entries({ '': bytes, ...extraFiles }))
    writeFileSync(join(project, file + suffix), content);
  const ours = await motionOf(bytes);
  const context = measureContextOf(ours.character, rigsFor(ours.character, {})[0].rig);
  const joints = new Set([
    context.rig.pelvis,
    ...shinsOf(context.rig).flat(),
    ...context.soles.flat(2).map(({ joint }) => joint),
  ]);
  const bones = [...joints].map((joint) => boneName(context.skeleton.joints[joint]));
  const { clips } = JSON.parse(read(`${file}.clips.json`));
  const loops = clips.filter(
    ({ nameInFile, name, speed, contacts }) => speed && contacts.length && (nameInFile ?? name).endsWith('-loop'),
  );
  return { ours, context, clips, loops, asked: { file, steps, bones, loops: loops.map(({ name }) => name) } };
}

function checkImport({ ours, context, clips, loops, asked: { file } }, result) {
  for (const { name } of clips) expect(result.names.includes(name), `${file}: no "${name}" among ${result.names}`);
  expect(
    importSettings(file).merge(read(`${file}.import`)).text === undefined,
    `${file}: a bake would undo Godot's import`,
  );
  const slides = loops.map(({ name, nameInFile = name }) => {
    const clip = asImported(context.skeleton, ours.clip(nameInFile), result.loops[name]);
    const { slide } = measureClip(ours.character, context.rig, clip);
    expect(result.loops[name].looped, `${file}: ${name} does not loop`);
    expect(slide !== null && slide < 1, `${file}: ${name} slides ${slide}%`);
    return slide;
  });
  console.log(`${file}: ${slides.length} loops slide up to ${Math.max(...slides).toFixed(2)}%`);
}

/** The seconds of a step until the speed has gone 90% of the way from `from` to `to`. */
const responseOf = (speeds, from, to) =>
  TICK * (1 + speeds.findIndex((speed) => Math.abs(speed - to) < 0.1 * Math.abs(from - to)));

function checkDrive({ context, loops, asked: { file, steps, bones } }, { drive }) {
  const walk = loops.find(({ gait }) => gait === 'walk').speed;
  let ground = {};
  for (const [at, step] of steps.entries()) {
    const { direction, facing, states, jump, speed, answers, blocked, height, sweep, climb, aloft } = step;
    const frames = drive[at];
    ground = step.boxes ? step : ground;
    const { heightAt = () => 0, drift = 0 } = ground;
    const passed = frames
      .map(({ state }) => state)
      .filter((state, frame) => state !== frames[frame - 1]?.state)
      .join(' ');
    const velocities = frames
      .slice(1)
      .map(({ place }, frame) =>
        [0, 2].map((axis) => (place[axis] - frames[frame].place[axis]) / TICK - (axis ? 0 : drift)),
      );
    const speeds = velocities.map((velocity) => Math.hypot(...velocity));
    const off = (angle, [x, z]) => (x || z ? Math.abs(degrees(unwrap(angle - Math.atan2(x, z), 0))) : 0);
    const astray = blocked || sweep ? 0 : off(Math.atan2(...velocities.at(-1)), direction);
    const { slip, sink } = footworkOf(
      context,
      frames.slice(step.boxes || step.teleport ? 2 : 0),
      TICK,
      heightAt,
      drift,
    );
    const slide = (100 * (slip || 0)) / Math.max(walk, ...speeds.slice(1));
    const hips = frames.map((frame) => frame.bones[bones[0]][3][1]);
    const jolt =
      Math.max(...hips.slice(4).map((y, frame) => Math.abs(y - 2 * hips[frame + 3] + hips[frame + 2]))) /
      context.legLength;
    const figures = [`slide ${slide.toFixed(1)}%`, `sink ${sink.toFixed(1)}%`, `jolt ${(100 * jolt).toFixed(1)}%`];
    const gap = gapOf(context, frames);
    if (gap < Infinity) figures.push(`shins ${gap.toFixed(1)}% apart`);
    const check = (isTrue, what) => expect(isTrue, `${file}, step ${at} (${passed}): ${what}`);
    check(states.test(passed), `it does not pass through ${states}`);
    check(astray < 3, `it goes ${astray}° astray`);
    check(
      speeds.at(-1) > 0.05 * walk === (direction.some(Boolean) && !blocked),
      `it ends at a speed of ${speeds.at(-1)}`,
    );
    // A wingbeat shakes a bird by more, against its short legs.
    check(slide < 5 && sink < 2 && jolt < (aloft === undefined ? 0.05 : 0.1) && gap > 4, figures.join(', '));
    check(steps === FEW || off(frames.at(-1).yaw + Math.PI, facing) < 3, 'it faces elsewhere');
    const isHigh = ({ place }) => place[1] - heightAt(place[2]) > 0.3 * context.legLength;
    const rises = aloft === undefined ? frames.some(isHigh) : isHigh(frames.at(-1));
    check(rises === Boolean(jump || aloft), `it ${rises ? 'leaves' : 'stays on'} the floor`);
    if (climb !== undefined && direction.some(Boolean)) {
      const slope = (frames.at(-1).place[1] - frames.at(-2).place[1]) / TICK / speeds.at(-1);
      check(Math.abs(slope - climb) < 0.02, `it climbs by ${slope}`);
    }
    if (speed && direction.some(Boolean) && !blocked) {
      const along = Math.hypot(speeds.at(-1), (frames.at(-1).place[1] - frames.at(-2).place[1]) / TICK);
      check(Math.abs(along / speed - 1) < 0.02, `it ends at a speed of ${along}`);
    }
    if (answers) {
      const seconds = TICK + responseOf(speeds, ...answers);
      figures.push(`answers in ${seconds.toFixed(2)} s`);
      check(seconds > TICK && seconds <= 0.45, `it answers in ${seconds} s`);
    }
    if (jump && speed && !step.steers) {
      const kept = Math.min(...speeds) / speed;
      figures.push(`keeps ${(100 * kept).toFixed(0)}% of its speed`);
      check(kept >= 0.8, `it keeps ${kept} of its speed`);
    }
    if (step.steers)
      check(
        velocities.some(([x], frame) => frames[frame].place[1] > 0.1 && x > speed / 2),
        'it is not steered in the air',
      );
    if (height !== undefined) {
      figures.push(`ends ${frames.at(-1).place[1].toFixed(2)} m up`);
      check(Math.abs(frames.at(-1).place[1] - height) < 0.01, figures.at(-1));
    }
    // A frame that repeats the last one's pose would show as a hitch.
    const offsets = frames.map(({ bones: own, place }) =>
      bones.flatMap((bone) => own[bone][3].map((part, axis) => part - place[axis])),
    );
    const isFrozen = (frame) =>
      speeds[frame] > walk / 2 &&
      offsets[frame].every((part, index) => Math.abs(part - offsets[frame + 1][index]) < 1e-5);
    check(![...speeds.keys()].some(isFrozen), 'a frame is frozen');
    console.log(`  ${step.name ?? at}: ${passed}: ${figures.join(', ')}`);
  }
}

try {
  const cases = [];
  for (const each of CASES) cases.push(await prepare(each));
  writeFileSync(join(project, 'project.godot'), 'config_version=5\n');
  writeFileSync(join(project, 'cases.json'), JSON.stringify(cases.map(({ asked }) => asked)));
  copyFileSync(new URL('godot.gd', import.meta.url), join(project, 'godot.gd'));
  godot('--import');
  // A script that has stopped on an error never quits.
  const complaints = godot('--fixed-fps', '60', '--quit-after', '50000', '--script', 'godot.gd');
  assert.doesNotMatch(complaints, /ERROR|WARNING/);
  const { version, extensions, results } = JSON.parse(read('results.json'));
  expect(String(extensions) === String(GODOT_EXTENSIONS), `this Godot imports ${extensions}`);
  console.log(
    `Godot ${version}. Slide is a share of the speed. Sink, the hips' jolt in one frame and the shins' gap are shares of a leg.`,
  );
  for (const [at, each] of cases.entries()) {
    checkImport(each, results[at]);
    checkDrive(each, results[at]);
  }
  assert.ok(!faults.length, `\n${faults.join('\n')}`);
} finally {
  rmSync(project, { recursive: true });
}

// What an update of `gaitbake/three` costs, against a bare mixer that blends two clips, and what it allocates.
// Both update the matrices, as a renderer would. Give baked files to measure those in the built-in characters' stead.
import { readFileSync } from 'node:fs';
import { getHeapStatistics } from 'node:v8';
import { AnimationClip, AnimationMixer } from 'three';
import { Locomotion } from '../../dist/library/three.js';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';
import { median, range } from '../../src/math/scalar.ts';
import { load, way } from '../runtime/play.ts';

const FRAME = 1 / 60;
const [ROUNDS, FRAMES] = [15, 3000];

/** Five seconds of play, a frame each: start, run, corner, jump, strafe right round, walk at half stick, stop. */
function scriptFor({ walk, run }) {
  return range(300, (frame) => {
    if (frame < 120) return { velocity: way(frame < 60 ? 0 : 90, run), jump: frame === 100 };
    if (frame < 230) return { velocity: way(90 + 3 * frame, run), facing: way(90) };
    return frame < 270 ? { velocity: way(0, walk / 2) } : {};
  });
}

/** Microseconds of CPU for a frame. */
function time(step) {
  const before = process.cpuUsage();
  for (let frame = 0; frame < FRAMES; frame++) step(frame);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / FRAMES;
}

/** Bytes for a frame: the median over spans that are too short for most to see a collection. */
function garbage(step, frames) {
  const grown = (count) => {
    const before = getHeapStatistics().used_heap_size;
    for (let frame = 0; frame < count; frame++) step(frame);
    return getHeapStatistics().used_heap_size - before;
  };
  return (median(range(31, () => grown(frames))) - median(range(31, () => grown(0)))) / frames;
}

async function measure(name, bytes) {
  const bare = await load(bytes);
  const mixer = new AnimationMixer(bare.scene);
  for (const clip of ['walk_forward', 'run_forward'])
    mixer.clipAction(AnimationClip.findByName(bare.animations, clip)).setEffectiveWeight(0.5).play();
  const hero = new Locomotion(await load(bytes));
  const script = scriptFor(hero.speeds);
  const mix = () => mixer.update(FRAME);
  const update = (frame) => hero.update(FRAME, script[frame % script.length]);
  const rounds = range(ROUNDS, () => [
    time(() => {
      mix();
      bare.scene.updateMatrixWorld();
    }),
    time((frame) => {
      update(frame);
      hero.object.updateMatrixWorld();
    }),
  ]).slice(ROUNDS / 3);
  return {
    character: name,
    'update, µs': Math.round(median(rounds.map(([, ours]) => ours))),
    'times a mixer': Number(median(rounds.map(([theirs, ours]) => ours / theirs)).toFixed(1)),
    'bytes an update': Math.round(garbage(update, script.length)),
    "a mixer's bytes": Math.round(garbage(mix, script.length)),
  };
}

const files = process.argv.slice(2);
const rows = [];
for (const name of files.length ? files : ['mannequin', 'quadruped']) {
  const bytes = files.length ? readFileSync(name) : (await bake(await buildCharacter(name), { pack: 'player' })).bytes;
  rows.push(await measure(name, bytes));
}
console.table(rows);

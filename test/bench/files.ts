// npm run bench:files: every bad file through the real command, and how time and memory grow with a file's size.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dress } from '../../fixtures/characters/index.ts';
import { range } from '../../src/math/scalar.ts';
import { BAD_FILES } from '../gltf/bad-files.ts';
import { Sample } from '../gltf/samples.ts';

const BIN = fileURLToPath(new URL('../../bin/gaitbake.js', import.meta.url));
const METER = `data:text/javascript,import{writeSync}from'node:fs';process.on('exit',()=>writeSync(4,JSON.stringify(process.cpuUsage())))`;
const PEAK_MEMORY = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'gaitbake-'));
const file = join(folder, 'hero.glb');

/** Processor time, unlike the clock's, does not depend on what else the machine is doing. */
function bake(bytes) {
  writeFileSync(file, bytes);
  const args = [
    '--max-old-space-size=256',
    '--require',
    PEAK_MEMORY,
    '--import',
    METER,
    BIN,
    'bake',
    'hero.glb',
    '--no-cache',
  ];
  const { status, stderr, output } = spawnSync(process.execPath, args, {
    cwd: folder,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  assert.ok(output[3], `the process died: ${stderr.slice(0, 400)}`);
  const { user, system } = JSON.parse(output[4]);
  return { status, stderr, ms: Math.round((user + system) / 1000), mb: Math.round(Number(output[3]) / 1e6) };
}

function refuseAll() {
  const runs = BAD_FILES.map(([name, make, message]) => {
    const bytes = make();
    const run = bake(bytes);
    assert.equal(run.status, 2, name);
    assert.match(run.stderr, /^error: hero\.glb: .*\n$/, name);
    assert.match(run.stderr, message, name);
    assert.ok(readFileSync(file).equals(bytes), `${name} was changed`);
    return { name, ...run };
  });
  const slowest = runs.reduce((a, b) => (a.ms > b.ms ? a : b));
  console.log(`${runs.length} bad files refused and unchanged; the slowest, ${slowest.name}, in ${slowest.ms} ms`);
}

const { bytes: mannequin, nodes } = await dress();

/** Each adds `count` of something to the mannequin. The first count is as many as a large real character has. */
const GROWTH = {
  nodes: [
    1000,
    ({ json }, count) => {
      json.nodes[nodes.head].children = range(
        count,
        (at) => json.nodes.push({ name: `hair ${at}`, translation: [0, at / count / 10, 0] }) - 1,
      );
    },
  ],
  levels: [
    90,
    ({ json }, count) => {
      const first = json.nodes.length;
      json.nodes[nodes.head].children = [first];
      json.nodes.push(
        ...range(count, (at) => ({
          translation: [0, 1e-4, 0],
          children: at + 1 < count ? [first + at + 1] : undefined,
        })),
      );
    },
  ],
  vertices: [
    200_000,
    (sample, count) => {
      const POSITION = sample.addAccessor(
        new Float32Array(3 * count).map((_, at) => (at % 97) / 1000),
        'VEC3',
      );
      sample.json.nodes[nodes.head].mesh = sample.json.meshes.push({ primitives: [{ attributes: { POSITION } }] }) - 1;
    },
  ],
  accessors: [
    10_000,
    ({ json }, count) => {
      for (let at = 0; at < count; at++)
        json.accessors.push({ ...json.accessors[0], bufferView: json.bufferViews.push(json.bufferViews[0]) - 1 });
    },
  ],
};

function measureGrowth() {
  for (const [what, [usual, add]] of Object.entries(GROWTH)) {
    const [small, large] = [usual, 10 * usual].map((count) => {
      const sample = Sample.from(mannequin);
      add(sample, count);
      const run = bake(sample.glb());
      assert.equal(run.status, 0, run.stderr);
      return run;
    });
    const [time, memory] = [large.ms / small.ms, large.mb / small.mb];
    console.log(
      `${what}, ${usual} to ${10 * usual}: time ×${time.toFixed(1)} (${large.ms} ms), memory ×${memory.toFixed(1)} (${large.mb} MB)`,
    );
    assert.ok(time <= 10 && memory <= 10, `${what} cost more than their share`);
  }
}

try {
  refuseAll();
  measureGrowth();
} finally {
  rmSync(folder, { recursive: true });
}

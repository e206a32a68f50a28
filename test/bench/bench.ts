// npm run bench [-- ROW… FILE.glb --rigs FOLDER]: each ratio from alternating runs of both sides, by medians.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildCharacter } from '../../src/characters/index.ts';
import { formatTable } from '../../src/cli/output.ts';
import { heightmap, hugeCharacter, ordinaryCharacter, scaled } from './characters.ts';
import { timeSliders } from './sliders.ts';

interface Cost {
  ms: number;
  bytes: number;
}

const MB = 1e6;
const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'gaitbake-bench-'));
const at = (name: string): string => join(folder, name);
const { values, positionals } = parseArgs({ options: { rigs: { type: 'string' } }, allowPositionals: true });
const rigs = resolve(values.rigs ?? process.env.GAITBAKE_RIGS ?? here('../../../shared/rigs'));
const FEW_CLIPS = ['m2m-human', 'mannequiny', 'godot-player', 'm2m-horse', 'khronos-fox'];
/** Their own clips are most of these files, which slows whatever has to decode them. */
const MANY_CLIPS = ['mannequiny', 'kaykit-knight', 'm2m-human', 'godot-player', 'quaternius-wolf'];
// A character may have an idle of its own.
const PACK = ['--pack', 'player', '--replace'];
const rows = [['work', 'ours', 'against', 'ratio', 'at most', '']];

function measure(args: string[]): Cost {
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--require', here('peak-memory.cjs'), ...args], {
    cwd: folder,
    // Node reads these certificates as it starts, which would add the same 40 ms or so to both sides.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, GAITBAKE_CACHE_DIR: at('code') },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  const ms = performance.now() - start;
  if (run.status !== 0) throw new Error(`${args.join(' ')} failed:\n${run.stderr}`);
  return { ms, bytes: Number(run.output[3]) };
}

/** Runs that start with no output and no cached results. The bytecode of earlier runs stays, as it does for a user. */
function fresh(args: string[]): () => Cost {
  return () => {
    for (const name of ['out', 'out.glb', 'cache']) rmSync(at(name), { recursive: true, force: true });
    return measure(args);
  };
}

const bake = (...args: string[]): string[] => [here('../../bin/gaitbake.js'), 'bake', ...args, '--cache-dir', 'cache'];
const baseline = (...args: string[]): string[] => [here('baselines.js'), ...args];

/** A user's first bake, and first batch, leave the bytecode that every later one starts from. */
async function warmUp(): Promise<void> {
  mkdirSync(at('first'));
  for (const seed of [0, 1]) writeFileSync(at(`first/${seed}.glb`), await ordinaryCharacter(seed));
  for (const input of ['first/0.glb', 'first']) fresh(bake(input, '--out-dir', 'out', '--jobs', '2'))();
}

function alternate(rounds: number, ...sides: (() => Cost)[]): Cost[] {
  const runs = Array.from({ length: rounds }, () => sides.map((side) => side()));
  const median = (side: number, key: keyof Cost): number =>
    runs.map((run) => run[side][key]).sort((a, b) => a - b)[rounds >> 1];
  return sides.map((_, side) => ({ ms: median(side, 'ms'), bytes: median(side, 'bytes') }));
}

function record(work: string, unit: 'ms' | 'MB', ours: number, against: number, limit: number): void {
  const holds = ours <= limit * against;
  const figures = [ours, against].map((figure) => `${figure.toFixed(figure < 10 ? 1 : 0)} ${unit}`);
  rows.push([work, ...figures, (ours / against).toFixed(2), String(limit), holds ? 'holds' : 'MISSED']);
  if (!holds) process.exitCode = 1;
}

/** The command brings an image library and much else, so it is installed on demand, beside our dependencies. */
function gltfTransformCommand(): string {
  const prefix = here('../../node_modules/.cache/bench');
  const places = [here('../..'), prefix].map((root) => join(root, 'node_modules/@gltf-transform/cli/bin/cli.js'));
  if (!places.some(existsSync)) {
    execFileSync('npm', ['install', '--prefix', prefix, '--no-audit', '--no-fund', '@gltf-transform/cli@4.5']);
  }
  return places.find(existsSync) ?? places[1];
}

async function makeHundred(): Promise<void> {
  mkdirSync(at('hundred'));
  for (let seed = 0; seed < 100; seed++) writeFileSync(at(`hundred/${seed}.glb`), await ordinaryCharacter(seed));
}

/** The files of real characters; or none, aloud, if any is missing. */
function realRigs(...names: string[]): string[] {
  const files = names.map((name) => join(rigs, `${name}.glb`));
  const missing = files.find((file) => !existsSync(file));
  if (missing) console.log(`Skipped a real character's row: there is no ${missing}. Name their folder with --rigs.`);
  return missing ? [] : files;
}

/** The real character, or for want of it a generated one. */
async function person(): Promise<string> {
  writeFileSync(at('generated.glb'), await ordinaryCharacter(0));
  return realRigs('mannequiny')[0] ?? at('generated.glb');
}

function compareWithCopy(work: string, file: string, flags: string[], limit: number): void {
  const copy = [gltfTransformCommand(), 'copy', file, 'out.glb'];
  const [ours, theirs] = alternate(9, fresh(bake(file, '-o', 'out.glb', ...flags)), fresh(copy));
  record(`${work} into ${basename(file)}, against gltf-transform copy`, 'ms', ours.ms, theirs.ms, limit);
}

const fourClips = (file: string): void => compareWithCopy('four clips', file, [], 0.42);

function compareWithRewrite(work: string, name: string, limit: number): void {
  const batch = bake(name, '--out-dir', 'out', '--jobs', '2');
  const [theirs, cold, warm] = alternate(3, fresh(baseline('rewrite', name, 'out')), fresh(batch), () =>
    measure(batch),
  );
  record(`${work}, against reading and writing them`, 'ms', cold.ms, theirs.ms, limit);
  record('  the same again, against the cold run', 'ms', warm.ms, cold.ms, 0.15);
}

/** A hundred files made of the real `names`, each at a scale of its own, so that no two are the same work. */
function compareRealBatch(work: string, names: string[], limit: number): void {
  const files = realRigs(...names).map((file) => readFileSync(file));
  if (!files.length) return;
  rmSync(at('real'), { recursive: true, force: true });
  mkdirSync(at('real'));
  for (let copy = 0; copy < 100; copy++)
    writeFileSync(at(`real/${copy}.glb`), scaled(files[copy % files.length], 0.8 + copy / 250));
  compareWithRewrite(work, 'real', limit);
}

const BENCHMARKS: Record<string, () => Promise<void>> = {
  single: async () => fourClips(await person()),
  pack: async () => compareWithCopy('the player pack', await person(), PACK, 1.3),
  batch: async () => compareRealBatch('100 files with few clips', FEW_CLIPS, 0.4),
  library: async () => compareRealBatch('100 files with many clips', MANY_CLIPS, 0.3),
  async slider() {
    writeFileSync(at('mannequin.glb'), await buildCharacter('mannequin'));
    for (const file of [at('mannequin.glb'), ...realRigs('mannequiny')]) {
      measure([here('../../bin/gaitbake.js'), 'preview', file, '-o', 'page.html']);
      const ms = await timeSliders(at('page.html'));
      if (ms === undefined) return console.log('Skipped the slider: it needs Chromium.');
      record(`a slider on ${basename(file)}, against a tenth of a second`, 'ms', ms, 100, 1);
    }
  },
  async huge() {
    writeFileSync(at('huge.glb'), await hugeCharacter());
    const size = statSync(at('huge.glb')).size / MB;
    const [ours, theirs] = alternate(
      5,
      fresh(bake('huge.glb', '-o', 'out.glb')),
      fresh(baseline('copy', 'huge.glb', 'out.glb')),
    );
    record(`one ${Math.round(size)} MB character, against a bare copy`, 'ms', ours.ms, theirs.ms, 3);
    record('  its memory, against 1.5 times the file plus 150 MB', 'MB', ours.bytes / MB, 1.5 * size + 150, 1);
  },
  async thousand() {
    await makeHundred();
    mkdirSync(at('thousand'));
    // Names are part of the cache's key, so no copy is answered by another's entry.
    for (let copy = 0; copy < 1000; copy++) linkSync(at(`hundred/${copy % 100}.glb`), at(`thousand/${copy}.glb`));
    const [many, few] = alternate(
      1,
      ...['thousand', 'hundred'].map((name) => fresh(bake(name, '--out-dir', 'out', '--jobs', '2'))),
    );
    record('1,000 characters, against 100', 'ms', many.ms, few.ms, 11);
    record('  their memory', 'MB', many.bytes / MB, few.bytes / MB, 1.5);
  },
  async map() {
    writeFileSync(at('one.glb'), await ordinaryCharacter(0));
    writeFileSync(at('map.png'), heightmap(4097));
    const ground = ['--terrain', 'map.png', '--terrain-size', '400,400', '--terrain-height', '0,10', '--cycles', '4'];
    const [ours, theirs] = alternate(
      3,
      fresh(bake('one.glb', '-o', 'out.glb', ...ground)),
      fresh(baseline('decode', 'map.png')),
    );
    record('on a 4097×4097 16-bit map, against decoding it', 'ms', ours.ms, theirs.ms, 2);
    record('  its memory, against 400 MB', 'MB', ours.bytes / MB, 400, 1);
  },
};

try {
  const chosen = positionals.length ? positionals : Object.keys(BENCHMARKS);
  if (!chosen.every((name) => name in BENCHMARKS || existsSync(name)))
    throw new Error(`Choose from ${Object.keys(BENCHMARKS).join(', ')}, or give a character's file.`);
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  await warmUp();
  for (const name of chosen) await (name in BENCHMARKS ? BENCHMARKS[name]() : fourClips(resolve(name)));
  console.log(formatTable(rows, [1, 2, 3, 4]));
} finally {
  rmSync(folder, { recursive: true, force: true });
}

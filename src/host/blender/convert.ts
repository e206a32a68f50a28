import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { GaitbakeError } from '../../support/error.ts';
import { stoppingOnInterrupt } from '../files/interrupt.ts';
import { CONVERTER } from './script.ts';

const TIME_LIMIT_MINUTES = 20;
/** Characters. */
const KEPT_LOG = 4096;
const INSTALL = 'Install Blender 3.4 or later (blender.org), and put it on the PATH or set BLENDER to its program.';

interface Converted {
  bytes: Uint8Array;
  warnings: string[];
}

/** What the script leaves beside its result. */
interface Notes {
  warnings: string[];
  error?: string;
}

/** Blender keeps its own temporary files in `folder` too. It has ended when this has, even if `interrupted`. */
async function runBlender(folder: string, args: readonly string[], interrupted: AbortSignal): Promise<void> {
  const program = process.env.BLENDER || 'blender';
  // Few runs need this module, and it loads Node's network code.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const flags = ['--background', '--factory-startup', '-noaudio', '--python-exit-code', '1', '--python'];
  const blender = spawn(program, [...flags, ...args], {
    stdio: ['pipe', 'ignore', 'pipe'],
    env: { ...process.env, TMPDIR: folder, TEMP: folder },
    signal: interrupted,
    killSignal: 'SIGKILL',
  });
  let log = '';
  let code: string | undefined;
  const timer = setTimeout(() => {
    code = 'ETIMEDOUT';
    blender.kill('SIGKILL');
  }, TIME_LIMIT_MINUTES * 60_000);
  blender.on('error', (error: NodeJS.ErrnoException) => {
    code = error.code;
  });
  blender.stderr.setEncoding('utf8').on('data', (text) => {
    log = (log + text).slice(-KEPT_LOG);
  });
  await new Promise((closed) => blender.on('close', closed));
  clearTimeout(timer);
  if (interrupted.aborted) throw new GaitbakeError('Blender was stopped', 'Bake it again.');
  if (code === 'ETIMEDOUT')
    throw new GaitbakeError(`Blender took over ${TIME_LIMIT_MINUTES} minutes to convert it`, 'Convert it by hand.');
  if (code) {
    const fault = code === 'ENOENT' ? 'was not found' : `cannot be run (${code})`;
    throw new GaitbakeError(`FBX is converted by Blender, and "${program}" ${fault}`, INSTALL);
  }
  if (blender.exitCode === 0) return;
  const said = log.trim().split('\n').at(-1);
  const ending = blender.signalCode ?? `status ${blender.exitCode}`;
  throw new GaitbakeError(`"${program}" ended with ${ending}${said ? ` (${said})` : ''}`, INSTALL);
}

/** `source` is a file's path, or its bytes. Names reach Blender only as arguments. */
async function convert(source: string | Uint8Array, to: 'glb' | 'fbx', interrupted: AbortSignal): Promise<Converted> {
  const folder = mkdtempSync(join(resolve(tmpdir()), 'gaitbake-'));
  const written = (name: string, content: string | Uint8Array): string => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  try {
    const input = typeof source === 'string' ? resolve(source) : written('input.glb', source);
    const output = join(folder, `output.${to}`);
    const notesFile = written('notes.json', JSON.stringify({ error: 'it did not run the script' }));
    await runBlender(folder, [written('convert.py', CONVERTER), '--', input, output, notesFile], interrupted);
    const { warnings, error }: Notes = JSON.parse(readFileSync(notesFile, 'utf8'));
    if (error === undefined) return { bytes: readFileSync(output), warnings };
    const remedy =
      to === 'glb' ? 'Export it again, as binary FBX 2013 or later or as glTF.' : 'Write a .glb instead of FBX.';
    throw new GaitbakeError(`Blender could not convert it: ${error}`, remedy);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The file is opened where it lies, so that Blender finds its textures. */
export const fbxToGlb = (path: string): Promise<Converted> =>
  stoppingOnInterrupt((interrupted) => convert(path, 'glb', interrupted));

/** `gltf` is binary or text, and has no side files. */
export const gltfToFbx = (gltf: Uint8Array): Promise<Converted> =>
  stoppingOnInterrupt((interrupted) => convert(gltf, 'fbx', interrupted));

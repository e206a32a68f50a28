import { basename } from 'node:path';
import type { Ground } from '../../core/ground.ts';
import { OPTION_ROWS, pickGroups } from '../../options/option-table.ts';
import { type BakeOptions, checkOptions, layer, withoutBlanks } from '../../options/options.ts';
import type { PathPoint } from '../../options/path-points.ts';
import { parseStyle } from '../../options/style-file.ts';
import { parseSavedRig, type SavedRig } from '../../rig/formats/saved.ts';
import { inFile } from '../../support/error.ts';
import { checkIsText, decodeText, parseJson, parseWrittenJson } from '../../support/text.ts';
import { type ReadBytes, sideFileReader } from '../files/side-paths.ts';
import { type Decode, type Hashes, OptionFiles } from './option-files.ts';
import { clipFileOf, isStyleFile, type Settings } from './settings.ts';

export interface LoadedOptions {
  options: BakeOptions;
  warnings: string[];
  /** Of the files that were read. */
  hashes: Hashes;
}

async function readRig(text: string, path: string, settings: Settings): Promise<{ rig: SavedRig; warnings: string[] }> {
  const isDef = /\.def$/i.test(path) || (!/\.jsonc?$/i.test(path) && /\bentityDef\s/i.test(text));
  if (!isDef) return { rig: parseSavedRig(parseJson(text)), warnings: [] };
  const { parseDef } = await import('../../rig/formats/def.ts');
  const { rig, notices } = parseDef(text, { entity: settings.entity, unit: settings.defUnit });
  return { rig, warnings: notices };
}

async function readPath(text: string): Promise<{ points: PathPoint[]; warnings: string[] }> {
  const { parsePath } = await import('../../options/path-file.ts');
  const warnings: string[] = [];
  return { points: parsePath(text, (warning) => warnings.push(warning)), warnings };
}

async function readTerrain(path: string, settings: Settings, read: ReadBytes): Promise<Ground> {
  const { readGround } = await import('../../bake/read-ground.ts');
  const options = {
    name: basename(path),
    size: settings.terrainSize,
    height: settings.terrainHeight,
    step: settings.terrainStep,
    byteOrder: settings.terrainByteOrder,
    columns: settings.terrainColumns,
    mirror: settings.terrainMirror,
    readResource: sideFileReader(path, read),
  };
  return readGround(read(path), options);
}

/** Says how to read a file, and so has done its work once that is read. */
const READING_KEYS = OPTION_ROWS.flatMap(([key, row]) => (row.readsFile ? (key as keyof Settings) : []));

/** One layer of settings with what each file holds in the place of its path. Adds to the warnings and hashes of `into`. */
async function readFiles(
  settings: Settings,
  files: OptionFiles,
  into: Omit<LoadedOptions, 'options'>,
): Promise<object> {
  const set = withoutBlanks(settings);
  const { rig, terrain, style, path } = set;
  const once = <Value>(kind: string, file: string, decode: Decode<Value>): Promise<Value> =>
    inFile(file, () => files.once([kind, file, READING_KEYS.map((key) => set[key])], into.hashes, decode));
  const fromText = <Value>(kind: string, file: string, decode: (text: string) => Value | Promise<Value>) =>
    once(kind, file, (read) => decode(checkIsText(decodeText(read(file)))));

  const options: Record<string, unknown> = { ...settings };
  for (const key of READING_KEYS) delete options[key];
  if (typeof rig === 'string') {
    const loaded = await fromText('rig', rig, (text) => readRig(text, rig, set));
    options.rig = loaded.rig;
    into.warnings.push(...loaded.warnings);
  }
  if (terrain) options.terrain = await once('terrain', terrain, (read) => readTerrain(terrain, set, read));
  if (isStyleFile(style)) {
    const stored = await once('style', style, (read) => parseStyle(parseWrittenJson(read(style))));
    options.style = { name: basename(style).split('.')[0], ...stored };
  }
  if (set.like) {
    const styles = [set.like].flat().map(async (one) => {
      const { path: file, clips: clip } = clipFileOf(one) ?? {};
      if (file === undefined) return one;
      const { learnFile } = await import('../learn-file.ts');
      const { style: learned, warnings } = await once(`like ${clip}`, file, (read) => learnFile(file, read, { clip }));
      into.warnings.push(...warnings.map((warning) => `in ${basename(file)}, ${warning}`));
      return learned;
    });
    options.like = await Promise.all(styles);
  }
  if (set.retarget) {
    const { retargetRig: given } = set;
    const saved =
      typeof given === 'string' ? (await fromText('rig', given, (text) => readRig(text, given, set))).rig : given;
    const { listRetargetFiles, readRetargetFiles } = await import('./retarget-files.ts');
    const entries = await listRetargetFiles([set.retarget].flat());
    options.retarget = await files.once(['retarget', entries, saved], into.hashes, (read) =>
      readRetargetFiles(entries, read, saved as SavedRig | undefined),
    );
  }
  delete options.retargetRig;
  if (typeof path === 'string') {
    const loaded = await fromText('path', path, readPath);
    options.path = loaded.points;
    into.warnings.push(...loaded.warnings);
  }
  return options;
}

/** Reads the files that flags or settings name, giving the options as the library takes them, checked. */
export async function loadOptions({ clips, ...shared }: Settings, files = new OptionFiles()): Promise<LoadedOptions> {
  const found: Omit<LoadedOptions, 'options'> = { warnings: [], hashes: new Map() };
  const options = await readFiles(shared, files, found);
  // A clip may size the shared terrain anew, or bring a terrain that the shared settings size.
  const ground = pickGroups(shared, ['ground']);
  const named: [string, object][] = [];
  for (const [name, clip] of Object.entries(clips ?? {})) {
    named.push([name, await readFiles(layer(ground, clip), files, found)]);
  }
  return { options: checkOptions(clips ? { ...options, clips: Object.fromEntries(named) } : options), ...found };
}

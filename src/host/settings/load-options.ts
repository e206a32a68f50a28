import { basename } from 'node:path';
import { OPTION_ROWS, pickGroups } from '../../bake/options/option-table.ts';
import { type BakeOptions, checkOptions, layer, withoutBlanks } from '../../bake/options/options.ts';
import { parsePath } from '../../bake/options/path-file.ts';
import { parseStyle } from '../../bake/options/style-file.ts';
import { inFile } from '../../core/error.ts';
import type { Ground } from '../../core/ground.ts';
import { decodeText, parseJson } from '../../core/text.ts';
import { parseSavedRig, type SavedRig } from '../../rig/saved.ts';
import { type ReadBytes, sideFileReader } from '../files/side-paths.ts';
import { type Hashes, OptionFiles } from './option-files.ts';
import { isStyleFile, type Settings } from './settings.ts';

export interface LoadedOptions {
  options: BakeOptions;
  warnings: string[];
  /** Of the files that were read. */
  hashes: Hashes;
}

async function readRig(text: string, path: string, settings: Settings): Promise<{ rig: SavedRig; warnings: string[] }> {
  const isDef = /\.def$/i.test(path) || (!/\.jsonc?$/i.test(path) && /\bentityDef\s/i.test(text));
  if (!isDef) return { rig: parseSavedRig(parseJson(text)), warnings: [] };
  const { parseDef } = await import('../../rig/def.ts');
  const { rig, notices } = parseDef(text, { entity: settings.entity, unit: settings.defUnit });
  return { rig, warnings: notices };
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
    readResource: sideFileReader(path, read),
  };
  return readGround(read(path), options);
}

/** Reads the files that flags or settings name, giving the options as the library takes them, checked. */
export async function loadOptions(given: Settings, files = new OptionFiles()): Promise<LoadedOptions> {
  const warnings = new Set<string>();
  const hashes: Hashes = new Map();

  const load = async (settings: Settings): Promise<BakeOptions> => {
    const set = withoutBlanks(settings);
    const readingKeys = OPTION_ROWS.flatMap(([key, row]) => (row.readsFile ? (key as keyof Settings) : []));
    const once = <Value>(
      kind: string,
      path: string,
      decode: (read: ReadBytes) => Value | Promise<Value>,
    ): Promise<Value> =>
      inFile(path, () => files.once([kind, path, readingKeys.map((key) => set[key])], hashes, decode));
    const fromText = <Value>(kind: string, path: string, decode: (text: string) => Value | Promise<Value>) =>
      once(kind, path, (read) => decode(decodeText(read(path))));

    const options: Record<string, unknown> = { ...settings };
    for (const key of readingKeys) delete options[key];
    const { rig, terrain, style, path } = set;
    if (typeof rig === 'string') {
      const loaded = await fromText('rig', rig, (text) => readRig(text, rig, set));
      options.rig = loaded.rig;
      for (const warning of loaded.warnings) warnings.add(warning);
    }
    if (terrain) options.terrain = await once('terrain', terrain, (read) => readTerrain(terrain, set, read));
    if (isStyleFile(style)) {
      options.style = {
        name: basename(style).split('.')[0],
        ...(await fromText('style', style, (text) => parseStyle(parseJson(text)))),
      };
    }
    if (typeof path === 'string') options.path = await fromText('path', path, parsePath);
    return options as BakeOptions;
  };

  const { clips, ...shared } = given;
  const options = await load(shared);
  if (clips) {
    const loaded: [string, BakeOptions][] = [];
    // A clip may size the shared terrain anew, or bring a terrain that the shared settings size.
    const ground = pickGroups(shared, ['ground']);
    for (const [name, clip] of Object.entries(clips)) loaded.push([name, await load(layer(ground, clip))]);
    options.clips = Object.fromEntries(loaded);
  }
  return { options: checkOptions(options), warnings: [...warnings], hashes };
}

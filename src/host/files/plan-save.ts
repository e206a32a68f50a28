import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, resolve } from 'node:path';
import type { ExtraFile } from '../../export/side-files.ts';
import { type Chunks, isGlb, joinChunks, readContainer } from '../../gltf/container.ts';
import { type SideFile, sideFilesOf } from '../../gltf/side-files.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { fileHolds } from './atomic-write.ts';
import { type LoadedAsset, readOnce } from './load-asset.ts';
import { ASSET_NAME, checkIsNoSource, FBX_NAME, isFolder, isInside, isSameFile, realPath } from './paths.ts';
import { readFile } from './read-file.ts';
import { sidePath } from './side-paths.ts';

export interface SaveOptions {
  /** Default: the input. */
  output?: string;
  /** The folder outside which no side file is written. Default: the output's own. */
  root?: string;
  /** To be written beside the output. */
  extraFiles?: readonly ExtraFile[];
  /** The rig, ground and other files that the options named, none of which may be written over. */
  optionFiles?: readonly string[];
  /** The hash of the output as an earlier bake wrote it, where the output folder has a record of that. */
  recordedHash?: string;
  /** Whether the caller makes such a record, so that this machine needs no note of the output. */
  isRecorded?: boolean;
}

export interface PlannedWrite {
  path: string;
  chunks: Chunks;
  /** Set on the copy of a side file. */
  side?: SideFile;
}

/** Every file that the output consists of, whether or not it is there already. */
interface SavePlan {
  /** The side files and extra files, and then the asset. */
  writes: PlannedWrite[];
  warnings: string[];
}

type Copy = Required<PlannedWrite> & { source: string };

/** Whether the file at `path` is an asset with `target` among its side files. */
function uses(path: string, target: string): boolean {
  try {
    const { json } = readContainer(readFile(path).bytes);
    return sideFilesOf(json).some(({ uri }) => {
      const side = sidePath(path, uri);
      return side && isSameFile(side.source, target);
    });
  } catch {
    return false;
  }
}

/**
 * A different file in a side file's place is overwritten only if it is an earlier copy: one that the earlier output
 * uses, or a neighbour of it whose namesake beside the input uses the same source. A buffer must also serve no file
 * there that has no namesake.
 */
function checkReplaceable({ path, side, source }: Copy, input: string, output: string): void {
  const folder = dirname(output);
  const names = isFolder(folder) ? readdirSync(folder) : [];
  const neighbours = names.filter((name) => ASSET_NAME.test(name) && name !== basename(output));
  const namesake = (name: string): string => join(dirname(input), name);
  const usesIt = (name: string): boolean => uses(join(folder, name), path);
  // In the usual case no neighbour is opened, or a large folder would take quadratic time.
  const isEarlierCopy =
    usesIt(basename(output)) || neighbours.some((name) => usesIt(name) && uses(namesake(name), source));
  const servesAnother = (): boolean => neighbours.some((name) => !existsSync(namesake(name)) && usesIt(name));
  if (isEarlierCopy && !(side.essential && servesAnother())) return;
  throw new GaitbakeError(
    `its side file "${side.uri}" would overwrite ${path}, which differs and may belong to another file`,
    'Write to another folder, or delete that file if it is stale.',
    { file: input },
  );
}

/** The copy of a side file that `output` needs, if it needs one. */
function planCopy({ path: input, files }: LoadedAsset, side: SideFile, output: string, root: string): Copy | undefined {
  const found = sidePath(input, side.uri);
  if (!found || isAbsolute(found.spelt)) return undefined;
  const path = join(dirname(output), found.spelt);
  if (isSameFile(path, found.source)) return undefined;
  const subject = `its side file "${side.uri}"`;
  const chunks = [readOnce(files, found.source, subject)];
  if (isInside(realPath(root), realPath(path))) return { path, chunks, side, source: found.source };
  if (fileHolds(path, chunks)) return undefined;
  throw new GaitbakeError(
    `${subject} is not copied, because it would land outside the output folder`,
    `Copy it to ${path}, or bake a folder that holds both with --out-dir.`,
  );
}

/** Any other ending is a script's own business, as that of a temporary file is. */
const OTHER_FORMAT = /^\.(3ds|abc|blend|bvh|dae|gif|html|ma|max|mb|obj|ply|png|stl|usd[acz]?|vrma|x3d)$/i;

/** Refuses a name that promises a format which is not written, and an FBX as its own output. */
export function checkOutputName({ path: input, converted }: LoadedAsset, output: string): void {
  if (converted && isSameFile(input, output)) {
    const remedy = 'Name another file with -o, ending in .glb or .fbx.';
    throw new GaitbakeError('an FBX is not baked in place', remedy);
  }
  const ending = extname(output);
  if (ending === extname(input) || !OTHER_FORMAT.test(ending)) return;
  throw new GaitbakeError(`${ending} files are not written`, 'End it in .glb, .gltf, .vrm or .fbx.', { file: output });
}

/** What saving `chunks`, the new form of a loaded asset, would write. Side files go along, so that URIs stay valid. */
export function planSave(loaded: LoadedAsset, chunks: Chunks, options: SaveOptions = {}): SavePlan {
  const { asset, path: input } = loaded;
  const { output = input, root = dirname(output), extraFiles = [], optionFiles = [] } = options;
  const isInPlace = resolve(output) === resolve(input);
  if (!isInPlace) checkIsNoSource(output, optionFiles);
  const extras = extraFiles.map((file) => ({ path: output + file.suffix, chunks: file.chunks }));
  // An FBX holds all that it needs.
  if (FBX_NAME.test(output) && !isSameFile(input, output))
    return { writes: [...extras, { path: output, chunks }], warnings: [] };
  const copies = new Map<string, Copy>();
  const warnings = new Set<string>();
  // A .gltf that has become a GLB has taken side files in.
  const { json } = !asset.glb && isGlb(chunks[0]) ? readContainer(joinChunks(chunks)) : asset;
  for (const side of isInPlace ? [] : sideFilesOf(json)) {
    const copy = attempt(() => planCopy(loaded, side, output, root));
    const places = [sidePath(input, side.uri)?.source];
    if (copy instanceof GaitbakeError) {
      if (side.essential) throw new GaitbakeError(copy.reason, copy.remedy, { file: copy.file ?? input });
      warnings.add(`${copy.reason}. ${copy.remedy}`);
    } else if (copy) {
      copies.set(resolve(copy.path), copy);
      places.push(copy.path);
    }
    if (places.some((path) => path && isSameFile(path, output))) {
      const reason = `the output would overwrite its side file "${side.uri}"`;
      throw new GaitbakeError(reason, 'Choose another name.', { file: input });
    }
  }
  checkOutputName(loaded, output);
  for (const copy of copies.values()) {
    if (existsSync(copy.path) && !fileHolds(copy.path, copy.chunks)) checkReplaceable(copy, input, output);
  }
  return { writes: [...copies.values(), ...extras, { path: output, chunks }], warnings: [...warnings] };
}

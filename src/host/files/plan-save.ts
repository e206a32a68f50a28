import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ExtraFile } from '../../bake/engine/engine-files.ts';
import { GaitbakeError } from '../../core/error.ts';
import { type Chunks, readContainer } from '../../gltf/container.ts';
import { type SideFile, sideFilesOf } from '../../gltf/side-files.ts';
import { fileHolds, realTarget, writing } from './atomic-write.ts';
import { type LoadedAsset, readOnce } from './load-asset.ts';
import { sidePath } from './side-paths.ts';

export interface SaveOptions {
  /** Default: the input. */
  output?: string;
  /** The folder outside which no side file is written. Default: the output's own. */
  root?: string;
  /** To be written beside the output. */
  extraFiles?: readonly ExtraFile[];
}

export interface PlannedWrite {
  path: string;
  chunks: Chunks;
  /** Set on the copy of a side file. */
  side?: SideFile;
}

/** Every file that the output consists of, whether or not it is there already. */
export interface SavePlan {
  /** The side files and extra files, and then the asset. */
  writes: PlannedWrite[];
  warnings: string[];
}

type Copy = Required<PlannedWrite>;

const ASSET_NAME = /\.(gltf|glb|vrm)$/i;

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

const isSameFile = (a: string, b: string): boolean =>
  existsSync(a) && existsSync(b) ? realTarget(a) === realTarget(b) : resolve(a) === resolve(b);

/** Whether the file at `path` is an asset with `target` among its side files. */
function uses(path: string, target: string): boolean {
  try {
    const { json } = readContainer(readFileSync(path));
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
 * uses, or a neighbour of it that has a namesake beside the input. A buffer must also serve no other file there.
 */
function checkReplaceable({ path, side }: Copy, input: string, output: string): void {
  const folder = dirname(output);
  const neighbours = existsSync(folder)
    ? readdirSync(folder).filter((name) => ASSET_NAME.test(name) && name !== basename(output))
    : [];
  const isMirrored = (name: string): boolean => existsSync(join(dirname(input), name));
  const usesIt = (name: string): boolean => uses(join(folder, name), path);
  const isEarlierCopy = [basename(output), ...neighbours.filter(isMirrored)].some(usesIt);
  if (isEarlierCopy && !(side.essential && neighbours.some((name) => !isMirrored(name) && usesIt(name)))) return;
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
  if (isInside(realTarget(root), realTarget(path))) return { path, chunks, side };
  if (fileHolds(path, chunks)) return undefined;
  throw new GaitbakeError(
    `${subject} is not copied, because it would land outside the output folder`,
    `Copy it to ${path}, or bake a folder that holds both with --out-dir.`,
  );
}

/** What saving `chunks`, the new form of a loaded asset, would write. Side files go along, so that URIs stay valid. */
export function planSave(loaded: LoadedAsset, chunks: Chunks, options: SaveOptions = {}): SavePlan {
  const { asset, path: input } = loaded;
  const { output = input, root = dirname(output), extraFiles = [] } = options;
  const copies = new Map<string, Copy>();
  const warnings = new Set<string>();
  if (extname(output) !== extname(input) && (asset.glb ? /\.gltf$/i : /\.(glb|vrm)$/i).test(output)) {
    warnings.add(
      `${basename(output)} is ${asset.glb ? 'binary' : 'text'}, as the input is: gaitbake converts no container.`,
    );
  }
  for (const side of resolve(output) === resolve(input) ? [] : sideFilesOf(asset.json)) {
    let copy: Copy | undefined;
    try {
      copy = writing(output, () => planCopy(loaded, side, output, root));
    } catch (error) {
      if (!(error instanceof GaitbakeError)) throw error;
      if (side.essential) throw new GaitbakeError(error.reason, error.remedy, { file: error.file ?? input });
      warnings.add(`${error.reason}. ${error.remedy}`);
    }
    const places = [copy?.path, sidePath(input, side.uri)?.source];
    if (places.some((path) => path && isSameFile(path, output))) {
      throw new GaitbakeError(`the output would overwrite its side file "${side.uri}"`, 'Choose another name.', {
        file: input,
      });
    }
    if (copy) copies.set(resolve(copy.path), copy);
  }
  for (const copy of copies.values()) {
    writing(
      copy.path,
      () => existsSync(copy.path) && !fileHolds(copy.path, copy.chunks) && checkReplaceable(copy, input, output),
    );
  }
  const extras = extraFiles.map((file) => ({ path: output + file.suffix, chunks: file.chunks }));
  return { writes: [...copies.values(), ...extras, { path: output, chunks }], warnings: [...warnings] };
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, extname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { GaitbakeError } from '../core/error.ts';
import { type Chunks, readContainer } from '../gltf/container.ts';
import { type SideFile, sideFilesOf } from '../gltf/side-files.ts';
import { fileHolds, realTarget, writing } from './atomic-write.ts';
import { type LoadedAsset, readOnce } from './load-asset.ts';
import { sidePath } from './side-paths.ts';

export interface SaveOptions {
  /** Default: the input. */
  output?: string;
  /** The folder outside which no side file is written. Default: the output's own. */
  root?: string;
}

export interface PlannedWrite {
  path: string;
  chunks: Chunks;
  /** Set on the copy of a side file. */
  side?: SideFile;
}

/** Every file that the output consists of, whether or not it is there already. */
export interface SavePlan {
  /** The side files, and then the asset. */
  writes: PlannedWrite[];
  warnings: string[];
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Whether the file at `path` is an asset with `target` among its side files. */
function uses(path: string, target: string): boolean {
  try {
    const { json } = readContainer(readFileSync(path));
    return sideFilesOf(json).some(({ uri }) => {
      const side = sidePath(path, uri);
      return side && realTarget(side.source) === target;
    });
  } catch {
    return false;
  }
}

/**
 * A different file in a side file's place is overwritten only if it is the earlier output's own. A buffer must also
 * serve no other .gltf there, unless that one has a namesake beside the input and so is a copy made in the same way.
 */
function checkReplaceable({ path, side }: Required<PlannedWrite>, input: string, output: string): void {
  const target = realTarget(path);
  const folder = dirname(output);
  const isHarmed = (name: string): boolean =>
    extname(name).toLowerCase() === '.gltf' &&
    join(folder, name) !== join(output) &&
    !existsSync(join(dirname(input), name)) &&
    uses(join(folder, name), target);
  if (uses(output, target) && !(side.essential && readdirSync(folder).some(isHarmed))) return;
  throw new GaitbakeError(
    `its side file "${side.uri}" would overwrite ${path}, which differs and may belong to another file`,
    'Write to another folder, or delete that file if it is stale.',
    { file: input },
  );
}

/** What saving `chunks`, the new form of a loaded asset, would write. Side files go along, so that URIs stay valid. */
export function planSave(loaded: LoadedAsset, chunks: Chunks, options: SaveOptions = {}): SavePlan {
  const { asset, path: input, files } = loaded;
  const { output = input, root = dirname(output) } = options;
  const copies = new Map<string, PlannedWrite>();
  const warnings = new Set<string>();

  function planCopy(side: SideFile): void {
    const found = sidePath(input, side.uri);
    if (!found || found.spelt.includes('\0')) return;
    const path = isAbsolute(found.spelt) ? found.spelt : join(dirname(output), found.spelt);
    const subject = `its side file "${side.uri}"`;
    const target = realTarget(path);
    if (target === realTarget(output))
      throw new GaitbakeError(`the output would overwrite ${subject}`, 'Choose another name.');
    if (target === realTarget(found.source)) return;
    const bytes = readOnce(files, found.source, subject);
    const copy = { path, chunks: [bytes], side };
    if (isInside(realTarget(root), target)) copies.set(target, copy);
    else if (!fileHolds(path, copy.chunks)) {
      throw new GaitbakeError(
        `${subject} is not copied, because it would land outside the output folder`,
        `Copy it to ${path}, or bake a folder that holds both with --out-dir.`,
      );
    }
  }

  if (resolve(output) !== resolve(input)) {
    for (const side of sideFilesOf(asset.json)) {
      try {
        writing(output, () => planCopy(side));
      } catch (error) {
        if (!(error instanceof GaitbakeError)) throw error;
        const isOverwritten = sidePath(input, side.uri)?.source === resolve(output);
        if (side.essential || isOverwritten) throw new GaitbakeError(error.reason, error.remedy, { file: input });
        warnings.add(`${error.reason}. ${error.remedy}`);
      }
    }
  }
  for (const { path, chunks: content, side } of copies.values()) {
    if (side && existsSync(path) && !writing(path, () => fileHolds(path, content))) {
      checkReplaceable({ path, chunks: content, side }, input, output);
    }
  }
  return { writes: [...copies.values(), { path: output, chunks }], warnings: [...warnings] };
}

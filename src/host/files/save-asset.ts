import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Chunks, joinChunks, readContainer, writeContainer } from '../../gltf/container.ts';
import { toDataUri } from '../../gltf/data-uri.ts';
import { spliceJson } from '../../gltf/json-splice.ts';
import { GaitbakeError } from '../../support/error.ts';
import { fileHolds, type StagedFile, stageFile } from './atomic-write.ts';
import { checkEarlierOutput, noteOutput } from './earlier-output.ts';
import { CLIP_DATA } from './extra-paths.ts';
import { type LoadedAsset, readOnce } from './load-asset.ts';
import { checkOwnKind, isOwnExtra } from './own-kind.ts';
import { isSameFile } from './paths.ts';
import { type PlannedWrite, planSave, type SaveOptions } from './plan-save.ts';
import { currentStamp } from './read-file.ts';

interface Saved {
  /** The files that changed. Empty if all held their bytes already. */
  written: string[];
  warnings: string[];
}

/** An artist's save, or another run's, must not be overwritten with a bake of what was there before. */
function checkUnchanged({ path, files }: LoadedAsset): void {
  for (const [file, { stamp }] of files) {
    if (currentStamp(file) === stamp) continue;
    const subject = file === resolve(path) ? 'it' : file;
    throw new GaitbakeError(`${subject} changed during the bake, so nothing was written`, 'Bake it again.', {
      file: path,
    });
  }
}

/** The same asset with `buffers` inside it, so that it is whole whatever their files hold. */
function selfContained(chunks: Chunks, buffers: PlannedWrite[]): Chunks {
  const container = readContainer(joinChunks(chunks));
  const edits = buffers.map((buffer) => ({
    path: buffer.side?.path ?? [],
    value: toDataUri(joinChunks(buffer.chunks)),
  }));
  return writeContainer(container, spliceJson(container.text, edits));
}

/**
 * Saves `chunks`, the new form of a loaded asset, in place or as `output`. Everything is written beside its target
 * first and then renamed, in an order that leaves a whole asset, in step with its buffers, after every rename.
 */
export function saveAsset(loaded: LoadedAsset, chunks: Chunks, options: SaveOptions = {}): Saved {
  const { writes, warnings } = planSave(loaded, chunks, options);
  const main = writes[writes.length - 1];
  const stale = writes.filter(({ path, chunks: content }) => !fileHolds(path, content));
  if (!stale.length) return { written: [], warnings };
  for (const { path, side } of stale) {
    const suffix = path.slice(main.path.length);
    if (side || isSameFile(path, loaded.path)) continue;
    if (!suffix) {
      checkEarlierOutput(path, chunks, readOnce(loaded.files, resolve(loaded.path)), options.recordedHash);
    } else if (suffix === CLIP_DATA || suffix.endsWith('.vrma')) {
      // An engine's files have been merged with what was there.
      checkOwnKind(path, 'one that gaitbake wrote', (bytes) => isOwnExtra(bytes, suffix));
    }
  }

  // No rename replaces two files. So when an earlier output's buffers change too, a form that needs neither the
  // old ones nor the new stands in while they are swapped.
  const swapped = stale.filter(({ path, side }) => side?.essential && existsSync(path));
  const steps = swapped.length
    ? [{ path: main.path, chunks: selfContained(chunks, swapped) }, ...stale.filter((step) => step !== main), main]
    : stale;
  const staged: StagedFile[] = [];
  try {
    for (const step of steps) staged.push(stageFile(step.path, step.chunks));
    checkUnchanged(loaded);
    for (const file of staged) file.commit();
  } finally {
    for (const file of staged) file.discard();
  }
  if (!options.isRecorded && !isSameFile(main.path, loaded.path)) noteOutput(main.path, loaded.path);
  return { written: stale.map(({ path }) => path), warnings };
}

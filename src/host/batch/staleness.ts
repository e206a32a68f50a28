import { existsSync } from 'node:fs';
import type { BakedAsset } from '../../bake/bake-asset.ts';
import type { Clip } from '../../core/clip.ts';
import { compareVersions } from '../../diff/compare.ts';
import { readVersion } from '../../diff/version.ts';
import { isWithinLimits } from '../../diff/within-limits.ts';
import { extraFilesOf } from '../../export/side-files.ts';
import { appendClips } from '../../gltf/append-clips.ts';
import { isRepacked } from '../../gltf/appendix.ts';
import { type Asset, openAsset } from '../../gltf/asset.ts';
import { joinChunks } from '../../gltf/container.ts';
import { clipNames, readClip } from '../../gltf/read-clips.ts';
import { withEngineDefaults } from '../../options/engines.ts';
import { GaitbakeError } from '../../support/error.ts';
import { fileHolds } from '../files/atomic-write.ts';
import { isCurrent } from '../files/earlier-extras.ts';
import { loadAsset } from '../files/load-asset.ts';
import { FBX_NAME, shownPath } from '../files/paths.ts';
import { planSave, type SaveOptions } from '../files/plan-save.ts';
import type { LoadedInput } from '../with-input.ts';

interface Staleness {
  message: string;
  staleClips: string[];
}

/** What cannot be read is stale, and no reason to fail. */
const unlessDamaged = <Result>(reading: Promise<Result>): Promise<Result | undefined> =>
  reading.catch((error) => {
    if (error instanceof GaitbakeError) return undefined;
    throw error;
  });

/** By name, the output's own forms of the baked clips, where those are within the key tolerance. */
async function soundClips(output: Asset, { clips, limits }: BakedAsset): Promise<Map<string, Clip>> {
  const present = clipNames(output);
  const sound = new Map<string, Clip>();
  for (const [at, clip] of clips.entries()) {
    const index = present.indexOf(clip.name);
    const stored = index >= 0 && (await unlessDamaged(readClip(output, index)));
    if (stored && isWithinLimits(clip, limits[at], stored, output.character.skeleton)) sound.set(clip.name, stored);
  }
  return sound;
}

function staleClipsOf(base: Asset, output: Asset, baked: string[], sound: Map<string, Clip>): Staleness | undefined {
  const present = clipNames(output);
  const expected = new Set([...clipNames(base), ...baked]);
  const groups = Object.entries({
    missing: [...expected].filter((name) => !present.includes(name)),
    changed: baked.filter((name) => present.includes(name) && !sound.has(name)),
    'no longer baked': present.filter((name) => !expected.has(name)),
  }).filter(([, names]) => names.length);
  if (!groups.length) return undefined;
  const message = groups.map(([state, names]) => `${state} ${names.join(', ')}`).join('; ');
  return { message, staleClips: groups.flatMap(([, names]) => names) };
}

/** Whether the output, given the baked keys in place of its own, would be the bake byte for byte. */
async function hasSameBytes(output: Asset, { clips, chunks }: BakedAsset): Promise<boolean> {
  return Buffer.compare(joinChunks(await appendClips(output, clips)), joinChunks(chunks)) === 0;
}

/** Whether `gaitbake diff` would find nothing between the bake and the output, the baked clips aside. */
async function showsTheSame(input: Asset, output: Asset, { clips, chunks }: BakedAsset): Promise<boolean> {
  const bake = await openAsset(joinChunks(chunks), { readResource: (uri) => input.storage.resource(uri) });
  const [before, after] = [await readVersion(bake), await readVersion(output)];
  for (const { name } of clips) for (const version of [before, after]) version.clips.delete(name);
  const changes = compareVersions(before, after);
  return !changes.clips.length && !changes.other.length;
}

export function staleSideFiles(writes: readonly { path: string }[]): Staleness | undefined {
  if (!writes.length) return undefined;
  return { message: `side files differ: ${writes.map(({ path }) => shownPath(path)).join(', ')}`, staleClips: [] };
}

/**
 * How the files on disk differ from what saving a bake would leave. Undefined if not at all, or only by keys that are
 * within the key tolerance, or by a repack.
 */
export async function staleness(
  loaded: LoadedInput,
  baked: BakedAsset,
  destination: SaveOptions & { output: string },
): Promise<Staleness | undefined> {
  const { output: path } = destination;
  const stale = planSave(loaded, baked.chunks, destination).writes.filter((file) => !fileHolds(file.path, file.chunks));
  if (stale.every((file) => file.path !== path)) return staleSideFiles(stale);

  const names = baked.clips.map(({ name }) => name);
  if (FBX_NAME.test(path) && path !== loaded.path) {
    return { message: existsSync(path) ? 'it differs from what Blender writes' : 'it does not exist', staleClips: [] };
  }
  const output = path === loaded.path ? loaded.asset : (await unlessDamaged(loadAsset(path)))?.asset;
  if (!output) {
    const state = existsSync(path) ? 'cannot be read' : 'does not exist';
    return { message: `it ${state}; missing ${names.join(', ')}`, staleClips: names };
  }
  const sound = await soundClips(output, baked);
  const staleClips = staleClipsOf(baked.base, output, names, sound);
  if (staleClips) return staleClips;

  const repacked = output !== loaded.asset && isRepacked(output.json);
  if (!(await unlessDamaged(repacked ? showsTheSame(loaded.asset, output, baked) : hasSameBytes(output, baked)))) {
    return { message: 'the baked clips are the same, but something else differs', staleClips: [] };
  }
  // Files made from the clips may follow the output's keys, and a repacked output has its own buffers and images.
  const extras = await extraFilesOf(output, [...sound.values()], withEngineDefaults(loaded.options));
  const fitting = extras.filter((file) => isCurrent(path, file));
  const excused = new Set([path, ...fitting.map(({ suffix }) => path + suffix)]);
  return staleSideFiles(stale.filter((file) => !excused.has(file.path) && !(repacked && file.side)));
}

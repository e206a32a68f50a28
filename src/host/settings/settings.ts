import { resolve } from 'node:path';
import { pickGroups } from '../../options/option-table.ts';
import type { BakeOptions } from '../../options/options.ts';
import type { Mirror } from '../../terrain/options.ts';

/** Options as flags and settings files give them: with paths where the library takes what the files hold. */
export interface Settings extends Omit<BakeOptions, 'rig' | 'terrain' | 'path' | 'clips' | 'retarget' | 'retargetRig'> {
  retarget?: string | string[];
  retargetRig?: string | object;
  rig?: string | object;
  entity?: string;
  defUnit?: number;
  terrain?: string;
  terrainSize?: [number, number];
  terrainHeight?: [number, number];
  terrainStep?: number;
  terrainByteOrder?: 'little' | 'big';
  terrainColumns?: number;
  terrainMirror?: Mirror;
  path?: string | BakeOptions['path'];
  clips?: Record<string, Settings>;
}

/** A style's name has no dot or slash. */
export const isStyleFile = (style: unknown): style is string => typeof style === 'string' && /[./\\]/.test(style);

/** The file and the clip that `--like` names as `FILE#CLIP`, or as a file with one clip. Undefined for a clip alone. */
export function likedFileOf(like: unknown): { file: string; clip?: string } | undefined {
  const [, file, clip] =
    /^(.+?\.(?:glb|gltf|vrm|fbx|bvh))(?:#(.+))?$/is.exec(typeof like === 'string' ? like : '') ?? [];
  return file === undefined ? undefined : { file, clip };
}

/** The file and the clips that `--retarget` names as `FILE#CLIP,CLIP`. Anything else is a path. */
export function splitClips(entry: string): { path: string; clips?: string } {
  const [, path = entry, clips] = /^(.+?\.(?:glb|gltf|vrma?|fbx|bvh))#(.*)$/is.exec(entry) ?? [];
  return { path, clips };
}

export const joinClips = (path: string, clips?: string): string => (clips === undefined ? path : `${path}#${clips}`);

/** The settings with every path in them changed. */
export function mapPaths(settings: Settings, change: (path: string) => string): Settings {
  const mapped = { ...settings };
  for (const key of ['rig', 'retargetRig', 'terrain', 'path', 'style'] as const) {
    const value = settings[key];
    if (typeof value === 'string' && (key !== 'style' || isStyleFile(value))) mapped[key] = change(value);
  }
  if (settings.like) {
    mapped.like = [settings.like].flat().map((one) => {
      const { file, clip } = likedFileOf(one) ?? {};
      return file === undefined ? one : change(file) + (clip === undefined ? '' : `#${clip}`);
    });
  }
  if (settings.retarget) {
    const entries = [settings.retarget].flat().map(splitClips);
    mapped.retarget = entries.map(({ path, clips }) => joinClips(change(path), clips));
  }
  if (settings.clips) {
    const clips = Object.entries(settings.clips).map(([name, clip]) => [name, clip && mapPaths(clip, change)]);
    mapped.clips = Object.fromEntries(clips);
  }
  return mapped;
}

/** A path from a settings file, which may have been written on Windows, as an absolute one. */
export const resolveWritten = (folder: string, path: string): string => resolve(folder, path.replaceAll('\\', '/'));

/** What it takes to show a file's clips: the rig, and the ground of the file and of each named clip. */
export function settingsToShow(settings: Settings): Settings {
  const clips = Object.entries(settings.clips ?? {}).map(([name, clip]) => [name, pickGroups(clip, ['ground'])]);
  return {
    ...pickGroups(settings, ['rig', 'ground']),
    name: settings.name,
    clips: settings.clips && Object.fromEntries(clips),
  };
}

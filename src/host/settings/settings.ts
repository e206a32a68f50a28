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

const FILE_AND_CLIPS = /^(.+?\.(?:glb|gltf|vrma?|fbx|bvh))(?:#(.*))?$/is;

/** A style's name has no dot or slash. */
export const isStyleFile = (style: unknown): style is string => typeof style === 'string' && /[./\\]/.test(style);

/** The file and the clips that `FILE#CLIPS` names, or a file of clips alone. Undefined for anything else. */
export function clipFileOf(entry: unknown): { path: string; clips?: string } | undefined {
  const [, path, clips] = FILE_AND_CLIPS.exec(typeof entry === 'string' ? entry : '') ?? [];
  return path === undefined ? undefined : { path, clips };
}

export const joinClips = (path: string, clips?: string): string => (clips === undefined ? path : `${path}#${clips}`);

/** The settings with every path in them changed. */
export function mapPaths(settings: Settings, change: (path: string) => string): Settings {
  const mapped = { ...settings };
  for (const key of ['rig', 'retargetRig', 'terrain', 'path', 'style'] as const) {
    const value = settings[key];
    if (typeof value === 'string' && (key !== 'style' || isStyleFile(value))) mapped[key] = change(value);
  }
  const changeFile = (entry: unknown): string | undefined => {
    const file = clipFileOf(entry);
    return file && joinClips(change(file.path), file.clips);
  };
  // What names no file is a clip or a style to `like`, and a folder or a glob to `retarget`.
  if (settings.like) mapped.like = [settings.like].flat().map((one) => changeFile(one) ?? one);
  if (settings.retarget) mapped.retarget = [settings.retarget].flat().map((one) => changeFile(one) ?? change(one));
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

import { type Clip, type ClipMetadata, numbersPerKey, type Track } from '../core/clip.ts';
import { type AccessorData, floatsOf, type ReadAccessor, type ReadFetched } from './accessors.ts';
import { readMetadata } from './clip-metadata.ts';
import { checkIndex, type Def, damaged, defOf, dig, type JsonObject, listOf } from './schema.ts';

/** What reading clips needs of an open file. */
interface ClipFile {
  json: JsonObject;
  readAccessor: ReadAccessor;
}

export const TRACK_TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3' } as const;

/** Key times that have been checked: many channels share them. */
const ordered = new WeakSet<Float32Array>();

const isTrackPath = (path: string): path is Track['path'] => Object.hasOwn(TRACK_TYPES, path);

/** An unnamed animation is called what three.js calls it. */
export const clipName = (name: unknown, index: number): string =>
  typeof name === 'string' && name ? name : `animation_${index}`;

export function clipNames({ json }: Pick<ClipFile, 'json'>): string[] {
  return listOf(json, 'animations').map((animation, index) => clipName(dig(animation, 'name'), index));
}

/** The file's clips, without the cost of reading their keys. */
export function listClips({ json }: Pick<ClipFile, 'json'>): { name: string; metadata?: ClipMetadata }[] {
  return clipNames({ json }).map((name, at) => ({
    name,
    metadata: readMetadata(name, dig(json, 'animations', at, 'extras')),
  }));
}

/** The node that a channel moves, named directly or by KHR_animation_pointer. Undefined if it moves anything else. */
function targetOf(
  target: { node?: number | null; path: string },
  pointer: unknown,
): Pick<Track, 'joint' | 'path'> | undefined {
  const pointed = target.path === 'pointer' && typeof pointer === 'string' && /^\/nodes\/(\d+)\/(\w+)$/.exec(pointer);
  const [joint, path] = pointed ? [Number(pointed[1]), pointed[2]] : [target.node ?? -1, target.path];
  return joint >= 0 && isTrackPath(path) ? { joint, path } : undefined;
}

/** The animation at `index`. Channels for morph weights and materials are not read, but count towards its duration. */
export function clipAt(
  json: JsonObject,
  index: number,
  read: ReadFetched,
  def: Def<'animations'> = defOf(json, 'animations', index),
): Clip {
  const { name: given, channels, samplers } = def;
  const name = clipName(given, index);
  const animation = dig(json, 'animations', index);
  const tracks: Track[] = [];
  const otherChannels: Clip['otherChannels'] = [];
  let duration = 0;
  for (const [at, channel] of channels.entries()) {
    if (channel.sampler >= samplers.length) throw damaged(`the clip "${name}" refers to a sampler that it lacks`);
    const { input, output, interpolation } = samplers[channel.sampler];
    const times = floatsOf(read(input), 'SCALAR', `the key times of the clip "${name}"`);
    if (!ordered.has(times) && times.some((time, key) => time < times[key - 1])) {
      throw damaged(`the key times of the clip "${name}" run backwards`);
    }
    ordered.add(times);
    duration = Math.max(duration, times.at(-1) ?? 0);

    const pointer = dig(animation, 'channels', at, 'target', 'extensions', 'KHR_animation_pointer', 'pointer');
    const target = targetOf(channel.target, pointer);
    if (!target) {
      otherChannels.push({
        target: dig(animation, 'channels', at, 'target'),
        sampler: dig(animation, 'samplers', channel.sampler),
      });
    }
    if (!target || !times.length) continue;
    checkIndex(json, 'nodes', target.joint);
    const values = floatsOf(read(output), TRACK_TYPES[target.path], `the keys of the clip "${name}"`);
    const perKey = numbersPerKey({ ...target, interpolation });
    if (values.length < perKey * times.length) throw damaged(`the clip "${name}" has fewer values than key times`);
    tracks.push({ interpolation, times, values, ...target });
  }
  const metadata = readMetadata(name, dig(animation, 'extras'));
  return { name, duration, tracks, ...(otherChannels.length > 0 && { otherChannels }), ...(metadata && { metadata }) };
}

export async function readClip({ json, readAccessor }: ClipFile, index: number): Promise<Clip> {
  const def = defOf(json, 'animations', index);
  const data: AccessorData[] = [];
  for (const { sampler, target } of def.channels) {
    const { input, output } = def.samplers[sampler] ?? {};
    for (const at of target.path === 'weights' ? [input] : [input, output])
      if (at !== undefined) data[at] ??= await readAccessor(at);
  }
  return clipAt(json, index, (at) => data[at], def);
}

/** Every animation of the file, in order. */
export async function readClips(asset: ClipFile): Promise<Clip[]> {
  const clips: Clip[] = [];
  for (const index of listOf(asset.json, 'animations').keys()) clips.push(await readClip(asset, index));
  return clips;
}

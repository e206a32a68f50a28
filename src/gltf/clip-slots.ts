import { type Clip, checkDistinctNames, numbersPerKey } from '../core/clip.ts';
import { nonFiniteIn } from '../math/scalar.ts';
import { GaitbakeError } from '../support/error.ts';

export interface AddOptions {
  /** Overwrite a clip of the same name that is not ours. Default false. */
  replace?: boolean;
  /** Clips of ours to take out, by name. Those after them move up. */
  remove?: readonly string[];
}

function isOrdered(times: Float32Array): boolean {
  for (let key = 1; key < times.length; key++) if (!(times[key] > times[key - 1])) return false;
  return times[0] >= 0 && Number.isFinite(times[times.length - 1]);
}

/** The key under which there is a NaN or an infinity, which JSON would write as null. */
function nonFiniteKey(value: unknown): string | undefined {
  if (typeof value !== 'object') return undefined;
  for (const key in value) {
    const member = value[key as keyof typeof value] as unknown;
    if (typeof member === 'number' ? !Number.isFinite(member) : nonFiniteKey(member)) return key;
  }
  return undefined;
}

/** The last line of defence: whatever went wrong upstream, no NaN and no malformed track reaches a file. */
function checkWritable({ name, tracks, otherChannels, metadata }: Clip): void {
  const refuse = (fault: string): never => {
    throw new GaitbakeError(
      `the clip "${name}" came out with ${fault}, so nothing was written`,
      'Check the rig with "gaitbake inspect": a bone may have no length or no scale.',
    );
  };
  if (!tracks.length && !otherChannels?.length) refuse('no tracks');
  for (const { joint, path, interpolation, times, values } of tracks) {
    const perKey = numbersPerKey({ path, interpolation });
    if (!times.length || !isOrdered(times) || values.length !== perKey * times.length)
      refuse(`bad key times on node ${joint}`);
    if (nonFiniteIn(values) !== undefined) refuse(`a ${path} that is not a number on node ${joint}`);
  }
  const odd = nonFiniteKey(metadata);
  if (odd) refuse(`what is not a number in its metadata (${odd})`);
}

/** For each new clip, its index among the file's: that of the clip it replaces by name, or else one past the rest. */
export function slotsFor(
  existing: readonly { name: string; ours: boolean }[],
  clips: readonly Clip[],
  { replace = false }: AddOptions,
): Map<number, Clip> {
  const slots = new Map<number, Clip>();
  checkDistinctNames(clips);
  const taken: string[] = [];
  let next = existing.length;
  for (const clip of clips) {
    checkWritable(clip);
    const own = existing.findIndex(({ name, ours }) => ours && name === clip.name);
    const slot = own >= 0 ? own : existing.findIndex(({ name }) => name === clip.name);
    if (own < 0 && slot >= 0) taken.push(`"${clip.name}"`);
    slots.set(slot >= 0 ? slot : next++, clip);
  }
  if (taken.length && !replace) {
    throw new GaitbakeError(
      `it already has ${taken.length > 1 ? 'clips' : 'a clip'} called ${taken.join(', ')} that gaitbake did not bake`,
      'Choose other names with --name, such as --name "baked_{name}", or overwrite with --replace.',
    );
  }
  return slots;
}

import type { Clip } from '../../core/clip.ts';
import { floatsOf } from '../../gltf/accessors.ts';
import type { Asset } from '../../gltf/asset.ts';
import type { Def } from '../../gltf/schema.ts';
import { type Playing, replayKeys } from '../../keys/splice-keys.ts';

/**
 * A clip's morph weights and other channels that move no joint, as they are played.
 *
 * @param start Seconds into the source at which its loop begins.
 */
export async function replayOtherChannels(
  asset: Asset,
  { name, duration, otherChannels }: Clip,
  playing: Playing,
  start: number,
): Promise<Clip['otherChannels']> {
  // One whole play shares its keys with the source.
  if (!otherChannels || (!playing.from && playing.duration === duration && playing.period === duration))
    return otherChannels;
  const what = `the keys of the clip "${name}"`;
  return Promise.all(
    otherChannels.map(async (channel) => {
      const { input, output, interpolation = 'LINEAR' } = channel.sampler as Def<'animations'>['samplers'][number];
      const [times, data] = [
        floatsOf(await asset.readAccessor(input), 'SCALAR', what),
        await asset.readAccessor(output),
      ];
      if (!times.length) return channel;
      const keys = { interpolation, times, values: floatsOf(data, data.type, what), type: data.type };
      return { ...channel, keys: replayKeys(keys, playing, start) };
    }),
  );
}

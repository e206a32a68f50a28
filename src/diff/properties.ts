import { keyBefore } from '../core/interpolate.ts';
import { floatsOf } from '../gltf/accessors.ts';
import type { Asset } from '../gltf/asset.ts';
import { defOf, dig } from '../gltf/schema.ts';
import { clamp, lerp } from '../math/scalar.ts';
import { labelsOf } from './match-joints.ts';

/** An animated value that moves no joint: morph weights, or whatever KHR_animation_pointer points at. */
export interface Property {
  times: Float32Array;
  valueAt(time: number): number[];
}

const MOVES_JOINT = /^(\/nodes\/\d+\/)?(translation|rotation|scale)$/;

/** An animation's properties, by name. Cubic curves are taken as straight between their keys. */
export async function readProperties(asset: Asset, index: number): Promise<Map<string, Property>> {
  const { channels, samplers } = defOf(asset.json, 'animations', index);
  const properties = new Map<string, Property>();
  let labels: string[] | undefined;
  for (const [at, { sampler, target }] of channels.entries()) {
    const extensions = dig(asset.json, 'animations', index, 'channels', at, 'target', 'extensions');
    const path = String(dig(extensions, 'KHR_animation_pointer', 'pointer') ?? target.path);
    if (MOVES_JOINT.test(path)) continue;
    const { input, output, interpolation } = samplers[sampler];
    const times = floatsOf(await asset.readAccessor(input), 'SCALAR', 'the key times of a clip');
    const data = await asset.readAccessor(output);
    const values = floatsOf(data, data.type, 'the keys of a clip');
    if (!times.length) continue;
    const [slots, slot] = interpolation === 'CUBICSPLINE' ? [3, 1] : [1, 0];
    const size = Math.floor(values.length / times.length / slots);
    const keyAt = (key: number): Float32Array => values.subarray((slots * key + slot) * size).subarray(0, size);
    labels ??= labelsOf(asset.character.skeleton);
    properties.set(target.node == null ? path : `${labels[target.node]} ${path}`, {
      times,
      valueAt(time) {
        const before = keyBefore(times, time);
        const after = Math.min(before + 1, times.length - 1);
        const share =
          interpolation === 'STEP' ? 0 : clamp((time - times[before]) / (times[after] - times[before] || 1), 0, 1);
        return Array.from(keyAt(before), (value, i) => lerp(value, keyAt(after)[i], share));
      },
    });
  }
  return properties;
}

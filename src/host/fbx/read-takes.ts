import type { Clip } from '../../core/clip.ts';
import { readMetadata } from '../../gltf/clip-metadata.ts';
import { checkLimit } from '../../gltf/limits.ts';
import { max, min, range } from '../../math/scalar.ts';
import { attempt } from '../../support/error.ts';
import { memoize } from '../../support/memoize.ts';
import { parseJson } from '../../support/text.ts';
import { carrier, type Tie } from './carry.ts';
import { type Curve, readCurve } from './curves.ts';
import { CHANNELS, type ChannelValues, transformFrom } from './models.ts';
import { type Pairing, shapesOf, tiesOf } from './pairing.ts';
import { numberOf, textOf } from './records.ts';
import type { FbxObject, Scene } from './scene.ts';

/** The custom property of a take that holds our metadata, as JSON. */
export const METADATA_PROPERTY = 'gaitbake';
export const AXES = ['d|X', 'd|Y', 'd|Z'];
export const SHAPE = { property: 'DeformPercent', axis: 'd|DeformPercent' };
/** Keys that are nearer than this, in seconds, are one. */
const SAME_TIME = 1e-3;
const MAX_SECONDS = 6 * 3600;

/** What a take does to one number of one object. */
interface Driver {
  target: bigint;
  property: string;
  axis: string;
  curve: Curve;
}

function driversOf(scene: Scene, layer: FbxObject): Driver[] {
  return scene.below([layer], 'AnimationCurveNode').flatMap((node) => {
    const curves = scene.childrenOf(node, 'AnimationCurve');
    const targets = [...scene.parentsOf(node, 'Model'), ...scene.parentsOf(node, 'Deformer')];
    return targets.flatMap(({ object, property }) =>
      curves.flatMap(({ object: keys, property: axis }) => {
        const curve = readCurve(scene, keys);
        return curve ? { target: object.id, property, axis, curve } : [];
      }),
    );
  });
}

/** Every key's time within the take, and each frame where keys are further apart. */
function timesOf(scene: Scene, take: FbxObject, drivers: readonly Driver[]): number[] {
  const keys = new Set<number>();
  for (const { curve } of drivers) for (const time of curve.times) keys.add(time);
  const [first, last] = [min([...keys]), max([...keys])];
  const [from, to] = ['LocalStart', 'LocalStop'].map(
    (name) => (numberOf(scene.valuesOf(take, name)[0]) ?? 0) / scene.ticksPerSecond,
  );
  // Curves may run on beyond a take that was cut from a longer timeline.
  const [start, end] =
    Math.max(from, first) < Math.min(to, last) ? [Math.max(from, first), Math.min(to, last)] : [first, last];
  checkLimit(Math.round(end - start), MAX_SECONDS, `seconds in the take "${take.name}"`);
  const { frameRate } = scene;
  const times = [start];
  for (const time of [...keys]
    .filter((key) => key > start && key < end - SAME_TIME)
    .concat(end)
    .sort((a, b) => a - b)) {
    const before = times[times.length - 1];
    if (time - before < SAME_TIME) continue;
    const frames = Math.max(1, Math.round((time - before) * frameRate));
    for (let frame = 1; frame <= frames; frame++) times.push(before + ((time - before) * frame) / frames);
  }
  return times;
}

/** The weights of each mesh whose blend shapes the take keys. */
function weightsOf(
  pairing: Pairing,
  drivers: readonly Driver[],
  times: number[],
  keys: Float32Array,
): Clip['otherChannels'] {
  const curves = new Map(drivers.filter(({ axis }) => axis === SHAPE.axis).map(({ target, curve }) => [target, curve]));
  return (curves.size ? pairing.pairs : []).flatMap((pair) => {
    const shapes = shapesOf(pairing, pair);
    if (!shapes.some((shape) => shape && curves.has(shape.id))) return [];
    const percent = (shape: FbxObject, time: number): number =>
      curves.get(shape.id)?.valueAt(time) ?? numberOf(pairing.scene.valuesOf(shape, SHAPE.property)[0]) ?? 0;
    const values = Float32Array.from(
      times.flatMap((time) => shapes.map((shape) => (shape ? percent(shape, time) / 100 : 0))),
    );
    const target = { node: pair.node, path: 'weights' };
    return { target, sampler: {}, keys: { interpolation: 'LINEAR' as const, type: 'SCALAR', times: keys, values } };
  });
}

/** The FBX's takes as clips of the glTF, each with the take that it was. A take that moves no node gives none. */
export function readTakes(pairing: Pairing): { takes: Map<FbxObject, Clip>; warnings: string[] } {
  const { scene, asset, models, skeleton } = pairing;
  const ties = tiesOf(pairing).map(([node, model]): Tie => [model, node]);
  const carry = carrier(skeleton, asset.character.skeleton, ties, scene.toGltf);
  const indexes = new Map(models.map(({ id }, index) => [id, index]));
  const takes = new Map<FbxObject, Clip>();
  const warnings: string[] = [];
  const names = new Set<string>();

  for (const take of scene.all('AnimationStack')) {
    const layers = scene.below([take], 'AnimationLayer').map((layer) => driversOf(scene, layer));
    const [drivers, ...others] = layers.filter(({ length }) => length);
    if (!drivers) continue;
    if (others.length)
      warnings.push(`only the first layer of its take "${take.name}" is read. Merge the layers, and export it again.`);
    const keyed = new Map<number, [channel: number, axis: number, curve: Curve][]>();
    for (const { target, property, axis, curve } of drivers) {
      const [model, channel] = [indexes.get(target), (CHANNELS as readonly string[]).indexOf(property)];
      if (model !== undefined && channel >= 0 && AXES.includes(axis))
        memoize(keyed, model, () => []).push([channel, AXES.indexOf(axis), curve]);
    }
    const times = timesOf(scene, take, drivers);
    const keys = Float32Array.from(times, (time) => time - times[0]);
    const poseAt = (key: number) =>
      range(models.length, (model) => {
        const curves = keyed.get(model);
        if (!curves) return skeleton.rest[model];
        const values = models[model].rest.map((value) => value.clone()) as ChannelValues;
        for (const [channel, axis, curve] of curves) values[channel].setComponent(axis, curve.valueAt(times[key]));
        return transformFrom(models[model], values);
      });
    const tracks = carry(keys, new Set(keyed.keys()), poseAt);
    const otherChannels = weightsOf(pairing, drivers, times, keys);
    if (!tracks.length && !otherChannels?.length) continue;

    let name = take.name || 'take';
    for (let count = 2; names.has(name); count++) name = `${take.name}_${count}`;
    names.add(name);
    const stored = attempt(() => parseJson(textOf(scene.valuesOf(take, METADATA_PROPERTY)[0])));
    const metadata = readMetadata(name, { gaitbake: stored });
    takes.set(take, { name, duration: keys[keys.length - 1], tracks, otherChannels, metadata });
  }
  return { takes, warnings };
}

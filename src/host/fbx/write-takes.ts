import { type Clip, PATHS, type Track } from '../../core/clip.ts';
import { sampleClip, sampleTrack } from '../../core/interpolate.ts';
import { cloneTransform, type Transform } from '../../core/skeleton.ts';
import { floatsOf } from '../../gltf/accessors.ts';
import type { Asset } from '../../gltf/asset.ts';
import { dig } from '../../gltf/schema.ts';
import { snap } from '../../math/rounding.ts';
import { range } from '../../math/scalar.ts';
import { carrier } from './carry.ts';
import { addCurve } from './curves.ts';
import { CHANNELS, channelsFor, type Model } from './models.ts';
import { type Pairing, shapesOf, tiesOf } from './pairing.ts';
import { AXES, METADATA_PROPERTY, SHAPE } from './read-takes.ts';
import { encode, record, textOf } from './records.ts';
import { type FbxObject, property, type Scene } from './scene.ts';

/** Clips have keys between frames, and engines expect a take's keys on frames. 24, 30 and 60 all divide this. */
const FPS = 120;
/** Of a degree, a centimetre or a metre. Last bits differ between machines, and rounded keys pack better. */
const KEY_STEP = 1 / 1_048_576;

/** The values of a property's numbers at each of a take's times. */
interface Keyed {
  target: FbxObject;
  property: string;
  /** The curve node's name, by which some readers know the property. */
  label: string;
  axes: readonly string[];
  values: number[][];
}

function keysOfModel(model: Model, rest: Transform, tracks: Track[], times: Float32Array): Keyed[] {
  const transform = cloneTransform(rest);
  let before = model.rest;
  const keys = Array.from(times, (time) => {
    for (const track of tracks) transform[track.path].fromArray(sampleTrack(track, time));
    transform.rotation.normalize();
    before = channelsFor(model, cloneTransform(transform), before);
    return before;
  });
  return CHANNELS.map((name, channel) => ({
    target: model,
    property: name,
    label: 'TRS'[channel],
    axes: AXES,
    values: AXES.map((_, axis) => keys.map((key) => key[channel].getComponent(axis))),
  }));
}

/** A track for each of a mesh's `count` morph weights, with that weight in all three of its numbers. */
async function weightTracks({ readAccessor }: Asset, sampler: unknown, count: number): Promise<Track[]> {
  const [times, weights] = await Promise.all(
    ['input', 'output'].map(async (end) =>
      floatsOf(await readAccessor(dig(sampler, end) as number), 'SCALAR', 'morph keys'),
    ),
  );
  const interpolation = (dig(sampler, 'interpolation') ?? 'LINEAR') as Track['interpolation'];
  return range(count, (target) => {
    const values = new Float32Array((3 * weights.length) / count).map(
      (_, at) => weights[Math.floor(at / 3) * count + target],
    );
    return { joint: 0, path: 'scale', interpolation, times, values };
  });
}

async function keysOfShapes(pairing: Pairing, clip: Clip, times: Float32Array): Promise<Keyed[]> {
  const keyed: Keyed[] = [];
  for (const { target, sampler } of clip.otherChannels ?? []) {
    const pair = dig(target, 'path') === 'weights' && pairing.pairs.find(({ node }) => node === dig(target, 'node'));
    const shapes = pair ? shapesOf(pairing, pair) : [];
    const tracks = shapes.length ? await weightTracks(pairing.asset, sampler, shapes.length) : [];
    for (const [at, shape] of shapes.entries()) {
      const values = [Array.from(times, (time) => 100 * sampleTrack(tracks[at], time)[0])];
      if (shape)
        keyed.push({ target: shape, property: SHAPE.property, label: SHAPE.property, axes: [SHAPE.axis], values });
    }
  }
  return keyed;
}

function addTake(scene: Scene, { name, metadata }: Clip, seconds: number[], keyed: readonly Keyed[]): void {
  const ticks = BigInt64Array.from(seconds, (time) => BigInt(Math.round(time * scene.ticksPerSecond)));
  const end = ticks[ticks.length - 1];
  const [everyKey, endsOnly] = [ticks, BigInt64Array.of(0n, end)].map(encode);
  const properties = ['LocalStop', 'ReferenceStop'].map((key) => property(key, 'KTime', 'Time', '', end));
  if (metadata) properties.push(property(METADATA_PROPERTY, 'KString', '', 'U', JSON.stringify(metadata)));
  const starts = ['LocalStart', 'ReferenceStart'].map((key) => property(key, 'KTime', 'Time', '', 0n));
  const take = scene.add('AnimationStack', 'AnimStack', name, '', [
    record('Properties70', [], [...starts, ...properties]),
  ]);
  const layer = scene.add('AnimationLayer', 'AnimLayer', name, '', []);
  scene.connect(layer, take);
  for (const { target, property: driven, label, axes, values } of keyed) {
    const curves = values.map((numbers) => Float32Array.from(numbers, (number) => snap(number, KEY_STEP)));
    // three.js needs a rotation's three curves to have the same keys.
    const isStill = end > 0 && curves.every((curve) => curve.every((value) => value === curve[0]));
    const defaults = axes.map((axis, at) => property(axis, 'Number', '', 'A', curves[at][0]));
    const node = scene.add('AnimationCurveNode', 'AnimCurveNode', label, '', [record('Properties70', [], defaults)]);
    scene.connect(node, layer);
    scene.connect(node, target, driven);
    for (const [at, curve] of curves.entries())
      scene.connect(
        addCurve(scene, isStill ? endsOnly : everyKey, isStill ? curve.slice(0, 2) : curve),
        node,
        axes[at],
      );
  }
  const spans = ['LocalTime', 'ReferenceTime'].map((key) => record(key, [0n, end]));
  scene.section('Takes').push(record('Take', [name], [record('FileName', [`${name}.tak`]), ...spans]));
}

/** Removes takes with their layers and curves, but for any that a take which stays has too. */
export function removeTakes(scene: Scene, takes: readonly FbxObject[]): void {
  const partsOf = (stacks: readonly FbxObject[]): FbxObject[] => {
    const layers = scene.below(stacks, 'AnimationLayer');
    const nodes = scene.below(layers, 'AnimationCurveNode');
    return [...stacks, ...layers, ...nodes, ...scene.below(nodes, 'AnimationCurve')];
  };
  const staying = scene.all('AnimationStack').filter((take) => !takes.includes(take));
  const kept = new Set(partsOf(staying));
  scene.remove(partsOf(takes).filter((part) => !kept.has(part)));
  const isGone = (name: string): boolean =>
    takes.some((take) => take.name === name) && !staying.some((take) => take.name === name);
  scene.drop('Takes', ({ name, values }) => name === 'Take' && isGone(textOf(values[0])));
}

/** Adds clips of the glTF to the FBX as takes, on the nodes as the FBX has them. Gives warnings. */
export async function writeTakes(pairing: Pairing, clips: readonly Clip[]): Promise<string[]> {
  const { scene, asset, models, skeleton, pairs } = pairing;
  const source = asset.character.skeleton;
  const carry = carrier(source, skeleton, tiesOf(pairing), scene.toGltf.invert());
  const paired = new Set(pairs.map(({ node }) => node));
  const lost = new Set<string>();
  for (const clip of clips) {
    const frames = Math.ceil(clip.duration * FPS - 1e-3);
    // A duration in 32 bits falls just beside its frame.
    const duration = Math.abs(clip.duration * FPS - frames) < 1e-3 ? frames / FPS : clip.duration;
    const seconds = range(frames + 1, (frame) => Math.min(frame / FPS, duration));
    const times = Float32Array.from(seconds);
    const joints = new Set(clip.tracks.map(({ joint }) => joint));
    const tracks = carry(times, joints, (key) => sampleClip(clip, source.rest, times[key]));
    const keyed = range(tracks.length / PATHS.length, (at) => {
      const own = tracks.slice(PATHS.length * at, PATHS.length * (at + 1));
      return keysOfModel(models[own[0].joint], skeleton.rest[own[0].joint], own, times);
    });
    addTake(scene, clip, seconds, [...keyed.flat(), ...(await keysOfShapes(pairing, clip, times))]);
    for (const joint of joints)
      if (!paired.has(joint) && source.joints[joint].inSkin) lost.add(source.joints[joint].name);
  }
  return [...lost].map(
    (name) => `the FBX has no node for the bone "${name}", whose keys are left out. Give it a name of its own.`,
  );
}

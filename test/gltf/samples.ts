// Small files built by hand, and a reader and a checker that share no code with the product's.
import assert from 'node:assert/strict';
import type { Clip } from '../../src/core/clip.ts';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { openAsset } from '../../src/gltf/asset.ts';

const COMPONENTS = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

export const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const padded = (bytes, fill = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
export const chunk = (type, bytes) =>
  Buffer.concat([bytesOf(new Uint32Array([bytes.length])), Buffer.from(type), bytes]);

export function glbOf(...chunks) {
  const body = Buffer.concat(chunks);
  return Buffer.concat([Buffer.from('glTF'), bytesOf(new Uint32Array([2, 12 + body.length])), body]);
}

export class Sample {
  constructor(json, bin = Buffer.alloc(0)) {
    this.json = json;
    this.bin = bin;
  }

  static from(glb) {
    const { json, buffers } = unpack(glb);
    return new Sample(json, buffers[0]);
  }

  addView(array, extra = {}) {
    const byteOffset = padded(this.bin).length;
    this.bin = Buffer.concat([padded(this.bin), bytesOf(array)]);
    this.json.buffers[0].byteLength = this.bin.length;
    return this.json.bufferViews.push({ buffer: 0, byteOffset, byteLength: array.byteLength, ...extra }) - 1;
  }

  addAccessor(array, type, extra = {}, view = {}) {
    const accessor = { componentType: COMPONENTS[array.constructor.name], count: array.length / SIZES[type], type };
    return this.json.accessors.push({ bufferView: this.addView(array, view), ...accessor, ...extra }) - 1;
  }

  /** As an artist's exporter would. */
  addAnimation(name, { input, node = 1 } = {}) {
    input ??= this.addAccessor(new Float32Array([0, 2]), 'SCALAR', { min: [0], max: [2] });
    const output = this.addAccessor(new Float32Array([0, 0, 0, 0, 4, 0]), 'VEC3');
    this.json.animations ??= [];
    this.json.animations.push({
      name,
      samplers: [{ input, output }],
      channels: [{ sampler: 0, target: { node, path: 'translation' } }],
    });
    return this;
  }

  get attributes() {
    return this.json.meshes[0].primitives[0].attributes;
  }

  /** The JSON passes through `respell` as text. */
  glb(respell = (text) => text, ...moreChunks) {
    const text = padded(Buffer.from(respell(JSON.stringify(this.json))), 0x20);
    return glbOf(chunk('JSON', text), ...(this.bin.length ? [chunk('BIN\0', padded(this.bin))] : []), ...moreChunks);
  }

  gltf(uri = `data:application/octet-stream;base64,${this.bin.toString('base64')}`) {
    const [first, ...others] = this.json.buffers;
    return Buffer.from(`${JSON.stringify({ ...this.json, buffers: [{ ...first, uri }, ...others] }, null, 2)}\n`);
  }
}

export const POSITIONS = [0, 0, 0, 1, 0, 0, 0, 1, 0];

/** A valid file: one triangle, skinned to a hip (node 0) and a knee (node 1). */
export function triangle() {
  const sample = new Sample({
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0, 2] }],
    nodes: [
      { name: 'hip', children: [1] },
      { name: 'knee', translation: [0, -1, 0] },
      { name: 'skin', mesh: 0, skin: 0 },
    ],
    accessors: [],
    bufferViews: [],
    buffers: [{}],
  });
  const vertices = { target: 34962 };
  const attributes = {
    POSITION: sample.addAccessor(new Float32Array(POSITIONS), 'VEC3', { min: [0, 0, 0], max: [1, 1, 0] }, vertices),
    JOINTS_0: sample.addAccessor(new Uint8Array([0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]), 'VEC4', {}, vertices),
    WEIGHTS_0: sample.addAccessor(new Float32Array([1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0]), 'VEC4', {}, vertices),
  };
  const raised = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1];
  sample.json.meshes = [{ primitives: [{ attributes }] }];
  sample.json.skins = [
    { joints: [0, 1], inverseBindMatrices: sample.addAccessor(new Float32Array([...raised(0), ...raised(1)]), 'MAT4') },
  ];
  return sample;
}

/** A clip of ours on nodes 0 and 1. Each `variant` has other values and another number of keys. */
export function clipOf(name: string, variant = 0): Clip {
  const times = Float32Array.from({ length: 2 + variant }, (_, key) => key / (1 + variant));
  const keys = (value) => new Float32Array([...times].flatMap(value));
  const shared = { interpolation: 'LINEAR', times } as const;
  return {
    name,
    duration: 1,
    tracks: [
      { ...shared, joint: 0, path: 'translation', values: keys((time) => [name.charCodeAt(0), variant, time]) },
      { ...shared, joint: 1, path: 'rotation', values: keys((time) => [Math.sin(time), 0, 0, Math.cos(time)]) },
    ],
    metadata: {
      format: 1,
      gait: 'walk',
      direction: 'forward',
      velocity: [0, 0, 1 + variant],
      rootMotion: false,
      loop: true,
      cycles: 1,
      contacts: [{ leg: 'left', start: 0, end: 0.5 }],
    },
  };
}

export async function withClips(bytes, clips, { readResource, ...options } = {}) {
  return Buffer.concat(await appendClips(await openAsset(bytes, { readResource }), clips, options));
}

export function unpack(file, readResource?) {
  const bytes = Buffer.from(file);
  const isGlb = bytes.toString('latin1', 0, 4) === 'glTF';
  const end = isGlb ? 20 + bytes.readUInt32LE(12) : bytes.length;
  const text = bytes.toString('utf8', isGlb ? 20 : 0, end);
  const json = JSON.parse(text.replace(/^\uFEFF/, '').replace(/[\0- ]+$/, ''));
  const hasBin = bytes.toString('latin1', end + 4, end + 8) === 'BIN\0';
  const bin = hasBin ? bytes.subarray(end + 8, end + 8 + bytes.readUInt32LE(end)) : undefined;
  const buffers = (json.buffers ?? []).map((buffer, index) => {
    if (typeof buffer?.uri !== 'string') return index ? undefined : bin;
    return buffer.uri.startsWith('data:')
      ? Buffer.from(buffer.uri.split(',')[1] ?? '', 'base64')
      : readResource?.(buffer.uri);
  });
  return { text, json, buffers };
}

/** Every JSON value and data byte of `before` is in `after`, at its index. Only lists and buffer lengths may grow. */
export function expectIntact(before, after, { except = [] } = {}) {
  const [old, now] = [unpack(before), unpack(after)];
  const fixedPart = (buffer) => ({ ...buffer, byteLength: 0, ...(buffer?.name === 'gaitbake' && { uri: '' }) });
  for (const [key, value] of Object.entries(old.json)) {
    if (except.includes(key) || value === null) continue;
    const grows = ['accessors', 'bufferViews', 'animations', 'buffers'].includes(key);
    const kept = grows ? now.json[key].slice(0, value.length) : now.json[key];
    if (key === 'buffers') assert.deepEqual(kept.map(fixedPart), value.map(fixedPart));
    else assert.deepEqual(kept, value);
  }
  old.buffers.forEach((bytes, index) => {
    assert.ok(!bytes || bytes.equals(now.buffers[index].subarray(0, bytes.length)), `buffer ${index} changed`);
  });
}

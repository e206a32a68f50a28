// Files that must be refused, each with what its message must say.
import { gzipSync } from 'node:zlib';
import { range } from '../../src/math/scalar.ts';
import { chunk, glbOf, Sample, triangle } from './samples.ts';

const text = (content) => () => Buffer.from(content, 'latin1');
const changed = (change) => () => {
  const sample = triangle();
  change(sample.json, sample);
  return sample.glb();
};
const set = (list, index, members) => changed((json) => Object.assign(json[list][index], members));
const respelt = (from, to) => () => Buffer.from(triangle().gltf().toString().replace(from, to));
const word = (at, value) => () => {
  const bytes = triangle().glb();
  bytes.writeUInt32LE(value, at);
  return bytes;
};
const float = (view, value) => changed((json, { bin }) => bin.writeFloatLE(value, json.bufferViews[view].byteOffset));
const nodes = (list) => () => new Sample({ asset: { version: '2.0' }, nodes: list() }).glb();
const meshopt = (count) =>
  set('bufferViews', 0, {
    extensions: { EXT_meshopt_compression: { buffer: 0, byteLength: 36, byteStride: 12, count, mode: 'ATTRIBUTES' } },
  });
/** The triangle with 1.2 MB of rigid vertices in its place. */
const large = (change) =>
  changed((json, sample) => {
    const POSITION = sample.addAccessor(new Float32Array(300_000), 'VEC3');
    json.meshes[0].primitives = [{ attributes: { POSITION } }];
    change(json, POSITION);
  });
const showTimes = (json, count) =>
  Object.assign(json, { scenes: [], nodes: [...json.nodes, ...range(count, () => ({ mesh: 0 }))] });

export const BAD_FILES: [name: string, make: () => Uint8Array, message: RegExp][] = [
  ['an empty file', text(''), /is empty/],
  ['blank lines', text('\n\n'), /not a glTF/],
  ['zeros', () => Buffer.alloc(4096), /not a glTF/],
  ['other JSON', text('{"name":"gaitbake"}'), /not a glTF/],
  ['a JSON list', text('[]'), /not a glTF/],
  [
    'a Git LFS pointer',
    text('version https://git-lfs.github.com/spec/v1\noid sha256:00\n'),
    /Git LFS pointer.*git lfs pull/,
  ],
  ['a binary FBX', text('Kaydara FBX Binary  \0\x1a\0'), /an FBX file/],
  ['a text FBX', text('; FBX 7.4.0 project file'), /an FBX file/],
  ['a Blender file', text('BLENDER-v304'), /a Blender file/],
  ['a USD file', text('#usda 1.0'), /a USD file/],
  ['COLLADA', text('<?xml version="1.0"?>\n<COLLADA>'), /a COLLADA file/],
  ['a web page', text('\n\n<!DOCTYPE html><html>'), /a web page.*raw file/],
  ['a ZIP archive', text('PK\x03\x04\x14\0'), /a ZIP archive/],
  ['gzip', () => gzipSync(triangle().glb()), /gzip data/],
  ['a PNG', text('\x89PNG\r\n'), /a PNG image/],
  ['glTF 1.0', respelt('"2.0"', '"1.0"'), /glTF 1\.0/],
  ['glTF 1.0 with no version', text('{"nodes":{"hip":{}}}'), /glTF 1\.0/],
  ['a GLB of version 1', word(4, 1), /glTF 1\.0/],
  ['glTF 3', respelt('"2.0"', '"3.0"'), /glTF 3\.0/],
  ['a file that needs glTF 2.1', respelt('"2.0"', '"2.1", "minVersion": "2.1"'), /glTF 2\.1/],
  ['half a header', () => triangle().glb().subarray(0, 9), /cut short/],
  ['a GLB cut in its JSON', () => triangle().glb().subarray(0, 99), /cut short: it has 99 bytes/],
  ['a GLB cut in its data', () => triangle().glb().subarray(0, -4), /cut short/],
  ['an absurd chunk length', word(12, 0xfffffff0), /cut short/],
  ['data before JSON', () => glbOf(chunk('BIN\0', Buffer.alloc(4))), /first chunk is not JSON/],
  ['a GLB without its data', () => new Sample(triangle().json).glb(), /buffers\[0\] has no data/],
  ['a .gltf cut short', () => triangle().gltf().subarray(0, 60), /line 6 is not valid JSON/],
  ['a merge conflict', respelt('  "scene"', '<<<<<<< HEAD\n  "scene"'), /line 5 is not valid JSON/],
  ['a comment', respelt('"scene"', '/* main */ "scene"'), /comments or trailing commas/],
  ['NaN in the JSON', respelt('-1', 'NaN'), /line \d+ is not valid JSON/],
  ['endless nesting', text(`{"extras":${'['.repeat(200_000)}`), /nested too deeply/],
  ['broken base64', respelt('base64,', 'base64,*'), /not valid base64/],
  ['a number too large', respelt('-1', '1e999'), /nodes\[1\]\.translation\.1 should be a number, not Infinity/],
  ['a number too large for a float', respelt('-1', '1e60'), /transform of nodes\[1\] is out of range/],
  [
    'text for a number',
    set('nodes', 1, { translation: [0, 'low', 0] }),
    /nodes\[1\]\.translation\.1 should be a number, not "low"/,
  ],
  ['null for a number', set('nodes', 1, { scale: [1, null, 1] }), /nodes\[1\]\.scale\.1 should be a number/],
  ['a short rotation', set('nodes', 1, { rotation: [0, 0, 1] }), /rotation should be 4 numbers/],
  ['nodes that are no list', changed((json) => Object.assign(json, { nodes: 3 })), /"nodes" is not a list/],
  ['a node that is null', changed((json) => json.nodes.push(null)), /nodes\[3\] is not an object/],
  ['a dangling child', set('nodes', 1, { children: [9] }), /nodes\[9\], which does not exist/],
  ['a negative child', set('nodes', 1, { children: [-1] }), /children\.0 should be a whole number/],
  ['a dangling mesh', set('nodes', 2, { mesh: 9 }), /meshes\[9\], which/],
  ['a dangling skin', set('nodes', 2, { skin: 9 }), /skins\[9\], which/],
  ['a dangling joint', set('skins', 0, { joints: [0, 9] }), /nodes\[9\], which/],
  ['a dangling scene node', set('scenes', 0, { nodes: [9] }), /nodes\[9\], which/],
  ['a dangling accessor', set('skins', 0, { inverseBindMatrices: 9 }), /accessors\[9\], which/],
  ['a dangling view', set('accessors', 0, { bufferView: 9 }), /bufferViews\[9\], which/],
  ['a dangling buffer', set('bufferViews', 0, { buffer: 9 }), /buffers\[9\], which/],
  ['a vertex on a joint that the skin lacks', set('skins', 0, { joints: [0] }), /follows joint 1 of a skin that has 1/],
  ['its own child', set('nodes', 2, { children: [2] }), /nodes\[2\] form a cycle/],
  ['a cycle', set('nodes', 1, { children: [0] }), /form a cycle/],
  ['two parents', set('nodes', 2, { children: [1] }), /nodes\[1\] has two parents/],
  [
    '20,000 levels',
    nodes(() => range(20_000, (at) => ({ children: at ? [at - 1] : [] }))),
    /20000 levels.*limit is 1000/,
  ],
  ['a million nodes', nodes(() => range(1e6, () => ({}))), /1000000 nodes/],
  ['a million joints', set('skins', 0, { joints: range(1e6, () => 0) }), /1000000 joints/],
  ['an absurd count', set('accessors', 0, { count: 1e12 }), /accessors\[0\] does not fit/],
  ['an absurd count of zeros', set('accessors', 0, { count: 1e9, bufferView: undefined }), /absurd counts/],
  ['an absurd meshopt count', meshopt(1e9), /absurd counts/],
  ['broken meshopt data', meshopt(3), /meshopt data of bufferViews\[0\] cannot be decoded/],
  ['a stride shorter than an element', set('bufferViews', 0, { byteStride: 4 }), /does not fit/],
  ['a view past the data', set('bufferViews', 0, { byteOffset: 9000 }), /bufferViews\[0\] needs 9036/],
  ['an unknown component type', set('accessors', 0, { componentType: 1 }), /accessors\[0\]\.componentType should be/],
  ['flat positions', set('accessors', 0, { type: 'VEC2' }), /positions of meshes\[0\] are VEC2/],
  ['too few weights', set('accessors', 2, { count: 2 }), /do not match its 3 vertices/],
  ['too few bind matrices', set('accessors', 3, { count: 1 }), /fewer than its joints/],
  ['a NaN position', float(0, Number.NaN), /positions of meshes\[0\] hold NaN/],
  ['an infinite weight', float(2, Infinity), /weights of meshes\[0\] hold Infinity/],
  ['a NaN bind matrix', float(3, Number.NaN), /matrices of skins\[0\] hold NaN/],
  [
    '2,000 overlapping accessors',
    large((json, first) => {
      json.meshes[0].primitives = range(2000, () => ({
        attributes: { POSITION: json.accessors.push(json.accessors[first]) - 1 },
      }));
    }),
    /accessors overlap/,
  ],
  ['one mesh shown 2,000 times', large((json) => showTimes(json, 2000)), /vertices, and the limit is 20000000/],
  [
    'one morph applied 2,000 times',
    large((json, POSITION) => {
      json.meshes[0].primitives[0].targets = range(2000, () => ({ POSITION }));
      json.meshes[0].weights = range(2000, () => 1);
    }),
    /vertices, and the limit/,
  ],
  [
    'four million primitives',
    changed((json) => {
      json.meshes[0].primitives = range(2000, () => json.meshes[0].primitives[0]);
      showTimes(json, 2000);
    }),
    /primitives, and the limit/,
  ],
  ['a missing .bin', () => triangle().gltf('gone.bin'), /side file "gone.bin" does not exist/],
  ['a folder for a .bin', () => triangle().gltf('.'), /side file "." is a folder/],
  ['a .bin on a host', () => triangle().gltf('https://assets.invalid/body.bin'), /nothing is fetched/],
  ['a .bin on a network share', () => triangle().gltf('\\\\assets.invalid\\body.bin'), /nothing is fetched/],
];

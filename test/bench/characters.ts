// Characters of the size and make-up of a game's: a dense skinned mesh, textures and a library of clips.
import { type Document, NodeIO, type Primitive } from '@gltf-transform/core';
import { encode } from 'fast-png';
import { CONVENTION_NAMES, dress } from '../../fixtures/characters/index.ts';
import { joinChunks, readContainer, writeContainer } from '../../src/gltf/container.ts';

const CLIPS = 8;
const KEYS = 31;

function seeded(seed: number): () => number {
  let state = seed + 1;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 0x1_0000_0000;
  };
}

/** Splits triangles, evenly over the mesh, at a new vertex in their middle, until there are `factor` times as many. */
function densify(primitive: Primitive, factor: number): void {
  const indices = primitive.getIndices();
  if (!indices) return;
  const corners = Array.from(indices.getArray() ?? []);
  const lists = primitive.listSemantics().map((name) => {
    const accessor = primitive.getAttribute(name);
    if (!accessor) throw new Error(`no ${name}`);
    return { name, accessor, size: accessor.getElementSize(), values: Array.from(accessor.getArray() ?? []) };
  });
  const before = lists[0].accessor.getCount();
  for (let vertex = before; vertex < before * factor; vertex++) {
    const at = 3 * ((vertex * 7919) % (corners.length / 3));
    const [a, b, c] = corners.slice(at, at + 3);
    for (const { name, size, values } of lists) {
      for (let i = 0; i < size; i++) {
        const mean = (values[a * size + i] + values[b * size + i] + values[c * size + i]) / 3;
        values.push(name === 'POSITION' ? mean : values[a * size + i]);
      }
    }
    corners[at + 2] = vertex;
    corners.push(b, c, vertex, c, a, vertex);
  }
  for (const { name, accessor, values } of lists) {
    accessor.setArray(name.startsWith('JOINTS') ? new Uint16Array(values) : new Float32Array(values));
  }
  indices.setArray(before * factor < 65_535 ? new Uint16Array(corners) : new Uint32Array(corners));
}

function addTextures(document: Document, count: number, side: number, random: () => number): void {
  const root = document.getRoot();
  for (const primitive of root.listMeshes().flatMap((mesh) => mesh.listPrimitives())) {
    const uv = new Float32Array(2 * (primitive.getAttribute('POSITION')?.getCount() ?? 0)).map(random);
    primitive.setAttribute(
      'TEXCOORD_0',
      document.createAccessor('', root.listBuffers()[0]).setType('VEC2').setArray(uv),
    );
  }
  for (let index = 0; index < count; index++) {
    const data = new Uint8Array(3 * side * side).map(() => 256 * random());
    const image = encode({ width: side, height: side, channels: 3, data }, { zlib: { level: 0 } });
    const texture = document.createTexture().setImage(image).setMimeType('image/png');
    const material = root.listMaterials()[index >> 1] ?? document.createMaterial();
    if (index % 2) material.setNormalTexture(texture);
    else material.setBaseColorTexture(texture);
  }
}

/** Keyed as exporters do: every joint's translation, rotation and scale, each in an accessor of its own. */
function addClips(document: Document, random: () => number): void {
  const root = document.getRoot();
  const accessor = (type: 'SCALAR' | 'VEC3' | 'VEC4', values: number[]) =>
    document.createAccessor('', root.listBuffers()[0]).setType(type).setArray(new Float32Array(values));
  for (let clip = 0; clip < CLIPS; clip++) {
    const animation = document.createAnimation(`action_${clip}`);
    const frames = Array.from({ length: KEYS }, (_, key) => key / 30);
    const [times, ends] = [accessor('SCALAR', frames), accessor('SCALAR', [0, 1])];
    for (const joint of root.listSkins()[0].listJoints()) {
      const reach = random();
      const turns = frames.flatMap((time) => [Math.sin(reach * time), 0, 0, Math.cos(reach * time)]);
      const tracks = [
        ['rotation', times, accessor('VEC4', turns)],
        ['translation', ends, accessor('VEC3', [...joint.getTranslation(), ...joint.getTranslation()])],
        ['scale', ends, accessor('VEC3', [...joint.getScale(), ...joint.getScale()])],
      ] as const;
      for (const [path, input, output] of tracks) {
        const sampler = document.createAnimationSampler().setInput(input).setOutput(output);
        const channel = document.createAnimationChannel().setTargetNode(joint).setTargetPath(path);
        animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
      }
    }
  }
}

async function character(seed: number, vertices: number, textures: number, textureSide: number): Promise<Uint8Array> {
  const random = seeded(seed);
  // glTF-Transform would drop the VRM extension, and so do less work than we do.
  const conventions = CONVENTION_NAMES.filter((name) => !name.startsWith('vrm'));
  const convention = seed ? conventions[seed % conventions.length] : 'mixamo';
  const { bytes } = await dress({ convention, scale: 0.8 + 0.4 * random(), axes: seed });
  const io = new NodeIO();
  const document = await io.readBinary(bytes);
  const primitives = document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives());
  const count = primitives.reduce((sum, primitive) => sum + (primitive.getAttribute('POSITION')?.getCount() ?? 0), 0);
  for (const primitive of primitives) densify(primitive, vertices / count);
  addTextures(document, textures, textureSide, random);
  addClips(document, random);
  return io.writeBinary(document);
}

/** About 2 MB: 10,000 vertices, two textures and eight clips. Each seed gives another. */
export const ordinaryCharacter = (seed: number): Promise<Uint8Array> => character(seed, 10_000, 2, 344);

/** About 100 MB: 300,000 vertices and six 2048-pixel textures. */
export const hugeCharacter = (): Promise<Uint8Array> => character(0, 300_000, 6, 2048);

/** Rolling hills with a little grain, as a 16-bit grey PNG. */
export function heightmap(side: number): Uint8Array {
  const random = seeded(0);
  const data = new Uint16Array(side * side).map((_, at) => {
    const [x, z] = [at % side, Math.floor(at / side)];
    return 32_768 + 20_000 * Math.sin(x / 300) * Math.cos(z / 410) + 8000 * Math.sin((x + z) / 90) + 8 * random();
  });
  return encode({ width: side, height: side, depth: 16, channels: 1, data });
}

/** A GLB with its whole scene under one more node, which scales it. */
export function scaled(glb: Uint8Array, factor: number): Uint8Array {
  const container = readContainer(glb);
  const json = structuredClone(container.json);
  const scene = json.scenes[json.scene ?? 0];
  scene.nodes = [json.nodes.push({ children: scene.nodes, scale: [factor, factor, factor] }) - 1];
  return joinChunks(writeContainer(container, [Buffer.from(JSON.stringify(json))]));
}

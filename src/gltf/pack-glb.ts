import { tailEdits } from './appendix.ts';
import { type Chunks, type Container, paddingFor, writeContainer } from './container.ts';
import { type JsonEdit, spliceJson } from './json-splice.ts';
import { checkLimit, LIMITS } from './limits.ts';
import { dig, listOf } from './schema.ts';
import { sizeOf } from './storage.ts';

const NOTHING = new Uint8Array();

/** An image in a buffer view must state its type, which its first bytes tell. */
const IMAGE_TYPES: readonly [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^\xabKTX 20/, 'image/ktx2'],
  [/^.{4}ftypavi/s, 'image/avif'],
];

/** Where a buffer view may name a buffer and an offset in it. */
const RANGES = [[], ['extensions', 'EXT_meshopt_compression'], ['extensions', 'KHR_meshopt_compression']];

/** A .gltf as a GLB, whose binary chunk holds every buffer and image that `read` gives. The others keep their URIs. */
export function packGlb({ text, json }: Container, read: (uri: string) => Uint8Array | undefined): Chunks {
  const bin: Chunks = [];
  let length = 0;
  const store = (bytes: Uint8Array): number => {
    const [offset, padding] = [length, paddingFor(bytes.length)];
    bin.push(bytes, padding);
    length += bytes.length + padding.length;
    checkLimit(length, LIMITS.fileBytes, 'bytes with its side files');
    return offset;
  };
  const contentOf = (item: unknown): Uint8Array | undefined => {
    const uri = dig(item, 'uri');
    return typeof uri === 'string' && uri ? read(uri) : undefined;
  };

  // The binary chunk has to be buffer 0, so those that stay follow it.
  const staying: unknown[] = [];
  const places = listOf(json, 'buffers').map((buffer) => {
    const bytes = contentOf(buffer);
    return bytes ? { buffer: 0, offset: store(bytes) } : { buffer: staying.push(buffer), offset: 0 };
  });
  const views = listOf(json, 'bufferViews');
  const edits: JsonEdit[] = [];
  for (const [index, view] of views.entries()) {
    for (const keys of RANGES) {
      const [buffer, path] = [dig(view, ...keys, 'buffer'), ['bufferViews', index, ...keys]];
      const place = typeof buffer === 'number' && places[buffer];
      if (!place) continue;
      edits.push({ path: [...path, 'buffer'], value: place.buffer });
      if (place.offset)
        edits.push({ path: [...path, 'byteOffset'], value: place.offset + sizeOf(dig(view, ...keys, 'byteOffset')) });
    }
  }
  const added: unknown[] = [];
  for (const [index, image] of listOf(json, 'images').entries()) {
    const bytes = contentOf(image) ?? NOTHING;
    const [, mimeType] = IMAGE_TYPES.find(([start]) => start.test(String.fromCharCode(...bytes.subarray(0, 12)))) ?? [];
    if (!mimeType) continue;
    const members = { uri: undefined, bufferView: views.length + added.length, mimeType };
    edits.push(...Object.entries(members).map(([key, value]) => ({ path: ['images', index, key], value })));
    added.push({ buffer: 0, byteOffset: store(bytes), byteLength: bytes.length });
  }
  edits.push(
    { path: ['buffers'], value: [{ byteLength: length }, ...staying] },
    ...tailEdits(json, 'bufferViews', added),
  );
  // From the brace, since a GLB may have no byte order mark.
  const bare = text.subarray(text.indexOf('{'.charCodeAt(0)));
  const glb = { otherChunks: NOTHING, trailer: NOTHING };
  return length ? writeContainer({ glb }, spliceJson(bare, edits), bin) : writeContainer({ glb }, [bare]);
}

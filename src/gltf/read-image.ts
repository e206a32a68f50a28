import type { Asset } from './asset.ts';
import { dig } from './schema.ts';

/** The encoded bytes of the image at `index`, from its URI or its buffer view. */
export async function readImage({ json, storage }: Asset, index: number): Promise<Uint8Array> {
  const uri = dig(json, 'images', index, 'uri');
  if (typeof uri === 'string') return storage.resource(uri);
  return (await storage.view(Number(dig(json, 'images', index, 'bufferView')))).bytes;
}

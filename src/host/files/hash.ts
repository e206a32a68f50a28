import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** Small enough to stay in the processor's cache between the read and the hash. */
const block = Buffer.allocUnsafeSlow(256 * 1024);

export function hashOf(...chunks: (Uint8Array | string)[]): string {
  const hash = createHash('sha256');
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/** The hash of a file's content, or null where there is no file to read. */
export function hashOfFile(path: string): string | null {
  let descriptor: number | undefined;
  try {
    if (!statSync(path).isFile()) return null;
    descriptor = openSync(path, 'r');
    const hash = createHash('sha256');
    for (let size = readSync(descriptor, block); size; size = readSync(descriptor, block)) {
      hash.update(block.subarray(0, size));
    }
    return hash.digest('hex');
  } catch {
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from './files/hash.ts';

/** With 256 buckets this keeps some 50,000 entries, about 100 MB. */
const MAX_PER_BUCKET = 256;

const bucketOf = (folder: string, key: string): string => join(folder, key.slice(0, 2));

/** What was stored under a key, which is a hash. An entry that is missing, torn, altered or misplaced is a miss. */
export function recall<Value>(folder: string, key: string): Value | undefined {
  const path = join(bucketOf(folder, key), key);
  // A miss is usual, and an error is slow to make.
  if (!existsSync(path)) return undefined;
  try {
    const [checksum, json] = readFileSync(path, 'utf8').split('\n');
    return checksum === hashOf(key, json) ? JSON.parse(json) : undefined;
  } catch {
    return undefined;
  }
}

function dropOlderHalf(bucket: string, names: string[]): void {
  const entries = names.map((name) => join(bucket, name)).map((path) => ({ path, time: statSync(path).mtimeMs }));
  entries.sort((a, b) => a.time - b.time);
  for (const { path } of entries.slice(0, entries.length / 2)) rmSync(path, { force: true });
}

/** Stores a value if it can. The checksum makes locks and atomic writes needless. */
export function remember(folder: string, key: string, value: unknown): void {
  const bucket = bucketOf(folder, key);
  const json = JSON.stringify(value);
  try {
    mkdirSync(bucket, { recursive: true });
    const names = readdirSync(bucket).filter((name) => /^[\da-f]{64}$/.test(name));
    if (names.length >= MAX_PER_BUCKET) dropOlderHalf(bucket, names);
    writeFileSync(join(bucket, key), `${hashOf(key, json)}\n${json}`);
  } catch {
    // A full or read-only cache costs time on the next run, and nothing else.
  }
}

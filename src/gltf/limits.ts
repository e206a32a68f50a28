import { GaitbakeError } from '../core/error.ts';

const MEGABYTE = 1 << 20;

/** Far above real use, and low enough that a damaged or hostile file cannot exhaust the machine. */
export const LIMITS = {
  fileBytes: 2000 * MEGABYTE,
  jsonBytes: 500 * MEGABYTE,
  nodes: 100_000,
  levels: 1000,
  /** Counted once for each node that shows them. */
  vertices: 20_000_000,
  /** What is read of a file may unpack to this much, plus `unpackRatio` times its size. */
  unpackedBytes: 64 * MEGABYTE,
  unpackRatio: 30,
};

/** `what` is a plural: "nodes". */
export function checkLimit(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  throw new GaitbakeError(
    `it has ${count} ${what}, and the limit is ${limit}`,
    'Export the character on its own, without the rest of the scene.',
  );
}

// A file with baked clips may be an earlier output, or someone's only copy of a character that they baked in place.
// It is replaced if we know that we wrote it as it is, or else if it shows nothing that would be lost with it.

import { join } from 'node:path';
import { isRepacked } from '../../gltf/appendix.ts';
import { type Chunks, isGlb, joinChunks, readContainer } from '../../gltf/container.ts';
import { isFbx } from '../../gltf/foreign-formats.ts';
import { clipNames } from '../../gltf/read-clips.ts';
import { dig, listOf } from '../../gltf/schema.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { defaultCacheFolder } from '../cache-folder.ts';
import { recall, remember } from '../cache-store.ts';
import { hashOf } from './hash.ts';
import { bytesAtStake, notOurs } from './own-kind.ts';
import { realPath, statsOf } from './paths.ts';
import { currentStamp } from './read-file.ts';

/** What tells one character's file from another's, and outlasts both an optimiser and an artist's small changes. */
interface Inventory {
  /** Each with its distance from its parent, where that is known. */
  nodes: { name: string; length: number }[];
  meshes: string[];
  clips: { name: string; isBaked: boolean }[];
  /** The program that saved it after the bake, unless that only repacks files. */
  editor?: string;
}

const OPTIMISER = /^(gltfpack|glTF-Transform)/;
/** The share by which one bone's length may differ between two versions of a character. */
const SAME_LENGTH = 0.05;

const nameOf = (item: unknown): string => String(dig(item, 'name') ?? '');

function gltfInventory(bytes: Uint8Array): Inventory {
  const { json } = readContainer(bytes);
  const generator = String(dig(json, 'asset', 'generator') || 'another program');
  const lengthOf = (node: unknown): number =>
    Math.hypot(
      ...[0, 1, 2].map((axis) => Number(dig(node, 'translation', axis) ?? dig(node, 'matrix', 12 + axis) ?? 0)),
    );
  const nodes = listOf(json, 'nodes');
  return {
    nodes: nodes.map((node) => ({ name: nameOf(node), length: lengthOf(node) })),
    meshes: nodes
      .filter((node) => dig(node, 'mesh') != null)
      .map(nameOf)
      .filter(Boolean),
    clips: clipNames({ json }).map((name, at) => ({
      name,
      isBaked: !!dig(json, 'animations', at, 'extras', 'gaitbake'),
    })),
    editor: isRepacked(json) && !OPTIMISER.test(generator) ? generator : undefined,
  };
}

/** An object's name is stored between a zero byte and its type, so no more of the file need be read. */
function fbxInventory(bytes: Buffer): Inventory {
  const objects = (type: string): { name: string; head: Buffer }[] => {
    const found = [];
    const mark = `\0\x01${type}S`;
    for (let at = bytes.indexOf(mark); at > 0; at = bytes.indexOf(mark, at + 1)) {
      const name = bytes.toString('utf8', bytes.lastIndexOf(0, at - 1) + 1, at);
      found.push({ name, head: bytes.subarray(at, bytes.indexOf('\0\x01Anim', at + 1)) });
    }
    return found;
  };
  return {
    nodes: objects('Model').map(({ name }) => ({ name, length: 0 })),
    meshes: [],
    // Blender puts an object's name before that of its take.
    clips: objects('AnimStack').map(({ name, head }) => ({
      name: name.replace(/.*\|/, ''),
      isBaked: head.includes('gaitbake'),
    })),
  };
}

const inventoryOf = (bytes: Uint8Array): Inventory =>
  isFbx(bytes) ? fbxInventory(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)) : gltfInventory(bytes);

const mostly = <Item>(items: readonly Item[], test: (item: Item) => boolean): boolean =>
  2 * items.filter(test).length >= items.length;

function isSameCharacter(earlier: Inventory, next: Inventory): boolean {
  const lengths = new Map(next.nodes.map(({ name, length }) => [name, length]));
  const meshes = new Set(next.meshes);
  const named = earlier.nodes.filter(({ name }) => name);
  return (
    mostly(named, ({ name, length }) => Math.abs((lengths.get(name) ?? Number.NaN) - length) <= SAME_LENGTH * length) &&
    mostly(earlier.meshes, (name) => meshes.has(name))
  );
}

/** Completes "it is not …", if the earlier file may hold someone's work. */
function objectionTo(bytes: Buffer, next: Inventory): string | undefined {
  const earlier = attempt(() => inventoryOf(bytes));
  const unbaked = 'a character that gaitbake baked';
  if (earlier instanceof GaitbakeError) return isGlb(bytes) && bytes.includes('"gaitbake"') ? undefined : unbaked;
  const [had, has] = [earlier, next].map(({ clips }) => new Set(clips.map(({ name }) => name)));
  // An optimiser strips the metadata, but the clips keep their names.
  if (
    !earlier.clips.some(({ isBaked }) => isBaked) &&
    !next.clips.some(({ name, isBaked }) => isBaked && had.has(name))
  )
    return unbaked;
  if (!isSameCharacter(earlier, next)) return 'a bake of this character';
  const own = earlier.clips.find(({ name, isBaked }) => !isBaked && !has.has(name));
  if (own) return `a bake of this input, which lacks its clip "${own.name}"`;
  return earlier.editor && `as gaitbake left it: ${earlier.editor} has saved it since`;
}

const notesFolder = (): string => join(defaultCacheFolder(), 'outputs');

/** Notes on this machine that `output`, as it is now, was made from `input`. */
export function noteOutput(output: string, input: string): void {
  remember(notesFolder(), hashOf(realPath(output)), { stamp: currentStamp(output), input: realPath(input) });
}

/** Once its input is gone, an output is the only copy. */
function isAsNoted(output: string): boolean {
  const note = recall<{ stamp?: string; input: string }>(notesFolder(), hashOf(realPath(output)));
  return note !== undefined && note.stamp === currentStamp(output) && Boolean(statsOf(note.input));
}

/**
 * Refuses to go on if writing `chunks`, which were made from the bytes `input`, to `output` could lose work.
 * `recorded` is the hash that an output folder's record has for it.
 */
export function checkEarlierOutput(output: string, chunks: Chunks, input: Uint8Array, recorded?: string): void {
  if (!statsOf(output) || isAsNoted(output)) return;
  const bytes = bytesAtStake(output);
  if (!bytes || bytes.equals(input) || (recorded && hashOf(bytes) === recorded)) return;
  const objection = objectionTo(bytes, inventoryOf(joinChunks(chunks)));
  if (objection) throw notOurs(output, objection);
}

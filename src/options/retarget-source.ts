import * as v from 'valibot';
import type { OpenOptions } from '../gltf/asset.ts';
import type { SavedRig } from '../rig/formats/saved.ts';

/** A file with clips to carry onto the character. */
export interface RetargetFile extends OpenOptions {
  /** Of a .glb, .gltf, .vrm, .vrma or .bvh. */
  bytes: Uint8Array | ArrayBuffer;
  /** The file's name. Messages show it, and a clip that has no name of its own takes it. */
  name?: string;
  /** By name, by a pattern with `*`, or by index. Default: all. */
  clips?: string | readonly string[];
  /** Corrects how its skeleton is read. Default: the option `retargetRig`, or else as detected. */
  rig?: SavedRig;
  /** What was noticed as the file was converted from another format. The bake passes them on. */
  warnings?: readonly string[];
}

/** A file's bytes alone stand for all of its clips. */
export type RetargetSource = RetargetFile | Uint8Array | ArrayBuffer;

export const isBytes = (value: unknown): value is Uint8Array | ArrayBuffer =>
  value instanceof ArrayBuffer || ArrayBuffer.isView(value);

const FILE = v.strictObject({
  bytes: v.custom(isBytes),
  name: v.optional(v.string()),
  clips: v.optional(v.union([v.string(), v.array(v.string())])),
  rig: v.optional(v.looseObject({})),
  warnings: v.optional(v.array(v.string())),
  readResource: v.optional(v.function()),
});

const isSource = (value: unknown): boolean => isBytes(value) || v.is(FILE, value);

/** It passes the very objects on, by which a library that is open already is known. */
export const RETARGET_SOURCES = v.custom(
  (value) => [value].flat().every(isSource),
  "a file's bytes, { bytes, name, clips, rig }, or a list of those",
);

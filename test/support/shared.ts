// Real characters that we may not redistribute live in ../shared. Tests that use them are skipped, aloud, without it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, it } from 'vitest';

export interface SharedRig {
  name: string;
  /** Absolute. */
  path: string;
  kind: string;
  forward?: [number, number, number];
  floor?: number;
  pelvis?: number;
  legs?: { side: 'L' | 'R'; pair: number; hip: number; knee?: number; ankle?: number; toe?: number }[];
}

export const sharedPath = (...parts: string[]) =>
  join(fileURLToPath(new URL('../../../shared', import.meta.url)), ...parts);

const index = sharedPath('rigs', 'rigs.json');
export const hasShared = existsSync(index);

/** Empty without ../shared. */
export const sharedRigs: SharedRig[] = hasShared
  ? JSON.parse(readFileSync(index, 'utf8')).map((rig) => ({ ...rig, path: sharedPath('rigs', rig.file) }))
  : [];

export function sharedRig(name: string): SharedRig {
  const rig = sharedRigs.find((candidate) => candidate.name === name);
  if (!rig) throw new Error(`No shared rig is called ${name}.`);
  return rig;
}

/** `describe`, for tests that need ../shared. */
export function describeShared(title: string, body: () => void) {
  if (hasShared) return describe(title, body);
  console.warn(`Skipping "${title}": ../shared is absent.`);
  return it.skip(`${title} (needs ../shared)`);
}

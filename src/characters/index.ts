import { WebIO } from '@gltf-transform/core';
import { figureDocument } from './document.ts';
import { mannequin } from './mannequin.ts';

const FIGURES = { mannequin };

export type CharacterName = keyof typeof FIGURES;

/** A built-in character as a GLB file, with no clips. */
export const buildCharacter = (name: CharacterName): Promise<Uint8Array> =>
  new WebIO().writeBinary(figureDocument(FIGURES[name]()));

import { WebIO } from '@gltf-transform/core';
import { crawler } from './crawler.ts';
import { figureDocument } from './document.ts';
import { mannequin } from './mannequin.ts';
import { quadruped } from './quadruped.ts';

export { CRAWLER_DEF } from './crawler.ts';

const FIGURES = { mannequin, quadruped, crawler };

export type CharacterName = keyof typeof FIGURES;

/** A built-in character as a GLB file, with no clips. */
export const buildCharacter = (name: CharacterName): Promise<Uint8Array> =>
  new WebIO().writeBinary(figureDocument(FIGURES[name]()));

import { WebIO } from '@gltf-transform/core';
import { bird } from './bird.ts';
import { crawler } from './crawler.ts';
import { figureDocument } from './document.ts';
import { fish } from './fish.ts';
import { mannequin } from './mannequin.ts';
import { quadruped } from './quadruped.ts';
import { snake } from './snake.ts';

export { CRAWLER_DEF } from './crawler.ts';

const FIGURES = { mannequin, quadruped, crawler, bird, fish, snake };

export type CharacterName = keyof typeof FIGURES;

/** A built-in character as a GLB file, with no clips. */
export const buildCharacter = (name: CharacterName): Promise<Uint8Array> =>
  new WebIO().writeBinary(figureDocument(FIGURES[name]()));

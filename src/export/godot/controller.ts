import type { Body } from '../../body/body.ts';
import type { Clip } from '../../core/clip.ts';
import type { Asset } from '../../gltf/asset.ts';
import { type Graph, isSteerable } from '../../graph/graph.ts';
import { GaitbakeError } from '../../support/error.ts';
import { editableFile, hasSeal } from '../editable.ts';
import { clipNamesAfter, type ExtraFile } from '../side-files.ts';
import { graphDataOf } from './graph-data.ts';
import { importSettings } from './import-settings.ts';
import { godotNames } from './names.ts';
import { literal } from './resource-text.ts';
import { characterScene, playScene } from './scenes.ts';
import { characterScript } from './scripts/character.ts';
import { LOCOMOTION_SCRIPT } from './scripts/locomotion.ts';
import { treeText } from './tree.ts';

export const TREE = '.tres';
const LIBRARY = '.locomotion.gd';

/** What Godot needs to import the file `fileName` with its feet planted, and to drive `clips`, whose graph this is. */
export function godotController(
  asset: Asset,
  body: Body,
  clips: readonly Clip[],
  graph: Graph,
  fileName: string,
): ExtraFile[] {
  if (!isSteerable(graph)) return [importSettings(fileName)];
  if (/[\\:]/.test(fileName)) {
    throw new GaitbakeError(`Godot cannot refer to "${fileName}"`, 'Choose a name with no colon or backslash.');
  }
  const { character } = asset;
  const names = godotNames(clipNamesAfter(asset, clips));
  const nameOf = (clip: string): string => names.get(clip) ?? clip;
  return [
    importSettings(fileName),
    editableFile(TREE, treeText(graph, nameOf, graphDataOf(character, body, clips, graph, nameOf))),
    editableFile('.gd', characterScript(fileName + LIBRARY)),
    editableFile(LIBRARY, LOCOMOTION_SCRIPT),
    editableFile('.tscn', characterScene(fileName, character.skeleton, body)),
    editableFile('.play.tscn', playScene(fileName, body)),
  ];
}

/** Whether `text` is a tree of ours that plays one of `clips`, once they are baked into `asset`. */
export function playsAnyOf(text: string, asset: Asset, clips: readonly Clip[]): boolean {
  const names = godotNames(clipNamesAfter(asset, clips));
  return hasSeal(text) && clips.some(({ name }) => text.includes(`&${literal(names.get(name) ?? name)}`));
}

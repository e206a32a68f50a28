import { measureBody } from '../body/body.ts';
import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import type { Asset } from '../gltf/asset.ts';
import { type Graph, isSteerable } from '../graph/graph.ts';
import type { EngineOptions } from '../options/engines.ts';
import { type BakeOptions, motionsOf } from '../options/options.ts';
import { purposeOf, rigsFor } from '../options/rig-options.ts';
import { GaitbakeError } from '../support/error.ts';
import { godotController } from './godot/controller.ts';
import { rootedRig } from './root-bone.ts';
import { controllerGraphOf, type ExtraFile, ownClipsAfter } from './side-files.ts';
import { unityController } from './unity.ts';
import { unrealController } from './unreal.ts';

/** Unreal moves and turns a character only by root motion, so its controller's moves have that if the rig allows. */
export function withMotionForController<Options extends BakeOptions>(character: Character, options: Options): Options {
  if (options.engine !== 'unreal' || options.rootMotion !== undefined) return options;
  const hasMoves = motionsOf(options).some(({ moves }) => [moves ?? []].flat().length);
  const canTravel =
    hasMoves &&
    rigsFor(character, options, purposeOf(motionsOf(options))).every(
      ({ rig }) => !rootedRig(character, rig, options).lack,
    );
  return canTravel ? { ...options, rootMotion: true } : options;
}

function warningsOf(graph: Graph, engine: EngineOptions['engine']): string[] {
  if (!isSteerable(graph))
    return [
      'a controller steers idles and straight loops on the level, and this bake has none. Leave out --controller.',
    ];
  if (engine === 'unreal' && graph.moves.some(({ rootMotion }) => !rootMotion))
    return [
      'Unreal cannot move or turn the character by moves that are in place. Bake with --add-root, and with root motion.',
    ];
  if (
    engine === 'unity' &&
    [...graph.states.flatMap(({ loops }) => loops), ...graph.moves].some(({ rootMotion }) => rootMotion)
  )
    return ["Unity's script adds root motion itself, to clips that are in place. Leave out --root-motion."];
  return [];
}

/** The files with which the engine drives our clips, once `clips` are baked into `asset` and it is saved as `fileName`. */
export async function controllerOf(
  asset: Asset,
  { clips, rigs }: { clips: readonly Clip[]; rigs: readonly Rig[] },
  { engine }: EngineOptions,
  fileName?: string,
): Promise<{ files: ExtraFile[]; warnings: string[] }> {
  if (!fileName) throw new GaitbakeError('a controller refers to its file by name', "Give fileName, as 'hero.glb'.");
  if (rigs.length > 1) throw new GaitbakeError('a controller drives one character', 'Choose it with --character.');
  const baseName = fileName.slice(fileName.lastIndexOf('/') + 1);
  const own = await ownClipsAfter(asset, clips);
  const graph = controllerGraphOf(own);
  const warnings = warningsOf(graph, engine);
  if (engine === 'unity') return { files: [unityController(asset.character, baseName, fileName)], warnings };
  if (engine === 'unreal') return { files: [unrealController()], warnings };
  return { files: godotController(asset, measureBody(asset.character, rigs[0]), own, graph, baseName), warnings };
}

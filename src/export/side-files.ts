import { type Clip, type ClipMetadata, renameClips } from '../core/clip.ts';
import type { Asset } from '../gltf/asset.ts';
import type { Chunks } from '../gltf/container.ts';
import { clipNames, listClips, readClip } from '../gltf/read-clips.ts';
import { dig } from '../gltf/schema.ts';
import { toVrma } from '../gltf/vrma.ts';
import { graphOf } from '../graph/build.ts';
import { CLIP_DATA_FORMAT, type Graph, statesPlaying } from '../graph/graph.ts';
import { rounded } from '../math/rounding.ts';
import { radians, significant } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import type { EngineOptions } from '../options/engines.ts';
import { parseDirections } from '../plan/gait/directions.ts';
import { GaitbakeError } from '../support/error.ts';
import { samplesOf } from './blend-spaces.ts';
import { godotNames } from './godot/names.ts';
import { animatorOf } from './unity-animator.ts';

/** As many digits as a 32-bit key has. */
const DIGITS = 7;

/** A file that goes beside the output. Its name is the output's, followed by `suffix`. */
export interface ExtraFile {
  suffix: string;
  chunks: Chunks;
  /**
   * Set where users edit the file. Given the text that is there: what to write, if anything, what to tell them, and
   * whether it is `stale`: kept for their edits' sake, though it was made for another bake.
   */
  merge?: (existing: string) => { text?: string; warning?: string; stale?: boolean };
}

const toDigits = (value: number): number => significant(value, DIGITS);

/** The velocity as the character feels it: [to its right, forwards]. */
function blendPositionOf({ direction = 0 }: ClipMetadata, speed: number): number[] {
  const angle = radians(parseDirections([direction])[0].degrees);
  return [Math.sin(angle), Math.cos(angle)].map((share) => toDigits(speed * rounded(share, DIGITS)));
}

/** The strafe that has a strafe's velocity and steps the other way: `walk_left_rear` for `walk_left`, and back. */
function twinOf({ gait, direction, velocity }: ClipMetadata, name: string, clips: readonly Clip[]): string | undefined {
  const [, side, rear] = /^(left|right)(_rear)?$/.exec(String(direction)) ?? [];
  const wanted = rear ? side : `${side}_rear`;
  const twins = clips.filter(({ metadata }) => metadata?.gait === gait && metadata.direction === wanted);
  // A file may hold one gait in several styles, whose names differ outside the direction.
  const named = twins.find((twin) => twin.name.replace(wanted, '') === name.replace(String(direction), ''));
  return (named ?? twins.find(({ metadata }) => String(metadata?.velocity) === String(velocity)))?.name;
}

/** A clip that was baked before `--engine godot` gives way to its namesake that loops there. */
export const controllerGraphOf = (clips: readonly Clip[]): Graph =>
  graphOf(clips.filter(({ name }) => !clips.some((other) => other.name === `${name}-loop`)));

/** What each clip of ours has in its extras, for engines and tools that drop those, and what follows from it. */
function clipDataOf(
  inFile: readonly Clip[],
  { engine, controller }: EngineOptions,
  names?: ReadonlyMap<string, string>,
): string {
  const graph = controller ? controllerGraphOf(inFile) : undefined;
  const clips = renameClips(inFile, ({ name }) => names?.get(name) ?? name);
  const entries = clips.flatMap(({ name, duration, metadata }, at) => {
    if (!metadata) return [];
    const { format: _, ...facts } = metadata;
    const speed = toDigits(new Vector3(...metadata.velocity).length());
    // What is played by itself has no place in a blend space.
    const isBlended = !metadata.move && metadata.gait !== 'fall';
    const blendPosition = !isBlended ? undefined : speed ? blendPositionOf(metadata, speed) : [0, 0];
    const twin = twinOf(metadata, name, clips);
    const nameInFile = name === inFile[at].name ? undefined : inFile[at].name;
    const states = graph && statesPlaying(graph, inFile[at].name);
    return [
      { name, nameInFile, duration: toDigits(Math.fround(duration)), speed, blendPosition, twin, states, ...facts },
    ];
  });
  // What the scripts for Unity and Unreal build.
  const animator = graph && engine === 'unity' ? animatorOf(graph, inFile) : undefined;
  const gaits = graph && engine === 'unreal' ? graph.states.filter(({ kind }) => kind === 'travel') : undefined;
  const blendSpaces = graph && gaits?.map((state) => ({ name: state.name, samples: samplesOf(graph, state) }));
  return `${JSON.stringify({ format: CLIP_DATA_FORMAT, clips: entries, animator, blendSpaces }, null, 2)}\n`;
}

/** The names of all the file's clips once `baked` are in it. */
export function clipNamesAfter(asset: Asset, baked: readonly Clip[]): string[] {
  const present = clipNames(asset);
  return [...present, ...baked.map(({ name }) => name).filter((name) => !present.includes(name))];
}

/** The clips of ours that the file has once `baked` are in it, in the file's order. */
export async function ownClipsAfter(asset: Asset, baked: readonly Clip[]): Promise<Clip[]> {
  const added = new Map(baked.map((clip) => [clip.name, clip]));
  const clips: Clip[] = [];
  for (const [index, { name, metadata }] of listClips(asset).entries()) {
    const clip = added.get(name) ?? (metadata && (await readClip(asset, index)));
    if (clip) clips.push(clip);
    added.delete(name);
  }
  return [...clips, ...added.values()];
}

/** Whether parsed JSON is clip data of a format that we write. */
export const isClipData = (json: unknown): boolean =>
  dig(json, 'format') === CLIP_DATA_FORMAT && Array.isArray(dig(json, 'clips', 0, 'contacts'));

/** Git may check a text file out with other line ends, which is no change. */
function textFile(suffix: string, text: string): ExtraFile {
  const merge: ExtraFile['merge'] = (existing) => (existing.replaceAll('\r\n', '\n') === text ? {} : { text });
  return { suffix, chunks: [new TextEncoder().encode(text)], merge };
}

/** A clip's name is free text, and must not become a path. */
export const vrmaSuffixOf = (clip: string): string => `.${clip.replace(/[^\p{L}\p{N}_.-]/gu, '_')}.vrma`;

/** The files that `options` ask for beside the asset into which `clips` are baked. */
export async function extraFilesOf(asset: Asset, clips: readonly Clip[], options: EngineOptions): Promise<ExtraFile[]> {
  const files: ExtraFile[] = [];
  if (options.clipData) {
    const names = options.engine === 'godot' ? godotNames(clipNamesAfter(asset, clips)) : undefined;
    files.push(textFile('.clips.json', clipDataOf(await ownClipsAfter(asset, clips), options, names)));
  }
  for (const clip of options.vrma ? clips : []) {
    const suffix = vrmaSuffixOf(clip.name);
    if (files.some((file) => file.suffix.toLowerCase() === suffix.toLowerCase())) {
      throw new GaitbakeError(
        `two clips would be written to *${suffix}`,
        'Give them names that differ in a letter or digit.',
      );
    }
    files.push({ suffix, chunks: await toVrma(asset.character, clip) });
  }
  return files;
}

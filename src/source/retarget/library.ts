import { isBvh, readBvh } from '../../bvh/read-bvh.ts';
import type { LazyClip } from '../../core/character.ts';
import { clipsCalled } from '../../core/clip-names.ts';
import { chestOf, movesLegs } from '../../core/rig.ts';
import { asBytes } from '../../gltf/as-bytes.ts';
import { openAsset } from '../../gltf/asset.ts';
import { radians, sum } from '../../math/scalar.ts';
import { between, UP } from '../../math/vector.ts';
import { isBytes, type RetargetFile, type RetargetSource } from '../../options/retarget-source.ts';
import { rigsFor } from '../../options/rig-options.ts';
import type { SavedRig } from '../../rig/formats/saved.ts';
import { GaitbakeError, inFile } from '../../support/error.ts';
import { type Actor, actorOf, isRecorded } from './actor.ts';
import { readTake, type Take } from './read-take.ts';

/** A file of clips to retarget, opened. */
export interface Library {
  /** What messages call it. */
  file: string;
  actor: Actor;
  /** Those that were asked for, each under the name that it is to have. */
  clips: LazyClip[];
  warnings: string[];
  /** The takes that have been read, by frame rate and name, for the next character of a batch. */
  takes: Map<string, Take>;
}

/** A library keeps no more poses than this, which take about 100 MB. */
const MAX_KEPT_POSES = 20_000;

/** @param fps Default: the clip's own. */
export function takeOf({ actor, takes }: Library, { name, read }: LazyClip, fps?: number): Take {
  const key = `${fps} ${name}`;
  const take = takes.get(key) ?? readTake(actor, { ...read(), name }, fps);
  if (take.samples + sum([...takes.values()].map(({ samples }) => samples)) <= MAX_KEPT_POSES) takes.set(key, take);
  return take;
}

/** What exporters call a clip that nobody has named. */
const EMPTY_NAME =
  /^(mixamo\.com|(unreal )?take|(armature|anim(ation)?)? ?action|anim(ation)?|clip|scene|default( take)?|(base ?|anim ?)?layer|armature|motion|untitled)?[\s._-]*\d*$/i;

/** Blender puts an FBX's take between the names of its armature and its layer. */
function clipNameOf(stored: string, file: string, isAlone: boolean): string {
  const parts = stored.split('|');
  if (!parts.slice(parts.length > 1 ? 1 : 0).every((part) => EMPTY_NAME.test(part.trim()))) return stored;
  const stem = file.replace(/^.*[/\\]/, '').replace(/\.[^.]*$/, '');
  return isAlone ? stem : `${stem}_${stored}`;
}

/** A clip's name may hold a comma, so a text is first tried whole. */
function chosenOf(names: readonly string[], wanted: RetargetFile['clips']): number[] {
  if (wanted === undefined) return [...names.keys()];
  const patterns = [wanted].flat().flatMap((text) => (names.includes(text) ? text : text.split(',')));
  const given = patterns.map((pattern) => (names.includes(pattern) ? pattern : pattern.trim())).filter(Boolean);
  if (!given.length) throw new GaitbakeError('no clip of it is named', 'Name one, or leave the list out for all.');
  return [...new Set(given.flatMap((pattern) => clipsCalled(names, pattern)))];
}

/** A person whose head is farther than this from being over the chest is not standing. */
const STOOPED = radians(60);

/** A recording's zero pose may be a heap. If its take never stands either, nothing shows how its trunk is straight. */
function postureWarnings({ character, body: { rig, legs, armature } }: Actor): string[] {
  if (!isRecorded(character) || legs.length !== 2 || legs[0].build !== 'upright' || rig.head === undefined) return [];
  const [chest, head] = [chestOf(rig), rig.head].map((joint) => armature.origins[joint]);
  return between(chest, head).angleTo(UP) > STOOPED
    ? ['it never stands upright, so its back may come out bent the wrong way; give a take that stands at some time']
    : [];
}

async function open(source: RetargetFile, file: string, rig?: SavedRig): Promise<Library> {
  const { clips: wanted, readResource, warnings: noticed = [] } = source;
  const bytes = asBytes(source.bytes);
  const character = isBvh(bytes) ? readBvh(bytes, '') : (await openAsset(bytes, { readResource })).character;
  const stored = character.clips ?? [];
  if (!stored.length) throw new GaitbakeError('it has no clips to retarget', 'Export it again with its animations.');
  const chosen = chosenOf(
    stored.map(({ name }) => name),
    wanted,
  );
  const detected = rigsFor(character, { rig, character: 'all' });
  // Of several characters, it is the one that the clips move.
  const moved = detected.length > 1 && stored[chosen[0]].read();
  const { rig: found, warnings } = detected.find((each) => moved && movesLegs(moved, each.rig)) ?? detected[0];
  const actor = actorOf(character, found);
  return {
    file,
    takes: new Map(),
    actor,
    clips: chosen.map((index) => ({
      ...stored[index],
      name: clipNameOf(stored[index].name, file, stored.length === 1),
    })),
    warnings: [...noticed, ...warnings, ...postureWarnings(actor)].map((warning) => `in ${file}, ${warning}`),
  };
}

/** A batch gives every character the same sources. */
const opened = new WeakMap<object, { rig?: SavedRig; library: Promise<Library> }>();

/** @param rig Corrects the reading of each source that brings no rig of its own. */
export async function openLibraries(sources: readonly RetargetSource[], rig?: SavedRig): Promise<Library[]> {
  const libraries: Library[] = [];
  for (const [index, source] of sources.entries()) {
    const given: RetargetFile = isBytes(source) ? { bytes: source } : source;
    const { name = `source_${index + 1}`, rig: own = rig } = given;
    let known = opened.get(source);
    if (!known || JSON.stringify(known.rig) !== JSON.stringify(own)) {
      known = { rig: own, library: aboutLibrary(name, () => open(given, name, own)) };
      opened.set(source, known);
    }
    libraries.push(await known.library);
  }
  return libraries;
}

/** Runs `work`, naming the library in its errors. A library with no legs is no reason to skip the character. */
async function aboutLibrary<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await inFile(file, work);
  } catch (error) {
    if (!(error instanceof GaitbakeError)) throw error;
    throw new GaitbakeError(error.reason, error.remedy.replaceAll('--rig', '--retarget-rig'), { file: error.file });
  }
}

import type { AnimationClip, Object3D } from 'three';
import { CLIP_FORMAT, type ClipMetadata } from '../core/clip.ts';
import { travelOf } from '../core/travel.ts';
import { graphOf } from '../graph/build.ts';
import { isStoredBody } from '../graph/check-body.ts';
import { CLIP_DATA_FORMAT, type Graph, type GraphClip } from '../graph/graph.ts';
import { GaitbakeError } from '../support/error.ts';
import { type Anatomy, anatomyOf } from './anatomy.ts';
import { Footfalls } from './feet/footfalls.ts';
import { BoundClip } from './pose/bound-clip.ts';
import { Figure } from './pose/figure.ts';
import { jointsOf, targetsOf } from './pose/find-nodes.ts';
import { type Channels, channelsOf } from './pose/poser.ts';
import { Writer } from './pose/writer.ts';
import { bindGraph, type Repertoire } from './repertoire.ts';

/** A loaded file, bound to its graph. */
export interface BoundCharacter {
  animations: readonly AnimationClip[];
  metadataOf(clip: AnimationClip): ClipMetadata | undefined;
  graph: Graph;
  figure: Figure;
  /** The joint for each name in a track, and for each of the nodes of the graph's body. */
  targets: Map<string, number>;
  found: number[];
  anatomy: Anatomy;
  channels: Channels;
  footfalls: Footfalls;
  repertoires: Map<string | undefined, Repertoire>;
  writer: Writer;
}

/** By the name that each clip has in the file. */
function entriesOf(clipData: unknown): Map<string, ClipMetadata> {
  if (clipData === undefined) return new Map();
  const { format, clips } = Object(clipData);
  if (format > CLIP_DATA_FORMAT)
    throw new GaitbakeError(`clipData has format ${format}, from a later gaitbake`, 'Upgrade gaitbake.');
  const isEntry = (entry: unknown): boolean =>
    ['velocity', 'contacts'].every((key) => Array.isArray(Object(entry)[key]));
  if (format !== CLIP_DATA_FORMAT || !Array.isArray(clips) || !clips.every(isEntry))
    throw new GaitbakeError(
      'clipData is not a .clips.json',
      'Give the parsed file that "gaitbake bake --clip-data" writes.',
    );
  return new Map(clips.map((entry) => [entry.nameInFile ?? entry.name, { ...entry, format: CLIP_FORMAT }]));
}

export function bindCharacter(
  scene: Object3D,
  animations: readonly AnimationClip[],
  clipData: unknown,
): BoundCharacter {
  const entries = entriesOf(clipData);
  const metadataOf = ({ name, userData }: AnimationClip): ClipMetadata | undefined =>
    Object(userData?.gaitbake).format === CLIP_FORMAT ? (userData.gaitbake as ClipMetadata) : entries.get(name);
  const figure = new Figure(scene);
  const hosts = animations.flatMap((clip) => {
    const body = metadataOf(clip)?.body;
    return isStoredBody(body) ? { clip, body } : [];
  });
  const targets = targetsOf(scene, figure, hosts);
  const baked = animations.filter(metadataOf).map((clip) => new BoundClip(clip, targets));
  // In a file with several characters, those of the first.
  const own = new Set(baked.find(({ curves }) => curves.length)?.curves.map(({ joint }) => joint));
  const bound = new Map(
    baked.filter(({ moving }) => moving.some((joint) => own.has(joint))).map((clip) => [clip.name, clip]),
  );
  const graph = graphOf(
    [...bound.values()].map(({ name, duration, source }) => ({ name, duration, metadata: metadataOf(source) })),
  );
  const repertoires = bindGraph(graph, bound);
  if (!repertoires.size) {
    throw new GaitbakeError(
      'the animations have no loop that gaitbake made for this scene on level ground',
      'Bake an idle or a gait into the file, and load it with three.js r180 or later. If an optimiser came after that, bake with --clip-data and give the .clips.json as clipData.',
    );
  }

  const facts = new Map<BoundClip, GraphClip>(
    [...graph.states.flatMap(({ loops }) => loops), ...graph.moves].map((each) => [
      bound.get(each.clip) as BoundClip,
      each,
    ]),
  );
  const clips = [...facts.keys()];
  for (const [clip, { rootMotion }] of facts)
    if (rootMotion) clip.takeOut(travelOf(metadataOf(clip.source) as ClipMetadata), figure);
  const found = jointsOf(graph.body?.nodes ?? [], scene, figure);
  const anatomy = anatomyOf(
    graph,
    found,
    clips.flatMap(({ moving }) => moving),
    figure,
  );
  const { tops, legs } = anatomy;
  const channels = channelsOf(clips, {
    position: [
      ...tops,
      ...legs.flatMap(({ limb, foot, isDetached }) => [
        ...(isDetached ? [foot] : []),
        ...(limb.bends.length ? [] : limb.joints),
      ]),
    ],
    quaternion: [...tops, ...legs.flatMap(({ limb, foot }) => [...limb.joints, ...(foot < 0 ? [] : [foot])])],
  });
  const writer = new Writer(figure, channels);
  const footfalls = new Footfalls(facts, anatomy, figure);
  return { animations, metadataOf, graph, figure, targets, found, anatomy, channels, footfalls, repertoires, writer };
}

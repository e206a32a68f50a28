// What a page carries for its viewer. Both are written by one version, so this is not a stored format.
import type { Contact, MoveKind } from '../../core/clip.ts';
import type { ShownTravel } from '../travel.ts';

type Triple = [number, number, number];

export interface PageClip {
  /** Among the file's animations. */
  index: number;
  name: string;
  /** Of our own clips only. */
  gait?: string;
  move?: MoveKind;
  /** The second of the file's animation at which the clip's own times begin. */
  start: number;
  duration: number;
  loop: boolean;
  rootMotion: boolean;
  travel: ShownTravel;
  /** `leg` is an index into `PageData.legs`. */
  contacts: (Omit<Contact, 'leg'> & { leg: number })[];
  /** The terrain, none for a swim or a flight, or the gradient of a plane through the floor. */
  ground: 'terrain' | 'none' | [number, number];
  /** Its place in `PageData.terrains`. */
  terrain?: number;
  /** Where the keys take the middle of the character, at even times from start to end. */
  path: Triple[];
}

export interface PageLeg {
  name: string;
  joints: number[];
  /** `matrix` puts the middle of the sole, with +Z ahead, in the space of the joint `node`. */
  sole?: { node: number; matrix: number[]; width: number; length: number };
}

export interface PageTerrain {
  centre: [x: number, z: number];
  size: [width: number, depth: number];
  columns: number;
  /** Whether it is known only from a clip's footsteps. */
  isTraced: boolean;
  /** Row by row towards +Z; null off the edge. */
  heights: (number | null)[];
}

/** One file. */
export interface PageData {
  title: string;
  /** The file, as a data URI. */
  file: string;
  /** Side files by their URIs, and decoders by their file names, as data URIs. */
  resources: [name: string, uri: string][];
  size: number;
  centre: Triple;
  forward: Triple;
  floor: number;
  /** A top node of the scene to show, which need not be the file's default. */
  sceneRoot: number;
  hasMesh: boolean;
  bones: [parent: number, child: number][];
  legs: PageLeg[];
  clips: PageClip[];
  terrains: PageTerrain[];
}

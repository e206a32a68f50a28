// What plays after what, as plain data. `gaitbake/three` plays it, and the engines' controllers are printed from it.
import { type ClipMetadata, type Contact, type MoveKind, PLACED, RETARGETED } from '../core/clip.ts';
import type { GRAPH_FORMAT, StoredBody } from '../core/stored-body.ts';

/** The version of a `.clips.json`. */
export const CLIP_DATA_FORMAT = 1;

/** All that the graph needs of a clip. A `Clip` has it, and so do three.js's clips and the entries of a `.clips.json`. */
export interface ClipFacts {
  name: string;
  duration: number;
  metadata?: Omit<ClipMetadata, 'format'>;
}

/** A clip that gaitbake made. */
export type OwnClip = Required<ClipFacts>;

export interface GraphClip {
  /** The clip's name in the file. */
  clip: string;
  /** Seconds. */
  duration: number;
  rootMotion: boolean;
  contacts: Contact[];
}

export interface Loop extends GraphClip {
  /** Seconds per gait cycle. The duration is a whole number of them, and phase 0 is the left foot's strike. */
  cycle: number;
  /** Degrees clockwise from forward: from -90 to 90 where the feet step forwards, and from 90 to 270 where backwards. */
  bearing: number;
  /** Units per second. */
  speed: number;
  /** Its place in a blend space: its velocity to the character's right, and forwards. */
  position: [right: number, forward: number];
  /** Degrees per second to the left. */
  turnRate: number;
}

/** What bears the character: in water and air it takes a velocity in three dimensions. */
export type Medium = 'ground' | 'water' | 'air';

/** Loops that the character can stay in. */
export interface State {
  /** A plain word that no other state or move has, such as `idle`, `walk`, `walk_rear` or `armed_run`. */
  name: string;
  /** `turn` is a loop that turns: on the spot if its gait is `turn`, and else along a curve at its gait's speed. */
  kind: 'idle' | 'fall' | 'travel' | 'turn';
  /** The name that a game asks for. A further style of a gait goes by the name of its first clip. */
  gait: string;
  /** Absent in the plain set. */
  variant?: string;
  medium: Medium;
  /** One; or to travel, several by bearing, any two neighbours of which blend. */
  loops: Loop[];
  /** Only to travel: whether the gait is chosen by speed when none is named. A crouch and a further style are not. */
  isUsual?: boolean;
  /** Only to travel: the state in which it comes to rest, if there is one. */
  idle?: string;
}

/** Where a move meets a state: at this share of the cycle of its loop that is nearest to forward. */
export interface Join {
  state: string;
  phase: number;
}

/** A one-shot clip from one state to another. */
export interface Move extends GraphClip {
  /** A plain word, as for a state. */
  name: string;
  kind: MoveKind;
  from: Join;
  to: Join;
  /** At even times from start to end: how far the centre has gone to the right and forwards of its start, and the degrees turned left. */
  travel: [right: number, forward: number, turn: number][];
  /** At the same times, the length of the centre's path. */
  distance: number[];
  /** The seconds that it takes to reach 90% of its new velocity. 0 if that does not change. */
  response: number;
  /** Only on a jump: the longest span for which no foot is down. */
  flight?: { start: number; end: number };
}

export interface Graph {
  format: typeof GRAPH_FORMAT;
  /** Degrees anticlockwise about +Y from +Z to the way that the character faces in its file. */
  forward: number;
  /** The world's x and z of the point that the character turns about. */
  centre: [x: number, z: number];
  /** The seconds to reach 90% of a new velocity, if the moves were planned to that. */
  response?: number;
  /** Idles and falls; then travel, from the slowest gait to the fastest; then turns. */
  states: State[];
  moves: Move[];
  /** Absent in files from before 1.2. */
  body?: StoredBody;
}

/** These follow a clip from elsewhere, and keep to none of the conventions that blending needs. */
export const isForeign = (gait: string): boolean => gait === PLACED || gait === RETARGETED;

/** Whether a clip may be in a graph: it is one of our own motions, on the level. */
export const isPlayable = <Facts extends ClipFacts>(clip: Facts): clip is Facts & OwnClip =>
  Boolean(clip.metadata && !clip.metadata.groundGradient && !isForeign(clip.metadata.gait));

/** The loop of a state that is nearest to straight ahead. */
export const leadOf = ({ loops }: Pick<State, 'loops'>): Loop =>
  loops.reduce((lead, loop) => (Math.abs(loop.bearing) < Math.abs(lead.bearing) ? loop : lead));

/** A walk along a path, say, leaves nothing to steer. */
export const isSteerable = ({ states }: Graph): boolean => states.some(({ kind }) => kind !== 'fall');

/** The names of the states and moves that play a clip. */
export const statesPlaying = ({ states, moves }: Graph, name: string): string[] =>
  [
    ...states.filter(({ loops }) => loops.some(({ clip }) => clip === name)),
    ...moves.filter(({ clip }) => clip === name),
  ].map((state) => state.name);

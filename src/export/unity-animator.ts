// What Unity's script builds, as data that its JsonUtility can read: no maps, and no lists of lists.
import { carriedAt, travelOf } from '../core/travel.ts';
import type { ClipFacts, Graph, OwnClip, State } from '../graph/graph.ts';
import { tidy } from '../math/rounding.ts';
import { degrees, range, unwrap } from '../math/scalar.ts';
import { type Sample, samplesOf } from './blend-spaces.ts';
import { type Transition, transitionsOf } from './transitions.ts';

/** A clip's travel at even times from its start to its end, in Unity's axes, whose X is the opposite of glTF's. */
interface Motion {
  name: string;
  loop: boolean;
  x: number[];
  z: number[];
  /** Degrees clockwise from above. */
  yaw: number[];
}

export interface Animator {
  clips: Motion[];
  /** The first is the default. */
  states: { name: string; samples: Sample[] }[];
  transitions: Transition[];
}

const TURN_KEYS_PER_SECOND = 30;

function motionOf({ name, duration, metadata }: OwnClip): Motion {
  const travel = travelOf(metadata);
  const count = travel.trajectory?.length ?? (travel.turnRate ? Math.ceil(duration * TURN_KEYS_PER_SECOND) + 1 : 2);
  // Root motion is in the bones already.
  const places = range(
    metadata.rootMotion ? 0 : count,
    (at) => carriedAt(travel, (duration * at) / (count - 1), duration).elements,
  );
  let turn = 0;
  const yaw = places.map((elements) => {
    turn = unwrap(Math.atan2(elements[8], elements[10]), turn);
    return tidy(-degrees(turn), 360);
  });
  return {
    name,
    loop: metadata.loop,
    x: places.map((place) => tidy(-place[12])),
    z: places.map((place) => tidy(place[14])),
    yaw,
  };
}

export function animatorOf(graph: Graph, clips: readonly ClipFacts[]): Animator {
  const isRest = ({ name }: State): number => Number(name === 'idle');
  const states = [
    ...graph.states
      .toSorted((a, b) => isRest(b) - isRest(a))
      .map((state) => ({ name: state.name, samples: samplesOf(graph, state) })),
    ...graph.moves.map(({ name, clip }) => ({ name, samples: [{ clip, right: 0, forward: 0, rate: 1 }] })),
  ];
  const played = new Set(states.flatMap(({ samples }) => samples.map(({ clip }) => clip)));
  return {
    clips: clips.filter((clip): clip is OwnClip => played.has(clip.name) && Boolean(clip.metadata)).map(motionOf),
    states,
    transitions: transitionsOf(graph),
  };
}

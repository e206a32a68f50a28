import type { MoveEnd } from '../core/clip.ts';
import { GRAPH_FORMAT } from '../core/stored-body.ts';
import { degrees, radians, unwrap } from '../math/scalar.ts';
import {
  type ClipFacts,
  type Graph,
  isPlayable,
  type Join,
  leadOf,
  type Move,
  type OwnClip,
  type State,
} from './graph.ts';
import { courseOf } from './moves.ts';
import { statesOf } from './states.ts';

/** Gives plain words, each once. Godot's state machines have these two already. */
function namer(): (wanted: string) => string {
  const taken = new Set(['Start', 'End']);
  return (wanted) => {
    const word = wanted.replace(/\W/g, '_');
    let name = word;
    for (let count = 2; taken.has(name); count++) name = `${word}_${count}`;
    taken.add(name);
    return name;
  };
}

function forwardOf(states: readonly State[], clips: readonly OwnClip[]): number {
  const travel = states.find(({ kind }) => kind === 'travel');
  if (!travel) return clips.find(({ metadata }) => metadata.body)?.metadata.body?.forward ?? 0;
  const lead = leadOf(travel);
  const [x, , z] = clips.find(({ name }) => name === lead.clip)?.metadata.velocity ?? [0, 0, 1];
  return Number(degrees(unwrap(Math.atan2(x, z) + radians(lead.bearing), 0)).toFixed(3)) + 0;
}

/**
 * The graph of one character's clips. It follows from their metadata alone, so clips from several bakes and releases
 * make one graph, and any may be left out.
 */
export function graphOf(given: readonly ClipFacts[]): Graph {
  const clips = given.filter(isPlayable);
  const freeName = namer();
  const states = statesOf(
    clips.filter(({ metadata }) => metadata.loop),
    freeName,
  );
  const body = clips.find(({ metadata }) => metadata.body?.format === GRAPH_FORMAT)?.metadata.body;
  const pivot = clips.find(({ metadata }) => metadata.pivot)?.metadata.pivot;
  const frame: Pick<Graph, 'forward' | 'centre'> = {
    forward: forwardOf(states, clips),
    centre: body ? [body.centre[0], body.centre[2]] : (pivot ?? [0, 0]),
  };
  const joinAt = (end?: MoveEnd): Join | undefined => {
    const state = states.find(({ loops }) => loops.some(({ clip }) => clip === end?.clip));
    return end && state && { state: state.name, phase: end.phase };
  };
  const moves = clips.flatMap((clip): Move[] => {
    const [from, to] = [joinAt(clip.metadata.from), joinAt(clip.metadata.to)];
    const course = from && to && courseOf(clip, frame);
    return from && to && course ? [{ name: freeName(clip.name), from, to, ...course }] : [];
  });
  const response = clips.find(({ metadata }) => metadata.response)?.metadata.response;
  return { format: GRAPH_FORMAT, ...frame, ...(response && { response }), states, moves, ...(body && { body }) };
}

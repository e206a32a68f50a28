import type { MoveEnd } from '../core/clip.ts';
import { GRAPH_FORMAT, type StoredBody } from '../core/stored-body.ts';
import { rounded } from '../math/rounding.ts';
import { degrees, radians, unwrap } from '../math/scalar.ts';
import { GaitbakeError } from '../support/error.ts';
import { isStoredBody } from './check-body.ts';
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
import { moveOf } from './moves.ts';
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

/** Several clips hold the body, so that any may be left out. One of a later format is passed over. */
function bodyOf(clips: readonly OwnClip[]): StoredBody | undefined {
  const hosts = clips.filter(({ metadata: { body } }) => body !== undefined && !(Object(body).format > GRAPH_FORMAT));
  const body = hosts.map(({ metadata }) => metadata.body).find(isStoredBody);
  if (body || !hosts.length) return body;
  throw new GaitbakeError(`the body that is stored with "${hosts[0].name}" is damaged`, 'Bake that clip again.');
}

function forwardOf(states: readonly State[], clips: readonly OwnClip[], body?: StoredBody): number {
  const travel = states.find(({ kind }) => kind === 'travel');
  if (!travel) return body?.forward ?? 0;
  const lead = leadOf(travel);
  const [x, , z] = clips.find(({ name }) => name === lead.clip)?.metadata.velocity ?? [0, 0, 1];
  return rounded(degrees(unwrap(Math.atan2(x, z) + radians(lead.bearing), 0)), 3);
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
  const body = bodyOf(clips);
  const pivot = clips.find(({ metadata }) => metadata.pivot)?.metadata.pivot;
  const frame: Pick<Graph, 'forward' | 'centre'> = {
    forward: forwardOf(states, clips, body),
    centre: body ? [body.centre[0], body.centre[2]] : (pivot ?? [0, 0]),
  };
  const joinAt = (end?: MoveEnd): Join | undefined => {
    const state = states.find(({ loops }) => loops.some(({ clip }) => clip === end?.clip));
    return end && state && { state: state.name, phase: end.phase };
  };
  const moves = clips.flatMap((clip): Move[] => {
    const [from, to] = [joinAt(clip.metadata.from), joinAt(clip.metadata.to)];
    const move = from && to && moveOf(clip, frame);
    return from && to && move ? [{ name: freeName(clip.name), from, to, ...move }] : [];
  });
  const response = clips.find(({ metadata }) => metadata.response)?.metadata.response;
  return { format: GRAPH_FORMAT, ...frame, ...(response && { response }), states, moves, ...(body && { body }) };
}

import type { Character } from '../../core/character.ts';
import type { Attachment } from '../../core/rig.ts';
import { lineage, positionOf, subtree, worldMatrices } from '../../core/skeleton.ts';
import type { Matrix4 } from '../../math/three.ts';
import { ClipEvidence } from '../clips/clip-evidence.ts';
import { type Hint, hintsOf } from '../names.ts';
import { looseGroups } from './loose-groups.ts';
import { skeletonsOf } from './skeletons.ts';
import { sampleVertices, type VertexSample } from './vertex-samples.ts';

/** The nodes of what may be one character in a file. */
export interface Candidate {
  character: Character;
  sample: VertexSample;
  /** The world matrices of the rest pose, by node. */
  rest: readonly Matrix4[];
  /** Parents first. */
  members: number[];
  /** The members that belong to second skeletons, each with the joint that it copies. */
  copies: Attachment[];
  /** What each member's name suggests, in their order. */
  hints: ReadonlySet<Hint>[];
  clips: ClipEvidence;
}

function candidateOf(
  { character, sample, rest }: Pick<Candidate, 'character' | 'sample' | 'rest'>,
  tops: readonly number[],
  copies: Attachment[] = [],
): Candidate {
  const { skeleton } = character;
  // The nodes above are members too, for a root that the skin leaves out.
  const above = tops.flatMap((top) => lineage(skeleton, top).reverse());
  const members = new Set([...above, ...tops.flatMap((top) => subtree(skeleton, top))]);
  const parts = sample.parts.filter(({ kept }) => kept.some(({ owner }) => members.has(owner)));
  const nodes = [...members];
  const hints = hintsOf(nodes.map((node) => skeleton.joints[node].name));
  return {
    character,
    sample: { ...sample, parts },
    rest,
    members: nodes,
    copies,
    hints,
    clips: new ClipEvidence(character, nodes),
  };
}

/**
 * The groups of nodes that might each be a character, in rounds: the first round in which any has legs is the answer.
 * Skeletons come first, then clusters of rigid meshes, then the whole scene as one.
 */
export function* candidatesOf(character: Character): Generator<Candidate[]> {
  const sample = sampleVertices(character);
  const rest = worldMatrices(character.skeleton, character.skeleton.rest);
  const file = { character, sample, rest };
  const skeletons = skeletonsOf(character, rest.map(positionOf));
  yield skeletons.map(({ tops, copies }) => candidateOf(file, tops, copies));
  if (skeletons.length === 1 && character.parts.every(({ influences }) => influences)) return;
  yield looseGroups(character, sample, rest).map((tops) => candidateOf(file, tops));
  yield [candidateOf(file, character.sceneRoots)];
}

import { dress, type Outfit } from '../../fixtures/characters/index.ts';
import { ownedVertices } from '../../src/core/owners.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { vertexPlacer } from '../../src/core/skinning.ts';
import { type BakeOptions, bake } from '../../src/index.ts';
import { range } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { measureClip } from '../../src/metrics/measure.ts';
import { resolveCreatures } from '../../src/rig/legless/resolve-creatures.ts';
import { motionOf } from './motion.ts';

const dressed = new Map();

/** Bakes a test character and reads the written file back. Phases run from 0 to 1 over a whole clip. */
export async function baked(outfit: Outfit, options: BakeOptions = {}) {
  const key = JSON.stringify(outfit);
  if (!dressed.has(key)) dressed.set(key, await dress(outfit));
  const figure = dressed.get(key);
  const { bytes, report } = await bake(figure.bytes, options);
  const { character, clips } = await motionOf(bytes);
  const [{ rig }] = resolveCreatures(character, { saved: options.rig }, 'show');
  const played = clips.map((clip) => {
    const player = playerOf(character.skeleton, clip);
    const world = (phase) => player(phase * clip.duration);
    const nodeOf = (node) => (typeof node === 'number' ? node : figure.nodes[node]);
    const at = (node, phase) => positionOf(world(phase)[nodeOf(node)]);
    const bone = (from, to, phase) => at(to, phase).sub(at(from, phase));
    /** The skinned vertices that these joints own, or all of them. */
    const vertices = (phase, joints?) =>
      character.parts.flatMap((part) => {
        const place = vertexPlacer(part, world(phase));
        const owned = [...ownedVertices(part)].flatMap(([joint, own]) =>
          !joints || joints.includes(joint) ? [...own] : [],
        );
        return owned.map((i) => place(i, new Vector3()));
      });
    const figures = () => measureClip(character, rig, clip, { ground: options.terrain });
    return { ...clip, ...clip.metadata, world, at, bone, vertices, figures };
  });
  const clip = (name) => played.find((candidate) => candidate.name === name);
  return { ...figure, bytes, report, rig, character, clips: played, clip, first: played[0] };
}

/** `read` at evenly spaced phases. A prime count falls between keys. */
export const over = (read, count = 47) => range(count, (i) => read(i / count));

export const spread = (values: number[]) => Math.max(...values) - Math.min(...values);

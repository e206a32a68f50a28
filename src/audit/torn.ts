import type { Character, MeshPart } from '../core/character.ts';
import { ownerOf } from '../core/owners.ts';
import { type SkinPoint, skinPointOf, vertexCount, writePoints } from '../core/skinning.ts';
import { sum } from '../math/scalar.ts';
import { type AuditContext, type Inspector, percentOf } from './context.ts';
import { CORRECT_THE_RIG, quoted } from './fault.ts';
import { strideFor, type World } from './segments.ts';

/** About this many triangles are searched for seams, and this many edges are kept of each seam. */
const SEARCHED_TRIANGLES = 1500;
const EDGES_PER_SEAM = 2;
/** An edge is torn when it is this many times as long as at rest, and longer by this many heights. */
const STRETCH = 3;
const OPENING = 0.2;

/** Edges whose ends follow different joints: `ends` and `joints` hold two entries for each. */
interface Seams {
  ends: SkinPoint[];
  joints: number[];
}

const cornerCount = (part: MeshPart, indices?: ArrayLike<number>): number => indices?.length ?? vertexCount(part);

function seamsOf({ parts, skeleton }: Character, isWanted: (a: number, b: number) => boolean): Seams {
  const lists = parts.flatMap((part) => [...(part.triangles ?? [])].map((indices) => ({ part, indices })));
  const step = 3 * strideFor(sum(lists.map(({ part, indices }) => cornerCount(part, indices))) / 3, SEARCHED_TRIANGLES);
  const seams: Seams = { ends: [], joints: [] };
  const counts = new Map<number, number>();
  for (const { part, indices } of lists) {
    const [corners, vertices] = [cornerCount(part, indices), vertexCount(part)];
    for (let at = 0; at + 2 < corners; at += step) {
      const from = indices ? indices[at] : at;
      if (!(from < vertices)) continue;
      const a = ownerOf(part, from);
      for (let corner = at + 1; corner <= at + 2; corner++) {
        const to = indices ? indices[corner] : corner;
        const b = to < vertices ? ownerOf(part, to) : a;
        if (a === b) continue;
        const seam = Math.min(a, b) * skeleton.joints.length + Math.max(a, b);
        const count = counts.get(seam) ?? 0;
        counts.set(seam, count + 1);
        if (count >= EDGES_PER_SEAM || !isWanted(a, b)) continue;
        seams.ends.push(skinPointOf(part, from), skinPointOf(part, to));
        seams.joints.push(a, b);
      }
    }
  }
  return seams;
}

/** Skin that is pulled out between joints which do not move together. */
export function tornInspector(context: AuditContext, character: Character): Inspector {
  const { skeleton, armature, rig, rest, wings, height } = context;
  const legOf = (joint: number): number => rig.legs.findIndex(({ hinges }) => armature.carriedBy(hinges[0]).has(joint));
  // A skirt or a robe is meant to stretch from leg to leg.
  const isSkirt = (a: number, b: number): boolean => legOf(a) >= 0 && legOf(b) >= 0 && legOf(a) !== legOf(b);
  const { ends, joints } = seamsOf(character, (a, b) => !isSkirt(a, b) && !wings.has(a) && !wings.has(b));
  const placed = new Float64Array(3 * ends.length);
  const lengthsIn = (world: World, lengths: Float64Array): Float64Array => {
    writePoints(ends, world, placed);
    for (let edge = 0, at = 0; edge < lengths.length; edge++, at += 6) {
      const x = placed[at] - placed[at + 3];
      const y = placed[at + 1] - placed[at + 4];
      const z = placed[at + 2] - placed[at + 5];
      lengths[edge] = Math.sqrt(x * x + y * y + z * z);
    }
    return lengths;
  };
  const atRest = lengthsIn(rest, new Float64Array(ends.length / 2));
  const posed = new Float64Array(atRest.length);
  return (poses) => {
    let [worst, amount] = [-1, OPENING * height];
    for (const world of poses) {
      lengthsIn(world, posed);
      for (let edge = 0; edge < posed.length; edge++) {
        if (posed[edge] - atRest[edge] <= amount || posed[edge] <= STRETCH * atRest[edge]) continue;
        [worst, amount] = [edge, posed[edge] - atRest[edge]];
      }
    }
    if (worst < 0) return undefined;
    const pair = joints.slice(2 * worst, 2 * worst + 2);
    const [a, b] = pair.map((joint) => quoted(skeleton, joint));
    return {
      kind: 'torn',
      joints: pair,
      amount,
      seen: `the skin between ${a} and ${b} is pulled out by ${percentOf(context, amount)}`,
      remedy: `Mend any stray weights there. ${CORRECT_THE_RIG}`,
      blamesRig: true,
    };
  };
}

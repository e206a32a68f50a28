import { looseSkinOf } from '../body/loose-skin.ts';
import { positionOf } from '../core/skeleton.ts';
import { Box3 } from '../math/three.ts';
import { hipsOf, jointsOfLeg, jointsOfTrunk } from './anatomy.ts';
import { below } from './body-tree.ts';
import type { Candidate } from './candidates/candidates.ts';
import { placeSamples, sampleVertices } from './candidates/vertex-samples.ts';
import type { Detection } from './detect-anatomy.ts';
import { similarity } from './score.ts';

/** A mesh that follows this many joints of the trunk bends with it, as a gown does. */
const MIN_BENDING = 3;
/** A statue is at least this alike to its skeleton in size. A room is larger, and a lone head or hat smaller. */
const SAME_SIZE = 0.5;

/** Whether a skeleton is left over in a file whose figure does not follow it: no limb of it would move a vertex. */
export function isStatue({ character, sample }: Candidate, detection: Detection): boolean {
  const { legs, arms, wings, pelvis, body } = detection;
  if (body.hasMesh || !character.parts.length) return false;
  const hasVertices = ({ index }: { index: number }): boolean => sample.counts[index] > 0;
  const limbs = [...hipsOf(legs), ...[...arms, ...wings].map(({ shoulder }) => shoulder)].flatMap((top) => below(top));
  const trunk = jointsOfTrunk(detection);
  if (limbs.some(hasVertices) || trunk.filter(hasVertices).length >= MIN_BENDING) return false;
  const world = body.rest;
  const chains = hipsOf(legs).map((hip) => below(hip).map(({ index }) => index));
  const ceilings = chains.map(() => Infinity);
  if (looseSkinOf(character.parts, world, chains, ceilings).flat().length) return false;
  const span = new Box3().setFromPoints(
    [...trunk, ...legs.flatMap(jointsOfLeg)].map(({ index }) => positionOf(world[index])),
  );
  const meshes = [...placeSamples(sampleVertices(character), world).values()];
  const heightOf = ({ min, max }: Box3): number => max.y - min.y;
  return [meshes.flat(), ...meshes].some((points) => {
    const box = new Box3().setFromPoints(points);
    const reachesLegs = box.min.y < (span.min.y + positionOf(world[pelvis.index]).y) / 2;
    return reachesLegs && box.intersectsBox(span) && similarity(heightOf(box), heightOf(span)) > SAME_SIZE;
  });
}

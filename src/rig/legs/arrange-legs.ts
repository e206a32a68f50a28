import type { Side } from '../../core/rig.ts';
import { max, min, range } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { centroid } from '../../math/vector.ts';
import { type Facing, type FoundLeg, lineOfLeg } from '../anatomy.ts';
import { samplesBelow } from '../body-tree.ts';
import { alongOf, lateral, lengthAlong, mirrored, type Plane } from '../geometry.ts';

/** A leg nearer to the middle than this share of its length is on neither side. */
const CENTRED = 0.02;
/** The meshes of two legs are compared in this many slices. */
const SLICES = 3;
/** In ordering legs, a hip's place counts this many times as much as its foot's. */
const HIP_WEIGHT = 4;

export interface PlacedLeg extends FoundLeg {
  side: Side;
  pair: number;
}

/** Gives each leg its side and its place from the front. */
export function arrangeLegs(legs: readonly FoundLeg[], { forward, plane }: Facing): PlacedLeg[] {
  const placed = legs.map((leg) => {
    const line = lineOfLeg(leg);
    const [hip, whole] = [line[0], centroid(line)].map((point) => lateral(plane, point) / lengthAlong(line));
    const out = Math.abs(hip) > CENTRED ? hip : whole;
    const side: Side = leg.side ?? (out > CENTRED / 2 ? 'left' : out < -CENTRED / 2 ? 'right' : 'centre');
    // Both count, since the hips of two pairs may coincide, and their feet may pass each other in a stride.
    return { leg, side, ahead: HIP_WEIGHT * line[0].dot(forward) + line[line.length - 1].dot(forward) };
  });
  placed.sort((a, b) => b.ahead - a.ahead);
  const rows: (typeof placed)[] = [];
  for (const entry of placed) {
    const hasRoom = (row: typeof placed): boolean => row.every(({ side }) => side !== entry.side && side !== 'centre');
    const row = entry.side === 'centre' ? undefined : rows.find(hasRoom);
    if (row) row.splice(entry.side === 'left' ? 0 : 1, 0, entry);
    else rows.push([entry]);
  }
  return rows.flatMap((row, pair) => row.map(({ leg, side }) => ({ ...leg, side, pair })));
}

/** The legs of each pair, left first. */
export const twinLegs = (legs: readonly PlacedLeg[]): [FoundLeg, FoundLeg][] =>
  legs.flatMap((leg, index): [FoundLeg, FoundLeg][] =>
    legs[index + 1]?.pair === leg.pair ? [[leg, legs[index + 1]]] : [],
  );

/** The furthest that a leg's joint lies from its twin's mirror image, as a share of the leg's length. */
export function jointAsymmetry([left, right]: readonly FoundLeg[], plane: Plane): number {
  const [a, b] = [left, right].map(lineOfLeg);
  const twins = a.length === b.length ? a.map((at, place) => [at, b[place]]) : [[a[a.length - 1], b[b.length - 1]]];
  if (left.toe && right.toe) twins.push([left.toe.at, right.toe.at]);
  return max(twins.map(([at, twin]) => mirrored(plane, at).distanceTo(twin))) / lengthAlong(a);
}

/** The same for the outlines of their meshes: bones placed by eye can be uneven in a mesh that is not. */
export function meshAsymmetry(pair: readonly FoundLeg[], plane: Plane): number {
  const [left, right] = pair.map(({ hinges }) => samplesBelow(hinges[0]));
  const images = right.map((point) => mirrored(plane, point));
  const lows = [left, images].map((points) => min(points.map(({ y }) => y)));
  const slice = (pair[0].hinges[0].at.y - lows[0]) / (SLICES + 1);
  const axes = [plane.normal, alongOf(plane)];
  const outline = (points: readonly Vector3[]): number[] =>
    range(SLICES, (level) => points.filter(({ y }) => Math.floor(Math.max(0, y - lows[0]) / slice) === level))
      .flatMap((inSlice) => axes.map((axis) => inSlice.map((point) => point.dot(axis))))
      .flatMap((along) => [min(along), max(along)]);
  const [a, b] = [outline(left), outline(images)];
  // A slice with no vertices on either side says nothing, and neither do legs with no mesh.
  const gaps = a.flatMap((extent, index) =>
    extent === b[index] && !Number.isFinite(extent) ? [] : Math.abs(extent - b[index]),
  );
  return gaps.length ? max([...gaps, Math.abs(lows[0] - lows[1])]) / lengthAlong(lineOfLeg(pair[0])) : Infinity;
}

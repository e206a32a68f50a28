import { UP } from '../math/rotation.ts';
import { greatest, least, radians } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import type { Character, MeshPart } from './character.ts';
import { Armature } from './posture.ts';
import type { Leg, Rig } from './rig.ts';
import { ownerOf, type SkinPoint, skinPointOf, vertexCount, vertexPlacer } from './skinning.ts';

/** A vertex in the stance: how far ahead of its knee and outwards from it, and how high. */
interface Candidate {
  part: MeshPart;
  vertex: number;
  ahead: number;
  outwards: number;
  up: number;
}

/** The ways in which a foot meets the ground, in degrees: toe-up pitch, and roll. */
const LEVEL_PITCHES = [-85, -70, -57, -45, -35, -26, -18, -12, -7, -3, 0, 3, 7, 12, 18, 26, 40];
const ROLLED_PITCHES = [-60, -25, 0, 25];
const ROLLS = [-45, -20, -6, 6, 20, 45];
const TILTS = [
  ...LEVEL_PITCHES.map((pitch) => [pitch, 0]),
  ...ROLLED_PITCHES.flatMap((pitch) => ROLLS.map((roll) => [pitch, roll])),
].map((angles) => angles.map(radians));

/** Only vertices this low, as a share of the knee's height, can touch. */
const LOW_SHARE = 0.6;
/** Bumps in the ground touch a flat sole anywhere, so a grid of it is kept too, up to this share of the knee's height. */
const UNDERSIDE_SHARE = 0.03;
const ROWS = 5;
const COLUMNS = 3;
/** A flat sole is read as tilted this much, so that rounding does not choose between its vertices. */
const TIE_BREAK = 1e-3;
/** A denser mesh is sampled: its vertices lie too close together for the choice to matter. */
const MAX_VERTICES_READ = 200_000;

function lowestBy(candidates: readonly Candidate[], up: number, ahead: number, outwards: number): Candidate {
  let lowest = candidates[0];
  let lowestHeight = Infinity;
  for (let at = 0; at < candidates.length; at++) {
    const candidate = candidates[at];
    const height = candidate.up * up + candidate.ahead * ahead + candidate.outwards * outwards;
    if (height >= lowestHeight) continue;
    lowest = candidate;
    lowestHeight = height;
  }
  return lowest;
}

/** Of a piece that moves as one, the vertices that are lowest at some tilt, and a grid of those below `underside`. */
function supportOf(piece: readonly Candidate[], underside: number): Candidate[] {
  if (!piece.length) return [];
  const extremes = TILTS.map(([pitch, roll]) =>
    lowestBy(piece, Math.cos(pitch) * Math.cos(roll), Math.sin(pitch), Math.cos(pitch) * Math.sin(roll)),
  );
  const cellOf = (axis: 'ahead' | 'outwards', cells: number): ((candidate: Candidate) => number) => {
    const [low, high] = [least, greatest].map((pick) => pick(extremes.map((extreme) => extreme[axis])));
    return (candidate) => Math.round(((cells - 1) * (candidate[axis] - low)) / (high - low || 1));
  };
  const [row, column] = [cellOf('ahead', ROWS), cellOf('outwards', COLUMNS)];
  const cells = new Map<number, Candidate>();
  for (const candidate of piece) {
    const cell = row(candidate) * COLUMNS + column(candidate);
    if (candidate.up < (cells.get(cell)?.up ?? underside)) cells.set(cell, candidate);
  }
  return [...extremes, ...cells.values()];
}

/** With no mesh, the sole is the foot's joints projected onto the floor. */
function marksOf(leg: Leg, armature: Armature, floor: number): SkinPoint[] {
  const end = leg.ankle ?? leg.hinges[leg.hinges.length - 1];
  return (leg.toe === undefined ? [end] : [end, leg.toe]).map((joint) => {
    const local = armature.origins[joint].clone().setY(floor).applyMatrix4(armature.spaceOf(joint).fromWorld);
    return [{ joint, weight: 1, local }];
  });
}

/** For each leg of the rig, the few dozen points of it that can touch the ground. */
export function solesOf(
  character: Character,
  rig: Rig,
  armature: Armature = new Armature(character.skeleton, rig.stance, rig.attachments),
): SkinPoint[][] {
  // The shin, the foot and the toes tilt apart, so each is a piece of its own.
  const pieceOf = new Map<number, { members: Candidate[]; top: number; knee: Vector3; leftward: number }>();
  const pieces = rig.legs.map((leg) => {
    const shin = leg.hinges[leg.hinges.length - 1];
    const top = rig.floor + LOW_SHARE * (armature.origins[shin].y - rig.floor);
    return [shin, leg.ankle, leg.toe]
      .filter((joint) => joint !== undefined)
      .map((start) => {
        const piece = { members: [], top, knee: armature.origins[shin], leftward: leg.side === 'right' ? -1 : 1 };
        for (const joint of armature.carriedBy(start)) pieceOf.set(joint, piece);
        return piece.members;
      });
  });

  const left = UP.clone().cross(rig.forward);
  const at = new Vector3();
  for (const part of character.parts) {
    if (!part.bones.some(({ joint }) => pieceOf.has(joint))) continue;
    const place = vertexPlacer(part, armature.world);
    const count = vertexCount(part);
    for (let vertex = 0; vertex < count; vertex += Math.ceil(count / MAX_VERTICES_READ)) {
      const piece = pieceOf.get(ownerOf(part, vertex));
      if (!piece || place(vertex, at).y > piece.top) continue;
      const { y } = at;
      const ahead = at.sub(piece.knee).dot(rig.forward);
      const outwards = at.dot(left) * piece.leftward;
      piece.members.push({ part, vertex, ahead, outwards, up: y - TIE_BREAK * (outwards + 0.6 * ahead) });
    }
  }

  return rig.legs.map((leg, i) => {
    const underside = rig.floor + UNDERSIDE_SHARE * (armature.origins[leg.hinges[leg.hinges.length - 1]].y - rig.floor);
    const chosen = [...new Set(pieces[i].flatMap((piece) => supportOf(piece, underside)))];
    return chosen.length
      ? chosen.map(({ part, vertex }) => skinPointOf(part, vertex))
      : marksOf(leg, armature, rig.floor);
  });
}

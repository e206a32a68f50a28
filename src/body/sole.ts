import { Armature } from '../core/armature.ts';
import type { Character, MeshPart } from '../core/character.ts';
import { type Patch, patchesOf } from '../core/owners.ts';
import type { Leg, Rig } from '../core/rig.ts';
import { type SkinPoint, skinPointOf } from '../core/skinning.ts';
import type { Points } from '../math/points.ts';
import { max, min, radians } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { leftOf } from '../math/vector.ts';
import { looseSkinOf } from './loose-skin.ts';

/** The low vertices of a part of a leg that moves as one. */
interface Piece {
  knee: Vector3;
  forward: Vector3;
  /** The level direction away from the other side. */
  outwards: Vector3;
  /** The height above which a vertex cannot touch. */
  top: number;
  parts: MeshPart[];
  vertices: number[];
  /** Each vertex in the neutral pose: how far outwards from the knee, how high, and how far ahead of the knee. */
  places: Points;
  /** The least of those heights. */
  lowest: number;
}

const [OUTWARDS, HEIGHT, AHEAD] = [0, 1, 2];

/** The ways in which a foot meets the ground, in degrees: toe-up pitch, and roll. */
const LEVEL_PITCHES = [0, -3, 3, -7, 7, -12, 12, -18, 18, -26, 26, -35, 40, -45, -57, -70, -85];
const ROLLED_PITCHES = [-60, -25, 0, 25];
const ROLLS = [-45, -20, -6, 6, 20, 45];
/** Which way is up at each of those, as outwards, height and ahead. */
const TILTS = [
  ...LEVEL_PITCHES.map((pitch) => [pitch, 0]),
  ...ROLLED_PITCHES.flatMap((pitch) => ROLLS.map((roll) => [pitch, roll])),
].map((angles) => {
  const [pitch, roll] = angles.map(radians);
  return new Vector3(Math.cos(pitch) * Math.sin(roll), Math.cos(pitch) * Math.cos(roll), Math.sin(pitch));
});

/** Only vertices this low, as a share of the knee's height, can touch. */
const LOW_SHARE = 0.6;
/** Bumps in the ground touch a flat sole anywhere, so a grid of it is kept too, up to this share of the knee's height. */
const UNDERSIDE_SHARE = 0.03;
/** Every point costs time in every pose, so one that is lowest by less than this share of the knee's height is left out. */
const SLACK_SHARE = 0.0015;
const ROWS = 5;
const COLUMNS = 3;
/** A flat sole is read as tilted this much, so that rounding does not choose between its vertices. */
const TIE_BREAK = 1e-3;
/** A joint that owns more is sampled: its vertices lie too close together for the choice to matter. */
const MAX_OWNED_VERTICES = 3000;

/** The height of a place along an `up` that is given in the same terms. */
const heightAlong = (up: Vector3, places: Points, index: number): number =>
  places[3 * index + HEIGHT] * up.y + places[3 * index + AHEAD] * up.z + places[3 * index + OUTWARDS] * up.x;

function lowestAlong(up: Vector3, places: Points): number {
  let lowest = 0;
  let lowestHeight = Infinity;
  for (let index = 0; 3 * index < places.length; index++) {
    const height = heightAlong(up, places, index);
    if (height >= lowestHeight) continue;
    lowest = index;
    lowestHeight = height;
  }
  return lowest;
}

/** The indexes of the fewest places of which one is always within `slack` of the lowest, whatever the tilt. */
function extremesOf(places: Points, slack: number): number[] {
  const kept: number[] = [];
  for (const up of TILTS) {
    const lowest = lowestAlong(up, places);
    const near = heightAlong(up, places, lowest) + slack;
    if (kept.every((index) => heightAlong(up, places, index) > near)) kept.push(lowest);
  }
  return kept;
}

/** A piece's vertices that are lowest at some tilt, and a grid of those that lie flat on the floor. */
function supportOf({ parts, vertices, places, knee }: Piece, floor: number): SkinPoint[] {
  if (!vertices.length) return [];
  const underside = floor + UNDERSIDE_SHARE * (knee.y - floor);
  const extremes = extremesOf(places, SLACK_SHARE * (knee.y - floor));
  const cellOf = (axis: number, cells: number): ((index: number) => number) => {
    const [low, high] = [min, max].map((pick) => pick(extremes.map((index) => places[3 * index + axis])));
    return (index) => Math.round(((cells - 1) * (places[3 * index + axis] - low)) / (high - low || 1));
  };
  const [row, column] = [cellOf(AHEAD, ROWS), cellOf(OUTWARDS, COLUMNS)];
  const heightOf = (index: number): number => places[3 * index + HEIGHT];
  const cells = new Map<number, number>();
  for (let index = 0; index < vertices.length; index++) {
    if (heightOf(index) >= underside) continue;
    const cell = row(index) * COLUMNS + column(index);
    const rival = cells.get(cell);
    if (rival === undefined || heightOf(index) < heightOf(rival)) cells.set(cell, index);
  }
  for (const index of extremes) if (heightOf(index) < underside) cells.delete(row(index) * COLUMNS + column(index));
  return [...new Set([...extremes, ...cells.values()])].map((index) => skinPointOf(parts[index], vertices[index]));
}

/** Adds to a piece the low ones of a patch's vertices. */
function collect(piece: Piece, { part, vertices, place }: Patch): void {
  const { knee, forward, outwards, top } = piece;
  const step = Math.ceil(vertices.length / MAX_OWNED_VERTICES);
  const at = new Vector3();
  for (let i = 0; i < vertices.length; i += step) {
    const { y } = place(vertices[i], at);
    if (y > top) continue;
    const ahead = at.sub(knee).dot(forward);
    const out = at.dot(outwards);
    piece.parts.push(part);
    piece.vertices.push(vertices[i]);
    const height = y - TIE_BREAK * (out + 0.6 * ahead);
    piece.places.push(out, height, ahead);
    if (height < piece.lowest) piece.lowest = height;
  }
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
  armature: Armature = new Armature(character.skeleton, rig.neutralPose, rig.attachments),
): SkinPoint[][] {
  // The shin, the foot and the toes tilt apart, so each is a piece of its own.
  const pieceOf: Piece[] = [];
  const pieces = rig.legs.map((leg) => {
    const shin = leg.hinges[leg.hinges.length - 1];
    const knee = armature.origins[shin];
    const top = rig.floor + LOW_SHARE * (knee.y - rig.floor);
    const outwards = leftOf(rig.forward).multiplyScalar(leg.side === 'right' ? -1 : 1);
    return [shin, leg.ankle, leg.toe]
      .filter((joint) => joint !== undefined)
      .map((start) => {
        const piece: Piece = {
          knee,
          forward: rig.forward,
          outwards,
          top,
          parts: [],
          vertices: [],
          places: [],
          lowest: Infinity,
        };
        for (const joint of armature.carriedBy(start)) pieceOf[joint] = piece;
        return piece;
      });
  });
  for (const patch of patchesOf(character.parts, armature.world, (owner) => owner in pieceOf))
    collect(pieceOf[patch.owner], patch);
  const shins = rig.legs.map(({ hinges }) => [...armature.carriedBy(hinges[hinges.length - 1])]);
  const ceilings = pieces.map(
    (own) => min(own.map(({ lowest }) => lowest)) - UNDERSIDE_SHARE * (own[0].knee.y - rig.floor),
  );
  const isClear = ceilings.some((ceiling) => ceiling > rig.floor);
  const loose = isClear ? looseSkinOf(character.parts, armature.world, shins, ceilings) : [];
  for (const [i, patches] of loose.entries()) for (const patch of patches) collect(pieces[i][0], patch);
  return rig.legs.map((leg, i) => {
    const sole = pieces[i].flatMap((piece) => supportOf(piece, rig.floor));
    return sole.length ? sole : marksOf(leg, armature, rig.floor);
  });
}

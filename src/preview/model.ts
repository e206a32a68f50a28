import type { Character, MeshPart } from '../core/character.ts';
import { ownedVertices } from '../core/owners.ts';
import type { Rig } from '../core/rig.ts';
import { type Pose, positionOf, subtree, worldMatrices } from '../core/skeleton.ts';
import { vertexCount, vertexPlacer } from '../core/skinning.ts';
import { Box3, type Matrix4, Vector3 } from '../math/three.ts';
import { centroid } from '../math/vector.ts';
import type { SavedRig } from '../rig/formats/saved.ts';
import { resolveCreatures } from '../rig/legless/resolve-creatures.ts';
import { GaitbakeError } from '../support/error.ts';
import { boneSurfaces } from './bones.ts';

/** A character, and the little about it that a camera needs. */
export interface Model {
  character: Character;
  /** Absent for something that is no creature, which can be shown all the same. */
  rig?: Rig;
  neutralPose: Pose;
  forward: Vector3;
  floor: number;
  /** The character without its scenery: what a camera has to hold. */
  framed: Character;
  /** Of `framed` in world space, in the neutral pose. */
  bounds: Box3;
  /** The longest side of `bounds`. */
  size: number;
}

/** Enough vertices of a part to frame it. */
const OUTLINE_POINTS = 1500;
/** A prop lies wholly within this share of the character's size from it. */
const CLOSE_BY = 0.5;

const longestSide = (box: Box3): number => Math.max(...box.getSize(new Vector3()).toArray());

/** World positions of a sample of the vertices, or of the bones where there is no mesh. */
export function outline(character: Character, world: readonly Matrix4[]): Vector3[] {
  const parts = character.parts.length ? character.parts : boneSurfaces(character).map(({ part }) => part);
  return parts.flatMap((part) => {
    const place = vertexPlacer(part, world);
    const step = Math.ceil(vertexCount(part) / OUTLINE_POINTS);
    const points: Vector3[] = [];
    for (let vertex = 0; vertex < vertexCount(part); vertex += step) points.push(place(vertex, new Vector3()));
    return points;
  });
}

/**
 * The meshes that the rigs carry, or with no rig those that are skinned, and any others that stand close by.
 * A floor or a building would make a speck of the character.
 */
function withoutScenery(character: Character, rigs: readonly Rig[], world: readonly Matrix4[]): Character {
  const { skeleton, parts } = character;
  const tops = rigs.flatMap(({ pelvis, attachments }) => [pelvis, ...attachments.map(({ joint }) => joint)]);
  const carried = new Set(tops.flatMap((top) => subtree(skeleton, top)));
  const own = parts.filter((part) =>
    rigs.length ? [...ownedVertices(part).keys()].some((joint) => carried.has(joint)) : part.influences,
  );
  if (!own.length || own.length === parts.length) return character;
  const boundsOf = (some: MeshPart[]): Box3 => new Box3().setFromPoints(outline({ ...character, parts: some }, world));
  const near = boundsOf(own);
  near.expandByScalar(CLOSE_BY * longestSide(near));
  return { ...character, parts: parts.filter((part) => own.includes(part) || near.containsBox(boundsOf([part]))) };
}

/** `company` are the file's other characters, which are framed too. */
export function createModel(character: Character, rig?: Rig, company: readonly Rig[] = []): Model {
  const neutralPose = rig?.neutralPose ?? character.skeleton.rest;
  const world = worldMatrices(character.skeleton, neutralPose);
  const framed = withoutScenery(character, rig ? [rig, ...company] : [], world);
  const bounds = new Box3().setFromPoints(outline(framed, world));
  const size = longestSide(bounds);
  if (!(size > 0)) throw new GaitbakeError('it has no mesh and no bones to show', 'Export the character again.');
  return {
    character,
    rig,
    neutralPose,
    forward: rig?.forward ?? new Vector3(0, 0, 1),
    floor: rig?.floor ?? bounds.min.y,
    framed,
    bounds,
    size,
  };
}

/** A point that goes wherever the character does: the pelvis, or else the middle of the joints. */
export function anchorOf({ character, rig }: Model, pose: Pose): Vector3 {
  const world = worldMatrices(character.skeleton, pose);
  if (rig) return positionOf(world[rig.pelvis]);
  return centroid(world.map(positionOf));
}

/** The model of the first character chosen. One whose legs cannot be found is still shown, unless a rig was asked for. */
export function findModel(
  character: Character,
  { rig, character: chosen, stance }: { rig?: SavedRig; character?: string; stance?: string },
): Model {
  try {
    const found = resolveCreatures(character, { saved: rig, character: chosen ?? 'all', stance }, 'show');
    const [first, ...company] = found.map((detected) => detected.rig);
    return createModel(character, first, company);
  } catch (error) {
    if (rig || chosen || !(error instanceof GaitbakeError)) throw error;
    return createModel(character);
  }
}

import { vertexCount, vertexPlacer } from '../../core/skinning.ts';
import { Matrix3, Matrix4, Vector3 } from '../../math/three.ts';
import type { Surface } from './surfaces.ts';

/** A surface at one moment, in world space. */
export interface PosedSurface {
  surface: Surface;
  positions: Float32Array;
  /** Not of unit length. */
  normals?: Float32Array;
  /** Each vertex's height above the ground. */
  clearances: Float32Array;
}

/** A copy of `points`, which holds x, y and z for each, with `matrix` applied. */
export function transformed(points: Float32Array, matrix: Matrix4): Float32Array {
  const result = new Float32Array(points.length);
  const point = new Vector3();
  for (let at = 0; at < points.length; at += 3) point.fromArray(points, at).applyMatrix4(matrix).toArray(result, at);
  return result;
}

function skinned(part: Surface['part'], world: readonly Matrix4[]): Float32Array {
  const place = vertexPlacer(part, world);
  const result = new Float32Array(part.positions.length);
  const point = new Vector3();
  for (let vertex = 0; vertex < vertexCount(part); vertex++) place(vertex, point).toArray(result, 3 * vertex);
  return result;
}

/** Normals are skinned as points would be, by bones that do not translate. */
function skinnedNormals({ part }: Surface, normals: Float32Array, world: readonly Matrix4[]): Float32Array {
  const turns = part.bones.map(({ joint, inverseBind }) =>
    new Matrix4().setFromMatrix3(new Matrix3().getNormalMatrix(world[joint].clone().multiply(inverseBind))),
  );
  const bones = turns.map((_, joint) => ({ joint, inverseBind: new Matrix4() }));
  return skinned({ ...part, positions: normals, bones }, turns);
}

export function poseSurface(
  surface: Surface,
  world: readonly Matrix4[],
  groundAt: (x: number, z: number) => number,
): PosedSurface {
  const positions = skinned(surface.part, world);
  const clearances = new Float32Array(positions.length / 3).map(
    (_, vertex) => positions[3 * vertex + 1] - groundAt(positions[3 * vertex], positions[3 * vertex + 2]),
  );
  return {
    surface,
    positions,
    clearances,
    normals: surface.normals && skinnedNormals(surface, surface.normals, world),
  };
}

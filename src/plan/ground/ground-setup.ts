import type { Body } from '../../body/body.ts';
import type { Ground, Surface } from '../../core/ground.ts';
import { radians } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { GaitbakeError } from '../../support/error.ts';

export const placeName = ({ x, z }: { x: number; z: number }): string => `x = ${+x.toFixed(2)}, z = ${+z.toFixed(2)}`;

export function offTheGround(at: Vector3, when: string): GaitbakeError {
  return new GaitbakeError(
    `the character is off the ground at ${placeName(at)}, ${when}`,
    'Choose another --start or direction, fewer --cycles, or a larger --terrain-size.',
  );
}

/** The ground carried on past its edge, at the height that it has where the line back to `inside` meets it. */
function endless(ground: Ground, inside: Vector3): Surface {
  const insideHeight = ground.heightAt(inside.x, inside.z);
  if (insideHeight === undefined) throw offTheGround(inside, 'where it starts');
  return (x, z) => {
    const height = ground.heightAt(x, z);
    if (height !== undefined) return height;
    let [on, off, edgeHeight] = [0, 1, insideHeight];
    for (let round = 0; round < 20; round++) {
      const middle = (on + off) / 2;
      const found = ground.heightAt(inside.x + middle * (x - inside.x), inside.z + middle * (z - inside.z));
      if (found === undefined) off = middle;
      else [on, edgeHeight] = [middle, found];
    }
    return edgeHeight;
  };
}

/** What a clip walks on. */
export interface GroundSetup {
  /** The terrain, carried on past its edge, or else the floor. */
  surface: Surface;
  /** Absent on a plane, which has no edge and nothing to trip over. */
  terrain?: Ground;
  /** The floor's uphill direction, level, with the rise per unit as its length. */
  grade: Vector3;
  /** The same as [dy/dx, dy/dz], where a slope was asked for. */
  gradient?: [number, number];
}

export function setUpGround(
  { forward, rig }: Body,
  { ground, slope }: { ground?: Ground; slope?: number },
  start: Vector3,
  floor: number = rig.floor,
): GroundSetup {
  if (ground && slope !== undefined)
    throw new GaitbakeError('there is both a terrain and a slope', 'Give one of them.');
  const grade = forward.clone().multiplyScalar(Math.tan(radians(slope ?? 0)));
  return {
    surface: ground ? endless(ground, start) : (x, z) => floor + grade.x * x + grade.z * z,
    terrain: ground,
    grade,
    gradient: slope === undefined ? undefined : [grade.x, grade.z],
  };
}

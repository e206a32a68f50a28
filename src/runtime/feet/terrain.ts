import { Matrix4, Vector3 } from 'three';
import type { Ground } from '../../core/ground.ts';
import { radians, square } from '../../math/scalar.ts';
import type { Anatomy } from '../anatomy.ts';

/** In sizes: the span over which a slope is taken, and the least rise that counts as a step. */
const SLOPE_SPAN = 0.05;
export const RISER = 0.04;
const STEEPEST = Math.tan(radians(50));
/** Ground that is farther above or below than so many sizes, and this slope, is a wall or a drop. A foot takes no notice of it. */
const WITHIN_REACH = { height: 0.35, slope: 0.7 };
const HALVINGS = 4;

const [WORLD, PROBE] = [new Vector3(), new Vector3()];

/** The ground as the character sees it in one frame. Points and heights are in model space. */
export class Terrain {
  /** Without one, the ground is level, at `level`. */
  ground?: Ground;
  level = 0;
  /** From model space to the ground's. */
  readonly matrix = new Matrix4();
  readonly #size: number;
  readonly #centre: Vector3;

  constructor({ size, centre }: Anatomy) {
    this.#centre = centre;
    this.#size = size;
  }

  /** Sets a point's y to the ground's. */
  drop(point: Vector3): Vector3 {
    point.y = this.level;
    if (!this.ground) return point;
    WORLD.copy(point).applyMatrix4(this.matrix);
    point.y += ((this.ground.heightAt(WORLD.x, WORLD.z) ?? WORLD.y) - WORLD.y) / this.matrix.elements[5];
    const away = Math.sqrt(square(point.x - this.#centre.x) + square(point.z - this.#centre.z));
    if (Math.abs(point.y - this.level) > WITHIN_REACH.height * this.#size + WITHIN_REACH.slope * away)
      point.y = this.level;
    return point;
  }

  /** The slope along a level unit vector, at a point of the ground. The gentler side counts, so a stair's tread is level. */
  slopeAt(point: Vector3, way: Vector3): number {
    const span = SLOPE_SPAN * this.#size;
    const ahead = (this.drop(PROBE.copy(point).addScaledVector(way, span)).y - point.y) / span;
    const behind = (point.y - this.drop(PROBE.copy(point).addScaledVector(way, -span)).y) / span;
    const slope = Math.abs(ahead) < Math.abs(behind) ? ahead : behind;
    return Math.abs(slope) < STEEPEST ? slope : 0;
  }

  /** How far a foot that reaches `reach` along `way` from a point of the ground overlaps a higher step. */
  overlap(point: Vector3, way: Vector3, reach: number): number {
    const slope = this.slopeAt(point, way);
    let clear = 0;
    let blocked = reach;
    for (let round = 0; round <= HALVINGS; round++) {
      const along = round ? (clear + blocked) / 2 : reach;
      const rise = this.drop(PROBE.copy(point).addScaledVector(way, along)).y - point.y - slope * along;
      if (rise > RISER * this.#size) blocked = along;
      else if (round) clear = along;
      else return 0;
    }
    return reach - clear;
  }
}

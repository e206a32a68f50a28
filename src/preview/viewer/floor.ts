import {
  CanvasTexture,
  Group,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  RepeatWrapping,
  SRGBColorSpace,
  type Vector3,
} from 'three';
import { type Ground, planeGround } from '../../core/ground.ts';
import { memoize } from '../../support/memoize.ts';
import { heightfield } from '../../terrain/heightfield.ts';
import type { PageClip, PageData, PageTerrain } from '../page/data.ts';
import { Motes } from './motes.ts';

/** Two squares of the chequer, as a share of the character's size. */
const PERIOD = 0.56;
const PLANE_PERIODS = 80;

function chequer(light: string, dark: string): MeshLambertMaterial {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 256 });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  for (const square of [0, 1, 2, 3]) {
    context.fillStyle = square % 3 ? dark : light;
    context.fillRect(128 * (square % 2), 128 * (square >> 1), 128, 128);
  }
  const map = new CanvasTexture(canvas, undefined, RepeatWrapping, RepeatWrapping);
  return new MeshLambertMaterial({ map: Object.assign(map, { colorSpace: SRGBColorSpace, anisotropy: 8 }) });
}

/** A level grid about the origin, chequered by position. */
function grid([width, depth]: readonly number[], columns: number, rows: number, period: number): PlaneGeometry {
  const geometry = new PlaneGeometry(width, depth, columns - 1, rows - 1).rotateX(-Math.PI / 2);
  const { position, uv } = geometry.attributes;
  for (let at = 0; at < uv.count; at++) uv.setXY(at, position.getX(at) / period, position.getZ(at) / period);
  return geometry;
}

function terrainOf(
  { centre: [x, z], size, columns, heights }: PageTerrain,
  period: number,
): { mesh: Mesh; ground: Ground } {
  const rows = heights.length / columns;
  const geometry = grid(size, columns, rows, period);
  for (const [at, height] of heights.entries()) geometry.attributes.position.setY(at, height ?? 0);
  const corners = Array.from(geometry.index?.array ?? []);
  const isWhole = (first: number): boolean => [0, 1, 2].every((corner) => heights[corners[first + corner]] !== null);
  geometry
    .setIndex(corners.filter((_, at) => isWhole(at - (at % 3))))
    .translate(x, 0, z)
    .computeVertexNormals();
  const field = heightfield(
    { columns, rows, size, samples: Float32Array.from(heights, (height) => height ?? Number.NaN) },
    {},
  );
  return {
    mesh: Object.assign(new Mesh(geometry, chequer('#b9cfa8', '#afc79d')), { receiveShadow: true }),
    ground: { heightAt: (u, v) => field.heightAt(u - x, v - z) },
  };
}

/** The terrain, or a plane that is laid afresh under the character and so never ends. */
export class Floor extends Group {
  ground: Ground;
  readonly #plane: Mesh;
  readonly #motes: Motes;
  readonly #terrains: readonly PageTerrain[];
  /** Those that have been shown. */
  readonly #built = new Map<PageTerrain, { mesh: Mesh; ground: Ground }>();
  readonly #period: number;
  readonly #height: number;

  constructor({ size, floor, terrains }: PageData) {
    super();
    this.#period = PERIOD * size;
    this.#height = floor;
    this.#motes = new Motes(size);
    this.ground = planeGround(floor);
    const side = PLANE_PERIODS * this.#period;
    this.#plane = new Mesh(grid([side, side], 21, 21, this.#period), chequer('#cdd3dd', '#c2c9d5'));
    Object.assign(this.#plane, { matrixAutoUpdate: false, receiveShadow: true });
    this.#terrains = terrains;
  }

  /** Lays what a clip walks on, or with none the level floor. */
  lay({ ground, terrain = 0 }: Pick<PageClip, 'ground' | 'terrain'> = { ground: [0, 0] }): void {
    if (ground === 'terrain') {
      const sampled = this.#terrains[terrain];
      const built = memoize(this.#built, sampled, () => terrainOf(sampled, this.#period));
      this.ground = built.ground;
      this.clear().add(built.mesh);
    } else if (ground === 'none') {
      this.ground = planeGround(this.#height);
      this.clear().add(this.#motes);
    } else {
      this.ground = planeGround(this.#height, ground);
      this.#plane.matrix.makeShear(ground[0], 0, 0, 0, 0, ground[1]);
      this.clear().add(this.#plane);
    }
  }

  follow(focus: Vector3): void {
    if (this.#motes.parent) this.#motes.follow(focus);
    const [x, z] = [focus.x, focus.z].map((value) => this.#period * Math.round(value / this.#period));
    this.#plane.matrix.setPosition(x, this.ground.heightAt(x, z) ?? 0, z);
  }
}

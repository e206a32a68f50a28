// The ground that a clip was baked on, as far as its own footsteps tell.
import { solesOf } from '../body/sole.ts';
import type { Clip } from '../core/clip.ts';
import type { Ground } from '../core/ground.ts';
import { playerOf } from '../core/player.ts';
import { worldMatrices } from '../core/skeleton.ts';
import { placePoint, type SkinPoint } from '../core/skinning.ts';
import { lerp, min, range, square } from '../math/scalar.ts';
import { Matrix3, Vector3 } from '../math/three.ts';
import { leftOf } from '../math/vector.ts';
import { memoize } from '../support/memoize.ts';
import type { Model } from './model.ts';

/** Lengths are shares of the character's size. A sole's underside is what stands this near to its lowest point. */
const UNDERSIDE = 0.006;
/** A footstep farther than this from a plane is not on it. */
const OFF_PLANE = 0.006;
/** The ground is drawn this far from a footstep. It is fitted to those within a wider range, and smoothed over a grain. */
export const TRACED_REACH = 1.1;
const RANGE = 1.6;
const GRAIN = 0.02;
/** Levels the ground off where footsteps are farther than five times their own spread, and so say little of its slope. */
const LEVELLING = 0.04;
const SAMPLES_PER_CONTACT = 9;

/** By leg, the points at the front, the back and the sides of the sole's underside. */
function cornersOf({ character, rig, neutralPose, forward, size }: Model): Map<string, SkinPoint[]> {
  if (!rig) return new Map();
  const world = worldMatrices(character.skeleton, neutralPose);
  const ways = [forward, leftOf(forward)].flatMap((way) => [way, way.clone().negate()]);
  const corners = solesOf(character, rig).map((sole) => {
    const placed = sole.map((point) => ({ point, at: placePoint(point, world) }));
    const top = min(placed.map(({ at }) => at.y)) + UNDERSIDE * size;
    const underside = placed.filter(({ at }) => at.y <= top);
    return [...new Set(ways.map((way) => underside.reduce((a, b) => (b.at.dot(way) > a.at.dot(way) ? b : a)).point))];
  });
  return new Map(rig.legs.map(({ name }, leg) => [name, corners[leg]]));
}

/** For each contact, where the sole's corners stand. A foot rolls, so each is taken when it is lowest. */
function footstepsOf(model: Model, clip: Clip): Vector3[][] {
  const corners = cornersOf(model);
  const play = playerOf(model.character.skeleton, clip);
  return (clip.metadata?.contacts ?? []).flatMap(({ leg, start, end }) => {
    const sole = corners.get(leg);
    if (!sole) return [];
    const samples = range(SAMPLES_PER_CONTACT, (sample) => {
      const world = play(lerp(start, end, sample / (SAMPLES_PER_CONTACT - 1)));
      return sole.map((point) => placePoint(point, world));
    });
    return [samples.reduce((lowest, next) => lowest.map((at, corner) => (next[corner].y < at.y ? next[corner] : at)))];
  });
}

/** The height at (x, z) of the plane that best fits the points, the nearest counting most. */
function fitHeight(points: readonly Vector3[], x: number, z: number, size: number): number | undefined {
  let [w, wu, wv, wuu, wuv, wvv, wy, wuy, wvy] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  let nearest = Infinity;
  for (const point of points) {
    const [u, v] = [(point.x - x) / size, (point.z - z) / size];
    const distance = u * u + v * v;
    if (distance >= square(RANGE)) continue;
    nearest = Math.min(nearest, distance);
    const weight = square((square(RANGE) - distance) / (distance + square(GRAIN)));
    w += weight;
    wu += weight * u;
    wv += weight * v;
    wuu += weight * u * u;
    wuv += weight * u * v;
    wvv += weight * v * v;
    wy += weight * point.y;
    wuy += weight * u * point.y;
    wvy += weight * v * point.y;
  }
  if (nearest > square(TRACED_REACH)) return undefined;
  const ridge = LEVELLING * (wuu + wvv + w * square(GRAIN));
  const normalEquations = new Matrix3(w, wu, wv, wu, wuu + ridge, wuv, wv, wuv, wvv + ridge);
  return new Vector3(wy, wuy, wvy).applyMatrix3(normalEquations.invert()).x;
}

/** A strip of ground through the footsteps of one of our clips. Undefined where they are all on `plane`. */
export function traceGround(model: Model, clip: Clip, plane: Ground): Ground | undefined {
  const { size } = model;
  const footsteps = footstepsOf(model, clip);
  const isOnPlane = (corners: Vector3[]): boolean =>
    Math.abs(min(corners.map(({ x, y, z }) => y - (plane.heightAt(x, z) ?? y)))) < OFF_PLANE * size;
  if (footsteps.every(isOnPlane)) return undefined;

  const points = footsteps.flat();
  const cellOf = (coordinate: number): number => Math.floor(coordinate / (RANGE * size));
  const nearCells = new Map<string, Vector3[]>();
  return {
    heightAt(x, z) {
      const [column, row] = [cellOf(x), cellOf(z)];
      const near = memoize(nearCells, `${column},${row}`, () =>
        points.filter((point) => Math.abs(cellOf(point.x) - column) <= 1 && Math.abs(cellOf(point.z) - row) <= 1),
      );
      return fitHeight(near, x, z, size);
    },
  };
}

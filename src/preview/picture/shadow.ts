import { lerp } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import type { PosedSurface } from './posed.ts';
import { Raster } from './raster.ts';

const TEXELS = 160;
/** The body's shadow is faint and wide; that of whatever is within `reach` of the ground is dark and tight. */
const SOFT = { darkness: 0.3, blur: 3 };
const CONTACT = { darkness: 0.6, blur: 1, reach: 0.018 };

function blurred(values: Float32Array, radius: number): Float32Array {
  let result = values;
  for (const stride of [1, TEXELS, 1, TEXELS]) {
    const source = result;
    result = new Float32Array(values.length);
    for (let at = radius * stride; at < values.length - radius * stride; at++) {
      let total = 0;
      for (let step = -radius; step <= radius; step++) total += source[at + step * stride];
      result[at] = total / (2 * radius + 1);
    }
  }
  return result;
}

/** How dark, 0 to 1, a light from above leaves the ground at a point. `size` is the character's. */
export function castShadow(
  surfaces: readonly PosedSurface[],
  centre: Vector3,
  size: number,
): (x: number, z: number) => number {
  const scale = TEXELS / (1.8 * size);
  const raster = new Raster(TEXELS, TEXELS);
  for (const { positions, clearances, surface } of surfaces) {
    const points = new Float32Array(positions.length);
    for (let vertex = 0; vertex < clearances.length; vertex++) {
      points[3 * vertex] = TEXELS / 2 + scale * (positions[3 * vertex] - centre.x);
      points[3 * vertex + 1] = TEXELS / 2 + scale * (positions[3 * vertex + 2] - centre.z);
      points[3 * vertex + 2] = Math.max(clearances[vertex], 0) / size;
    }
    raster.draw(points, surface.triangles);
  }
  const [soft, tight] = [new Float32Array(TEXELS * TEXELS), new Float32Array(TEXELS * TEXELS)];
  for (let at = 0; at < soft.length; at++) {
    if (raster.depths[at] === Infinity) continue;
    soft[at] = SOFT.darkness / (1 + raster.depths[at]);
    tight[at] = CONTACT.darkness * Math.exp(-raster.depths[at] / CONTACT.reach);
  }
  const darkness = blurred(soft, SOFT.blur);
  const contact = blurred(tight, CONTACT.blur);
  for (let at = 0; at < darkness.length; at++) darkness[at] += contact[at] * (1 - darkness[at]);
  return (x, z) => {
    const u = TEXELS / 2 - 0.5 + scale * (x - centre.x);
    const v = TEXELS / 2 - 0.5 + scale * (z - centre.z);
    if (!(u >= 0 && v >= 0 && u < TEXELS - 1 && v < TEXELS - 1)) return 0;
    const at = Math.floor(v) * TEXELS + Math.floor(u);
    const near = lerp(darkness[at], darkness[at + 1], u % 1);
    return lerp(near, lerp(darkness[at + TEXELS], darkness[at + TEXELS + 1], u % 1), v % 1);
  };
}

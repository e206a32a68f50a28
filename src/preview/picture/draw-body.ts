import { clamp, power, range, square } from '../../math/scalar.ts';
import { Matrix4, Vector3 } from '../../math/three.ts';
import type { Camera } from './camera.ts';
import type { Canvas } from './canvas.ts';
import { type PosedSurface, transformed } from './posed.ts';
import { blend, Raster, type Shader } from './raster.ts';
import { texelAt } from './texture.ts';

/** Samples along each side of a pixel. */
const SAMPLES = 3;
/** In the camera's space, so that every view is lit alike: from above, on the left. */
const KEY_LIGHT = new Vector3(-0.42, 0.62, 0.66).normalize();
const HALFWAY = new Vector3(0, 0, 1).add(KEY_LIGHT).normalize();
const LIGHT = { ambient: 0.27, sky: 0.14, key: 0.78, gloss: 0.06 };
/** The far side is up to this much darker, which tells a near limb from its twin. */
const DEPTH_SHADE = 0.22;
/** Outlines are this much darker, so that a white character shows on white paper. */
const RIM_SHADE = 0.45;
const GAMMA_STEPS = 4095;
const TO_SRGB = Float32Array.from(range(GAMMA_STEPS + 1, (step) => 255 * power(step / GAMMA_STEPS, 1 / 2.2)));

const encode = (linear: number): number => TO_SRGB[Math.round(GAMMA_STEPS * clamp(linear, 0, 1))];

function faceNormal(points: Float32Array, a: number, b: number, c: number, normal: Vector3): void {
  const [from, second, third] = [a, b, c].map((vertex) => new Vector3().fromArray(points, 3 * vertex));
  // Pixels run down and depth runs away: a half turn from the camera's space.
  normal.crossVectors(second.sub(from), third.sub(from)).setX(-normal.x);
  if (normal.z < 0) normal.negate();
}

function shaderFor(posed: PosedSurface, points: Float32Array, camera: Camera, light: Float32Array): Shader {
  const { colours, map } = posed.surface;
  const normals = posed.normals && transformed(posed.normals, camera.rotation);
  const normal = new Vector3();
  return (pixel, a, b, c, shareB, shareC) => {
    if (blend(posed.clearances, a, b, c, shareB, shareC) < 0) return false;
    let texel = 0;
    if (map) {
      const u = blend(map.uvs, 2 * a, 2 * b, 2 * c, shareB, shareC);
      texel = texelAt(map.texture, u, blend(map.uvs, 2 * a + 1, 2 * b + 1, 2 * c + 1, shareB, shareC));
      if (map.texture.texels[texel + 3] < map.cutoff) return false;
    }
    for (let axis = 0; axis < 3; axis++) {
      normal.setComponent(axis, normals ? blend(normals, 3 * a + axis, 3 * b + axis, 3 * c + axis, shareB, shareC) : 0);
    }
    if (!normal.lengthSq()) faceNormal(points, a, b, c, normal);
    normal.normalize();
    const diffuse =
      LIGHT.ambient +
      LIGHT.sky * 0.5 * (1 + normal.y) +
      LIGHT.key * square(0.35 + 0.65 * Math.max(normal.dot(KEY_LIGHT), -0.5));
    const facing = 1 - RIM_SHADE * square(1 - Math.abs(normal.z));
    const gloss = LIGHT.gloss * square(square(square(square(Math.max(normal.dot(HALFWAY), 0)))));
    for (let channel = 0; channel < 3; channel++) {
      const paint = blend(colours, 3 * a + channel, 3 * b + channel, 3 * c + channel, shareB, shareC);
      light[3 * pixel + channel] = paint * (map ? map.texture.texels[texel + channel] : 1) * diffuse * facing + gloss;
    }
    return true;
  };
}

/** Draws the character over what is there. Whatever is under the ground is cut off, so a sunken foot looks sunken. */
export function drawBody(canvas: Canvas, surfaces: readonly PosedSurface[], camera: Camera, centre: Vector3): void {
  const raster = new Raster(SAMPLES * canvas.width, SAMPLES * canvas.height);
  const light = new Float32Array(3 * raster.depths.length);
  const projection = new Matrix4().makeScale(SAMPLES, SAMPLES, SAMPLES).multiply(camera.projection);
  for (const posed of surfaces) {
    const points = transformed(posed.positions, projection);
    raster.draw(points, posed.surface.triangles, shaderFor(posed, points, camera, light));
  }
  const middle = centre.clone().applyMatrix4(projection).z;
  for (let pixel = 0; pixel < canvas.width * canvas.height; pixel++) {
    const corner = SAMPLES * (Math.floor(pixel / canvas.width) * raster.width + (pixel % canvas.width));
    let red = 0;
    let green = 0;
    let blue = 0;
    let hits = 0;
    for (let row = 0; row < SAMPLES; row++) {
      for (let at = corner + row * raster.width, end = at + SAMPLES; at < end; at++) {
        if (raster.depths[at] === Infinity) continue;
        const shade = 1 - DEPTH_SHADE * clamp(0.5 + (10 * (raster.depths[at] - middle)) / raster.height, 0, 1);
        red += encode(shade * light[3 * at]);
        green += encode(shade * light[3 * at + 1]);
        blue += encode(shade * light[3 * at + 2]);
        hits++;
      }
    }
    if (hits) canvas.cover(pixel, red / hits, green / hits, blue / hits, hits / square(SAMPLES));
  }
}

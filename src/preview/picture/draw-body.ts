import { clamp, power, range, square } from '../../math/scalar.ts';
import { Matrix4, Vector3 } from '../../math/three.ts';
import type { Camera } from './camera.ts';
import type { Canvas } from './canvas.ts';
import { type PosedSurface, transformed } from './posed.ts';
import { type Fragment, Raster } from './raster.ts';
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
const HOLE = -1;
const GAMMA_STEPS = 4095;
const TO_SRGB = Uint8ClampedArray.from(range(GAMMA_STEPS + 1, (step) => 255 * power(step / GAMMA_STEPS, 1 / 2.2)));

const encode = (linear: number): number => TO_SRGB[Math.round(GAMMA_STEPS * clamp(linear, 0, 1))];

const edge = new Vector3();

function faceNormal(points: Float32Array, a: number, b: number, c: number, normal: Vector3): void {
  edge.set(points[3 * c] - points[3 * a], points[3 * c + 1] - points[3 * a + 1], points[3 * c + 2] - points[3 * a + 2]);
  normal.set(
    points[3 * b] - points[3 * a],
    points[3 * b + 1] - points[3 * a + 1],
    points[3 * b + 2] - points[3 * a + 2],
  );
  // Pixels run down and depth runs away: a half turn from the camera's space.
  normal.cross(edge).setX(-normal.x);
  if (normal.z < 0) normal.negate();
}

function diffuseLight(normal: Vector3): number {
  const key = square(0.35 + 0.65 * Math.max(normal.dot(KEY_LIGHT), -0.5));
  const light = LIGHT.ambient + LIGHT.sky * 0.5 * (1 + normal.y) + LIGHT.key * key;
  return light * (1 - RIM_SHADE * square(1 - Math.abs(normal.z)));
}

/** The colour at a point of a triangle as 0xRRGGBB, or `HOLE`. `depthShade` gives the light left at a depth. */
function painterFor(posed: PosedSurface, points: Float32Array, camera: Camera, depthShade: (depth: number) => number) {
  const { colours, map, triangles } = posed.surface;
  const normals = posed.normals && transformed(posed.normals, camera.rotation);
  const normal = new Vector3();
  return (fragment: Fragment): number => {
    const { corner } = fragment;
    if (fragment.at(posed.clearances, 1, 0) < 0) return HOLE;
    const texel = map ? texelAt(map.texture, fragment.at(map.uvs, 2, 0), fragment.at(map.uvs, 2, 1)) : 0;
    if (map && map.texture.texels[texel + 3] < map.cutoff) return HOLE;
    if (normals) normal.set(fragment.at(normals, 3, 0), fragment.at(normals, 3, 1), fragment.at(normals, 3, 2));
    if (!normals || !normal.lengthSq())
      faceNormal(points, triangles[corner], triangles[corner + 1], triangles[corner + 2], normal);
    normal.normalize();
    const diffuse = diffuseLight(normal) * depthShade(fragment.at(points, 3, 2));
    const gloss = LIGHT.gloss * square(square(square(square(Math.max(normal.dot(HALFWAY), 0)))));
    let colour = 0;
    for (let channel = 0; channel < 3; channel++) {
      const paint = fragment.at(colours, 3, channel) * (map ? map.texture.texels[texel + channel] : 1);
      colour = (colour << 8) | encode(paint * diffuse + gloss);
    }
    return colour;
  };
}

/** Averages each pixel's samples over what the canvas holds. */
function resolve(canvas: Canvas, raster: Raster, samples: Int32Array, drawn: Int32Array): void {
  for (let pixel = 0; pixel < drawn.length; pixel++) {
    if (!drawn[pixel]) continue;
    const corner = SAMPLES * (Math.floor(pixel / canvas.width) * raster.width + (pixel % canvas.width));
    let red = 0;
    let green = 0;
    let blue = 0;
    let hits = 0;
    for (let row = 0; row < SAMPLES; row++) {
      for (let at = corner + row * raster.width, end = at + SAMPLES; at < end; at++) {
        if (raster.depths[at] === Infinity) continue;
        red += samples[at] >> 16;
        green += (samples[at] >> 8) & 255;
        blue += samples[at] & 255;
        hits++;
      }
    }
    if (hits) canvas.cover(pixel, red / hits, green / hits, blue / hits, hits / square(SAMPLES));
  }
}

/** Draws the character over what is there. Whatever is under the ground is cut off, so a sunken foot looks sunken. */
export function drawBody(canvas: Canvas, surfaces: readonly PosedSurface[], camera: Camera, centre: Vector3): void {
  const raster = new Raster(SAMPLES * canvas.width, SAMPLES * canvas.height);
  const projection = new Matrix4().makeScale(SAMPLES, SAMPLES, SAMPLES).multiply(camera.projection);
  const middle = centre.clone().applyMatrix4(projection).z;
  const depthShade = (depth: number): number =>
    1 - DEPTH_SHADE * clamp(0.5 + (10 * (depth - middle)) / raster.height, 0, 1);
  const samples = new Int32Array(raster.depths.length);
  // As in multisampling, a triangle is shaded once in each pixel: these say which was last, and what came of it.
  const lastTriangle = new Int32Array(canvas.width * canvas.height);
  const lastColour = new Int32Array(lastTriangle.length);
  let firstCorner = 1;
  for (const posed of surfaces) {
    const points = transformed(posed.positions, projection);
    const paint = painterFor(posed, points, camera, depthShade);
    raster.draw(points, posed.surface.triangles, (fragment) => {
      const { column, row, corner } = fragment;
      const pixel = Math.floor(row / SAMPLES) * canvas.width + Math.floor(column / SAMPLES);
      if (lastTriangle[pixel] !== firstCorner + corner) {
        lastTriangle[pixel] = firstCorner + corner;
        lastColour[pixel] = paint(fragment);
      }
      if (lastColour[pixel] === HOLE) return false;
      samples[row * raster.width + column] = lastColour[pixel];
      return true;
    });
    firstCorner += posed.surface.triangles.length;
  }
  resolve(canvas, raster, samples, lastTriangle);
}

/**
 * Called for a pixel of the triangle that starts at `corner` in the list, with the shares of its second and third
 * vertex. False leaves a hole.
 */
export type Shader = (column: number, row: number, corner: number, shareB: number, shareC: number) => boolean;

/** Neighbours overlap by this share, so that rounding opens no crack along their edge. */
const SEAM = 1e-6;

/** A depth buffer that triangles are drawn into. */
export class Raster {
  readonly width: number;
  readonly height: number;
  /** The least depth so far at each pixel. */
  readonly depths: Float32Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.depths = new Float32Array(width * height).fill(Infinity);
  }

  /** `points` holds x and y in pixels, and a depth, for each vertex. Both faces are drawn; a NaN hides a triangle. */
  draw(points: Float32Array, triangles: Uint32Array, shade?: Shader): void {
    const { width, height, depths } = this;
    for (let at = 0; at + 2 < triangles.length; at += 3) {
      const a = triangles[at];
      const b = triangles[at + 1];
      const c = triangles[at + 2];
      const x = points[3 * a];
      const y = points[3 * a + 1];
      const depth = points[3 * a + 2];
      const bx = points[3 * b] - x;
      const by = points[3 * b + 1] - y;
      const cx = points[3 * c] - x;
      const cy = points[3 * c + 1] - y;
      const perArea = 1 / (bx * cy - by * cx);
      if (!Number.isFinite(perArea)) continue;
      const left = Math.max(0, Math.ceil(x + Math.min(0, bx, cx) - 0.5));
      const right = Math.min(width - 1, x + Math.max(0, bx, cx) - 0.5);
      const bottom = Math.min(height - 1, y + Math.max(0, by, cy) - 0.5);
      for (let row = Math.max(0, Math.ceil(y + Math.min(0, by, cy) - 0.5)); row <= bottom; row++) {
        for (let column = left; column <= right; column++) {
          const px = column + 0.5 - x;
          const py = row + 0.5 - y;
          const shareB = (px * cy - py * cx) * perArea;
          const shareC = (py * bx - px * by) * perArea;
          if (shareB < -SEAM || shareC < -SEAM || shareB + shareC > 1 + SEAM) continue;
          const pixel = row * width + column;
          const here = depth + shareB * (points[3 * b + 2] - depth) + shareC * (points[3 * c + 2] - depth);
          if (here < depths[pixel] && (!shade || shade(column, row, at, shareB, shareC))) depths[pixel] = here;
        }
      }
    }
  }
}

/** One of the `size` values that each vertex has, at the point that a shader was called for. */
export function blend(
  values: Float32Array,
  size: number,
  item: number,
  triangles: Uint32Array,
  corner: number,
  shareB: number,
  shareC: number,
): number {
  const first = values[size * triangles[corner] + item];
  const second = values[size * triangles[corner + 1] + item];
  return first + shareB * (second - first) + shareC * (values[size * triangles[corner + 2] + item] - first);
}

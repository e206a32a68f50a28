/** A pixel of a triangle. One object serves a whole list of triangles, so a shader must not keep it. */
export class Fragment {
  column = 0;
  row = 0;
  /** Where the triangle starts in its list. */
  corner = 0;
  /** The shares of its second and third vertex. */
  shareB = 0.5;
  shareC = 0.5;
  readonly triangles: Uint32Array;

  constructor(triangles: Uint32Array) {
    this.triangles = triangles;
  }

  /** One of the `size` values that each vertex has, at this pixel. */
  at(values: Float32Array, size: number, item: number): number {
    const { triangles, corner } = this;
    const first = values[size * triangles[corner] + item];
    const second = values[size * triangles[corner + 1] + item];
    return first + this.shareB * (second - first) + this.shareC * (values[size * triangles[corner + 2] + item] - first);
  }
}

/** False leaves a hole. */
type Shader = (fragment: Fragment) => boolean;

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
    const fragment = new Fragment(triangles);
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
          if (!(here < depths[pixel])) continue;
          fragment.column = column;
          fragment.row = row;
          fragment.corner = at;
          fragment.shareB = shareB;
          fragment.shareC = shareC;
          if (!shade || shade(fragment)) depths[pixel] = here;
        }
      }
    }
  }
}

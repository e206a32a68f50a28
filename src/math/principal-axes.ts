import { range } from './scalar.ts';
import { Vector3 } from './three.ts';
import { between, centroid } from './vector.ts';

/** A unit direction, of either sign, and the standard deviation of some points along it. */
export interface PrincipalAxis {
  way: Vector3;
  spread: number;
}

/** Jacobi's method has settled to the last bit after these many rounds of the three planes. */
const SWEEPS = 6;

/** The three directions at right angles along which points spread, the widest first. */
export function principalAxes(points: readonly Vector3[]): PrincipalAxis[] {
  const middle = centroid(points);
  const columns = range(3, () => new Vector3());
  for (const point of points) {
    const offset = between(middle, point);
    for (let i = 0; i < 3; i++) columns[i].addScaledVector(offset, offset.getComponent(i) / points.length);
  }
  const covariance = (a: Vector3, b: Vector3): number =>
    a.x * columns[0].dot(b) + a.y * columns[1].dot(b) + a.z * columns[2].dot(b);
  const ways = range(3, (i) => new Vector3().setComponent(i, 1));
  for (let step = 0; step < 3 * SWEEPS; step++) {
    const [a, b] = [ways[step % 3], ways[(step + 1) % 3]];
    // The lesser of the two turns that part them. The other swaps the axes, and some pairs would then never meet.
    const angle = Math.atan((2 * covariance(a, b)) / (covariance(a, a) - covariance(b, b))) / 2 || 0;
    const normal = a.clone().cross(b);
    a.applyAxisAngle(normal, angle);
    b.applyAxisAngle(normal, angle);
  }
  return ways
    .map((way) => ({ way, spread: Math.sqrt(Math.max(0, covariance(way, way))) }))
    .sort((a, b) => b.spread - a.spread);
}

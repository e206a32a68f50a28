// Small models of how Unity and Unreal blend, from their documentation. A sample is { clip, right, forward, rate }.
import { sampleClip } from '../../src/core/interpolate.ts';
import { worldMatrices } from '../../src/core/skeleton.ts';
import { placePoint } from '../../src/core/skinning.ts';
import { mean, range, sum, unwrap } from '../../src/math/scalar.ts';

const normalised = (weights) => weights.map((weight) => weight / sum(weights));

/** Unity's Freeform Directional: gradient bands in polar space (R. S. Johansen's method). */
export function unityWeights(samples, point) {
  const size = ({ right, forward }) => Math.hypot(right, forward);
  const angle = (from, to) =>
    size(from) && size(to) ? unwrap(Math.atan2(to.right, to.forward) - Math.atan2(from.right, from.forward), 0) : 0;
  const band = (own, other) => {
    const mean = (size(own) + size(other)) / 2;
    // The origin has no direction, so the point's stands in for it.
    const along = [(size(other) - size(own)) / mean, 2 * angle(size(own) ? own : point, size(other) ? other : point)];
    const to = [(size(point) - size(own)) / mean, 2 * angle(own, point)];
    return 1 - (to[0] * along[0] + to[1] * along[1]) / (along[0] * along[0] + along[1] * along[1]);
  };
  return normalised(
    samples.map((own) =>
      Math.max(0, Math.min(...samples.filter((other) => other !== own).map((other) => band(own, other)))),
    ),
  );
}

/** Unreal 5: barycentric weights in the Delaunay triangle about the point, which of all has the least weighted |sample|². */
export function unrealWeights(samples, point) {
  const area = (a, b, c) =>
    (b.right - a.right) * (c.forward - a.forward) - (b.forward - a.forward) * (c.right - a.right);
  let best = { cost: Infinity, weights: [] };
  for (const a of samples)
    for (const b of samples)
      for (const c of samples.filter((third) => area(a, b, third) > 1e-9)) {
        const shares = new Map([
          [a, area(point, b, c)],
          [b, area(a, point, c)],
          [c, area(a, b, point)],
        ]);
        const weights = normalised(samples.map((sample) => shares.get(sample) ?? 0));
        const cost = sum(samples.map(({ right, forward }, at) => weights[at] * (right * right + forward * forward)));
        if (weights.every((weight) => weight > -1e-6) && cost < best.cost) best = { cost, weights };
      }
  return best.weights;
}

/** Both engines play every sample at one share of its length, for the weighted mean of the lengths. */
export const lengthOf = (motion, samples, weights) =>
  sum(samples.map(({ clip, rate }, at) => (weights[at] * motion.clip(clip).duration) / rate));

/** The velocity, as [right, forward], at which the left sole's lowest point pushes a character that faces +Z along. */
export function footVelocity(motion, sole, samples, weights) {
  const { skeleton } = motion.character;
  const pointsAt = (share) => {
    let [pose, total] = [undefined, 0];
    for (const [at, { clip }] of [...samples.entries()].filter(([index]) => weights[index] > 1e-6)) {
      const own = sampleClip(motion.clip(clip), skeleton.rest, share * motion.clip(clip).duration);
      total += weights[at];
      pose ??= own;
      for (const [joint, { translation, rotation }] of own.entries()) {
        pose[joint].translation.lerp(translation, weights[at] / total);
        pose[joint].rotation.slerp(rotation, weights[at] / total);
      }
    }
    const world = worldMatrices(skeleton, pose);
    return sole.map((point) => placePoint(point, world));
  };
  // The left foot strikes at 0, and in a walk is down for over half of the cycle.
  const step = 0.05;
  const frames = range(10, (at) => pointsAt((at + 1) * step));
  const seconds = step * lengthOf(motion, samples, weights);
  const moves = frames.slice(1).map((points, at) => {
    const lowest = points.indexOf(points.reduce((low, point) => (point.y < low.y ? point : low)));
    return frames[at][lowest].clone().sub(points[lowest]).divideScalar(seconds);
  });
  return [-mean(moves.map(({ x }) => x)), mean(moves.map(({ z }) => z))];
}

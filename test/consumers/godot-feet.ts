// Measures what godot.gd saved.
import { Line3, Vector3 } from 'three';
import { placePoint } from '../../src/core/skinning.ts';
import { mean, range } from '../../src/math/scalar.ts';
import { Matrix4 } from '../../src/math/three.ts';

export const boneName = ({ name }) => name.replace(/[:/]/g, '_');

/** One of our clips, with the keys that Godot plays for it. */
export function asImported(skeleton, clip, { length, bones }) {
  const tracks = clip.tracks.map(({ joint, path }) => {
    const poses = new Float32Array(
      Uint8Array.from(Buffer.from(bones[boneName(skeleton.joints[joint])], 'base64')).buffer,
    );
    const count = poses.length / 7;
    const times = Float32Array.from(range(count, (at) => (length * at) / (count - 1)));
    const values = poses.filter((_, at) => at % 7 < 3 === (path === 'translation'));
    return { joint, path, interpolation: 'LINEAR', times, values };
  });
  return { ...clip, tracks };
}

/** For each of two legs, the joints at the ends of its shin. */
export const shinsOf = ({ legs }) => (legs.length === 2 ? legs.map(({ hinges, ankle }) => [hinges.at(-1), ankle]) : []);

/** The nearest that the shins come, as a percentage of a leg. */
export function gapOf({ skeleton, rig, legLength }, frames) {
  const gaps = frames.map(({ bones }) => {
    const placeOf = (joint) => new Vector3(...bones[boneName(skeleton.joints[joint])][3]);
    const [left, right] = shinsOf(rig).map((ends) => new Line3(...ends.map(placeOf)));
    return left ? Math.sqrt(left.distanceSqToLine3(right)) : Infinity;
  });
  return (100 * Math.min(...gaps)) / legLength;
}

/**
 * Over frames that are `tick` seconds apart: the mean speed of the slowest point that each planted foot has on the
 * floor, in units per second, and the greatest depth under the floor, as a percentage of a leg. The floor's height
 * may vary along Z, and it may `drift` along X.
 */
export function footworkOf(
  { skeleton, soles, touch, legLength },
  frames,
  tick,
  heightAt = (_z: number) => 0,
  drift = 0,
) {
  const placed = frames.map(({ bones }, frame) => {
    const world = skeleton.joints.map((joint) => {
      const columns = bones[boneName(joint)];
      return columns && new Matrix4().fromArray(columns.flatMap((column, at) => [...column, Number(at === 3)]));
    });
    return soles.map((sole) =>
      sole
        .map((point) => placePoint(point, world))
        .map((point) => point.set(point.x - drift * frame * tick, point.y - heightAt(point.z), point.z)),
    );
  });
  const slips = soles.flatMap((_, leg) => {
    const speeds = placed.slice(1).map((feet, frame) => {
      const steps = feet[leg].map((now, at) => {
        const before = placed[frame][leg][at];
        return Math.max(now.y, before.y) < touch ? Math.hypot(now.x - before.x, now.z - before.z) : Infinity;
      });
      return Math.min(...steps) / tick;
    });
    // On the first and last frame of a touch, the foot is still landing or already lifting.
    return speeds.filter((speed, at) => Number.isFinite(speed + speeds[at - 1] + speeds[at + 1]));
  });
  const lowest = placed.flat(2).reduce((low, { y }) => Math.min(low, y), 0);
  return { slip: slips.length ? mean(slips) : Number.NaN, sink: (-100 * lowest) / legLength };
}

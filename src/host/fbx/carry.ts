import { numbersPerValue, PATHS, type Track } from '../../core/clip.ts';
import {
  isFlattened,
  type Pose,
  type Skeleton,
  type Transform,
  transformOf,
  worldMatrices,
} from '../../core/skeleton.ts';
import { checkLimit } from '../../gltf/limits.ts';
import { Matrix4, Vector3 } from '../../math/three.ts';

/** One skeleton's joint, and the joint of another that is fixed to it. */
export type Tie = [from: number, to: number];

/** Nodes times keys, in one take: some 100 minutes of 100 bones at 30 frames a second. */
const MAX_TRANSFORMS = 20_000_000;
/** Of a value, or of 1 if that is more. 32-bit keys differ by about a tenth of this. */
const STILL = 1e-6;

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= STILL * Math.max(1, Math.abs(b));

/** Takes a matrix apart with the mirrored axes of `like`, so that a mirrored joint keeps its scale and its angles. */
function decomposeLike(matrix: Matrix4, like: Transform): Transform {
  const signs = new Vector3().fromArray([...like.scale].map((factor) => (factor < 0 ? -1 : 1)));
  const transform = transformOf(matrix.scale(signs));
  transform.scale.multiply(signs);
  return transform;
}

/** A track of a value for each time, which has only its ends if it never changes. */
function trackOf(joint: number, path: Track['path'], times: Float32Array, values: Float32Array): Track {
  const size = numbersPerValue(path);
  const track: Track = { joint, path, interpolation: 'LINEAR', times, values };
  if (times.length < 3 || !values.every((value, at) => isNear(value, values[at % size]))) return track;
  const first = [...values.subarray(0, size)];
  return {
    ...track,
    times: Float32Array.of(times[0], times[times.length - 1]),
    values: Float32Array.of(...first, ...first),
  };
}

/**
 * Carries motion between two skeletons that rest in one pose, whatever their joints' axes and parents. `space` goes
 * from the world of the first to that of the second. The result gives, for poses of the first at `times` in which
 * only the joints `keyed` leave their rest, the tracks of the second.
 */
export function carrier(from: Skeleton, to: Skeleton, ties: readonly Tie[], space: Matrix4) {
  const [fromRest, toRest] = [from, to].map((skeleton) => worldMatrices(skeleton, skeleton.rest));
  const sound = ties.filter(([source, joint]) => !isFlattened(fromRest[source]) && !isFlattened(toRest[joint]));
  const sources = new Map(sound.map(([source, joint]) => [joint, source]));
  const offsets = new Map(
    sound.map(([source, joint]) => [joint, space.clone().multiply(fromRest[source]).invert().multiply(toRest[joint])]),
  );
  const toLocal = to.rest.map(({ translation, rotation, scale }) =>
    new Matrix4().compose(translation, rotation, scale),
  );

  return (times: Float32Array, keyed: ReadonlySet<number>, poseAt: (key: number) => Pose): Track[] => {
    checkLimit(times.length * to.joints.length, MAX_TRANSFORMS, 'transforms in one clip');
    const values = new Map(
      [...sources.keys()].map((joint) => [
        joint,
        PATHS.map((path) => new Float32Array(times.length * numbersPerValue(path))),
      ]),
    );
    const moved = new Set([...sources].filter(([, source]) => keyed.has(source)).map(([joint]) => joint));
    const before = to.rest.map(({ rotation }) => rotation);
    const world = to.joints.map(() => new Matrix4());
    const local = new Matrix4();
    for (const key of times.keys()) {
      const fromWorld = worldMatrices(from, poseAt(key));
      for (const joint of to.order) {
        const above = world[to.joints[joint].parent] ?? new Matrix4();
        const [source, offset] = [sources.get(joint), offsets.get(joint)];
        if (source === undefined || !offset) {
          world[joint].multiplyMatrices(above, toLocal[joint]);
          continue;
        }
        world[joint].multiplyMatrices(space, fromWorld[source]).multiply(offset);
        // Under a parent that is scaled to nothing, any transform will do.
        if (isFlattened(above)) local.copy(toLocal[joint]);
        else local.copy(above).invert().multiply(world[joint]);
        if (local.elements.some((value, at) => !isNear(value, toLocal[joint].elements[at]))) moved.add(joint);
        const transform = decomposeLike(local, to.rest[joint]);
        const { rotation } = transform;
        if (rotation.dot(before[joint]) < 0) rotation.set(-rotation.x, -rotation.y, -rotation.z, -rotation.w);
        before[joint] = rotation;
        for (const [at, path] of PATHS.entries())
          values.get(joint)?.[at].set(transform[path].toArray(), key * numbersPerValue(path));
      }
    }
    return to.order
      .filter((joint) => moved.has(joint))
      .flatMap((joint) => values.get(joint)?.map((numbers, at) => trackOf(joint, PATHS[at], times, numbers)) ?? []);
  };
}

import { type AnimationClip, Matrix4, PropertyBinding, Quaternion, Vector3 } from 'three';
import { carriedAt, type Travel } from '../../core/travel.ts';
import { tabulate } from '../../math/scalar.ts';
import { type Figure, type Property, SLOTS, STRIDE } from './figure.ts';

interface Curve {
  joint: number;
  property: Property;
  /** Where it goes in a pose, and how many numbers it has. */
  slot: number;
  size: number;
  times: Float32Array;
  values: Float32Array;
}

/** Keys a second of the curves that root motion is taken out of. */
const IN_PLACE_RATE = 120;

const changes = ({ values, size }: Curve): boolean => values.some((value, at) => value !== values[at % size]);

function curveOf(joint: number, property: Property, times: Float32Array, values: Float32Array): Curve {
  const size = property === 'quaternion' ? 4 : 3;
  return { joint, property, slot: STRIDE * joint + SLOTS[property], size, times, values };
}

/**
 * One of our clips, bound to a character's nodes and in place. three.js's mixer would not do: root motion has to come
 * out of each clip before they are blended, and the pose is worked on before any node sees it.
 */
export class BoundClip {
  readonly source: AnimationClip;
  readonly name: string;
  readonly duration: number;
  curves: Curve[];
  /** The joints whose keys change. */
  readonly moving: number[];

  constructor(source: AnimationClip, targets: ReadonlyMap<string, number>) {
    this.source = source;
    this.name = source.name;
    this.duration = source.duration;
    this.curves = source.tracks.flatMap(({ name, times, values }) => {
      const { nodeName, propertyName } = PropertyBinding.parseTrackName(name);
      const joint = targets.get(nodeName) ?? -1;
      return joint >= 0 && Object.hasOwn(SLOTS, propertyName)
        ? curveOf(joint, propertyName as Property, times, values)
        : [];
    });
    this.moving = this.curves.filter(changes).map(({ joint }) => joint);
  }

  /** Writes the channels that it keys into `pose`. Quaternions are left a little short of unit length. */
  sample({ time }: { time: number }, pose: Float64Array): void {
    const { curves } = this;
    for (let at = 0; at < curves.length; at++) {
      const { slot, size, times, values } = curves[at];
      let low = 0;
      let high = times.length - 1;
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (times[middle] <= time) low = middle;
        else high = middle;
      }
      let share = high > low ? Math.min(1, Math.max(0, (time - times[low]) / (times[high] - times[low]))) : 0;
      const rest = 1 - share;
      low *= size;
      high *= size;
      if (size === 4) {
        let dot = 0;
        for (let part = 0; part < 4; part++) dot += values[low + part] * values[high + part];
        if (dot < 0) share = -share;
      }
      for (let part = 0; part < size; part++)
        pose[slot + part] = rest * values[low + part] + share * values[high + part];
    }
  }

  /** Takes `travel` out of the joints that carry the rest. Nothing above those moves. Returns their new curves. */
  takeOut(travel: Travel, figure: Figure): Curve[] {
    const steps = Math.max(1, Math.round(IN_PLACE_RATE * this.duration));
    const times = Float32Array.from(tabulate(steps + 1, (step) => (this.duration * step) / steps));
    const pose = figure.rest.slice();
    const [matrix, position, rotation] = [new Matrix4(), new Vector3(), new Quaternion()];
    const all = this.curves;
    const tops = figure.topsOf(this.moving);
    const isReplaced = ({ joint, property }: Curve): boolean => tops.includes(joint) && property !== 'scale';
    this.curves = all.filter(isReplaced);
    const inPlace = tops.flatMap((joint) => {
      const space = figure.above(joint);
      const [positions, rotations] = [3, 4].map((size) => new Float32Array(size * times.length));
      for (const [key, time] of times.entries()) {
        this.sample({ time }, pose);
        matrix
          .copy(space)
          .invert()
          .multiply(carriedAt(travel, time, this.duration).invert())
          .multiply(space);
        position
          .fromArray(pose, STRIDE * joint)
          .applyMatrix4(matrix)
          .toArray(positions, 3 * key);
        rotation.setFromRotationMatrix(matrix.extractRotation(matrix));
        rotation.multiply(new Quaternion().fromArray(pose, STRIDE * joint + SLOTS.quaternion));
        rotation.normalize().toArray(rotations, 4 * key);
      }
      return [curveOf(joint, 'position', times, positions), curveOf(joint, 'quaternion', times, rotations)];
    });
    this.curves = [...all.filter((curve) => !isReplaced(curve)), ...inPlace];
    return inPlace;
  }
}

// Puts the pose on the nodes, so that whatever else animates them finds it there.
import { type Object3D, Quaternion, type Vector3 } from 'three';
import { type Figure, type Property, SLOTS, STRIDE } from './figure.ts';
import type { Channels } from './poser.ts';

/** A node's position, quaternion or scale, and the buffer of the last `AnimationMixer` that wrote it. */
type Watched = (Vector3 | Quaternion) & { mixerBuffer?: Float64Array };

/** A mixer's buffer holds a property's value at least five times. It writes from the second or the third. */
function fromMixer(this: Watched, array: ArrayLike<number>, offset = 0): Watched {
  const size = 'w' in this ? 4 : 3;
  const isMixers = array.length === size * (size + 2) && (offset === size || offset === 2 * size);
  if (isMixers && array instanceof Float64Array) this.mixerBuffer = array;
  return Object.getPrototypeOf(this).fromArray.call(this, array, offset);
}

/**
 * A mixer writes only what differs from its own last result, so a pose that it holds would be lost under ours; and it
 * fades to the value that it once found. Both are in its buffer, which is therefore told what the node really has.
 */
function tellMixer(value: Watched): void {
  const buffer = value.mixerBuffer;
  const size = 'w' in value ? 4 : 3;
  for (let copy = 1; buffer && copy <= 3; copy++) value.toArray(buffer, copy * size);
}

/** three-vrm's `update` sets each humanoid bone from a twin that has the world's axes, so the twin is posed too. */
interface Twin {
  joint: number;
  node: Object3D;
  /** twin = `before` × the bone's quaternion × `after`. */
  before: Quaternion;
  after: Quaternion;
}

function twinsOf(figure: Figure, joints: readonly number[]): Twin[] {
  const { nodes, parents } = figure;
  const byName = new Map(nodes.map((node) => [node.name, node]));
  return joints.flatMap((joint) => {
    const node = byName.get(`Normalized_${nodes[joint].name}`);
    const before = parents[joint] < 0 ? new Quaternion() : figure.rotationOf(parents[joint], new Quaternion());
    return node ? { joint, node, before, after: figure.rotationOf(joint, new Quaternion()).conjugate() } : [];
  });
}

export class Writer {
  readonly #figure: Figure;
  readonly #values: Watched[] = [];
  readonly #slots: number[] = [];
  readonly #twins: Twin[];

  /** The figure is in its rest pose. */
  constructor(figure: Figure, channels: Channels) {
    this.#figure = figure;
    this.#twins = twinsOf(figure, channels.quaternion);
    for (const property of Object.keys(SLOTS) as Property[])
      for (const joint of channels[property]) this.add(joint, property);
  }

  /** Writes one more channel from now on. */
  add(joint: number, property: Property): void {
    const value = this.#figure.nodes[joint][property];
    if (this.#values.includes(value)) return;
    if (value.fromArray !== fromMixer)
      Object.defineProperties(value, { fromArray: { value: fromMixer }, mixerBuffer: { writable: true } });
    this.#values.push(value);
    this.#slots.push(STRIDE * joint + SLOTS[property]);
  }

  write(): void {
    const { pose, nodes } = this.#figure;
    for (let at = 0; at < this.#values.length; at++) {
      const value = this.#values[at].fromArray(pose, this.#slots[at]) as Watched;
      if (value.mixerBuffer) tellMixer(value);
    }
    for (let at = 0; at < this.#twins.length; at++) {
      const { joint, node, before, after } = this.#twins[at];
      node.quaternion.multiplyQuaternions(before, nodes[joint].quaternion).multiply(after);
      // Only the top twin's position is read, as a place in the model.
      if (node.parent?.name !== 'VRMHumanoidRig') continue;
      node.position.copy(nodes[joint].position).applyMatrix4(this.#figure.above(joint));
    }
  }
}

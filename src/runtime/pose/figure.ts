import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import type { Joints } from '../../body/posed-limb.ts';

/** A pose is a flat array with so many numbers for each node: its position, its quaternion and its scale. */
export const STRIDE = 10;
export const SLOTS = { position: 0, quaternion: 3, scale: 7 } as const;
export type Property = keyof typeof SLOTS;

const [INVERSE, TOP] = [new Matrix4(), new Matrix4()];
const [POINT, SCALE] = [new Vector3(), new Vector3()];
const [LOCAL, TURN, UPRIGHT] = [new Quaternion(), new Quaternion(), new Quaternion()];

/** Brings the quaternion that starts at `slot` to unit length. */
export function normalise(pose: Float64Array, slot: number): void {
  let squares = 0;
  for (let part = slot; part < slot + 4; part++) squares += pose[part] * pose[part];
  const factor = 1 / Math.sqrt(squares);
  for (let part = slot; part < slot + 4; part++) pose[part] *= factor;
}

/** A mirror is a half turn and a scale of −1, which leaves rotations as they are. This is that half turn. */
function halfTurnIn({ x, y, z }: Vector3): Quaternion | undefined {
  const kept = [x, y, z].map((part) => Number(part * x * y * z > 0));
  return kept.includes(0) && kept.includes(1) ? new Quaternion(kept[0], kept[1], kept[2], 0) : undefined;
}

/** The nodes of a loaded character, parents first, and a pose of them. Model space is that of its scene. */
export class Figure implements Joints {
  readonly nodes: Object3D[] = [];
  /** -1 at the top. */
  readonly parents: number[];
  /** The pose that the nodes had at first, and the one that is being made. */
  readonly rest: Float64Array;
  readonly pose: Float64Array;
  /** Each node's matrix and rotation in model space, as of the last `update` that included it. */
  readonly world: Matrix4[];
  readonly #rotations: Quaternion[];
  readonly #halfTurns: (Quaternion | undefined)[];

  constructor(scene: Object3D) {
    for (const top of scene.children) top.traverse((node) => this.nodes.push(node));
    const indexes = new Map<Object3D | null, number>(this.nodes.map((node, joint) => [node, joint]));
    this.parents = this.nodes.map(({ parent }) => indexes.get(parent) ?? -1);
    this.rest = Float64Array.from(
      this.nodes.flatMap(({ position, quaternion, scale }) => [...position, ...quaternion, ...scale]),
    );
    this.pose = this.rest.slice();
    this.world = this.nodes.map(() => new Matrix4());
    this.#rotations = this.nodes.map(() => new Quaternion());
    this.#halfTurns = this.nodes.map(({ scale }) => halfTurnIn(scale));
    this.update([...this.nodes.keys()]);
  }

  /** `joints` and all above them, parents first. */
  withAncestors(joints: readonly number[]): number[] {
    const all = new Set(joints);
    for (const joint of all) if (this.parents[joint] >= 0) all.add(this.parents[joint]);
    return [...all].sort((a, b) => a - b);
  }

  /** Those of `joints` that hang from no other. */
  topsOf(joints: readonly number[]): number[] {
    const all = new Set(joints);
    return [...all].filter((joint) => this.withAncestors([joint]).every((above) => above === joint || !all.has(above)));
  }

  /** The space that a joint's own transform is in. */
  above(joint: number): Matrix4 {
    return this.parents[joint] < 0 ? TOP : this.world[this.parents[joint]];
  }

  #rotationAbove(joint: number): Quaternion {
    return this.parents[joint] < 0 ? UPRIGHT : this.#rotations[this.parents[joint]];
  }

  /** `joints` lists parents first. */
  update(joints: readonly number[]): void {
    const { pose } = this;
    for (let at = 0; at < joints.length; at++) {
      const joint = joints[at];
      const slot = STRIDE * joint;
      LOCAL.fromArray(pose, slot + SLOTS.quaternion);
      this.world[joint]
        .compose(POINT.fromArray(pose, slot), LOCAL, SCALE.fromArray(pose, slot + SLOTS.scale))
        .premultiply(this.above(joint));
      const rotation = this.#rotations[joint].multiplyQuaternions(this.#rotationAbove(joint), LOCAL);
      const halfTurn = this.#halfTurns[joint];
      if (halfTurn) rotation.multiply(halfTurn);
    }
  }

  positionOf(joint: number, target: Vector3): Vector3 {
    return target.setFromMatrixPosition(this.world[joint]);
  }

  rotationOf(joint: number, target: Quaternion): Quaternion {
    return target.copy(this.#rotations[joint]);
  }

  /** Turns a joint further, about the axes of model space. */
  rotate(joint: number, rotation: Quaternion): void {
    const above = this.#rotationAbove(joint);
    const slot = STRIDE * joint + SLOTS.quaternion;
    TURN.copy(above).conjugate().multiply(rotation).multiply(above);
    TURN.multiply(LOCAL.fromArray(this.pose, slot)).toArray(this.pose, slot);
    normalise(this.pose, slot);
  }

  setPosition(joint: number, position: Vector3): void {
    POINT.copy(position)
      .applyMatrix4(INVERSE.copy(this.above(joint)).invert())
      .toArray(this.pose, STRIDE * joint);
  }
}

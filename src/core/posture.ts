import { Matrix4, Quaternion, Vector3 } from '../math/three.ts';
import type { Attachment } from './rig.ts';
import { lineage, type Pose, positionOf, type Skeleton, type Transform, worldMatrices } from './skeleton.ts';

/** The space in which a joint's children are placed. */
interface ParentSpace {
  fromWorld: Matrix4;
  /** Its axes in the world, with any mirroring taken out: a mirror leaves rotations about them unchanged. */
  axes: Quaternion;
}

/** Scales along a joint's axes that differ by less than this share are rounding. */
const EVEN_SCALE = 1e-5;
const UNSCALED = new Vector3(1, 1, 1);

function isUneven({ x, y, z }: Vector3): boolean {
  return Math.max(Math.abs(Math.abs(y / x) - 1), Math.abs(Math.abs(z / x) - 1)) > EVEN_SCALE;
}

/** A skeleton in a base pose, with its joints hung the way anatomy hangs them. */
export class Armature {
  readonly skeleton: Skeleton;
  readonly base: Pose;
  /** World matrices in the base pose. */
  readonly world: Matrix4[];
  /** World positions in the base pose. */
  readonly origins: Vector3[];
  /** What each joint moves with: its parent, or its attachment's carrier. -1 at the top. */
  readonly carriers: number[];
  /** Whether each joint is under an uneven scale, so that it shears as it turns. */
  readonly shears: boolean[] = [];
  private readonly loads: number[][];
  private readonly carried = new Map<number, Set<number>>();
  private readonly spaces = new Map<number, ParentSpace>();

  constructor(skeleton: Skeleton, base: Pose, attachments: readonly Attachment[] = []) {
    this.skeleton = skeleton;
    this.base = base;
    this.world = worldMatrices(skeleton, base);
    this.origins = this.world.map(positionOf);
    this.carriers = skeleton.joints.map(({ parent }) => parent);
    for (const { joint, carrier } of attachments) this.carriers[joint] = carrier;
    for (const joint of skeleton.order) {
      const { parent } = skeleton.joints[joint];
      this.shears[joint] = parent >= 0 && (this.shears[parent] || isUneven(base[parent].scale));
    }
    this.loads = skeleton.joints.map(() => []);
    this.carriers.forEach((carrier, joint) => {
      this.loads[carrier]?.push(joint);
    });
  }

  /** `joint` and all that moves with it. */
  carriedBy(joint: number): ReadonlySet<number> {
    let members = this.carried.get(joint);
    if (!members) {
      members = new Set([joint]);
      for (const member of members) for (const load of this.loads[member]) members.add(load);
      this.carried.set(joint, members);
    }
    return members;
  }

  /** These joints and all their ancestors in the file, parents first. */
  withAncestors(joints: Iterable<number>): number[] {
    return [...new Set([...new Set(joints)].flatMap((joint) => lineage(this.skeleton, joint).reverse()))];
  }

  spaceOf(parent: number): ParentSpace {
    let space = this.spaces.get(parent);
    if (!space) {
      const matrix = this.world[parent] ?? new Matrix4();
      const unmirrored = matrix.clone().scale(new Vector3().setScalar(matrix.determinant() < 0 ? -1 : 1));
      const axes = new Quaternion().setFromRotationMatrix(new Matrix4().extractRotation(unmirrored)).normalize();
      space = { fromWorld: matrix.clone().invert(), axes };
      this.spaces.set(parent, space);
    }
    return space;
  }
}

/** A rigid move of the world: a point p goes to turn · p + shift. */
export interface Move {
  readonly turn: Quaternion;
  readonly shift: Vector3;
}

export const STILL: Move = { turn: new Quaternion(), shift: new Vector3() };

export const movePoint = ({ turn, shift }: Move, point: Vector3): Vector3 =>
  point.clone().applyQuaternion(turn).add(shift);

export const unmovePoint = ({ turn, shift }: Move, point: Vector3): Vector3 =>
  point.clone().sub(shift).applyQuaternion(turn.clone().conjugate());

/** The move that turns by `turn` and takes the point `from` to `to`. */
export const moveOnto = (turn: Quaternion, from: Vector3, to: Vector3): Move => ({
  turn,
  shift: from.clone().applyQuaternion(turn).negate().add(to),
});

/**
 * A pose given as world-space moves away from an armature's base pose, so that no solver meets a bone's own axes or
 * its parents' scale. A joint that has not been placed rides on its carrier. Place carriers before their loads.
 */
export class Posture {
  readonly armature: Armature;
  private readonly moves = new Map<number, Move>();

  constructor(armature: Armature) {
    this.armature = armature;
  }

  get placed(): Iterable<number> {
    return this.moves.keys();
  }

  moveOf(joint: number): Move {
    for (let at = joint; at >= 0; at = this.armature.carriers[at]) {
      const move = this.moves.get(at);
      if (move) return move;
    }
    return STILL;
  }

  positionOf(joint: number): Vector3 {
    return movePoint(this.moveOf(joint), this.armature.origins[joint]);
  }

  /** Gives a joint a world turn, and a position if it is to leave its place on its carrier. */
  place(joint: number, turn: Quaternion, position: Vector3 = this.positionOf(joint)): void {
    this.moves.set(joint, moveOnto(turn, this.armature.origins[joint], position));
  }

  /** Turns a joint further, about axes that are given in the base pose and have moved with it. */
  bend(joint: number, turn: Quaternion): void {
    this.place(joint, this.moveOf(joint).turn.clone().multiply(turn));
  }

  /** Adds the moves of `other`, whose joints have not been placed here, on top of their carriers' moves. */
  overlay(other: Posture): void {
    const carriers = [...other.placed].map((joint) => ({ joint, move: this.moveOf(joint) }));
    for (const { joint, move } of carriers) {
      this.place(joint, move.turn.clone().multiply(other.moveOf(joint).turn), movePoint(move, other.positionOf(joint)));
    }
  }

  /** A copy in which `joint` and all that it carries are `offset` farther on. */
  shifted(joint: number, offset: Vector3): Posture {
    const carried = this.armature.carriedBy(joint);
    const copy = new Posture(this.armature);
    const shift = (move: Move, placed: number): void => {
      copy.moves.set(placed, carried.has(placed) ? { turn: move.turn, shift: move.shift.clone().add(offset) } : move);
    };
    this.moves.forEach(shift);
    shift(this.moveOf(joint), joint);
    return copy;
  }

  /** The world matrices of `joints`, by joint, as an engine would work them out. */
  matricesOf(joints: readonly number[]): Matrix4[] {
    const world = new Array<Matrix4>(this.armature.world.length);
    for (const joint of joints) world[joint] ??= this.matrixOf(joint, world);
    return world;
  }

  /** A joint that shears needs its ancestors' matrices, and adds them to `known`. */
  private matrixOf(joint: number, known: Matrix4[]): Matrix4 {
    const { skeleton, shears, world } = this.armature;
    if (!shears[joint]) {
      const { shift, turn } = this.moveOf(joint);
      return new Matrix4().compose(shift, turn, UNSCALED).multiply(world[joint]);
    }
    const { parent } = skeleton.joints[joint];
    const { translation, rotation, scale } = this.localOf(joint);
    known[parent] ??= this.matrixOf(parent, known);
    return new Matrix4().compose(translation, rotation, scale).premultiply(known[parent]);
  }

  /**
   * The joint's transform under its parent in the file. It may share parts with the base pose.
   *
   * @param then One more move, for all that has been placed.
   */
  localOf(joint: number, then: Move = STILL): Transform {
    const { base, skeleton, origins } = this.armature;
    const { parent } = skeleton.joints[joint];
    let own = this.moveOf(joint);
    const parents = this.moveOf(parent);
    if (own === parents) return base[joint];
    if (parents === STILL) own = { turn: then.turn.clone().multiply(own.turn), shift: movePoint(then, own.shift) };
    const { fromWorld, axes } = this.armature.spaceOf(parent);
    const rotation = parents.turn.clone().multiply(axes).conjugate().multiply(own.turn).multiply(axes);
    return {
      translation: unmovePoint(parents, movePoint(own, origins[joint])).applyMatrix4(fromWorld),
      rotation: rotation.multiply(base[joint].rotation).normalize(),
      scale: base[joint].scale,
    };
  }
}

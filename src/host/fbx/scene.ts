import { damaged } from '../../gltf/schema.ts';
import { Matrix4 } from '../../math/three.ts';
import { memoize } from '../../support/memoize.ts';
import {
  childNamed,
  childrenNamed,
  encode,
  type FbxFile,
  type FbxRecord,
  idOf,
  int,
  numberOf,
  record,
  textOf,
  type Value,
} from './records.ts';

export interface FbxObject {
  id: bigint;
  /** `Model`, `AnimationStack`… */
  type: string;
  name: string;
  /** `LimbNode`, `Mesh`… */
  kind: string;
  record: FbxRecord;
}

interface Link {
  object: FbxObject;
  /** The parent's property that the child drives. */
  property: string;
}

/** By `TimeMode`. 0 stands for a rate that says nothing of the keys. */
const FRAME_RATES = [0, 120, 100, 60, 50, 48, 30, 30, 29.97, 29.97, 25, 24, 0, 23.976, 0, 96, 72, 59.94, 119.88];
const TICKS_PER_SECOND = { classic: 46_186_158_000, since2020: 141_120_000 };
const SCENE_ID = 0n;

export const property = (name: string, type: string, label: string, flags: string, ...values: Value[]): FbxRecord =>
  record('P', [name, type, label, flags, ...values]);

/** The values of a property that `owner` has itself. */
const ownProperty = (owner: FbxRecord | undefined, name: string): Buffer[] | undefined =>
  childNamed(owner, 'Properties70')
    ?.children?.find(({ values }) => textOf(values[0]) === name)
    ?.values.slice(4);

/** An FBX's objects and the connections between them. Changes go straight into its records. */
export class Scene {
  readonly #root: FbxRecord;
  readonly #objects = new Map<bigint | undefined, FbxObject>();
  readonly #children = new Map<bigint, Link[]>();
  readonly #parents = new Map<bigint, Link[]>();
  readonly ticksPerSecond: number;
  #lastId = 1_000_000n;

  constructor({ version, records }: FbxFile) {
    this.#root = record('', [], records);
    for (const object of this.section('Objects')) this.#index(object);
    for (const connection of this.section('Connections')) this.#link(connection);
    const flags = childNamed(childNamed(this.#root, 'FBXHeaderExtension'), 'OtherFlags');
    const definition = numberOf(childNamed(flags, 'TCDefinition')?.values[0]) ?? (version < 8000 ? 127 : 0);
    this.ticksPerSecond = TICKS_PER_SECOND[definition === 127 ? 'classic' : 'since2020'];
  }

  /** The records of a top-level list, which is added if there is none. */
  section(name: string): FbxRecord[] {
    const found = childNamed(this.#root, name) ?? record(name, []);
    if (!this.#root.children?.includes(found)) this.#root.children?.push(found);
    found.children ??= [];
    return found.children;
  }

  all(type: string): FbxObject[] {
    return [...this.#objects.values()].filter((object) => object.type === type);
  }

  childrenOf(parent: FbxObject, type: string): Link[] {
    return this.#children.get(parent.id)?.filter(({ object }) => object.type === type) ?? [];
  }

  /** The children of one type that any of `parents` has. */
  below(parents: readonly FbxObject[], type: string): FbxObject[] {
    return parents.flatMap((parent) => this.childrenOf(parent, type).map(({ object }) => object));
  }

  parentsOf(child: FbxObject, type: string): Link[] {
    return this.#parents.get(child.id)?.filter(({ object }) => object.type === type) ?? [];
  }

  /** An object's property, or else that of its type's template. */
  valuesOf({ type, record: own }: FbxObject, name: string): Buffer[] {
    return ownProperty(own, name) ?? ownProperty(childNamed(this.#definitionOf(type), 'PropertyTemplate'), name) ?? [];
  }

  /** Gives an object a property, in the place of any that it has by that name. */
  set({ record: own }: FbxObject, added: FbxRecord): void {
    const list = childNamed(own, 'Properties70');
    const others = list?.children?.filter(({ values }) => textOf(values[0]) !== textOf(added.values[0])) ?? [];
    if (list) list.children = [...others, added];
  }

  get frameRate(): number {
    return FRAME_RATES[this.#setting('TimeMode', 0)] || 30;
  }

  /** From the file's axes and units to glTF's. */
  get toGltf(): Matrix4 {
    const matrix = new Matrix4();
    matrix.elements.fill(0, 0, 15);
    for (const [row, axis] of ['CoordAxis', 'UpAxis', 'FrontAxis'].entries()) {
      const centimetres = this.#setting(`${axis}Sign`, 1) * this.#setting('UnitScaleFactor', 1);
      matrix.elements[4 * this.#setting(axis, row) + row] = centimetres / 100;
    }
    if (!matrix.determinant()) throw damaged('its axes or its unit make no sense');
    return matrix;
  }

  /** `label` is the word for its type within its name. */
  add(type: string, label: string, name: string, kind: string, children: FbxRecord[]): FbxObject {
    while (this.#objects.has(++this.#lastId));
    const added = record(type, [this.#lastId, `${name}\0\x01${label}`, kind], children);
    this.section('Objects').push(added);
    this.#count(type, 1);
    return this.#index(added);
  }

  /** With no `parent`, to the scene. */
  connect(child: FbxObject, parent?: FbxObject, driven?: string): void {
    const connection = record('C', [
      driven ? 'OP' : 'OO',
      child.id,
      parent?.id ?? SCENE_ID,
      ...(driven ? [driven] : []),
    ]);
    this.section('Connections').push(connection);
    this.#link(connection);
  }

  /** Moves a model from under one model, or the scene, to under another. */
  reparent(child: FbxObject, from: FbxObject | undefined, to: FbxObject): void {
    for (const { values } of this.section('Connections'))
      if (idOf(values[1]) === child.id && idOf(values[2]) === (from?.id ?? SCENE_ID)) values[2] = encode(to.id);
    const others = this.#parents.get(child.id)?.filter(({ object }) => object.id !== from?.id) ?? [];
    this.#parents.set(child.id, [...others, { object: to, property: '' }]);
  }

  remove(objects: readonly FbxObject[]): void {
    const ids = new Set<bigint | undefined>(objects.map(({ id }) => id));
    for (const { id, type } of objects) if (this.#objects.delete(id)) this.#count(type, -1);
    this.drop('Objects', ({ values }) => ids.has(idOf(values[0])));
    this.drop('Connections', ({ values }) => ids.has(idOf(values[1])) || ids.has(idOf(values[2])));
  }

  drop(section: string, isDropped: (member: FbxRecord) => boolean): void {
    const list = childNamed(this.#root, section);
    if (list) list.children = list.children?.filter((member) => !isDropped(member));
  }

  #index(found: FbxRecord): FbxObject {
    const [id, name, kind] = found.values;
    const object = {
      id: idOf(id) ?? SCENE_ID,
      type: found.name,
      name: textOf(name).split('\0')[0],
      kind: textOf(kind),
      record: found,
    };
    if (object.id !== SCENE_ID) this.#objects.set(object.id, object);
    return object;
  }

  #link({ values }: FbxRecord): void {
    const [child, parent] = [values[1], values[2]].map((id) => this.#objects.get(idOf(id)));
    if (!child || !parent) return;
    memoize(this.#children, parent.id, () => []).push({ object: child, property: textOf(values[3]) });
    memoize(this.#parents, child.id, () => []).push({ object: parent, property: textOf(values[3]) });
  }

  #setting(name: string, otherwise: number): number {
    return numberOf(ownProperty(childNamed(this.#root, 'GlobalSettings'), name)?.[0]) ?? otherwise;
  }

  #definitionOf(type: string): FbxRecord | undefined {
    const types = childrenNamed(childNamed(this.#root, 'Definitions'), 'ObjectType');
    return types.find(({ values }) => textOf(values[0]) === type);
  }

  /** Autodesk's reader takes only the types that the file declares. */
  #count(type: string, change: number): void {
    if (!this.#definitionOf(type))
      this.section('Definitions').push(record('ObjectType', [type], [record('Count', [int(0)])]));
    for (const owner of [childNamed(this.#root, 'Definitions'), this.#definitionOf(type)]) {
      const count = childNamed(owner, 'Count');
      if (count) count.values = [int(((numberOf(count.values[0]) ?? 0) + change) | 0)];
    }
  }
}

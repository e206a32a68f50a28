import { BufferGeometry, Float32BufferAttribute, Points, PointsMaterial, type Vector3 } from 'three';
import { range } from '../../math/scalar.ts';
import { seededShare } from '../../math/seeded.ts';

const COUNT = 240;
/** The side of the box that they fill, and the size of each, as shares of the character's size. */
const [BOX, SIZE] = [6, 0.05];

/** Specks in the water or the air, which show that a character with no floor under it is getting somewhere. */
export class Motes extends Points {
  readonly #side: number;
  readonly #homes: number[];

  constructor(size: number) {
    super(new BufferGeometry(), new PointsMaterial({ color: 0x9fb0c6, size: SIZE * size }));
    this.#side = BOX * size;
    this.#homes = range(3 * COUNT, (at) => this.#side * seededShare(0, `mote ${at}`));
    this.geometry.setAttribute('position', new Float32BufferAttribute(this.#homes, 3));
    this.frustumCulled = false;
  }

  /** Each keeps its place in the world, until it falls out of the box and comes in at the other side. */
  follow(focus: Vector3): void {
    const { position } = this.geometry.attributes;
    this.#homes.forEach((home, at) => {
      position.array[at] = home + this.#side * Math.round((focus.getComponent(at % 3) - home) / this.#side);
    });
    position.needsUpdate = true;
  }
}

import { BoxGeometry, Group, Mesh, MeshLambertMaterial, Vector3 } from 'three';
import type { Ground } from '../../core/ground.ts';
import { lerp, radians, range } from '../../math/scalar.ts';
import { UP } from '../../math/vector.ts';
import type { PageData } from '../page/data.ts';

/** A box on the floor, in the playground's space: +Z is the way that the character faces at first, and +X its left. */
interface Block {
  x: [number, number];
  z: [number, number];
  /** Of its top at the near end and at the far one. */
  heights: [number, number];
  colour: number;
}

/** As shares of the height of the character's middle: for a person, stairs of 16 by 30 cm. */
const STEP = { riser: 0.18, tread: 0.34 };
const STEPS = 6;
const RAMP = radians(15);
/** What rises by more than this many risers stops the character. */
const HIGHEST_STEP = 1.5;
/** As shares of the character's size. The way straight ahead is left clear. */
const [START, CLEAR, LANE] = [1.6, 0.6, 1.1];
/** How near its middle may come to a wall. A body is long if its size is well over twice the height of its middle. */
const RADIUS = { upright: 0.2, long: 0.45 };

/** A flight of stairs and a ramp up to one landing, on the left, and a wall on the right. */
function blocksFor(size: number, height: number): Block[] {
  const [riser, tread] = [STEP.riser * height, STEP.tread * height];
  const top = STEPS * riser;
  const [near, inner, middle, outer] = [START, CLEAR, CLEAR + LANE, CLEAR + 2 * LANE].map((share) => share * size);
  const landing = near + Math.max(top / Math.tan(RAMP), STEPS * tread);
  const stairs = range(STEPS - 1, (step): Block => {
    const from = landing - (STEPS - 1 - step) * tread;
    const level = (step + 1) * riser;
    return { x: [inner, middle], z: [from, from + tread], heights: [level, level], colour: 0xf0c9a8 };
  });
  return [
    ...stairs,
    { x: [middle, outer], z: [near, landing], heights: [0, top], colour: 0xb9cfa8 },
    { x: [inner, outer], z: [landing, landing + 1.5 * size], heights: [top, top], colour: 0xe8dcc8 },
    { x: [-outer, -inner], z: [landing, landing + 0.3 * size], heights: [2 * height, 2 * height], colour: 0x9fb2d0 },
  ];
}

function meshOf({ x, z, heights, colour }: Block): Mesh {
  const geometry = new BoxGeometry();
  const { position } = geometry.attributes;
  for (let at = 0; at < position.count; at++) {
    const [side, isTop, end] = [position.getX(at), position.getY(at), position.getZ(at)].map((value) => +(value > 0));
    position.setXYZ(at, x[side], isTop * heights[end], z[end]);
  }
  geometry.computeVertexNormals();
  return Object.assign(new Mesh(geometry, new MeshLambertMaterial({ color: colour })), { receiveShadow: true });
}

/** Things to drive over and into, sized to the character. */
export class Playground extends Group implements Ground {
  /** The most that the character steps up or down. */
  readonly highestStep: number;
  readonly #blocks: Block[];
  readonly #heading: number;
  readonly #radius: number;

  constructor({ size, floor, centre, forward }: Pick<PageData, 'size' | 'floor' | 'centre' | 'forward'>) {
    super();
    const height = centre[1] - floor;
    this.#blocks = blocksFor(size, height);
    this.#heading = Math.atan2(forward[0], forward[2]);
    this.highestStep = HIGHEST_STEP * STEP.riser * height;
    this.#radius = (size > 2.5 * height ? RADIUS.long : RADIUS.upright) * size;
    this.position.set(centre[0], floor, centre[2]);
    this.quaternion.setFromAxisAngle(UP, this.#heading);
    this.add(...this.#blocks.map(meshOf));
  }

  #local(x: number, z: number): Vector3 {
    return new Vector3(x, 0, z).sub(this.position).applyAxisAngle(UP, -this.#heading);
  }

  heightAt(worldX: number, worldZ: number): number {
    const { x, z } = this.#local(worldX, worldZ);
    const block = this.#blocks.find((one) => one.x[0] <= x && x <= one.x[1] && one.z[0] <= z && z <= one.z[1]);
    return this.position.y + (block ? topOf(block, z) : 0);
  }

  /** Moves a point under the character's middle, at the height of its feet, out of whatever is too high to step on. */
  keepClear(feet: Vector3): Vector3 {
    const point = this.#local(feet.x, feet.z).setY(0);
    for (const block of this.#blocks) {
      const nearest = point
        .clone()
        .clamp(new Vector3(block.x[0], 0, block.z[0]), new Vector3(block.x[1], 0, block.z[1]));
      const away = point.clone().sub(nearest);
      // Stairs rise by a riser for each tread that is within reach.
      const allowed = feet.y - this.position.y + this.highestStep + (away.length() * STEP.riser) / STEP.tread;
      if (away.length() < this.#radius && topOf(block, nearest.z) > allowed)
        point.copy(nearest).add(away.setLength(this.#radius));
    }
    return point.applyAxisAngle(UP, this.#heading).add(this.position).setY(feet.y);
  }

  /** What is left of a level `way` from `feet`, if it stops at walls and slides along them. */
  slide(feet: Vector3, way: Vector3): Vector3 {
    const steps = Math.ceil((2 * way.length()) / this.#radius);
    let end = feet.clone();
    for (let step = 0; step < steps; step++) {
      end = this.keepClear(end.addScaledVector(way, 1 / steps));
      end.y = Math.max(feet.y, this.heightAt(end.x, end.z));
    }
    return end.sub(feet).setY(0);
  }
}

const topOf = ({ z: [near, far], heights }: Block, z: number): number => lerp(...heights, (z - near) / (far - near));

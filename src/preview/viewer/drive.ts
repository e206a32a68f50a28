import { Matrix4, type Object3D, type Vector2, Vector3 } from 'three';
import { degrees, radians } from '../../math/scalar.ts';
import { UP } from '../../math/vector.ts';
import { Locomotion, type PlayingClip } from '../../runtime/index.ts';
import type { PageData } from '../page/data.ts';
import type { Course } from './course.ts';
import { type Footprints, type Print, TRAIL } from './footprints.ts';
import { type Moment, stepsOf } from './playback.ts';
import type { Stage } from './stage.ts';

export interface DriveInput {
  /** The way that the camera looks, in radians to the left of the way that the character faced at first. */
  heading: number;
  /** To the right and ahead, within the unit circle. */
  move: Vector2;
  /** −1 to 1, to the left. */
  turn: number;
  gait: string;
  hurries: boolean;
  jump: boolean;
  /** Whether it faces the camera's way as it moves, rather than the way that it goes. */
  strafes: boolean;
  /** Seconds. */
  response: number;
}

/** Radians a second. */
const STEERING = radians(110);
const NEGLIGIBLE = 0.005;

export const isDrivable = ({ clips }: Pick<PageData, 'clips'>): boolean =>
  clips.some(
    ({ gait, loop, ground, travel }) =>
      gait &&
      gait !== 'placed' &&
      loop &&
      ground !== 'terrain' &&
      (ground === 'none' || !ground.some(Boolean)) &&
      !travel.turnRate &&
      travel.velocity.some(Boolean),
  );

const yawOf = ({ quaternion: { y, w } }: Object3D): number => 2 * Math.atan2(y, w);

/** The character under the controller that games get, steered relative to the camera's heading. */
export class Drive {
  readonly #data: PageData;
  readonly #hero: Locomotion;
  readonly #footprints: Footprints;
  readonly #course: Course;
  readonly #rest: [Object3D, Pick<Object3D, 'position' | 'quaternion' | 'scale'>][] = [];
  #prints: Print[] = [];
  /** The yaw that a standing character has been steered to. */
  #steered?: number;
  readonly response = 0.3;

  constructor(
    { data, loaded, actor, footprints }: Pick<Stage, 'data' | 'loaded' | 'actor' | 'footprints'>,
    course: Course,
  ) {
    const { carrier, animations } = loaded;
    this.#course = course;
    this.#data = data;
    this.#footprints = footprints;
    actor.pose([], new Matrix4());
    carrier.traverse((node) => {
      const { position, quaternion, scale } = node;
      this.#rest.push([node, { position: position.clone(), quaternion: quaternion.clone(), scale: scale.clone() }]);
    });
    this.#hero = new Locomotion(
      { scene: carrier, animations: data.clips.map(({ index }) => animations[index]) },
      { ground: course },
    );
  }

  /** Puts the character back as it was found. */
  leave(): void {
    for (const [node, { position, quaternion, scale }] of this.#rest) {
      node.position.copy(position);
      node.quaternion.copy(quaternion);
      node.scale.copy(scale);
    }
  }

  /** From the slowest to the fastest. */
  get gaits(): string[] {
    return Object.keys(this.#hero.speeds);
  }

  /** World units per second. */
  get speed(): number {
    return this.#hero.velocity.length();
  }

  /** Each clip's weight in the pose. */
  get playing(): [name: string, weight: number][] {
    const weights = new Map<string, number>();
    for (const { name, weight } of this.#hero.playing) weights.set(name, weight + (weights.get(name) ?? 0));
    return [...weights].filter(([, weight]) => weight > NEGLIGIBLE);
  }

  /** The next faster gait. A crouch or another style may be the next by speed, but is no way to hurry. */
  #faster(gait: string): string {
    const { speeds } = this.#hero;
    const isPlain = (name: string): boolean => name !== 'crouch' && this.#data.clips.some((clip) => clip.gait === name);
    return this.gaits.find((name) => speeds[name] > speeds[gait] && isPlain(name)) ?? gait;
  }

  /** Returns the angle by which the camera should turn, anticlockwise. */
  advance(seconds: number, input: DriveInput): number {
    const { move, turn, jump, strafes } = input;
    const hero = this.#hero;
    const way = (angle: number): Vector3 => new Vector3(...this.#data.forward).applyAxisAngle(UP, angle);
    const gait = input.hurries ? this.#faster(input.gait) : input.gait;
    const swing = STEERING * turn * seconds;
    const heading = input.heading + swing;
    const before = hero.playing;
    if (move.length()) {
      const clockwise = Math.atan2(move.x, move.y);
      const speed = move.length() * hero.speedAt(gait, strafes ? degrees(clockwise) : 0);
      const velocity = way(heading - clockwise).setLength(speed);
      this.#steered = undefined;
      hero.update(seconds, { velocity, facing: strafes ? way(heading) : undefined, gait, jump });
    } else {
      // Only the keys turn a standing character, so that the mouse can look at it from the front.
      if (turn) this.#steered = (this.#steered ?? yawOf(hero.object)) + swing;
      hero.update(seconds, { facing: this.#steered === undefined ? undefined : way(this.#steered), gait, jump });
    }
    hero.object.updateMatrixWorld(true);
    const feet = new Vector3(...this.#data.centre).setY(this.#data.floor).applyMatrix4(hero.object.matrix);
    hero.object.position.add(this.#course.keepClear(feet).sub(feet));
    hero.object.updateMatrixWorld(true);
    this.#stamp(before);
    return swing;
  }

  #stamp(before: readonly PlayingClip[]): void {
    const [leader] = this.#hero.playing.sort((a, b) => b.weight - a.weight);
    const clip = this.#data.clips.find(({ name }) => name === leader.name);
    const earlier = before.find(({ name }) => name === leader.name)?.time;
    if (!clip || earlier === undefined || clip.gait?.endsWith('idle')) return;
    const later = leader.time < earlier ? leader.time + clip.duration : leader.time;
    for (const { leg, middle } of stepsOf(clip)) {
      if (Math.floor((later - middle) / clip.duration) === Math.floor((earlier - middle) / clip.duration)) continue;
      this.#prints = [
        ...this.#prints.slice(-TRAIL * this.#data.legs.length),
        ...this.#footprints.under(leg, this.#course),
      ];
    }
  }

  show(): Moment {
    return { focus: new Vector3(...this.#data.centre).applyMatrix4(this.#hero.object.matrix), prints: this.#prints };
  }
}

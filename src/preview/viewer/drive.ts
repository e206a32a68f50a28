import { type Object3D, type Vector2, Vector3 } from 'three';
import { isForeign } from '../../graph/graph.ts';
import { degrees, radians, wrap } from '../../math/scalar.ts';
import { UP } from '../../math/vector.ts';
import { Locomotion, type LocomotionInput, type PlayingClip } from '../../runtime/index.ts';
import type { PageData } from '../page/data.ts';
import { type Footprints, type Print, TRAIL } from './footprints.ts';
import { type Moment, stepsOf } from './playback.ts';
import type { Playground } from './playground.ts';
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
/** Seconds. In a longer step a sprint would pass through a wall. */
const LONGEST_STEP = 1 / 60;
/** In heights of the character's middle, which for a person is about a metre: gravity, and where a flier cruises. */
const [GRAVITY, CRUISE] = [10, 3];
const NEGLIGIBLE = 0.005;

export const isDrivable = ({ clips }: Pick<PageData, 'clips'>): boolean =>
  clips.some(
    ({ gait, loop, ground, travel }) =>
      gait &&
      !isForeign(gait) &&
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
  /** None for what only swims or flies. */
  readonly #playground?: Playground;
  readonly #rest: [Object3D, Pick<Object3D, 'position' | 'quaternion' | 'scale'>][] = [];
  #prints: Print[] = [];
  /** The yaw that a standing character has been steered to. */
  #steered?: number;
  /** Units a second downwards, while it falls from a ledge. */
  #fall?: number;

  constructor(
    { data, loaded, actor, footprints }: Pick<Stage, 'data' | 'loaded' | 'actor' | 'footprints'>,
    playground?: Playground,
  ) {
    const { carrier, animations } = loaded;
    this.#playground = playground;
    this.#data = data;
    this.#footprints = footprints;
    actor.pose();
    carrier.traverse((node) => {
      const { position, quaternion, scale } = node;
      this.#rest.push([node, { position: position.clone(), quaternion: quaternion.clone(), scale: scale.clone() }]);
    });
    this.#hero = new Locomotion(
      { scene: carrier, animations: data.clips.map(({ index }) => animations[index]) },
      { ground: playground },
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

  get response(): number {
    return this.#hero.response;
  }

  /** Of its travel, in degrees clockwise from the way that it faced at first. */
  get heading(): number {
    const { x, z } = this.#hero.velocity;
    const [forwardX, , forwardZ] = this.#data.forward;
    return wrap(degrees(Math.atan2(forwardX, forwardZ) - Math.atan2(x, z)), 360);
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

  #isAloft(gait: string): boolean {
    return this.#data.clips.some((clip) => clip.gait === gait && clip.ground === 'none');
  }

  /** The point under its middle, level with its soles. */
  get #feet(): Vector3 {
    const { object } = this.#hero;
    object.updateMatrix();
    return new Vector3(...this.#data.centre).setY(this.#data.floor).applyMatrix4(object.matrix);
  }

  /** The next faster gait. A crouch or another style may be the next by speed, but is no way to hurry. */
  #faster(gait: string): string {
    const { speeds } = this.#hero;
    const isPlain = (name: string): boolean =>
      name !== 'crouch' &&
      this.#isAloft(name) === this.#isAloft(gait) &&
      this.#data.clips.some((clip) => clip.gait === name);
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
    const clockwise = Math.atan2(move.x, move.y);
    const speed = move.length() * hero.speedAt(gait, strafes ? degrees(clockwise) : 0);
    const velocity = way(heading - clockwise).setLength(speed);
    // Only the keys turn a standing character, so that the mouse can look at it from the front.
    if (speed) this.#steered = undefined;
    else if (turn) this.#steered = (this.#steered ?? yawOf(hero.object)) + swing;
    const yaw = speed && strafes ? heading : this.#steered;
    const facing = yaw === undefined ? undefined : way(yaw);

    const before = hero.playing;
    if (input.response !== hero.response) hero.response = input.response;
    const steps = Math.ceil(seconds / LONGEST_STEP - 1e-6);
    for (let step = 0; step < steps; step++) this.#step(seconds / steps, { velocity, facing, gait, jump });
    hero.object.updateMatrixWorld(true);
    this.#stamp(before);
    return swing;
  }

  /** A game's physics in little: walls stop the character, and it falls from ledges. */
  #step(seconds: number, input: LocomotionInput & { velocity: Vector3; gait: string }): void {
    const [hero, playground, from] = [this.#hero, this.#playground, this.#feet];
    if (!playground) {
      hero.update(seconds, input);
      return;
    }
    const height = this.#data.centre[1] - this.#data.floor;
    // It brakes for a wall as far ahead as it takes to stop.
    const velocity = playground
      .slide(from, input.velocity.clone().multiplyScalar(hero.response))
      .divideScalar(hero.response);
    if (this.#isAloft(input.gait)) {
      velocity.y = this.#data.floor + CRUISE * height - from.y;
      this.#fall = undefined;
    }
    hero.update(seconds, { ...input, velocity, airborne: this.#fall !== undefined });

    const moved = this.#feet;
    const to = playground.keepClear(moved.clone().setY(from.y)).setY(moved.y);
    const ground = playground.heightAt(to.x, to.z);
    if (this.#fall === undefined && from.y - moved.y > playground.highestStep) this.#fall = 0;
    if (this.#fall !== undefined) {
      this.#fall += GRAVITY * height * seconds;
      to.y = Math.max(ground, from.y - this.#fall * seconds);
      if (to.y === ground) this.#fall = undefined;
    }
    hero.object.position.add(to.sub(moved));
  }

  #stamp(before: readonly PlayingClip[]): void {
    const [leader] = this.#hero.playing.sort((a, b) => b.weight - a.weight);
    const clip = this.#data.clips.find(({ name }) => name === leader.name);
    const earlier = before.find(({ name }) => name === leader.name)?.time;
    if (!clip || !this.#playground || earlier === undefined || clip.gait?.endsWith('idle')) return;
    const later = leader.time < earlier ? leader.time + clip.duration : leader.time;
    for (const { leg, middle } of stepsOf(clip)) {
      if (Math.floor((later - middle) / clip.duration) === Math.floor((earlier - middle) / clip.duration)) continue;
      this.#prints = [
        ...this.#prints.slice(-TRAIL * this.#data.legs.length),
        ...this.#footprints.under(leg, this.#playground),
      ];
    }
  }

  show(): Moment {
    return { focus: new Vector3(...this.#data.centre).applyMatrix4(this.#hero.object.matrix), prints: this.#prints };
  }
}

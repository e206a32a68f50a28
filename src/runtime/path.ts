import { Vector3 } from 'three';
import type { Move } from '../graph/graph.ts';
import { clamp, radians } from '../math/scalar.ts';
import { turnLevel } from '../math/vector.ts';

/** Where a one-shot clip takes the character, read at one moment after another. Vectors are in model space. */
export class Path {
  /** The length of all of it, and the radians that it turns to the left. */
  readonly length: number;
  readonly angle: number;
  /** At the moment that was last read: the distance gone, the turn made and its rate, and as the body then faces, its velocity and the way to its end. */
  gone = 0;
  turned = 0;
  spin = 0;
  readonly velocity = new Vector3();
  readonly toEnd = new Vector3();
  /** Set by `seek`. */
  found = 0;
  readonly #distance: readonly number[];
  readonly #turns: number[];
  readonly #places: Vector3[];
  readonly #interval: number;

  /** @param forward Radians from +Z to the way that the character faces. */
  constructor({ travel, distance, duration }: Pick<Move, 'travel' | 'distance' | 'duration'>, forward: number) {
    this.#distance = distance;
    this.#turns = travel.map(([, , turn]) => radians(turn));
    this.#places = travel.map(([right, ahead]) => turnLevel(new Vector3(-right, 0, ahead), forward));
    this.#interval = duration / (travel.length - 1);
    this.length = distance[distance.length - 1];
    this.angle = this.#turns[travel.length - 1];
  }

  read({ time }: { time: number }): this {
    const places = this.#places;
    const along = clamp(time / this.#interval, 0, places.length - 1);
    const at = Math.min(Math.floor(along), places.length - 2);
    const share = along - at;
    this.gone = this.#distance[at] + share * (this.#distance[at + 1] - this.#distance[at]);
    this.turned = this.#turns[at] + share * (this.#turns[at + 1] - this.#turns[at]);
    this.spin = (this.#turns[at + 1] - this.#turns[at]) / this.#interval;
    this.velocity.subVectors(places[at + 1], places[at]);
    this.toEnd.subVectors(places[places.length - 1], places[at]).addScaledVector(this.velocity, -share);
    turnLevel(this.velocity.divideScalar(this.#interval), -this.turned);
    turnLevel(this.toEnd, -this.turned);
    return this;
  }

  /** Distance matching: sets `found` to the first time at which the clip has gone so far. */
  seek({ gone }: { gone: number }): this {
    const distance = this.#distance;
    let at = 0;
    while (at < distance.length - 2 && distance[at + 1] < gone) at++;
    this.found = this.#interval * (at + clamp((gone - distance[at]) / (distance[at + 1] - distance[at]) || 0, 0, 1));
    return this;
  }
}

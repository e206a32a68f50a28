import { Vector3 } from 'three';
import { Inertializer } from '../springs.ts';
import type { Blend } from './blend.ts';
import type { BoundClip } from './bound-clip.ts';
import { type Figure, normalise, type Property, SLOTS, STRIDE } from './figure.ts';

/** The joints whose position, quaternion and scale the controller sets. */
export type Channels = Record<Property, number[]>;

export function channelsOf(clips: readonly BoundClip[], also: Partial<Channels>): Channels {
  const curves = clips.flatMap((clip) => clip.curves);
  const jointsOf = (wanted: Property): number[] => [
    ...new Set([
      ...curves.filter(({ property }) => property === wanted).map(({ joint }) => joint),
      ...(also[wanted] ?? []),
    ]),
  ];
  return { position: jointsOf('position'), quaternion: jointsOf('quaternion'), scale: jointsOf('scale') };
}

const POINT = new Vector3();

/** Blends clips into the figure's pose, and inertializes it where the clips are switched. */
export class Poser {
  readonly #figure: Figure;
  /** Where each quaternion and each vector starts in a pose. */
  readonly #quaternions: Uint32Array;
  readonly #vectors: Uint32Array;
  /** For the joints that carry the body: where each position starts, and the way down in its space. */
  readonly #tops: { slot: number; down: Vector3 }[];
  readonly #sampled: Float64Array;
  readonly #inertializer: Inertializer;

  /** @param response Seconds in which a switch is nine tenths done. */
  constructor(figure: Figure, channels: Channels, tops: readonly number[], response: number) {
    const startsOf = (property: Property): number[] =>
      channels[property].map((joint) => STRIDE * joint + SLOTS[property]);
    this.#figure = figure;
    this.#quaternions = Uint32Array.from(startsOf('quaternion'));
    this.#vectors = Uint32Array.from([...startsOf('position'), ...startsOf('scale')]);
    this.#tops = tops.map((joint) => ({
      slot: STRIDE * joint,
      down: new Vector3(0, -1, 0).applyMatrix4(figure.above(joint).clone().setPosition(0, 0, 0).invert()),
    }));
    this.#sampled = figure.rest.slice();
    this.#inertializer = new Inertializer(figure.rest.length, response, [
      ...[...this.#quaternions].flatMap((slot) => [slot, slot + 1, slot + 2, slot + 3]),
      ...[...this.#vectors].flatMap((slot) => [slot, slot + 1, slot + 2]),
    ]);
    this.#inertializer.shown.set(figure.rest);
    this.#inertializer.source.set(figure.rest);
  }

  pose(blend: Blend, frame: { isSwitched: boolean; slowness: number; seconds: number }): void {
    const { pose, rest } = this.#figure;
    const last = frame.isSwitched ? this.#inertializer.shown : this.#inertializer.source;
    const sampled = this.#sampled;
    const quaternions = this.#quaternions;
    const vectors = this.#vectors;
    for (let at = 0; at < blend.count; at++) {
      const layer = blend.layers[at];
      const { weight } = layer;
      const kept = at ? 1 : 0;
      if (at && !weight) continue;
      sampled.set(rest);
      layer.clip.sample(layer, sampled);
      for (let i = 0; i < quaternions.length; i++) {
        const slot = quaternions[i];
        // q and −q are one rotation. Sums and differences need the one that is nearer to the last pose.
        let dot = 0;
        for (let part = slot; part < slot + 4; part++) dot += sampled[part] * last[part];
        const signed = dot < 0 ? -weight : weight;
        for (let part = slot; part < slot + 4; part++) pose[part] = kept * pose[part] + signed * sampled[part];
      }
      for (let i = 0; i < vectors.length; i++)
        for (let part = vectors[i]; part < vectors[i] + 3; part++)
          pose[part] = kept * pose[part] + weight * sampled[part];
    }
    for (let at = 0; blend.drop && at < this.#tops.length; at++) {
      const { slot, down } = this.#tops[at];
      POINT.fromArray(pose, slot).addScaledVector(down, blend.drop).toArray(pose, slot);
    }
    if (frame.isSwitched) this.#inertializer.switch(frame.slowness);
    this.#inertializer.apply(pose, frame);
    for (let i = 0; i < quaternions.length; i++) normalise(pose, quaternions[i]);
  }
}

import {
  type AnimationClip,
  type Interpolant,
  LinearInterpolant,
  type Mesh,
  type Object3D,
  PropertyBinding,
  Quaternion,
  QuaternionLinearInterpolant,
  Vector3,
} from 'three';
import type { ClipMetadata } from '../core/clip.ts';
import { travelOf } from '../core/travel.ts';
import type { Graph } from '../graph/graph.ts';
import { pathOf } from '../graph/moves.ts';
import { clamp, radians, smoothstep } from '../math/scalar.ts';
import { Path } from './path.ts';
import { BoundClip } from './pose/bound-clip.ts';
import { type Figure, type Property, SLOTS, STRIDE } from './pose/figure.ts';

export interface PlayOptions {
  /** The part of the body that it plays on: `upper-body`, `arms`, `head`, `tail`, or joints by name. Default: all of it. */
  mask?: string | readonly string[];
  /** `once` (default) fades out at its end, `repeat` loops, and `hold` keeps its last pose. */
  end?: 'once' | 'repeat' | 'hold';
  /** Seconds to fade in and out. Default 0.12. */
  fade?: number;
  /** Seconds of the clip in a second. Default 1. */
  speed?: number;
}

/** A clip that `play` has begun. */
export interface PlayedAction {
  readonly name: string;
  /** Seconds into the clip. */
  readonly time: number;
  readonly weight: number;
  /** Whether it has faded out. */
  readonly isDone: boolean;
  /** Fades it out. */
  stop(): void;
}

interface Curve {
  joint: number;
  property: Property;
  interpolant: Interpolant;
}

const [ROTATION, OWN, ABOVE] = [new Quaternion(), new Quaternion(), new Quaternion()];

/** Takes the travel of one of our clips out of its curves. Left there, it would carry the body off its object and back. */
function putInPlace(curves: Curve[], clip: BoundClip, metadata: ClipMetadata, figure: Figure): void {
  for (const { joint, property, times, values, size } of clip.takeOut(travelOf(metadata), figure)) {
    const interpolant = new (size === 4 ? QuaternionLinearInterpolant : LinearInterpolant)(times, values, size);
    const at = curves.findIndex((curve) => curve.joint === joint && curve.property === property);
    curves[at < 0 ? curves.length : at] = { joint, property, interpolant };
  }
}

/** Lays any clip over the figure's pose. It samples by three.js's interpolants, since an artist's keys may be of any kind. */
export class Action implements PlayedAction {
  readonly name: string;
  time = 0;
  weight = 0;
  isStopped = false;
  readonly #speed: number;
  /** What it writes. */
  readonly curves: Curve[];
  /** Whether it takes the legs' place; and if it `travels`, the velocity and the radians a second that it now gives the character. */
  readonly isWhole: boolean;
  readonly velocity = new Vector3();
  spin = 0;
  readonly #path?: Path;
  readonly #figure: Figure;
  readonly #duration: number;
  readonly #end: NonNullable<PlayOptions['end']>;
  readonly #fade: number;
  #faded = 0;
  /** The action that takes its place. */
  #successor?: Action;
  readonly #morphs: { influences: number[]; rest: number[]; interpolant: Interpolant }[] = [];
  /** For each joint that carries the mask, those above it from the top down, and the clip's curves for their rotations. */
  readonly #lines = new Map<number, { joint: number; interpolant?: Interpolant }[]>();

  /** @param tops The joints that carry the mask, if there is one. */
  constructor(
    clip: AnimationClip,
    metadata: ClipMetadata | undefined,
    { end = 'once', fade = 0.12, speed = 1 }: PlayOptions,
    tops: readonly number[] | undefined,
    { figure, targets, graph }: { figure: Figure; targets: ReadonlyMap<string, number>; graph: Graph },
  ) {
    const { name, duration } = clip;
    [this.name, this.#duration, this.#end, this.#fade, this.#speed] = [name, duration, end, fade, speed];
    this.#figure = figure;
    this.isWhole = !tops;
    if (!tops && metadata)
      this.#path = new Path({ duration, ...pathOf({ name, duration, metadata }, graph) }, radians(graph.forward));
    const all = clip.tracks.flatMap((track) => {
      const { nodeName, propertyName } = PropertyBinding.parseTrackName(track.name);
      const joint = targets.get(nodeName) ?? -1;
      const interpolant = (track as unknown as { createInterpolant(): Interpolant }).createInterpolant();
      const influences = (figure.nodes[joint] as (Object3D & Partial<Mesh>) | undefined)?.morphTargetInfluences;
      if (propertyName === 'morphTargetInfluences' && influences?.length === interpolant.valueSize)
        this.#morphs.push({ influences, rest: [...influences], interpolant });
      return joint >= 0 && Object.hasOwn(SLOTS, propertyName)
        ? { joint, property: propertyName as Property, interpolant }
        : [];
    });
    if (metadata?.rootMotion) putInPlace(all, new BoundClip(clip, targets), metadata, figure);
    this.curves = all.filter(
      ({ joint }) => !tops || figure.withAncestors([joint]).some((above) => tops.includes(above)),
    );
    const turnOf = (joint: number): Interpolant | undefined =>
      all.find((curve) => curve.joint === joint && curve.property === 'quaternion')?.interpolant;
    for (const top of tops ?? []) {
      const line = figure.withAncestors([top]).slice(0, -1);
      // A clip for the arms alone says nothing of how the body under them is turned.
      if (line.some(turnOf))
        this.#lines.set(
          top,
          line.map((joint) => ({ joint, interpolant: turnOf(joint) })),
        );
    }
  }

  get travels(): boolean {
    return this.#path !== undefined;
  }

  get isDone(): boolean {
    return this.isStopped && !this.weight;
  }

  stop(): void {
    this.isStopped = true;
  }

  /** It keeps its weight until `next` covers it, so that the legs' own pose does not show between the two. */
  giveWayTo(next: Action): void {
    // What a whole clip does with the legs goes on under one that has a mask.
    if (!this.isWhole || next.isWhole) this.#successor ??= next;
  }

  advance({ seconds }: { seconds: number }): void {
    const duration = this.#duration;
    this.time += this.#speed * seconds;
    this.time = this.#end === 'repeat' ? this.time % duration || 0 : Math.min(this.time, duration);
    if (this.#end === 'once' && this.#faded >= 1 && duration - this.time <= this.#fade * this.#speed) this.stop();
    if (this.#successor && (this.#successor.weight >= 1 || this.#successor.isStopped)) this.stop();
    this.#faded = clamp(this.#faded + (this.isStopped ? -seconds : seconds) / this.#fade, 0, 1);
    this.weight = smoothstep(0, 1, this.#faded);
    if (!this.#path) return;
    // A pose that is held goes nowhere.
    const pace = this.time < duration ? this.#speed : 0;
    this.velocity.copy(this.#path.read(this).velocity).multiplyScalar(pace);
    this.spin = pace * this.#path.spin;
  }

  /** Turns `ROTATION` so that the mask faces as it does in the clip, however the legs have turned the hips. */
  #keepFacing(line: readonly { joint: number; interpolant?: Interpolant }[]): void {
    const { pose, rest } = this.#figure;
    ABOVE.identity();
    for (let at = line.length - 1; at >= 0; at--) {
      const { joint, interpolant } = line[at];
      const slot = STRIDE * joint + SLOTS.quaternion;
      ROTATION.premultiply(interpolant ? OWN.fromArray(interpolant.evaluate(this.time)) : OWN.fromArray(rest, slot));
      ABOVE.premultiply(OWN.fromArray(pose, slot));
    }
    ROTATION.premultiply(ABOVE.conjugate());
  }

  /** Lays it over the figure's pose, by `weight`. */
  apply({ weight }: { weight: number } = this): void {
    const { pose } = this.#figure;
    const { curves, time } = this;
    for (let at = 0; at < curves.length; at++) {
      const { joint, property, interpolant } = curves[at];
      const slot = STRIDE * joint + SLOTS[property];
      const values = interpolant.evaluate(time);
      if (property === 'quaternion') {
        const line = this.#lines.get(joint);
        ROTATION.fromArray(values);
        if (line) this.#keepFacing(line);
        OWN.fromArray(pose, slot).slerp(ROTATION.normalize(), weight).toArray(pose, slot);
      } else for (let part = 0; part < 3; part++) pose[slot + part] += weight * (values[part] - pose[slot + part]);
    }
    for (let at = 0; at < this.#morphs.length; at++) {
      const { influences, rest, interpolant } = this.#morphs[at];
      const values = interpolant.evaluate(time);
      for (let i = 0; i < rest.length; i++) influences[i] = rest[i] + weight * (values[i] - rest[i]);
    }
  }
}

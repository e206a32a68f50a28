import {
  type AnimationAction,
  AnimationClip,
  AnimationMixer,
  LoopOnce,
  Matrix4,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from 'three';
import type { Clip } from '../../core/clip.ts';
import type { PageClip } from '../page/data.ts';
import type { Loaded } from './load.ts';

const PROPERTIES = { translation: 'position', rotation: 'quaternion', scale: 'scale' };

/** The character, posed by three.js's own mixer as a game would pose it. */
export class Actor {
  readonly #loaded: Loaded;
  readonly #mixer: AnimationMixer;
  /** The index after the file's own animations. */
  readonly #spare: number;
  #playing?: AnimationAction;

  constructor(loaded: Loaded) {
    this.#loaded = loaded;
    this.#mixer = new AnimationMixer(loaded.carrier);
    this.#spare = loaded.animations.length;
  }

  /** Takes a clip that has just been baked, in the place of the last such. Gives its index among the animations. */
  adopt({ name, duration, tracks }: Clip): number {
    const { animations, nodes } = this.#loaded;
    this.#playing?.stop();
    this.#playing = undefined;
    if (animations[this.#spare]) this.#mixer.uncacheClip(animations[this.#spare]);
    const keyed = tracks.map(({ joint, path, times, values }) => {
      const Track = path === 'rotation' ? QuaternionKeyframeTrack : VectorKeyframeTrack;
      return new Track(`${nodes[joint].uuid}.${PROPERTIES[path]}`, times, values);
    });
    animations[this.#spare] = new AnimationClip(name, duration, keyed);
    return this.#spare;
  }

  /** Poses it `time` seconds into a clip, or with none as the file has it. */
  pose(place = new Matrix4(), clip?: PageClip, time = 0): void {
    const action = clip && this.#mixer.clipAction(this.#loaded.animations[clip.index]);
    if (action !== this.#playing) this.#playing?.stop();
    this.#playing = action;
    if (action) action.setLoop(LoopOnce, 1).play().time = clip.start + time;
    this.#mixer.update(0);
    this.#loaded.carrier.matrix.copy(place);
    this.#loaded.carrier.updateMatrixWorld(true);
  }
}

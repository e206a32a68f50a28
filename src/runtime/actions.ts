import { type AnimationClip, Vector3 } from 'three';
import { type SkinPoint, writePoints } from '../core/skinning.ts';
import { lerp } from '../math/scalar.ts';
import { GaitbakeError } from '../support/error.ts';
import { didYouMean } from '../support/suggest.ts';
import { Action, type PlayOptions } from './action.ts';
import type { BoundCharacter } from './character.ts';
import { jointNamed } from './pose/find-nodes.ts';

const WHOLLY = { weight: 1 };
const POINT = new Vector3();

/** The clips that `play` has laid over the character, the latest last. */
export class Actions {
  readonly playing: Action[] = [];
  readonly #character: BoundCharacter;
  /** Room for a pose, and for the points of all the soles. */
  readonly #kept: Float64Array;
  readonly #soles: SkinPoint[];
  readonly #points: Float64Array;

  constructor(character: BoundCharacter) {
    this.#character = character;
    this.#kept = character.figure.pose.slice();
    this.#soles = character.anatomy.legs.flatMap(({ sole }) => sole);
    this.#points = new Float64Array(3 * this.#soles.length);
  }

  /** The one that has taken the legs' place, until it is stopped. */
  get whole(): Action | undefined {
    const { playing } = this;
    for (let at = playing.length - 1; at >= 0; at--)
      if (playing[at].isWhole && !playing[at].isStopped) return playing[at];
    return undefined;
  }

  #clipNamed(name: string): AnimationClip {
    const { animations } = this.#character;
    const clip = animations.find((each) => each.name === name);
    if (clip) return clip;
    const names = animations.map((each) => each.name);
    throw new GaitbakeError(`there is no clip "${name}"`, didYouMean(name, names));
  }

  #jointsOf(name: string): number[] {
    const { graph, found, figure } = this.#character;
    const masks = graph.body?.masks ?? {};
    const joints = Object.hasOwn(masks, name) ? masks[name].map((at) => found[at]) : [jointNamed(figure, name)];
    if (joints.length && !joints.includes(-1)) return joints;
    const parts = Object.keys(masks).filter((part) => masks[part].length);
    throw new GaitbakeError(
      `this character has no "${name}" to mask`,
      graph.body
        ? `Give a joint's name, or one of: ${parts.join(', ')}.`
        : "Give a joint's name, or bake the file again.",
    );
  }

  /** An earlier action on any of the same joints fades out under the new one. */
  play(wanted: string | AnimationClip, options: PlayOptions): Action {
    const { figure, writer, metadataOf } = this.#character;
    const clip = typeof wanted === 'string' ? this.#clipNamed(wanted) : wanted;
    const { mask, fade = 0, speed = 1 } = options;
    if (!(fade >= 0 && speed > 0 && fade + speed < Infinity))
      throw new GaitbakeError(
        `a clip cannot play with fade ${fade} and speed ${speed}`,
        'Give a fade of 0 or more, and a speed above 0.',
      );
    const tops = mask === undefined ? undefined : figure.topsOf([mask].flat().flatMap((name) => this.#jointsOf(name)));
    const action = new Action(clip, metadataOf(clip), options, tops, this.#character);
    const joints = new Set(action.curves.map(({ joint }) => joint));
    for (const earlier of this.playing)
      if (earlier.curves.some(({ joint }) => joints.has(joint))) earlier.giveWayTo(action);
    for (const { joint, property } of action.curves) writer.add(joint, property);
    this.playing.push(action);
    return action;
  }

  advance(frame: { seconds: number }): void {
    for (let at = 0; at < this.playing.length; at++) this.playing[at].advance(frame);
  }

  /** The height of the lowest sole in the figure's pose. */
  #lowest(): number {
    const { figure, anatomy } = this.#character;
    figure.update(anatomy.bearing);
    writePoints(this.#soles, figure.world, this.#points);
    let lowest = Infinity;
    for (let at = 1; at < this.#points.length; at += 3) lowest = Math.min(lowest, this.#points[at]);
    return lowest;
  }

  /** Legs that are half way between two poses reach lower than in either, so the body is lifted out of the floor. */
  #fade(action: Action): void {
    const { figure, anatomy } = this.#character;
    const from = this.#lowest();
    this.#kept.set(figure.pose);
    action.apply(WHOLLY);
    const to = this.#lowest();
    figure.pose.set(this.#kept);
    action.apply();
    const rise = lerp(from, to, action.weight) - this.#lowest();
    for (let at = 0; rise > 0 && at < anatomy.tops.length; at++) {
      figure.positionOf(anatomy.tops[at], POINT).y += rise;
      figure.setPosition(anatomy.tops[at], POINT);
    }
  }

  /** Lays them over the figure's pose. One that has faded out has by now left its joints as they were. */
  apply(): void {
    const { playing } = this;
    let kept = 0;
    for (let at = 0; at < playing.length; at++) {
      const action = playing[at];
      if (action.isWhole && action.weight < 1) this.#fade(action);
      else action.apply();
      if (!action.isDone) playing[kept++] = action;
    }
    if (kept < playing.length) playing.length = kept;
  }
}

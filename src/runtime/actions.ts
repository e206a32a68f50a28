import type { AnimationClip } from 'three';
import { GaitbakeError } from '../support/error.ts';
import { didYouMean } from '../support/suggest.ts';
import { Action, type PlayOptions } from './action.ts';
import type { BoundCharacter } from './character.ts';
import { jointNamed } from './pose/find-nodes.ts';

/** The clips that `play` has laid over the character, the latest last. */
export class Actions {
  readonly playing: Action[] = [];
  readonly #character: BoundCharacter;

  constructor(character: BoundCharacter) {
    this.#character = character;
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

  /** Lays them over the figure's pose. One that has faded out has by now left its joints as they were. */
  apply(): void {
    const { playing } = this;
    let kept = 0;
    for (let at = 0; at < playing.length; at++) {
      playing[at].apply();
      if (!playing[at].isDone) playing[kept++] = playing[at];
    }
    if (kept < playing.length) playing.length = kept;
  }
}

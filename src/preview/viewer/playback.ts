import { Matrix4, Vector3 } from 'three';
import type { Ground } from '../../core/ground.ts';
import { range } from '../../math/scalar.ts';
import type { PageClip } from '../page/data.ts';
import { travelled } from '../travel.ts';
import type { Actor } from './actor.ts';
import { type Footprints, type Print, TRAIL } from './footprints.ts';
import { stepsOf } from './steps.ts';

/** What the character has been posed as, for the camera and the floor. */
export interface Moment {
  focus: Vector3;
  prints: Print[];
}

/** One clip, played over and over. A looping one carries on across the ground; another starts afresh. */
export class Playback {
  readonly clip: PageClip;
  /** Seconds into the clip. */
  time = 0;
  #lap = 0;
  readonly #actor: Actor;
  /** Those of the first lap. */
  readonly #prints: (Print & { start: number })[];

  constructor(clip: PageClip, actor: Actor, footprints: Footprints, ground: Ground) {
    this.clip = clip;
    this.#actor = actor;
    this.#prints = stepsOf(clip).flatMap(({ leg, start, middle }) => {
      if (middle < 0) this.#pose(-1, middle + clip.duration);
      else this.#pose(0, middle);
      return footprints.under(leg, ground).map((print) => ({ ...print, start }));
    });
  }

  #pose(lap: number, time: number): Matrix4 {
    const { clip } = this;
    const place = travelled(clip.travel, lap * clip.duration + (clip.rootMotion ? 0 : time));
    this.#actor.pose([{ clip, time, weight: 1 }], place);
    return place;
  }

  advance(seconds: number): void {
    const { duration, loop } = this.clip;
    if (!duration) return;
    if (loop) this.#lap += Math.floor((this.time + seconds) / duration);
    this.time = (this.time + seconds) % duration;
  }

  show(): Moment {
    const { path, duration, loop, travel } = this.clip;
    const along = (path.length - 1) * (this.time / duration || 0);
    const point = Math.min(Math.floor(along), path.length - 2);
    const focus = new Vector3(...path[point]).lerp(new Vector3(...path[point + 1]), along - point);
    const goesAnywhere = loop && (travel.turnRate || travel.velocity.some(Boolean));
    const laps = goesAnywhere ? range(TRAIL + 2, (lap) => lap - TRAIL) : [0];
    const prints = laps.flatMap((lap) => {
      const shift = travelled(travel, (this.#lap + lap) * duration);
      const made = this.#prints.filter(({ start }) => lap * duration + start <= this.time);
      return made.map(({ leg, matrix }) => ({ leg, matrix: new Matrix4().multiplyMatrices(shift, matrix) }));
    });
    return { focus: focus.applyMatrix4(this.#pose(this.#lap, this.time)), prints };
  }
}

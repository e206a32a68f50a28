import { Matrix4, Vector3 } from 'three';
import type { Ground } from '../../core/ground.ts';
import { carriedAt, travelled } from '../../core/travel.ts';
import { range } from '../../math/scalar.ts';
import type { PageClip } from '../page/data.ts';
import type { Actor } from './actor.ts';
import { type Footprints, type Print, TRAIL } from './footprints.ts';

/** A foot's whole time on the ground. `start` is negative for one that began in the loop before. */
interface Step {
  leg: number;
  start: number;
  /** When the foot is most surely flat. */
  middle: number;
}

/** Seconds. */
const SEAM = 1e-3;

/** A clip's contacts in order of time, with the two halves of one that crosses the loop's seam joined. */
export function stepsOf({ contacts, duration, loop }: PageClip): Step[] {
  const steps = contacts.flatMap((contact): Step[] => {
    const others = loop ? contacts.filter((other) => other !== contact && other.leg === contact.leg) : [];
    if (contact.end > duration - SEAM && others.some(({ start }) => start < SEAM)) return [];
    const earlier = contact.start < SEAM ? others.find(({ end }) => end > duration - SEAM) : undefined;
    const start = earlier ? earlier.start - duration : contact.start;
    return [{ leg: contact.leg, start, middle: start + 0.4 * (contact.end - start) }];
  });
  return steps.sort((a, b) => a.start - b.start);
}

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
  #loopsDone = 0;
  /** Where its first loop began. */
  readonly #origin = new Matrix4();
  readonly #actor: Actor;
  /** Those of the first loop. */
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

  #placeAt(loop: number, time: number): Matrix4 {
    const { travel, duration, rootMotion } = this.clip;
    const place = travelled(travel, loop * duration).premultiply(this.#origin);
    return rootMotion ? place : place.multiply(carriedAt(travel, time, duration));
  }

  #pose(loop: number, time: number): Matrix4 {
    const place = this.#placeAt(loop, time);
    this.#actor.pose(place, this.clip, time);
    return place;
  }

  /** Goes on from the spot and the phase that another loop in place has reached. It faces forwards again. */
  takeOver(other: Playback): void {
    this.time = (other.time / other.clip.duration) * this.clip.duration;
    const [here, there] = [this, other].map((each) =>
      new Vector3(...each.clip.path[0]).applyMatrix4(each.#placeAt(each.#loopsDone, each.time)),
    );
    this.#origin.makeTranslation(there.sub(here));
  }

  advance(seconds: number): void {
    const { duration, loop } = this.clip;
    if (!duration) return;
    if (loop) this.#loopsDone += Math.floor((this.time + seconds) / duration);
    this.time = (this.time + seconds) % duration;
  }

  show(): Moment {
    const { path, duration, loop: repeats, travel } = this.clip;
    const along = (path.length - 1) * (this.time / duration || 0);
    const point = Math.min(Math.floor(along), path.length - 2);
    const focus = new Vector3(...path[point]).lerp(new Vector3(...path[point + 1]), along - point);
    const goesAnywhere = repeats && (travel.turnRate || travel.velocity.some(Boolean));
    const loops = goesAnywhere ? range(TRAIL + 2, (loop) => loop - TRAIL) : [0];
    const prints = loops.flatMap((loop) => {
      const shift = travelled(travel, (this.#loopsDone + loop) * duration).premultiply(this.#origin);
      const made = this.#prints.filter(({ start }) => loop * duration + start <= this.time);
      return made.map(({ leg, matrix }) => ({ leg, matrix: new Matrix4().multiplyMatrices(shift, matrix) }));
    });
    return { focus: focus.applyMatrix4(this.#pose(this.#loopsDone, this.time)), prints };
  }
}

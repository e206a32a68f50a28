import { chordOf } from '../../body/axis.ts';
import { smoothstep } from '../../math/scalar.ts';
import { angleAbout } from '../../math/vector.ts';
import type { Mover, Shape, Turn } from './stroke.ts';

/** Over this share of its length, a tail goes from the way that the body lies to the way that it trails. */
const BASE = 0.35;

/**
 * Lets a tail stream out behind the body.
 *
 * @param level How far it is drawn out level, 0 to 1.
 * @param sway What is added at each share of its length.
 */
export function trailTail(
  { body, parts: { axis } }: Mover,
  { links }: Shape,
  level: number,
  sway: (along: number) => Pick<Turn, 'yaw' | 'pitch'>,
): void {
  const first = axis.pelvis + 1;
  const length = axis.length - axis.distances[first];
  for (let i = first; i < links.length && length > 0; i++) {
    const along = ((axis.distances[i] + axis.distances[i + 1]) / 2 - axis.distances[first]) / length;
    const chord = chordOf(axis, i);
    const { yaw, pitch } = sway(along);
    const drawn = chord.length() > 0.02 * length ? angleAbout(body.left, chord, body.forward) : undefined;
    const before = links[i].pitch;
    if (drawn === undefined) links[i].pitch = links[i - 1].pitch;
    else links[i].pitch += level * smoothstep(-BASE, BASE, along) * (drawn - before) + pitch;
    links[i].yaw += yaw;
  }
}

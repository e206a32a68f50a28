import { type Axis, chordOf, rearedLinksOf } from '../../body/axis.ts';
import { bodyRotation } from '../../body/body.ts';
import type { Surface } from '../../core/ground.ts';
import { lookUp, wave } from '../../math/curves.ts';
import { clamp, fraction, lerp, max, power, radians, smoothstep, sum, TAU, unwrap } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, leftOf } from '../../math/vector.ts';
import { memoize } from '../../support/memoize.ts';
import { draped, evened, type Profile } from './drape.ts';
import { type Mover, metresOf, type PathOnGround, type Shape, type Stroke, stillShape } from './stroke.ts';

/** Radians by which the track turns either way from its course. */
const WINDING = radians(52);
/** Waves along the body, and the links that a wave needs for the middle of each to keep to the track too. */
const [WAVES, LINKS_PER_WAVE] = [2.1, 8];
/** Body lengths a second of a snake that is a metre long. */
const SPEED = 0.42;
/** In lengths of what lies on the ground. */
const LONGEST_WAVE = 1.5;
const MIN_FRAMES = 26;
/** Of a turning loop, in body lengths. */
const RADIUS = 0.8;
/** The share of the track's winding that the head turns with, on the ground and held up. */
const HEAD = { lying: 0.55, reared: 0.2 };
/** The share of the body that looks about, and how far it turns and lifts. */
const LOOK = { length: 0.25, yaw: radians(18), pitch: radians(8) };
/** The ground's tilt across the body is felt over this many times its width. */
const CAMBER_SPAN = 3;
const STEPS = 256;

/** A wave of Hirose's serpenoid curve, whose heading is a sine of the distance along it. */
interface Serpenoid {
  /** How far ahead one wave goes, for each unit along it. */
  advance: number;
  /** How far ahead and to the left it is after some waves, in wavelengths along it. */
  at(waves: number): [ahead: number, left: number];
}

function serpenoid(winding: number): Serpenoid {
  const [ahead, left] = [[0], [0]];
  for (let step = 0; step < STEPS; step++) {
    const heading = winding * Math.cos((TAU * (step + 0.5)) / STEPS);
    ahead.push(ahead[step] + Math.cos(heading) / STEPS);
    left.push(left[step] + Math.sin(heading) / STEPS);
  }
  const advance = ahead[STEPS];
  return {
    advance,
    at: (waves) => [
      advance * Math.floor(waves) + lookUp(ahead, STEPS * fraction(waves)),
      lookUp(left, STEPS * fraction(waves)),
    ],
  };
}

/** The length of each link as seen from above. */
const levelLengths = (axis: Axis): number[] => axis.links.map((_, i) => chordOf(axis, i).setY(0).length());

/** World points on the ground, by the distance along them as seen from above. */
type Track = (along: number) => Vector3;

/** The ground's rise for each unit towards `side`. A step on one side alone does not tip a body over. */
function camberAt(surface: Surface, { x, z }: Vector3, side: Vector3): number {
  const [near, far] = [-1, 1].map(
    (way) => (way * (surface(x + way * side.x, z + way * side.z) - surface(x, z))) / side.length(),
  );
  return clamp(near, Math.min(0, far), Math.max(0, far));
}

/** The place on a track, going back from `from`, that is `length` from there in a straight line. */
function stepBack(track: Track, from: number, length: number): number {
  const start = track(from);
  let gone = length;
  for (let round = 0; round < 8 && length; round++)
    gone *= clamp(length / track(from - gone).distanceTo(start), 0.5, 2);
  return from - gone;
}

/** A snake that has stopped lifts its head and looks about, and the tip of its tail stirs. What lies between keeps its place. */
function lookAbout(
  { body, parts: { axis } }: Mover,
  { links, shift, phase }: Shape,
  anchor: number,
  share: number,
): void {
  links.forEach((link, i) => {
    const chordNow = (): Vector3 =>
      chordOf(axis, i).applyQuaternion(bodyRotation(body, link.yaw, link.pitch, link.roll));
    const place = axis.distances[i + 1] / axis.length;
    const looks = share * Math.max(smoothstep(LOOK.length, 0, place), 1 - i / anchor);
    const before = chordNow();
    link.yaw += looks * LOOK.yaw * wave(phase, 0.25 + place);
    link.pitch -= looks * LOOK.pitch * (1 - wave(phase, 0));
    if (i >= anchor) shift.add(chordNow()).sub(before);
    link.yaw += share * LOOK.yaw * smoothstep(1 - LOOK.length / 2, 1, place) * wave(2 * phase, 0.25);
  });
}

/** Lateral undulation: the head lays a winding track on the ground, and every part of the body follows in it. */
export function slither(mover: Mover): Stroke {
  const { body, parts, parameters } = mover;
  const { axis } = parts;
  const reared = rearedLinksOf(axis);
  const anchor = Math.max(1, reared);
  const neck = Math.max(1, Math.min(anchor, axis.links.length / 4));
  const lengths = levelLengths(axis);
  const lying = sum(lengths.slice(anchor));
  const usual = sum(lengths.slice(anchor).map((length) => length * length)) / lying;
  const wavelength = clamp(LINKS_PER_WAVE * usual, lying / WAVES, LONGEST_WAVE * lying) * parameters.wavelength;
  // Few links cut the corners of a track that winds widely.
  const coarse = lerp(0.65, 1, smoothstep(4, LINKS_PER_WAVE, wavelength / usual));
  const curve = serpenoid(Math.min(radians(85), WINDING * coarse * parameters.bodyWave));
  const speed = (SPEED * axis.length) / power(metresOf(body, axis.length), 0.4);
  const own = { stride: curve.advance * wavelength, period: (curve.advance * wavelength) / speed };
  const paced = mover.paced(own, 1, MIN_FRAMES);
  const arc = paced.stride / curve.advance;
  const heightOf = (station: number): number => axis.stations[station].y - body.rig.floor;
  const halfWidth = Math.max(0.01 * axis.length, max(axis.links.map((link) => link.halfWidth)));

  const trackOn = (course: PathOnGround): { track: Track; camber: Profile } => {
    const { path, surface, isUneven } = course;
    const level: Track = (along) => {
      const [ahead, left] = curve.at(along / arc).map((share) => share * arc);
      const [before, after] = [-1, 1].map((side) => path.pointAt(ahead + (side * arc) / 8));
      return path.pointAt(ahead).addScaledVector(leftOf(between(before, after).normalize()), left);
    };
    const ground: Profile = (along) => {
      const { x, z } = level(along);
      return surface(x, z);
    };
    const heightAt = isUneven ? draped(ground, axis.length) : ground;
    const camber: Profile = (along) => {
      const way = between(level(along - arc / 200), level(along + arc / 200));
      return camberAt(surface, level(along), leftOf(way).setLength(CAMBER_SPAN * halfWidth));
    };
    // A body that rolled with each stair would scrub its belly from side to side.
    return {
      track: (along) => level(along).setY(heightAt(along)),
      camber: isUneven ? evened(camber, axis.length) : camber,
    };
  };
  const tracks = new WeakMap<PathOnGround, ReturnType<typeof trackOn>>();
  return {
    ...paced,
    anchor,
    radius: RADIUS * axis.length,
    bank: 0,
    liesDown: true,
    shapeAt({ phase, pace, turn, distance }, course, toRoot) {
      const { track, camber } = memoize(tracks, course, () => trackOn(course));
      const places = [distance / curve.advance];
      for (let i = anchor; i < lengths.length; i++) places.push(stepBack(track, places[places.length - 1], lengths[i]));
      for (let i = anchor - 1; i >= 0; i--) places.unshift(places[0] + chordOf(axis, i).dot(body.forward));
      const shape = stillShape(parts, phase);
      let before = 0;
      shape.links.forEach((link, i) => {
        const [middle, half] = [
          (places[i] + places[i + 1]) / 2,
          Math.max(Math.abs(places[i] - places[i + 1]), arc / 200) / 2,
        ];
        const [front, back] = [track(middle + half), track(middle - half)];
        const chord = between(toRoot(back), toRoot(front));
        before = unwrap(Math.atan2(chord.dot(body.left), chord.dot(body.forward)), before);
        const follows = lerp(reared ? HEAD.reared : HEAD.lying, 1, Math.min(1, i / neck));
        link.yaw = lerp(turn * radians(15), before, follows);
        link.pitch = i < reared ? 0 : -Math.asin(chord.y / chord.length());
        link.roll = i < reared ? 0 : Math.atan(camber(middle) * Math.cos(link.pitch));
      });
      const held = track(places[anchor]);
      held.y += heightOf(anchor);
      shape.shift.subVectors(toRoot(held), axis.stations[anchor]);
      lookAbout(mover, shape, anchor, 1 - Math.min(1, pace));
      return shape;
    },
  };
}

import { type Axis, slendernessOf } from '../../body/axis.ts';
import { longestOf } from '../../body/footless.ts';
import type { SpreadWing } from '../../body/wing-spread.ts';
import { wave } from '../../math/curves.ts';
import { clamp, lerp, max, mean, power, radians, smoothstep, square, TAU } from '../../math/scalar.ts';
import { between, UP } from '../../math/vector.ts';
import { paddle } from './paddle.ts';
import { type Moment, type Mover, metresOf, type Shape, type Stroke, stillShape } from './stroke.ts';
import { type Wingbeat, wingTurns } from './wingbeat.ts';

/** In body lengths, as a thick fish and as an eel have them. The head and the shoulder are shares of the tail's sweep. */
const TUNA = { wavelength: 1.2, sweep: 0.25, head: 0.16, shoulder: 0.05 };
const EEL = { wavelength: 0.68, sweep: 0.21, head: 0.16, shoulder: 0.3 };
/** A whale's wave is this much longer than a fish's of its shape. */
const WHALE = 1.25;
/** In a cruise, a fin that steers is laid back this far from square to the body, unless it was modelled so. */
const LAID_BACK = radians(40);
/** A fin that is longer than this share of the body is held out, as a shark's is. */
const STIFF_FIN = 0.17;
/** The place along the body that sways least. */
const SHOULDER = 0.27;
/** The least share of the tail's sweep that its last joint has. */
const AT_LAST_HINGE = 0.55;
/** A wave needs about this many links to show. */
const LINKS_PER_WAVE = 3.5;
/** Beats a second of a cruising fish that is a metre long, and the power of its length by which that falls. */
const BEAT = { rate: 1.6, power: 0.42 };
const MIN_FRAMES = 8;
/** On the spot, the wave is this share of its size, and a beat takes this much longer. */
const IDLE = { wave: 0.3, period: 2.2 };
/** Of a turning loop, in body lengths. */
const RADIUS = 1;
/** A body whose fins span more than this share of its trunk's length swims with them: one with a tail fin, and any. */
const FINNED = { tailed: 1.5, any: 0.7 };
/** In body lengths: the least span of a tail fin, and the least half-width of a shell or a disc. */
const [TAIL_FIN, SHELL] = [0.08, 0.16];
/** How far such fins swing either way, and the share of the wave that is left to the body. */
const [FIN_STROKE, FINNED_WAVE] = [radians(32), 0.15];

/** The length of a body without a tail that is only a whip. */
function trunkLength({ links, distances, length }: Axis): number {
  const widest = max(links.map(({ halfWidth, halfHeight }) => Math.max(halfWidth, halfHeight)));
  const last = links.findLastIndex(({ halfWidth, halfHeight }) => Math.max(halfWidth, halfHeight) > widest / 5);
  return last < 0 ? length : distances[last + 1];
}

/** The fins that drive a turtle or a ray, and none for a body that its tail drives. */
export function drivingFins({
  parts: { axis, fins, wings },
  body: { left },
}: Pick<Mover, 'body' | 'parts'>): SpreadWing[] {
  const all = [...fins, ...wings];
  const outOf = ({ shoulder, length }: SpreadWing): number =>
    Math.abs(between(axis.stations[0], shoulder).dot(left)) + length;
  const span = 2 * max([0, ...all.map(outOf)]);
  const isShelled = axis.links.some(
    ({ halfWidth, halfHeight }, i) =>
      axis.distances[i + 1] < 0.8 * axis.length && halfWidth > Math.max(1.25 * halfHeight, SHELL * axis.length),
  );
  const hasTailFin = axis.flukeSpan > TAIL_FIN * axis.length && !isShelled;
  const isFinned =
    axis.links.length < 2 || span > (hasTailFin ? FINNED.tailed * axis.length : FINNED.any * trunkLength(axis));
  return isFinned ? all.filter(({ length }) => length > 0.6 * longestOf(all)) : [];
}

/** A wave that travels back along a body and grows. */
interface BodyWave {
  /** World units from side to side at the tail's tip. */
  sweep: number;
  anchor: number;
  /** Adds `size` of the wave to a shape, and the bend of its turn. */
  addTo(shape: Shape, moment: Moment, size: number): void;
}

/** `bend` is the share of its course's curve that the body takes. */
function bodyWave({ body, parts: { axis }, parameters }: Mover, bend: number): BodyWave {
  const { distances, length, links } = axis;
  const eel = smoothstep(5, 14, slendernessOf(axis));
  const [wavelength, sweep, head, shoulder] = (['wavelength', 'sweep', 'head', 'shoulder'] as const).map((key) =>
    lerp(TUNA[key], EEL[key], eel),
  );
  const stiffness = axis.hasFlatFluke ? WHALE : 1;
  const waves = Math.min(1 / (wavelength * stiffness), links.length / LINKS_PER_WAVE) / parameters.wavelength;
  // A tail that is one long bone still has to be swung by the body before it.
  const lastHinge = clamp((distances[links.length - 1] / length - SHOULDER) / (1 - SHOULDER), 0.3, 0.9);
  const growth = Math.min(lerp(1.7, 1.1, eel), Math.max(0.7, Math.log(AT_LAST_HINGE) / Math.log(lastHinge)));
  const envelope = (along: number): number =>
    along < SHOULDER
      ? lerp(shoulder, head, square(1 - along / SHOULDER))
      : lerp(shoulder, 1, power((along - SHOULDER) / (1 - SHOULDER), growth));
  const tilt = radians(parameters.waveTilt);
  const way = body.left.clone().multiplyScalar(Math.cos(tilt)).addScaledVector(UP, Math.sin(tilt));
  const places = distances.map((distance) => distance / length);
  const anchor = places.findIndex((place, i) => place + (places[i + 1] ?? 2) > 2 * SHOULDER);
  return {
    sweep: sweep * length * parameters.bodyWave,
    anchor,
    addTo(shape, { phase, turn }, size) {
      const offsetAt = (along: number): number =>
        (size * parameters.bodyWave * sweep * envelope(along) * Math.sin(TAU * (phase - waves * along))) / 2;
      shape.links.forEach((link, i) => {
        const [middle, half] = [(places[i] + places[i + 1]) / 2, Math.max(0.005, (places[i + 1] - places[i]) / 2)];
        const slope = (offsetAt(middle - half) - offsetAt(middle + half)) / (2 * half);
        // As an arc sine is for small slopes, but a steep one does not stand a link on end.
        const angle = 1.2 * Math.tanh(slope / 1.05);
        link.yaw += angle * Math.cos(tilt) + (bend * turn * (places[anchor] - middle)) / RADIUS;
        link.pitch -= angle * Math.sin(tilt);
      });
      shape.shift.addScaledVector(way, offsetAt(places[anchor]) * length);
    },
  };
}

/** How a fin that only steers moves: a little in a cruise, and sculling on the spot. */
function trimOf({ parameters }: Mover, { pace, turn }: Moment, leftward: number): Wingbeat {
  const swing = radians(parameters.finSwing) * lerp(1.8, 1, Math.min(1, pace));
  return {
    raise: -turn * leftward * radians(10),
    amplitude: swing,
    lag: 0.25,
    twist: swing,
    tuck: 0,
    row: swing * 0.8,
  };
}

export function swim(mover: Mover): Stroke {
  const { body, parts, parameters } = mover;
  const { axis } = parts;
  const tail = axis.length - axis.distances[axis.pelvis + 1];
  const hasSwimmingTail = tail > 0.4 * axis.length && body.legs.every(({ build }) => build === 'sprawled');
  if (body.legs.length && !hasSwimmingTail) return paddle(mover);

  const driving = body.legs.length ? [] : drivingFins(mover);
  const radius = RADIUS * trunkLength(axis);
  const along = bodyWave(mover, driving.length ? 2 * FINNED_WAVE : 1);
  const amplitude = FIN_STROKE * parameters.wingStroke;
  const sweep = driving.length ? 2 * longestOf(driving) * Math.sin(amplitude) : along.sweep;
  const size = driving.length ? 4 * longestOf(driving) : axis.length;
  // A deep, short body is a small fish's, however large it was modelled.
  const depth = 2 * max(axis.links.map(({ halfHeight }) => halfHeight));
  const isSmall = !body.metre && !driving.length && depth > 0.4 * axis.length;
  const metres = Math.min(metresOf(body, size), isSmall ? 0.7 : Infinity);
  const period = power(metres, BEAT.power) / BEAT.rate / (driving.length ? 0.75 : 1);
  const stride = Math.max(sweep, 0.05 * axis.length) / parameters.strouhal;
  const paced = mover.paced({ period, stride }, 0.85, MIN_FRAMES);
  const front = max(driving.map(({ shoulder }) => shoulder.dot(body.forward)));

  const turnsOf = (fin: SpreadWing, moment: Moment, effort: number): ReturnType<typeof wingTurns> => {
    if (!driving.includes(fin)) {
      // Across a fish the fins take turns, as the body leans on each.
      const beat = moment.phase + (fin.leftward < 0 && !driving.length && parameters.waveTilt < 45 ? 0.5 : 0);
      const { reach } = fin.bones[0];
      const laid = Math.max(0, LAID_BACK - Math.asin(-reach.dot(body.forward) / reach.length()));
      const back = fin.length < STIFF_FIN * axis.length ? laid * effort : 0;
      const turns = wingTurns(fin, trimOf(mover, moment, fin.leftward), beat - 0.2);
      return turns.map((turn) => ({ ...turn, sweep: turn.sweep + Math.min(back, LAID_BACK) }));
    }
    const behind = (front - fin.shoulder.dot(body.forward)) / trunkLength(axis);
    const slope = mean(fin.bones.map(({ reach }) => Math.asin(reach.y / reach.length())));
    const beat = {
      raise: radians(parameters.wingRaise) / 2 - 0.7 * slope,
      amplitude: effort * amplitude * (1 - 0.3 * moment.turn * fin.leftward),
      lag: 0.28 * parameters.wingLag,
      twist: effort * radians(parameters.wingTwist) * 1.3,
      tuck: 0,
      row: -effort * radians(8),
    };
    return wingTurns(fin, beat, moment.phase - 0.7 * behind);
  };
  return {
    ...paced,
    idlePeriod: (IDLE.period * period) / parameters.tempo,
    anchor: along.anchor,
    radius,
    bank: radians(parameters.bankAngle) / (driving.length ? 1.3 : 2.5),
    shapeAt(moment) {
      const effort = lerp(IDLE.wave, 1, clamp(moment.pace, 0, 1));
      const shape = stillShape(parts, moment.phase, effort);
      along.addTo(shape, moment, effort * (driving.length ? FINNED_WAVE : 1));
      // Fins lift the body as they press down, and one that hangs in the water drifts.
      const bob = (driving.length ? 0.04 * sweep : 0) + 0.008 * axis.length * Math.max(0, 1 - moment.pace);
      shape.shift.y += parameters.bodyBob * bob * wave(moment.phase, 0.6);
      shape.fins = parts.fins.map((fin) => turnsOf(fin, moment, effort));
      if (driving.length) shape.wings = { pitch: 0, turns: parts.wings.map((wing) => turnsOf(wing, moment, effort)) };
      shape.legs = body.legs.map(() => ({ trail: radians(70) * effort, fold: 0, point: 0 }));
      return shape;
    },
  };
}

import { chordOf } from '../../body/axis.ts';
import { longestOf } from '../../body/footless.ts';
import { wave } from '../../math/curves.ts';
import { clamp, lerp, max, mean, power, radians, smoothstep, sum } from '../../math/scalar.ts';
import { angleAbout, between } from '../../math/vector.ts';
import { GRAVITY } from '../gait/pace.ts';
import { type LegShape, type Moment, type Mover, metresOf, type Shape, type Stroke, stillShape } from './stroke.ts';
import { trailTail } from './tail.ts';
import { type Wingbeat, wingTurns } from './wingbeat.ts';

/** Beats a second at a span of one metre, and the power of the span by which that falls. */
const BEAT = { rate: 3.1, power: 0.6 };
/** The quickest beat that shows at 30 frames a second, and the frames that it then has. An insect's is always that. */
const [FASTEST, MIN_FRAMES] = [7.5, 4];
/** Degrees from the top of a stroke to the bottom at a span of one metre. Wider wings swing less. */
const STROKE = { angle: 112, power: 0.1, least: 90, most: 120, insect: 88 };
/** A clip starts this far into the shoulder's beat, when the wing as a whole is at its highest. */
const AT_TOP = 0.09;
/** The line to a wing's tip swings through this share of that, since its bones are out of step. */
const AT_TIP = 0.88;
/** Factors on the Strouhal number, for the slow end of a flier's range: a game has little room for the fast one. */
const STROUHAL = { insect: 1.65, other: 1.5 };
/** In degrees: how far above level a trunk flies, and how far it leans to get there at most, with a small head and a large. */
const LEAN = { trunk: 10, slim: 68, stocky: 24 };
/** In degrees: how far a hovering body rears, on four legs or more and otherwise. */
const REARS = { level: 20, other: 42 };
/** Metres: the widest span of a creature that is mostly head, and the narrowest of one with four legs. */
const SPAN = { cartoon: 2.4, beast: 4 };
/** The share of the body's rise that the neck takes up, and the most that it turns to do so. */
const GIVE = { share: 0.75, most: radians(15) };
/** A neck that rises more steeply than this is stretched forwards, by a share of the excess. */
const STRETCH = { from: radians(15), share: 0.6 };
/** In half-widths of a head. */
const SNOUT = 3.2;
/** Degrees a second in a turning loop. */
const TURN_RATE = { least: 35, most: 110 };
/** Seconds that a glide takes to sway to and fro, at a span of one metre. */
const GLIDE_PERIOD = 2.6;

export interface Flight extends Stroke {
  glidePeriod: number;
  /** As `shapeAt`, with the wings beating by `beating`: 1 in flapping flight, and 0 in a glide. */
  flapping(moment: Moment, beating: number): Shape;
}

/** How far a body is all head, as a cartoon's is, 0 to 1. */
const stockinessOf = ({ axis, wings }: Mover['parts']): number =>
  smoothstep(0.2, 0.45, (2 * axis.links[0].halfHeight) / Math.max(axis.length, longestOf(wings)));

/** Files are modelled at any size, so unless the user gives one, the body's build bounds it. */
function spanInMetres({ body, parts }: Mover, span: number): number {
  const metres = metresOf(body, span);
  if (body.metre) return metres;
  if (stockinessOf(parts) > 0.5) return Math.min(metres, SPAN.cartoon);
  return body.legs.length === 4 ? Math.max(metres, SPAN.beast) : metres;
}

/** Radians by which a body that was modelled upright is tipped forwards to fly. */
function flyingLeanOf({ body, parts }: Mover): number {
  const { axis } = parts;
  if (body.legs.length > 2) return 0;
  const neck = axis.stations[Math.min(axis.pelvis, 1 + body.rig.neck.length)];
  const hips = body.armature.origins[body.rig.pelvis];
  const trunk = between(
    hips,
    neck.distanceTo(hips) > 0.1 * axis.stations[0].distanceTo(hips) ? neck : axis.stations[0],
  );
  const rise = clamp(angleAbout(body.left, trunk, body.forward), 0, Math.PI / 2);
  return clamp(rise - radians(LEAN.trunk), 0, radians(lerp(LEAN.slim, LEAN.stocky, stockinessOf(parts))));
}

function tuckedLegs({ body, parameters }: Mover, { phase, pace }: Moment, beating: number, pitch: number): LegShape[] {
  const drawn = parameters.legTuck * lerp(0.3, 1, Math.min(1, pace));
  const swing = radians(4) * beating * wave(phase, 0.7);
  return body.legs.map(({ leg, hip, end }): LegShape => {
    const standing = Math.PI / 2 - between(end, hip).angleTo(body.forward);
    if (body.legs.length > 4) return { trail: standing + drawn * radians(22) + swing / 4, fold: 0.1 * drawn, point: 0 };
    const isFore = body.legs.length > 2 && leg.pair === 0;
    const trail = Math.max(radians(isFore ? 42 : 74), pitch) + swing;
    return { trail: lerp(standing, trail, drawn), fold: drawn * (isFore ? 0.55 : 0.12), point: drawn * radians(80) };
  });
}

/** Flapping flight, which becomes a hover as it slows. */
export function fly(mover: Mover): Flight {
  const { body, parts, parameters } = mover;
  const { axis, wings } = parts;
  const length = longestOf(wings);
  const span = 2 * length + max(wings.map(({ shoulder }) => shoulder.distanceTo(wings[0].shoulder)));
  const metres = spanInMetres(mover, span);
  const isInsect = body.legs.length > 4 || (wings.length > 2 && wings.every(({ bones }) => bones.length < 2));
  // Small wings on a heavy body have to work harder.
  const loading = clamp((5 * axis.radius) / length, 1, 2.2);
  const rate = isInsect ? FASTEST : Math.min(FASTEST, (loading * BEAT.rate) / power(metres, BEAT.power));
  const angle = isInsect ? STROKE.insect : clamp(STROKE.angle / power(metres, STROKE.power), STROKE.least, STROKE.most);
  const natural = Math.min(radians(80), (radians(angle) * parameters.wingStroke) / 2);
  const reach = max(wings.map(({ bones }) => Math.abs(sum(bones.map((bone) => bone.reach.dot(body.left))))));
  const sweep = 2 * reach * Math.sin(AT_TIP * Math.max(natural, 0.1));
  const own = {
    period: 1 / rate,
    stride: sweep / parameters.strouhal / lerp(STROUHAL.other, STROUHAL.insect, isInsect ? 1 : stockinessOf(parts)),
  };
  const paced = mover.paced(own, isInsect ? 0 : 0.35, MIN_FRAMES);
  const amplitude = natural * clamp(power(paced.stride / own.stride, 0.25), 0.8, 1.15);
  const speed = paced.stride / paced.period;
  const bank = radians(parameters.bankAngle);
  const turnRate = clamp(
    (GRAVITY * (span / metres) * Math.tan(bank)) / speed,
    radians(TURN_RATE.least),
    radians(TURN_RATE.most),
  );

  const lean = flyingLeanOf(mover) * parameters.flightLean;
  const rear = radians(body.legs.length > 2 ? REARS.level : REARS.other) * parameters.flightLean;
  // What leaned to fly hovers no more upright than it was modelled.
  const hoverRear = lean > radians(15) ? Math.min(rear, lean) : rear;
  const front = max(wings.map(({ shoulder }) => shoulder.dot(body.forward)));
  const shoulders = mean(wings.map(({ shoulder }) => shoulder.dot(body.forward)));
  const nearest = (i: number): number =>
    Math.abs(axis.stations[i].dot(body.forward) - shoulders) + Math.abs(axis.stations[i].y - wings[0].shoulder.y);
  const anchor = [...axis.stations.keys()].sort((a, b) => nearest(a) - nearest(b))[0];
  const neckLinks = Math.min(axis.pelvis, Math.max(1 + body.rig.neck.length, body.legs.length ? 0 : anchor));
  const forepart = Math.max(neckLinks, Math.min(anchor, axis.pelvis));
  const ahead = between(axis.stations[forepart], axis.stations[1])
    .applyAxisAngle(body.left, lean / 2)
    .dot(body.forward);
  const stretch = STRETCH.share * (1 - stockinessOf(parts)) * parameters.flightLean;
  // A long head points the way that it looks, where a round one only sits on its neck.
  const hasSnout =
    axis.distances[1] > SNOUT * Math.max(axis.links[0].halfWidth, axis.links[0].halfHeight) && axis.radius > 0;
  const tailLength = axis.length - axis.distances[axis.pelvis + 1];
  // A body falls for half of each beat, so a quick beat leaves it no time to.
  const bob = parameters.bodyBob * length * 0.075 * smoothstep(FASTEST + 1, 1, 1 / paced.period);

  const flapping = (moment: Moment, beating: number): Shape => {
    const [phase, turn] = [moment.phase + AT_TOP, moment.turn];
    const slow = 1 - smoothstep(0, 1, moment.pace);
    const shape = stillShape(parts, moment.phase, beating * lerp(1, 0.6, slow));
    const gliding = 1 - beating;
    const rise = bob * lerp(0.35, 1, beating) * wave(phase, 0.56);
    const attitude = -slow * hoverRear + (beating * bob * wave(phase, 0.85) * 0.6) / length;
    shape.shift.y = rise;
    shape.links.forEach((link, i) => {
      // The head stays level, and the neck gives back what it can of the body's rise.
      const held = i < neckLinks ? 1 - i / neckLinks : 0;
      const give = i > 0 && i < forepart && ahead > 0 ? rise * Math.min(GIVE.share / ahead, GIVE.most / bob || 0) : 0;
      const pitch = (1 - held) * (lean + attitude) + held * 0.1 * lean;
      const raised =
        i < neckLinks && (i > 0 || hasSnout) ? angleAbout(body.left, chordOf(axis, i), body.forward) - pitch : 0;
      link.pitch = pitch + give + (i ? (1 - slow) * stretch : 1) * Math.max(0, raised - STRETCH.from);
      link.yaw = held * turn * radians(16);
      link.roll = held * turn * bank * 0.7 + (1 - held) * gliding * radians(2.5) * wave(phase, 0.25);
    });
    const whip = clamp(tailLength / length, 0.3, 1);
    trailTail(mover, shape, isInsect ? 0 : lerp(0.85, 0.35, slow), (along) => ({
      yaw: -turn * along * radians(22) * whip + gliding * radians(5) * along * wave(phase, 0.4 * along),
      pitch: ((lerp(0.4, 1, beating) * 2.6 * bob) / length) * (0.4 + along) * wave(phase, 0.4 + 0.7 * whip * along),
    }));
    const turns = wings.map((wing) => {
      const beat: Wingbeat = {
        raise:
          radians(parameters.wingRaise) * lerp(0.7, 1, beating) +
          (isInsect ? radians(14) : 0) -
          gliding * wing.leftward * radians(2.5) * wave(phase, 0.25),
        amplitude: lerp(radians(2.5), amplitude * (1 + 0.08 * slow - 0.1 * turn * wing.leftward), beating),
        lag: (isInsect ? 0.08 : 0.2) * parameters.wingLag,
        twist: radians(parameters.wingTwist) * lerp(0.08, 1 + 0.8 * slow, beating),
        tuck: isInsect ? 0 : beating * radians(parameters.wingTuck) * lerp(1, 0.7, smoothstep(1, 6, metres)),
        row: beating * radians(isInsect ? 14 : 9),
      };
      return wingTurns(wing, beat, phase - Math.min(0.25, (front - wing.shoulder.dot(body.forward)) / length));
    });
    shape.wings = { pitch: attitude - radians(4), turns };
    shape.legs = tuckedLegs(mover, moment, beating, lean + attitude);
    return shape;
  };
  return {
    ...paced,
    idlePeriod: Math.max(1 / FASTEST, (0.8 * own.period) / parameters.tempo),
    glidePeriod: GLIDE_PERIOD * power(metres, 0.2),
    anchor,
    radius: speed / turnRate,
    bank,
    flapping,
    shapeAt: (moment) => flapping(moment, 1),
  };
}

import { pulse, wave } from '../../math/curves.ts';
import { lerp, max, radians } from '../../math/scalar.ts';
import { type LegShape, type Mover, metresOf, type Stroke, stillShape } from './stroke.ts';
import { trailTail } from './tail.ts';

/** Beats a second of legs that are a metre long. Shorter ones are quicker, as a pendulum is. */
const BEAT = 1;
/** Travel in a beat, in leg lengths. */
const STRIDE = 1.3;
/** Metres. A longer leg was only modelled large. */
const LONGEST_LEG = 1.4;
const MIN_FRAMES = 10;
/** In degrees: the middle of a leg's swing and how far it goes either way, in front and behind. */
const FORE = { trail: -8, swing: 36, fold: 0.6 };
const HIND = { trail: 24, swing: 30, fold: 0.45 };
/** In degrees: how far the chest is raised at speed and when treading water, and the head besides. */
const [RAISED, TREADING, HEAD_UP] = [9, 22, 4];

/** A dog's paddle: diagonal legs together, each pulling back straight and coming forwards folded, under a raised head. */
export function paddle(mover: Mover): Stroke {
  const { body, parts, parameters } = mover;
  const { axis } = parts;
  const period = Math.sqrt(Math.min(LONGEST_LEG, metresOf(body, body.legLength))) / BEAT;
  const pairs = max(body.legs.map(({ leg }) => leg.pair)) + 1;
  return {
    ...mover.paced({ period, stride: STRIDE * body.legLength }, 0.6, MIN_FRAMES),
    idlePeriod: (1.25 * period) / parameters.tempo,
    anchor: axis.pelvis,
    radius: 1.2 * axis.length,
    bank: radians(parameters.bankAngle) / 5,
    shapeAt({ phase, pace, turn }) {
      const way = Math.min(1, pace);
      const shape = stillShape(parts, phase, lerp(0.7, 1, way));
      const raised = pairs > 1 ? radians(lerp(TREADING, RAISED, way)) : 0;
      shape.links.forEach((link, i) => {
        const ahead = (axis.distances[axis.pelvis] - axis.distances[i]) / axis.length;
        link.pitch = i ? -raised : -radians(HEAD_UP);
        link.roll = i ? radians(3) * wave(phase, 0.25) : 0;
        link.yaw = turn * ahead + (i ? radians(2) * parameters.bodyWave * wave(phase, 0) : 0);
      });
      trailTail(mover, shape, 0.7, (along) => ({ yaw: radians(12) * along * wave(phase, 0.5 * along), pitch: 0 }));
      shape.shift.y = 0.015 * body.legLength * parameters.bodyBob * wave(2 * phase, 0.6);
      shape.legs = body.legs.map(({ leg, leftward }): LegShape => {
        const own = phase + (leftward < 0 ? 0.5 : 0) + 0.45 * leg.pair;
        const { trail, swing, fold } = leg.pair < pairs / 2 && pairs > 1 ? FORE : HIND;
        const recovery = pulse(own, 0.74, 0.36);
        return {
          trail: radians(trail * way - lerp(0.7, 1, way) * swing * wave(own, 0)),
          fold: 0.05 + fold * recovery,
          point: radians(lerp(25, 75, recovery)),
        };
      });
      return shape;
    },
  };
}

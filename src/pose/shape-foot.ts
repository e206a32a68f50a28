import { type Body, bodyRotation } from '../body/body.ts';
import type { BodyLeg } from '../body/leg.ts';
import { arch, type CyclicCurve } from '../math/curves.ts';
import { lerp, power, radians, range, smoothstep, square, TAU } from '../math/scalar.ts';
import { Quaternion } from '../math/three.ts';
import { storeRotation, thenRotate, UP } from '../math/vector.ts';
import { curveThrough } from '../plan/gait/step-shape.ts';
import type { Footstep, MotionPlan, StepShape } from '../plan/motion-plan.ts';
import { ROLL_SHARE, stancesOn } from '../plan/stances.ts';
import { slotOf } from '../plan/timeline.ts';
import { yawAt } from '../plan/trajectory.ts';
import { memoize } from '../support/memoize.ts';
import { clearingAt, type FootGuide, TOE_CLEARANCE } from './reference.ts';

/** Toes bend up to about this far before they leave the ground with the foot. */
const MAX_TOE_BEND = radians(42);
/** These bend the arch of a step so that it starts gently and peaks a little before the middle. */
const ARCH_POWER = 1.3;
const EARLY_PEAK = 0.85;
/** Over this part of a stance, the shape that the foot landed with gives way to the one that it leaves with. */
const [HANDOVER_FROM, HANDOVER_TO] = [0.25, 0.75];

/** A foot that comes to rest starts to give up its landing at this share of the way there. */
const REST_FROM = 0.4;

/** The share of a cycle after a strike at which animators have a walker lowest. */
const DOWN_POSE = 0.125;

const ROTATION = new Quaternion();

/** A shape with its knots joined up. */
interface Curved extends StepShape {
  pitchAt: CyclicCurve;
  flexAt?: CyclicCurve;
  liftAt?: CyclicCurve;
}

const curved = new WeakMap<StepShape, Curved>();

function curvesOf(shape: Footstep['shape']): Curved {
  if (!shape) throw new Error('a planned footstep has no shape');
  const { pitch, flex, lift, stanceShare } = shape;
  return memoize(curved, shape, () => ({
    pitchAt: curveThrough(pitch, stanceShare),
    liftAt: lift && curveThrough(lift, stanceShare),
    flexAt: flex && curveThrough(flex, stanceShare),
    ...shape,
  }));
}

/** Toes lie flat while the heel is up, and relax in the air. */
function toeBendAt(pitch: number, swing: number): number {
  const down = Math.max(0, -pitch) / MAX_TOE_BEND;
  const bend = MAX_TOE_BEND * (down < 0.6 ? down : 1 - 0.4 * Math.exp((0.6 - down) / 0.4));
  return bend * (smoothstep(0.5, 0, swing) + smoothstep(0.7, 1, swing));
}

/** A vaulting walker lands on a long leg, and only then sinks onto it. `bearing` is 1 at mid-stance. */
function dipAt({ endDip, middleDip, vault, stanceShare }: StepShape, progress: number, bearing: number): number {
  const down = square(Math.cos(TAU * (progress * stanceShare - DOWN_POSE)));
  return endDip * lerp(1 - square(bearing), down, vault) + middleDip * square(bearing);
}

function clearanceAt({ stepHeight, setDown, liftAt }: Curved, { length }: BodyLeg, swing: number): number {
  const toes = Math.min(stepHeight, TOE_CLEARANCE * length);
  const lift = liftAt?.(1 + swing) ?? power(arch(power(swing, EARLY_PEAK)), ARCH_POWER);
  return toes * clearingAt(swing, setDown) + (stepHeight - toes) * lift;
}

/** The guide that a leg's footsteps give by their shapes. */
export function shapeFoot(body: Body, index: number, { timeline, root, steps, manner }: MotionPlan): FootGuide {
  const leg = body.legs[index];
  const { count, interval } = timeline;
  const [pitches, minFlexes, swings, clearances, yaws, toeBends, flexes, vaults, carries, hipHeights, dips, leaps] =
    range(12, () => new Float64Array(count));
  const mixIn = (slot: number, shape: Curved, progress: number, weight: number): void => {
    if (weight <= 0) return;
    const bearing = Math.sin(Math.PI * Math.min(progress, 1));
    pitches[slot] += weight * shape.pitchAt(progress);
    flexes[slot] += weight * (shape.flexAt?.(progress) ?? 0);
    minFlexes[slot] += weight * shape.minFlex;
    vaults[slot] += weight * shape.vault;
    carries[slot] += weight * (1 - shape.vault) * (0.1 + bearing);
    hipHeights[slot] += weight * shape.hipHeight;
    dips[slot] += weight * dipAt(shape, progress, bearing);
  };

  for (const { step, first, last, next } of stancesOn(timeline, steps[index])) {
    const [landing, leaving] = [curvesOf(step.shape), curvesOf((next?.step ?? step).shape)];
    for (let sample = first; sample <= Math.min(last, first + count - 1); sample++) {
      const slot = slotOf(timeline, sample);
      const time = sample * interval;
      const { land, lift, rest } = step;
      if (rest) {
        const landed = time < rest.from ? (time - land) / (rest.from - land) : 1;
        const leaves = time > rest.to ? (lift - time) / (lift - rest.to) : 1;
        const [arriving, going] = [smoothstep(1, REST_FROM, landed), smoothstep(1, REST_FROM, leaves)];
        mixIn(slot, landing, ROLL_SHARE * landed, arriving);
        mixIn(slot, leaving, 1 - ROLL_SHARE * leaves, going);
        mixIn(slot, curvesOf(rest.shape), 0.5, 1 - arriving - going);
      } else {
        const progress = (time - land) / (lift - land);
        const handover = landing === leaving ? 0 : smoothstep(HANDOVER_FROM, HANDOVER_TO, progress);
        mixIn(slot, landing, progress, 1 - handover);
        mixIn(slot, leaving, progress, handover);
      }
      if (step.hang !== undefined) carries[slot] = 0;
      yaws[slot] = step.yaw - yawAt(root, sample);
    }
    for (let sample = last + 1; next && sample < next.first; sample++) {
      const slot = slotOf(timeline, sample);
      swings[slot] = (sample - last) / (next.first - last);
      mixIn(slot, leaving, 1 + swings[slot], 1);
      // An artist's foot may be flung far back, and must not pull the hips down after it.
      leaps[slot] = Number(
        leaving.leaps || leaving.onCourse > 0.5 || (leaving.lift !== undefined && swings[slot] < 0.5),
      );
      clearances[slot] = clearanceAt(leaving, leg, swings[slot]);
      yaws[slot] = lerp(step.yaw, next.step.yaw, smoothstep(0, 1, swings[slot])) - yawAt(root, sample);
    }
  }

  const rotations = new Float64Array(4 * count);
  for (let slot = 0; slot < count; slot++) {
    storeRotation(
      rotations,
      4 * slot,
      thenRotate(bodyRotation(body, yaws[slot], -pitches[slot], 0, ROTATION), UP, -leg.heading),
    );
    toeBends[slot] = toeBendAt(pitches[slot], swings[slot]);
  }
  const swingsBlade = leg.blade !== undefined && !manner?.details?.has(leg.blade);
  const reaches = minFlexes.map((flex) => leg.limb.span(flex));
  return {
    rotations,
    reaches,
    clearances,
    shaped: { yaws, toeBends, flexes, vaults, carries, hipHeights, dips, leaps, swingsBlade },
  };
}

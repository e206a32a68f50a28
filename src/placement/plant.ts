import type { Body } from '../core/body.ts';
import type { BodyLeg } from '../core/body-leg.ts';
import type { Surface } from '../core/ground.ts';
import type { LegCycle } from '../core/leg-cycle.ts';
import { movePoint, type Posture } from '../core/posture.ts';
import type { PlacementOptions } from '../core/rig.ts';
import { type Route, type Timeline, wrap } from '../core/timeline.ts';
import { turnAbout, UP } from '../math/rotation.ts';
import { range } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { type FootState, type Planted, poseFoot } from './foot-state.ts';
import { surfaceUnderFoot } from './foothold.ts';
import { type Support, solveHipHeight } from './hip-height.ts';
import { waistMinimum } from './hips.ts';
import { solveLeg } from './leg-ik.ts';
import { rollStance } from './roll.ts';
import { settleSoles } from './settle-soles.ts';
import { layStrides, type Stride } from './strides.ts';
import { carryFoot, flightOf, liftFoot } from './swing.ts';

export interface PlantJob {
  timeline: Timeline;
  route: Route;
  surface: Surface;
  body: Body;
  cycles: readonly LegCycle[];
  /** The body at each sample of the timeline, with its legs and height still to be solved. */
  trunks: readonly Posture[];
  /** Units per cycle². */
  gravity: number;
  placement: PlacementOptions;
}

/** A shoulder blade takes this share of its leg's swing. */
const BLADE_SHARE = 0.55;

function stateAt(strides: readonly Stride[], sample: number, samplesPerCycle: number): FootState {
  const since = sample - strides[0].start;
  const { stance, swing } = strides[wrap(Math.floor(since / samplesPerCycle), strides.length)];
  const k = wrap(since, samplesPerCycle);
  return stance[k] ?? swing[k - stance.length];
}

function swingBlade(posture: Posture, trunk: Posture, body: Body, leg: BodyLeg, foot: FootState): void {
  if (leg.blade === undefined) return;
  const ahead = foot.end.clone().sub(leg.end).dot(body.forward) / leg.length;
  posture.place(
    leg.blade,
    trunk
      .moveOf(leg.blade)
      .turn.clone()
      .multiply(turnAbout(body.left, -BLADE_SHARE * ahead)),
  );
}

/** The normal of the plane in which a leg folds. An upright knee points the way of its foot. */
function foldNormal(posture: Posture, body: Body, leg: BodyLeg, foot: FootState): Vector3 {
  const { limb, build, leg: joints } = leg;
  const { turn } = posture.moveOf(limb.joints[0]);
  if (joints.kneeDirection !== undefined && limb.joints.length > 1) {
    const { origins } = body.armature;
    const kneeward = origins[joints.kneeDirection].clone().sub(origins[limb.joints[1]]).applyQuaternion(turn);
    return kneeward.cross(foot.end.clone().sub(posture.positionOf(limb.joints[0])));
  }
  if (build === 'sprawled') return limb.normal.clone().applyQuaternion(turn);
  if (build === 'upright') return body.left.clone().applyAxisAngle(UP, 0.85 * foot.yaw);
  return limb.normal.clone().applyAxisAngle(UP, foot.yaw - leg.heading);
}

/** Puts the feet on footsteps, the hips where the legs can reach them, and the legs in between. */
export function plantFeet(job: PlantJob): Planted[] {
  const { body, cycles, trunks, timeline, route, placement } = job;
  const { samplesPerCycle, first, count, cyclic } = timeline;
  const surface = surfaceUnderFoot(job.surface, placement.footSize, placement.footShift);
  const footings = body.legs.map((_, i) => ({
    surface,
    isPlane: cyclic,
    weight: i < placement.legCount ? placement.weight : 0,
    floor: body.rig.floor,
  }));
  const strides = body.legs.map((leg, i) =>
    layStrides(body, leg, cycles[i], { timeline, route, footing: footings[i], ankleWeight: placement.ankleWeight }),
  );
  const flights = strides.map((own) =>
    own.flatMap((stride, k) => {
      const next = cyclic ? stride : own[k + 1];
      return next && stride.swing.length
        ? [{ from: stride.start + stride.stance.length - 2, flight: flightOf(stride, next) }]
        : [];
    }),
  );
  const feetAt = range(count, (k) => strides.map((own) => stateAt(own, first + k, samplesPerCycle)));
  const indexOf = (sample: number): number =>
    cyclic ? wrap(sample, count) : Math.min(Math.max(sample - first, 0), count - 1);
  const { waist } = body;

  const solve = (): Planted[] => {
    body.legs.forEach((leg, i) => {
      for (const stride of strides[i]) rollStance(leg, stride, footings[i]);
      for (const { flight } of flights[i]) carryFoot(leg, cycles[i], flight);
    });
    const bodies = trunks.map((trunk, k) => {
      if (body.legs.every(({ blade }) => blade === undefined)) return trunk;
      const posture = trunk.shifted(waist, new Vector3());
      body.legs.forEach((leg, i) => {
        swingBlade(posture, trunk, body, leg, feetAt[k][i]);
      });
      return posture;
    });
    const supportsOf = (): Support[] =>
      bodies.map((posture, k) => {
        const move = route.moveAt(first + k);
        const { x, y, z } = movePoint(move, posture.positionOf(waist));
        const ankles = feetAt[k].map(({ end }) => end.y + move.shift.y);
        const hips = body.legs.map(({ limb }) => posture.positionOf(limb.joints[0]));
        return {
          hips,
          feet: feetAt[k],
          rootHeight: move.shift.y,
          minimum: waistMinimum(placement, y, job.surface(x, z), ankles),
        };
      });
    const risesFor = (supports: Support[]): Vector3[] =>
      solveHipHeight(body, cycles, supports, timeline, job.gravity, placement).map((rise) => new Vector3(0, rise, 0));
    const supports = supportsOf();
    let rises = risesFor(supports);
    body.legs.forEach((leg, i) => {
      for (const { from, flight } of flights[i]) {
        const hips = flight.map((_, k) => supports[indexOf(from + k)].hips[i].clone().add(rises[indexOf(from + k)]));
        liftFoot(leg, cycles[i], flight, hips, footings[i]);
      }
    });
    // The highest ankle is a swinging one, whose height is only now known.
    if (placement.minWaistAnkleDistance > 0) rises = risesFor(supportsOf());
    return bodies.map((trunk, k) => {
      const posture = trunk.shifted(waist, rises[k]);
      body.legs.forEach((leg, i) => {
        const foot = feetAt[k][i];
        solveLeg(posture, leg.limb, foot.end, foldNormal(posture, body, leg, foot));
        poseFoot(posture, body, leg, foot);
      });
      return { posture, feet: feetAt[k] };
    });
  };

  return settleSoles(body, solve);
}

import type { Body } from '../body/body.ts';
import { degrees, radians, square } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { offTheGround, placeName } from '../plan/ground/ground-setup.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { slotOf, type Timeline } from '../plan/timeline.ts';
import { toWorld } from '../plan/trajectory.ts';
import { GaitbakeError } from '../support/error.ts';
import type { Solution } from './solve.ts';

/** Steeper than this is climbed with the hands. */
const STEEPEST = radians(46);
/** A foot may miss its place by this many leg lengths before anyone sees it. */
const NEAR_ENOUGH = 0.01;

const when = ({ interval }: Timeline, sample: number, name: string): string =>
  `${(sample * interval).toFixed(2)} s into ${name}`;

/** Past one loop, a cyclic clip has nothing new to find. */
const lastToCheck = ({ cyclic, count, last }: Timeline): number => (cyclic ? count - 1 : last);

/** Refuses a trajectory that leaves the ground or is too steep to walk. */
export function verifyTrajectory({ timeline, root, ground: { terrain } }: MotionPlan, name: string): void {
  const at = new Vector3();
  for (let sample = 0; sample <= lastToCheck(timeline); sample++) {
    const slot = slotOf(timeline, sample);
    at.set(root.x[slot], 0, root.z[slot]);
    if (terrain && terrain.heightAt(at.x, at.z) === undefined) throw offTheGround(at, when(timeline, sample, name));
    const slope = Math.atan(Math.sqrt(square(root.gradeAhead[slot]) + square(root.gradeLeft[slot])));
    if (slope <= STEEPEST) continue;
    const most = `${degrees(STEEPEST) - 1}° at most`;
    throw new GaitbakeError(
      `the ground is too steep at ${placeName(at)}, ${when(timeline, sample, name)}: ${Math.round(degrees(slope))}°`,
      terrain ? `Walk where it rises by ${most}, or flatten it with --terrain-height.` : `Give a --slope of ${most}.`,
    );
  }
}

/** Refuses a foot that is off the ground's edge, and says where the first foot that misses its place does so. */
export function findMissedFoot(body: Body, plan: MotionPlan, { feet }: Solution, name: string): string | undefined {
  const { timeline, root } = plan;
  const { terrain } = plan.ground;
  const at = new Vector3();
  let missed: string | undefined;
  for (let sample = 0; sample <= lastToCheck(timeline); sample++) {
    const slot = slotOf(timeline, sample);
    for (let i = 0; i < feet.length; i++) {
      const { ends, swings, misses, blend } = feet[i];
      const { leg, length } = body.legs[i];
      toWorld(root, sample, at.fromArray(ends, 3 * slot));
      // Keying would drop such channels as unchanged, and write a clip whose legs stand still.
      if (!Number.isFinite(at.lengthSq() + misses[slot])) {
        throw new GaitbakeError(
          `no place was found for the ${leg.name} foot, ${when(timeline, sample, name)}`,
          'Check its joints with "gaitbake inspect".',
        );
      }
      if (terrain && blend && !swings[slot] && terrain.heightAt(at.x, at.z) === undefined)
        throw offTheGround(at, when(timeline, sample, name));
      // An artist's foot has no place to be while it is in the air.
      if (misses[slot] <= NEAR_ENOUGH * length || (swings[slot] && feet[i].guide.posed)) continue;
      missed ??= `the ${leg.name} leg cannot reach its place at ${placeName(at)}, ${when(timeline, sample, name)}`;
    }
  }
  return missed;
}

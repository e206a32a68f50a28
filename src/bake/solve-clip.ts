import type { Body } from '../core/body.ts';
import { CLIP_FORMAT, type ClipMetadata, type Contact } from '../core/clip.ts';
import { GaitbakeError } from '../core/error.ts';
import type { LegCycle } from '../core/leg-cycle.ts';
import { type Move, movePoint, Posture, STILL } from '../core/posture.ts';
import { foldWing, poseTail } from '../gait/appendages.ts';
import type { HangingArm } from '../gait/arm-fit.ts';
import { curlFingers, poseArm } from '../gait/arms.ts';
import { withFreeLegs } from '../gait/free-legs.ts';
import { planLeg } from '../gait/leg-cycles.ts';
import { pivotOf } from '../gait/plan.ts';
import { poseTrunk } from '../gait/trunk.ts';
import { degrees, mean, range } from '../math/scalar.ts';
import { keepAboveFloor } from '../placement/above-floor.ts';
import { placementFor } from '../placement/hips.ts';
import { plantFeet } from '../placement/plant.ts';
import { type Journey, planJourney } from './journey.ts';
import type { MotionOptions } from './motion-options.ts';
import { type ClipPlan, DEFAULT_FPS } from './plan-clips.ts';
import { findMissedFoot, verifyRoute } from './verify-footing.ts';

/** A clip as evenly spaced postures, before it is keyed. */
export interface Motion {
  name: string;
  duration: number;
  /** In root space, from time 0 to `duration`, both included. */
  postures: Posture[];
  /** Takes each posture into the world. */
  moves: Move[];
  /** The joints that keep one bend throughout: fingers and wings. */
  held: Posture;
  samplesPerFrame: number;
  metadata?: ClipMetadata;
}

/** Metadata is for people and diffs too: seven digits, and no -0 or 1e-17. */
export const tidy = (value: number, scale = 1): number =>
  Math.abs(value) < 1e-9 * scale ? 0 : Number(value.toPrecision(7));

function contactsOf(body: Body, cycles: readonly LegCycle[], journey: Journey): Contact[] {
  const { samplesPerCycle, pace } = journey.plan;
  const last = journey.cycles * samplesPerCycle;
  const seconds = (sample: number): number => tidy((sample / samplesPerCycle) * pace.duration);
  return cycles.flatMap(({ strike, stance }, i) => {
    const starts = range(journey.cycles + 1, (cycle) => strike + (cycle - 1) * samplesPerCycle);
    const spans =
      stance === samplesPerCycle
        ? [[0, last]]
        : starts.map((start) => [Math.max(0, start), Math.min(last, start + stance)]);
    const { name } = body.legs[i].leg;
    return spans
      .filter(([start, end]) => end > start)
      .map(([start, end]) => ({ leg: name, start: seconds(start), end: seconds(end) }));
  });
}

function metadataOf(
  body: Body,
  { direction }: ClipPlan,
  journey: Journey,
  cycles: readonly LegCycle[],
  rootMotion: boolean,
): ClipMetadata {
  const { plan, route, timeline, gradient } = journey;
  const pivot = pivotOf(body);
  const [from, to] = [0, journey.cycles * plan.samplesPerCycle].map((sample) =>
    movePoint(route.moveAt(sample), timeline.cyclic ? pivot : body.centre),
  );
  const { x, y, z } = to
    .clone()
    .sub(from)
    .divideScalar(journey.cycles * plan.pace.duration);
  return {
    format: CLIP_FORMAT,
    gait: plan.gait.name,
    ...(direction !== undefined && { direction }),
    velocity: [tidy(x, body.size), tidy(y, body.size), tidy(z, body.size)],
    ...(plan.turn !== 0 && {
      turnRate: tidy(degrees(plan.turn) / plan.pace.duration),
      pivot: [tidy(from.x, body.size), tidy(from.z, body.size)],
    }),
    rootMotion,
    loop: timeline.cyclic,
    cycles: journey.cycles,
    contacts: contactsOf(body, cycles, journey),
    ...(gradient && { groundGradient: [tidy(gradient[0]), tidy(gradient[1])] }),
  };
}

/** The pipeline for one clip: route, base pose, feet and hips, arms and tail, root motion. */
export function solveClip(
  body: Body,
  arms: readonly HangingArm[],
  clip: ClipPlan,
  options: MotionOptions,
  warn: (message: string) => void,
): Motion {
  const journey = planJourney(body, clip.plan, options);
  const { plan, timeline, route, surface } = journey;
  const { samplesPerCycle, first, count, cyclic } = timeline;
  verifyRoute(body, journey, clip.name, options.ground);
  const cycles = body.legs.map((_, i) => planLeg(body, plan, i));
  const trunks = range(count, (k) => poseTrunk(body, plan, (first + k) / samplesPerCycle, route.gradeAt(first + k)));
  const last = journey.cycles * samplesPerCycle;
  const inClip = <Sample>(samples: Sample[]): Sample[] => (cyclic ? samples : samples.slice(-first, last + 1 - first));

  let postures: Posture[];
  if (options.feet === 'free') {
    const free = trunks.map((trunk, k) => withFreeLegs(trunk, body, plan, (first + k) / samplesPerCycle));
    postures = inClip(keepAboveFloor(body, free, timeline));
  } else {
    const asked = { ...body.rig.placement, ...options.placement };
    const placement = placementFor(mean(body.legs.map(({ length }) => length)), asked);
    const planted = inClip(
      plantFeet({ body, cycles, trunks, timeline, route, surface, gravity: plan.pace.gravity, placement }),
    );
    const missed = findMissedFoot(body, journey, planted, clip.name, options.ground);
    // Limits on the hips are meant to win over the feet.
    if (missed && (asked.maxHipDrop !== undefined || asked.minWaistFloorDistance || asked.minWaistAnkleDistance)) {
      warn(`${missed}, within the limits set on the hips`);
    } else if (missed && (options.ground || options.slope)) {
      throw new GaitbakeError(
        `the ground is too steep: ${missed}`,
        'Take a shorter --stride, or walk where it is gentler.',
      );
    } else if (missed) {
      warn(`${missed}; a shorter stride or a lower step would keep it planted`);
    }
    postures = planted.map(({ posture }) => posture);
  }

  postures.forEach((posture, k) => {
    for (const arm of arms) poseArm(posture, body, plan, arm, k / samplesPerCycle);

    for (const tail of body.rig.tails) poseTail(posture, body, plan, tail, k / samplesPerCycle);
  });

  const held = new Posture(body.armature);
  for (const arm of arms) curlFingers(held, plan, arm);
  for (const wing of body.rig.wings) foldWing(held, body, plan, wing);
  // A joint that the file hangs elsewhere needs keys to stay in place, so there is no one bend to keep.
  const isLoose = body.rig.attachments.some(({ joint }) => held.moveOf(joint) !== STILL);
  if (isLoose) for (const posture of postures) posture.overlay(held);

  const rootMotion = !cyclic || options.rootMotion === true;
  return {
    name: clip.name,
    duration: journey.cycles * plan.pace.duration,
    postures: range(last + 1, (k) => postures[k % postures.length]),
    moves: range(last + 1, (k) => route.moveAt(rootMotion ? k : 0)),
    held: isLoose ? new Posture(body.armature) : held,
    samplesPerFrame: Math.round(samplesPerCycle / (plan.pace.duration * (options.fps ?? DEFAULT_FPS))),
    metadata: metadataOf(body, clip, journey, cycles, rootMotion),
  };
}

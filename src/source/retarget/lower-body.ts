import type { Poses } from '../../core/poses.ts';
import { clamp } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { turnLevel } from '../../math/vector.ts';
import type { ClipFacts } from '../../plan/clip/plan-clip.ts';
import type { Footfalls } from '../../plan/clip/steps.ts';
import type { MotionPlan } from '../../plan/motion-plan.ts';
import { artistReference } from '../../pose/artist.ts';
import type { Pin } from '../../solve/hip-height.ts';
import { solve } from '../../solve/solve.ts';
import { footfallsOf } from '../footfalls.ts';
import { planOnLevel } from '../plan-on-level.ts';
import { copyAngles } from './copy-angles.ts';
import { drawnIn } from './draw-in.ts';
import { standOnSole } from './feet.ts';
import type { Pairing } from './pairing.ts';
import type { Take } from './read-take.ts';
import type { Sequence } from './sequence.ts';
import { withSolesFor } from './soles.ts';
import { restOnFloor } from './support.ts';
import type { Touches } from './touches.ts';

/** Seconds. A clip that is no gait has no cycle, and its hips may move as quickly as in a gait with this one. */
const USUAL_CYCLE = 1;
/** A gait's travel is within this factor of what the legs' length alone would make it. */
const MAX_PACE_CHANGE = 1.5;

const [POINT, HIPS] = [new Vector3(), new Vector3()];

const sweepOf = ({ lows, lowsAfter }: Footfalls, k: number, target: Vector3): Vector3 =>
  target.set(lowsAfter[3 * k] - lows[3 * k], 0, lowsAfter[3 * k + 2] - lows[3 * k + 2]);

/**
 * The target's travel for each unit of the source's. In a walk or a run it is what the feet cover as they stand, since
 * a long foot rolls over more ground than its leg alone would.
 */
function paceOf({ facing, stride, legs }: Pairing, take: Take, feet: readonly Footfalls[]): number {
  let [ours, theirs] = [0, 0];
  for (let i = 0; take.isGait && i < feet.length; i++) {
    for (let k = 0; k < take.samples; k++) {
      if (!feet[i].down[k]) continue;
      theirs += sweepOf(take.feet[legs[i].twin], k, HIPS).applyQuaternion(facing).lengthSq();
      ours += sweepOf(feet[i], k, POINT).dot(HIPS);
    }
  }
  return theirs ? clamp(ours / theirs, stride / MAX_PACE_CHANGE, stride * MAX_PACE_CHANGE) : stride;
}

/** The source's travel, to scale, from where the target stands and the way that it faces. */
function travelOf({ facing, target }: Pairing, take: Take, pace: number): ClipFacts['travelAt'] {
  const home = new Vector3();
  const heading = take.travelAt(0, home);
  return (sample, place) => {
    const yaw = take.travelAt(sample, place) - heading;
    turnLevel(place.sub(home).setY(0), -heading).applyQuaternion(facing).multiplyScalar(pace).add(target.body.centre);
    return yaw;
  };
}

/** Where more than the feet is near the floor, the hips are as high as they must be already. */
function pinsOf({ hips, chest, head, knees }: Touches, count: number): Pin[] {
  const parts = [hips, chest, head, ...knees];
  const pins: Pin[] = [];
  for (let slot = 0; slot < count; slot++) {
    let nearness = 0;
    for (const { weights } of parts) nearness += weights[slot];
    if (nearness) pins.push({ slot, rise: 0 });
  }
  return pins;
}

/** The target's trunk and legs in a take, with its feet planted by the solver wherever the source's are. */
export function poseLowerBody(pairing: Pairing, take: Take, touches: Touches): { plan: MotionPlan; poses: Poses } {
  const { target } = pairing;
  const body = take.isGait ? target.body : withSolesFor(target, touches);
  const { samples, interval, loops, isGait } = take;
  const poses = copyAngles(pairing, take, touches);
  const sequence: Sequence = { poses, count: loops ? samples : samples + 1, interval, cyclic: loops };
  for (let i = 0; !isGait && i < body.legs.length; i++) standOnSole(target, sequence, touches, i);
  restOnFloor(target, sequence, touches);
  if (loops) {
    poses.load(0);
    poses.save(samples);
  }

  const feet = footfallsOf(body, poses, touches.down);
  const posed = {
    ...take,
    poses,
    feet,
    floor: body.rig.floor,
    cycles: isGait ? take.cycles : take.clip.duration / USUAL_CYCLE,
    travelAt: travelOf(pairing, take, paceOf(pairing, take, feet)),
    keepsFootwork: !isGait,
  };
  const pins = pinsOf(touches, sequence.count);
  const solved = (plan: MotionPlan) => ({ plan, ...solve(body, plan, artistReference(body, plan, posed), { pins }) });
  const first = solved(planOnLevel(body, posed));
  const nearer = pins.length ? drawnIn(first.plan, first) : undefined;
  return nearer ? solved(nearer) : first;
}

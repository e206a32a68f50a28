import type { Body } from '../../body/body.ts';
import { trunkLeverOf } from '../../body/mass.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { pulse } from '../../math/curves.ts';
import { added, cosine, delayed, fitHarmonics, scaled } from '../../math/harmonics.ts';
import { clamp, lerp, radians, range, smoothstep } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import { bodyCurvesOf, surgeOf, vigourOf } from '../gait/body-curves.ts';
import { isRun } from '../gait/gaits.ts';
import { TURN_LEAD } from '../gait/home.ts';
import { type Stride, sprintOf } from '../gait/stride.ts';
import { breathOf, rollOf, twistOf, weightPhase } from './girdle.ts';
import type { Manner } from './manner.ts';
import { standingManner } from './standing.ts';

/** The share of a lean that comes from the hips; the spine bends the rest. */
export const HIP_LEAN = 0.45;
/** A back that is level already takes this share of a stoop. */
const LEVEL_STOOP = 0.35;
/** A sprint adds this many degrees of lean. A gait that leans less than a plain run does adds less. */
const SPRINT_LEAN = { added: 9, plain: 9 };
/** The share of the hips' turn along a diagonal that the chest takes. */
const CHEST_DIAGONAL = 0.4;
/** Where the hips turn into the travel, the spine and the neck unwind, and leave the chest and the head these shares. */
const CROSS = { chest: 0.56, head: 0.24 };
/** The chest turns against the hips, this share of a cycle after them. */
const CHEST_LAG = { walk: 0.456, run: 0.635 };
/** Degrees by which a full limp throws the chest forwards and over the spared leg. */
const LURCH = { pitch: 8, roll: 11 };
/** That throw, peaking at phase 0. */
const LURCH_PULSE = fitHarmonics(
  range(32, (k) => pulse(k / 32, 0, 0.42)),
  3,
);
/** The line from the hips to the shoulders has about this share of the hips' pitch, and the rest of the chest's. */
const HIPS_IN_TRUNK = 0.45;
/** The hips go back to keep a stooping body's weight over its feet, by this many leg lengths at most. */
const MAX_COUNTERWEIGHT = 0.14;
/** Leg lengths by which a radian of stoop moves a person's weight. A body that is more top-heavy crouches and sprints more upright. */
const PERSON_LEVER = 0.24;
/** On knees that are bent square the back stays straight, and the hips take this share of a lean. */
const CROUCHED_HIP_LEAN = 0.85;
/** How far a bird that is modelled in flight raises its back, and then its neck, to stand. */
const PERCHED_BACK = radians(15);
const PERCHED_NECK = radians(60);

/** How much a body must raise itself to stand: all if it has wings and its head is level with its hips. */
function perchOf({ rig, armature }: Body, { parameters }: Stride): number {
  if (!rig.wings.length || rig.head === undefined) return 0;
  const rise = between(armature.origins[rig.pelvis], armature.origins[rig.head]).normalize().y;
  return parameters.wingFold * smoothstep(0.5, 0.1, rise);
}

/** How the body is held: its lean and stoop, its turn into the travel, and a limp's lurch. */
function attitude(body: PreparedBody, stride: Stride): Manner {
  const { parameters, lean, hipYaw, pace, gait } = stride;
  const { limp } = parameters;
  const lurch = gait.motion === 'stand' ? [0.3] : delayed(LURCH_PULSE, limp > 0 ? 0.82 : 0.25);
  const isUpright = body.legs[0].build === 'upright';
  const lever = trunkLeverOf(body, body.masses) / body.size;
  const lightness = PERSON_LEVER / clamp(lever, PERSON_LEVER, 4 * PERSON_LEVER);
  const stoop = parameters.stoop * (!isUpright ? LEVEL_STOOP : gait.crouches ? Math.sqrt(lightness) : 1);
  const sprint = isUpright ? sprintOf(stride) * clamp(lean.pitch / SPRINT_LEAN.plain, 0, 1) : 0;
  const faster = lean.pitch * Math.max(0, pace.effort - 1) + SPRINT_LEAN.added * sprint;
  const leaning = lean.pitch * Math.min(1, pace.effort) + lightness * faster;
  const pitch = added(radians(leaning + stoop), scaled(lurch, radians(LURCH.pitch) * Math.abs(limp)));
  const perch = perchOf(body, stride);
  const chestYaw = (stride.crosses ? CROSS.chest : CHEST_DIAGONAL) * hipYaw;
  // The chest leans the way that the hips point, which is partly to its own side.
  const unwound = hipYaw - chestYaw;
  const hipLean = lerp(HIP_LEAN, CROUCHED_HIP_LEAN, parameters.crouch / 90);
  const tipped = Math.sin(radians(stoop) * lerp(1, hipLean, HIPS_IN_TRUNK));
  const back = clamp(tipped * lever, -MAX_COUNTERWEIGHT, MAX_COUNTERWEIGHT);
  return {
    pelvisLeft: [-back * Math.sin(hipYaw)],
    pelvisAhead: [-back * Math.cos(hipYaw)],
    hipsYaw: [hipYaw],
    hipsPitch: added(scaled(pitch, hipLean), -PERCHED_BACK * perch),
    chestYaw: [chestYaw + TURN_LEAD * stride.turn],
    chestPitch: added(scaled(pitch, Math.cos(unwound)), -PERCHED_BACK * perch),
    chestRoll: added(radians(lean.roll), scaled(pitch, -Math.sin(unwound)), scaled(lurch, radians(LURCH.roll) * limp)),
    neckPitch: [-PERCHED_NECK * perch],
    headYaw: [stride.crosses ? CROSS.head * hipYaw : 0],
  };
}

/** What each step does to the body. The chest turns against the hips, and the head keeps only a little of either. */
function stepping(stride: Stride): Manner {
  const { parameters, hipYaw, travel } = stride;
  const curves = bodyCurvesOf(stride);
  const vigour = radians(vigourOf(stride));
  const [surge, twist] = [surgeOf(stride), twistOf(stride)];
  const hipsPitch = scaled(curves.pelvisPitch, parameters.pelvisPitch * vigour);
  const trunkPitch = scaled(curves.trunkPitch, parameters.trunkPitch * vigour);
  return {
    pelvisLeft: scaled(surge, Math.sin(hipYaw)),
    pelvisAhead: scaled(surge, Math.cos(hipYaw)),
    hipsYaw: twist,
    hipsPitch,
    hipsRoll: rollOf(stride),
    chestYaw: scaled(delayed(twist, CHEST_LAG[isRun(stride.stanceShare) ? 'run' : 'walk']), parameters.chestTwist),
    chestPitch: added(
      scaled(added(trunkPitch, scaled(hipsPitch, -HIPS_IN_TRUNK)), 1 / (1 - HIPS_IN_TRUNK)),
      breathOf(stride),
    ),
    chestRoll: added(
      cosine(-radians(parameters.chestRoll), weightPhase(stride)),
      scaled(curves.shoulderRoll, parameters.shoulderRoll * vigour),
    ),
    headYaw: scaled(curves.headYaw, parameters.headSway * vigour * travel.forward),
    headPitch: scaled(curves.headPitch, radians(parameters.headNod)),
    headRoll: scaled(curves.headRoll, parameters.headSway * vigour),
  };
}

/** A spine that is balanced on two legs. */
export const onTwoLegs = (body: PreparedBody, stride: Stride): Manner[] => [
  attitude(body, stride),
  stepping(stride),
  stride.gait.motion === 'stand' ? standingManner(stride) : {},
];

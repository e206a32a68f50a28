import type { BodyLeg } from '../../body/leg.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { Character } from '../../core/character.ts';
import type { Clip } from '../../core/clip.ts';
import type { Poses } from '../../core/poses.ts';
import { clamp, max, min, radians, range, wrap } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { between, riseFor } from '../../math/vector.ts';
import { spansOf } from '../../metrics/spans.ts';
import { type Footfalls, SOFT_REACH } from '../../plan/clip/steps.ts';
import { isRun } from '../../plan/gait/gaits.ts';
import { stancesOn } from '../../plan/stances.ts';
import { toRoot } from '../../plan/trajectory.ts';
import { planOnLevel } from '../plan-on-level.ts';
import { readSource, type Source } from '../source.ts';
import { bareFootwork } from './bare-footwork.ts';
import { type CycleFootwork, type CycleStance, plantingOf, pointAt, retimed } from './planting.ts';

/** One cycle of an artist's or an actor's gait, in root space. */
export interface SourceCycle extends CycleFootwork {
  /** Seconds. */
  duration: number;
  samples: number;
  /** Of every joint of the body. The last is the first again. */
  poses: Poses;
  feet: Footfalls[];
  /** The sample at which the left foot, or the left hind foot, lands. */
  start: number;
  /** Whether it is of bones alone, with no mesh. */
  isBare: boolean;
}

/** From straight ahead, past which a clip is a strafe or goes backwards. */
const MAX_HEADING = radians(40);
/** Shares of the cycle. */
const [MIN_STANCE, MAX_STANCE] = [0.15, 0.86];
const LONGEST_HOVER = 0.15;
/** In leg lengths: feet that both rise farther in the middle of one's stance have hopped. */
const LOWEST_HOP = 0.08;
/** A runner keeps this share of a stance at least, and more unless the hips would dip by this many leg lengths. */
const KEPT_STANCE = 0.7;
const MAX_DIP = 0.005;
/** It leaves sooner too where the artist flings it back faster than the ground goes by this share of that speed. */
const MAX_SLIP = 0.6;

/** A foot that an artist lets hover in the middle of its stance has not taken a step. */
function withoutHovers(foot: Footfalls): Footfalls {
  const down = foot.down.slice(0, -1);
  const [, ...gaps] = spansOf(
    down.map((isDown) => !isDown),
    true,
  ).sort((a, b) => b.length - a.length);
  for (const { first, length } of gaps)
    for (let k = 0; length < LONGEST_HOVER * down.length && k < length; k++) down[(first + k) % down.length] = true;
  return { ...foot, down: [...down, down[0]] };
}

/** Whether the body hops on a foot during its way back, as in a skip. A learned gait has one stance to a foot. */
function hopsOn(
  { forward, legLength }: PreparedBody,
  { feet, floor, samples }: Source,
  { ends, lows }: Footfalls,
): boolean {
  const reaches = range(samples, (k) => pointAt(ends, k).dot(forward));
  const first = reaches.indexOf(max(reaches));
  const heights = range(wrap(reaches.indexOf(min(reaches)) - first, samples), (k) => pointAt(lows, first + k).y);
  return heights.some((_, k) => {
    const lowest = min(feet.map((foot) => pointAt(foot.lows, first + k).y));
    return lowest - Math.max(floor, min(heights.slice(0, k)), min(heights.slice(k))) > LOWEST_HOP * legLength;
  });
}

/** The footsteps that `place` would give an artist's cycle on the level. Undefined if it is no gait that goes ahead. */
function placedFootwork(body: PreparedBody, source: Source): CycleFootwork | undefined {
  const [start, end] = [new Vector3(), new Vector3()];
  source.travelAt(0, start);
  source.travelAt(source.samples, end);
  const travel = between(start, end).setY(0);
  if (source.kind !== 'gait' || !travel.lengthSq() || travel.angleTo(body.forward) > MAX_HEADING) return undefined;
  const { timeline, steps, root } = planOnLevel(body, { ...source, feet: source.feet.map(withoutHovers) }, start);
  // A foot that stumbles has short stances too.
  const stances = steps.flatMap((own) =>
    stancesOn(timeline, own)
      .filter(({ next }) => next)
      .sort((a, b) => b.last - b.first - (a.last - a.first))
      .slice(0, 1)
      .map(({ first, last, step }) => {
        const home = toRoot(root, (first + last) / 2, step.place.clone());
        return { first, last, home, floor: source.floor };
      }),
  );
  return stances.length === steps.length ? { stances, stride: travel.length() } : undefined;
}

/**
 * A stance that is long enough to shape and leaves room for a swing. An artist's runner lifts a foot sooner, rather than
 * let it pull the hips down from their bounce.
 */
function fitted(
  { limb, length }: BodyLeg,
  foot: Footfalls,
  stance: CycleStance,
  step: Vector3,
  isBare: boolean,
): CycleStance {
  const samples = foot.down.length - 1;
  const plantAt = plantingOf(foot, stance, step);
  const pulls = (at: number): boolean =>
    riseFor(pointAt(foot.hips, at), plantAt(at).add(pointAt(foot.ends, at)), SOFT_REACH * limb.length) <
    -MAX_DIP * length;
  const isFlung = (at: number): boolean => plantAt(at).distanceTo(plantAt(at - 1)) > MAX_SLIP * step.length();
  const { first } = stance;
  let { last } = stance;
  const shortest = isBare || !isRun((last - first) / samples) ? last - first : KEPT_STANCE * (last - first);
  while (last - first > shortest && (pulls(last) || isFlung(last))) last--;
  // A foot that is flung back cannot leave later.
  return retimed(stance, last - Math.ceil(clamp(last - first, MIN_STANCE * samples, MAX_STANCE * samples)), last, step);
}

/** Reads a loop of one cycle. Undefined if it is no forward walk or run. */
export function readCycle(character: Character, body: PreparedBody, loop: Clip): SourceCycle | undefined {
  const { legs, rig, armature } = body;
  const source = readSource(character, body, loop, undefined, armature.carriedBy(rig.pelvis));
  const { poses, feet, samples } = source;
  if (legs.length === 2 && feet.every((foot) => hopsOn(body, source, foot))) return undefined;
  const isBare = !character.parts.length && !loop.metadata;
  const footwork = isBare ? bareFootwork(body, feet) : placedFootwork(body, source);
  if (!footwork) return undefined;
  const step = body.forward.clone().multiplyScalar(footwork.stride / samples);
  const stances = footwork.stances.map((stance, i) => fitted(legs[i], feet[i], stance, step, isBare));
  const hindmost = max(legs.map(({ leg }) => leg.pair));
  const leading = legs.findIndex(({ leg, leftward }) => leg.pair === hindmost && leftward > 0);
  const start = stances[Math.max(0, leading)].first;
  return { stances, stride: footwork.stride, duration: source.clip.duration, samples, poses, feet, start, isBare };
}

/** How many even phases of a cycle are read. */
export const PHASES = 48;

/** The sample at each of those phases. */
export const phaseSamples = ({ start, samples }: SourceCycle): number[] =>
  range(PHASES, (k) => wrap(Math.round(start + (samples * k) / PHASES), samples));

import type { PreparedBody } from '../../body/prepare.ts';
import type { Character } from '../../core/character.ts';
import type { Clip } from '../../core/clip.ts';
import type { Poses } from '../../core/poses.ts';
import { fitHarmonics, type Harmonics } from '../../math/harmonics.ts';
import { lerp, max, min, range } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { planArtistClip } from '../../plan/clip/plan-clip.ts';
import { placementFor } from '../../plan/ground/footing.ts';
import { setUpGround } from '../../plan/ground/ground-setup.ts';
import type { MotionPlan } from '../../plan/motion-plan.ts';
import { slotOf } from '../../plan/timeline.ts';
import { toWorld } from '../../plan/trajectory.ts';
import { artistReference } from '../../pose/artist.ts';
import type { FootTrack } from '../../solve/foot-track.ts';
import { solve } from '../../solve/solve.ts';
import { GaitbakeError } from '../../support/error.ts';
import { readSource } from '../source.ts';

/** An artist's clip with its feet planted on the level, and cut into cycles. */
export interface Study {
  plan: MotionPlan;
  /** Of every joint of the body, in root space. */
  poses: Poses;
  /** The same as the artist made them, before the hips made way for planted feet. */
  posed: Poses;
  feet: FootTrack[];
  /** The samples at which the left foot, or the left hind foot, lands. There are two at least. */
  strikes: number[];
}

/** How many even phases of each cycle are read. */
export const PHASES = 32;
/** A longer recording says nothing new. */
const MAX_CYCLES = 12;
const WHOLE_STANCE = 0.9;
/** Cycles are alike if none is longer than another by more than this factor, in time or over the ground. */
const STEADY = 1.17;

/** The strikes of the longest run of like cycles, since a recording also starts, turns and stops. Of equals, the fastest. */
function steadiest({ centre }: PreparedBody, { root }: MotionPlan, strikes: readonly number[]): number[] {
  const places = strikes.map((sample) => toWorld(root, sample, centre.clone()));
  const cycles = range(strikes.length - 1, (i) => ({
    time: strikes[i + 1] - strikes[i],
    length: places[i].distanceTo(places[i + 1]),
  }));
  const isSteady = (some: typeof cycles): boolean =>
    (['time', 'length'] as const).every((key) => {
      const values = some.map((cycle) => cycle[key]);
      return max(values) <= STEADY * min(values);
    });
  let best = { from: 0, count: 0, speed: 0 };
  cycles.forEach(({ time, length }, from) => {
    let count = 1;
    while (count < MAX_CYCLES && from + count < cycles.length && isSteady(cycles.slice(from, from + count + 1)))
      count++;
    const speed = length / time;
    if (count > best.count || (count === best.count && speed > best.speed)) best = { from, count, speed };
  });
  return strikes.slice(best.from, best.from + best.count + 1);
}

export function studyClip(character: Character, body: PreparedBody, clip: Clip): Study {
  const { legs, rig, armature } = body;
  const source = readSource(character, body, clip, undefined, armature.carriedBy(rig.pelvis));
  const start = new Vector3();
  source.travelAt(0, start);
  const scene = { start, ground: setUpGround(body, {}, start), placement: placementFor(body.legLength) };
  const plan = planArtistClip(body, source, { last: source.samples }, scene);
  const reference = artistReference(body, plan, source);
  const { poses, feet } = solve(body, plan, reference);

  const hindmost = max(legs.map(({ leg }) => leg.pair));
  const { stances } =
    feet[
      Math.max(
        0,
        legs.findIndex(({ leg, leftward }) => leg.pair === hindmost && leftward > 0),
      )
    ];
  // A foot that is down as a recording starts landed before that, unless it stays for as long as it does later.
  const longest = max(stances.map(({ first, last }) => last - first));
  const landings = stances
    .filter(({ first, last }) => plan.timeline.cyclic || first > 0 || last - first >= WHOLE_STANCE * longest)
    .map(({ first }) => first);
  const strikes =
    plan.timeline.cyclic && stances[0]?.next ? [...landings, landings[0] + plan.timeline.count] : landings;
  if (strikes.length < 2 || feet.some((foot) => !foot.stances.some(({ next }) => next))) {
    throw new GaitbakeError(
      `the clip "${clip.name}" does not hold a whole cycle, in which each foot lands and lifts`,
      'Give a loop, or a recording of three steps or more.',
    );
  }
  const chosen = plan.timeline.cyclic ? strikes : steadiest(body, plan, strikes);
  return { plan, poses, posed: reference.poses, feet, strikes: chosen.slice(0, MAX_CYCLES + 1) };
}

/** For each cycle, the slots at even phases of it, both ends included. */
export const cyclesOf = ({ plan, strikes }: Study): number[][] =>
  strikes
    .slice(1)
    .map((to, i) => range(PHASES + 1, (k) => slotOf(plan.timeline, Math.round(lerp(strikes[i], to, k / PHASES)))));

/** The mean cycle of something that was read at the slots of `cyclesOf`. Any drift over a cycle is taken out. */
export function meanCycle(cycles: readonly (readonly number[])[], orders: number): Harmonics {
  const sums = new Float64Array(PHASES);
  for (const values of cycles) {
    for (let k = 0; k < PHASES; k++)
      sums[k] += (values[k] - (values[PHASES] - values[0]) * (k / PHASES - 0.5)) / cycles.length;
  }
  return fitHarmonics(sums, orders);
}

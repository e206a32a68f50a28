import type { Body } from '../../body/body.ts';
import { FOOTLESS_GAITS } from '../../core/footless.ts';
import type { Leg } from '../../core/rig.ts';
import { fraction, max } from '../../math/scalar.ts';
import { GaitbakeError } from '../../support/error.ts';
import { pickName } from '../../support/suggest.ts';
import { FORE_LEAD, isFrog } from './frog.ts';
import type { GaitParameters } from './parameters.ts';
import { GALLOPING_PAWS, HOPPING_PAWS, LEAPING_PAWS, type PawSteps, TROTTING_PAWS, WALKING_PAWS } from './paw-steps.ts';
import {
  BOUND,
  CANTER,
  CROUCH_WALK,
  FOUR_LEGS,
  FROG_LEAP,
  GALLOP,
  HALF_BOUND,
  HOP,
  IDLE,
  MANY_LEGS,
  RUN,
  SCURRY,
  TROT,
  TURN,
} from './presets.ts';
import { HOPPING_STEPS, RUNNING_STEPS, STANDING_STEPS, type StepProfiles, WALKING_STEPS } from './step-profiles.ts';

/** A gait for some number of legs. */
export interface Gait {
  name: string;
  /** The fewest and the most legs that it suits. */
  legs: readonly [number, number];
  motion: 'travel' | 'turn' | 'stand';
  /** When a leg strikes, given how many pairs lie behind its own and how many pairs there are. */
  phase: (fromBack: number, isRight: boolean, pairs: number) => number;
  /** How upright legs step. Others step as paws. */
  steps: StepProfiles;
  /** How four legs under a body step, where the fore ones differ from the hind. */
  paws?: PawSteps;
  /** Where it differs from a walk on two legs. */
  parameters: Partial<GaitParameters>;
  /** Whether it gets `CROUCH` on top of any style, so that it is lower than the walk in every one. */
  crouches?: true;
  /** How two legs go sideways unless the user says. Default `step`. */
  strafe?: 'cross';
  /** A run flat out, which goes forwards only. */
  isSprint?: true;
  /** Whether both sides step together. */
  hops?: true;
  /** Whether it comes to rest between two hops, as a frog does. */
  sits?: true;
}

/** Each pair strikes `lag` of a cycle after the one behind it, and the right side half a cycle after the left. */
const lagging =
  (lag: number): Gait['phase'] =>
  (fromBack, isRight) =>
    lag * fromBack + (isRight ? 0.5 : 0);

/** When the left and right forefeet and the right hind foot strike. */
const beats =
  (leftFore: number, rightFore: number, rightHind: number): Gait['phase'] =>
  (fromBack, isRight) =>
    fromBack ? (isRight ? rightFore : leftFore) : isRight ? rightHind : 0;

/** The rotary gallop of dogs. */
const rotary = beats(0.34, 0.47, 0.88);

/** One leg at a time, up one side and then up the other. */
const oneByOne: Gait['phase'] = (fromBack, isRight, pairs) => lagging(1 / (2 * pairs))(fromBack, isRight, pairs);

const ANY = Infinity;
const travel = (
  name: string,
  legs: Gait['legs'],
  phase: Gait['phase'],
  parameters: Partial<GaitParameters>,
  paws?: PawSteps,
): Gait => ({
  name,
  legs,
  motion: 'travel',
  phase,
  steps: WALKING_STEPS,
  paws,
  parameters,
});

const WALKS = [
  travel('walk', [1, 2], lagging(0), {}),
  travel('walk', [3, 4], lagging(0.22), { ...FOUR_LEGS, stanceShare: 0.65 }, WALKING_PAWS),
  travel('walk', [5, 6], lagging(0.5), { ...MANY_LEGS, stanceShare: 0.58 }),
  travel('walk', [7, 8], lagging(0.5), { ...MANY_LEGS, stanceShare: 0.68 }),
  travel('walk', [9, ANY], lagging(1 / 6), { ...MANY_LEGS, stanceShare: 0.62 }),
];
const IDLES = [
  travel('idle', [1, 2], () => 0, IDLE),
  travel('idle', [3, ANY], () => 0, { sway: 0.015, pelvisRoll: 0.8, tailDroop: 70, breath: 0.6, headNod: 1.5 }),
].map((idle): Gait => ({ ...idle, motion: 'stand', steps: STANDING_STEPS }));

const RUNNING: Gait = { ...travel('run', [1, 2], lagging(0), RUN), steps: RUNNING_STEPS, strafe: 'cross' };

const GAITS: readonly Gait[] = [
  ...WALKS,
  RUNNING,
  { ...RUNNING, name: 'sprint', isSprint: true },
  travel('run', [3, 4], rotary, GALLOP, GALLOPING_PAWS),
  travel('run', [5, 8], lagging(0.5), SCURRY),
  travel('run', [9, ANY], lagging(1 / 6), SCURRY),
  ...WALKS.map((walk): Gait => {
    const parameters = { ...walk.parameters, ...CROUCH_WALK };
    return { ...walk, name: 'crouch', parameters, crouches: true };
  }),
  ...IDLES,
  ...IDLES.map((idle): Gait => ({ ...idle, name: 'crouch_idle', crouches: true })),
  ...WALKS.map((walk, i): Gait => ({ ...walk, name: 'turn', motion: 'turn', parameters: i ? walk.parameters : TURN })),
  travel('trot', [4, 4], lagging(0.5), TROT, TROTTING_PAWS),
  travel(
    'pace',
    [4, 4],
    lagging(0.04),
    {
      ...TROT,
      froude: 0.4,
      stanceShare: 0.55,
      overreach: 0,
      stepHeight: 0.11,
      sway: 0.03,
    },
    WALKING_PAWS,
  ),
  travel('canter', [4, 4], beats(0.25, 0.02, 0.75), CANTER, GALLOPING_PAWS),
  travel('gallop', [4, 4], rotary, GALLOP, GALLOPING_PAWS),
  travel('bound', [4, 4], beats(0.45, 0.45, 0), BOUND, GALLOPING_PAWS),
  { ...travel('hop', [1, 2], () => 0, HOP, HOPPING_PAWS), steps: HOPPING_STEPS, hops: true },
  { ...travel('hop', [4, 4], beats(0.6, 0.68, 0), HALF_BOUND, GALLOPING_PAWS), hops: true },
  travel('tripod', [6, 6], lagging(0.5), { ...MANY_LEGS, stanceShare: 1 / 2 }),
  travel('ripple', [6, ANY], lagging(2 / 3), { ...MANY_LEGS, froude: 0.1, stanceShare: 2 / 3 }),
  travel('wave', [6, ANY], oneByOne, { ...MANY_LEGS, froude: 0.03, stanceShare: 5 / 6, stepHeight: 0.07 }),
];

const FROG_HOP: Gait = {
  ...travel('hop', [4, 4], beats(1 - FORE_LEAD, 1 - FORE_LEAD, 0), FROG_LEAP, LEAPING_PAWS),
  hops: true,
  sits: true,
};

/** A gait as this body has it. Four legs hop as a rabbit does, unless they are a frog's. */
export const builtFor = (body: Body, gait: Gait): Gait => (gait.hops && isFrog(body) ? FROG_HOP : gait);

/** Whether a pair of feet that are each down for this share of a cycle leaves the ground between steps. */
export const isRun = (stanceShare: number): boolean => stanceShare < 0.5;

export const GAIT_NAMES: readonly string[] = [...new Set(GAITS.map(({ name }) => name))];
/** With those that need no feet, and the word for all that suit a body. */
export const ALL_GAIT_NAMES: readonly string[] = [...GAIT_NAMES, ...FOOTLESS_GAITS, 'auto'];

const suitedTo = (legCount: number): Gait[] =>
  GAITS.filter(({ legs: [fewest, most] }) => legCount >= fewest && legCount <= most);

export const suits = (name: string, legCount: number): boolean => suitedTo(legCount).some((gait) => gait.name === name);

export function gaitFor(typed: string, legCount: number): Gait {
  const name = pickName(typed, GAIT_NAMES, 'gait');
  const suited = suitedTo(legCount);
  const gait = suited.find((candidate) => candidate.name === name);
  if (gait) return gait;
  const names = suited.map((candidate) => candidate.name).join(', ');
  throw new GaitbakeError(`the gait "${name}" does not suit ${legCount} legs`, `Choose from ${names}.`);
}

/** When each leg strikes, 0 up to 1. A leg on the centre line steps between those of its pair. */
export function phasesOf(gait: Gait, legs: readonly Leg[]): number[] {
  const pairs = max(legs.map(({ pair }) => pair)) + 1;
  return legs.map(({ pair, side }) => {
    const between = side === 'centre' && gait.motion !== 'stand' ? 0.25 : 0;
    return fraction(gait.phase(pairs - 1 - pair, side === 'right', pairs) + between);
  });
}

import { knots, STILL, type StepProfile, type StepProfiles } from './step-profiles.ts';

/** How the legs under each end of a level body step. */
export type PawSteps = Readonly<Record<'fore' | 'hind', StepProfiles>>;

const LIFTED: StepProfile = { ...STILL, pitch: knots([0, 0.25, 0.75, 1, 1.5], [-6, 0, 0, -8, -26]) };

/** Backwards and sideways, every paw is merely picked up and put down. */
const paw = (forward: Partial<StepProfile>): StepProfiles => ({
  forward: { ...STILL, centre: -0.02, ...forward },
  backward: LIFTED,
  sideways: LIFTED,
});

/** A paw, hoof or claw lands flat, peels off the ground and trails folded. */
export const PAW_STEPS = paw({ pitch: knots([0, 0.2, 0.5, 1, 1.3, 1.7, 1.92], [3, 0, 0, -32, -60, -16, 4]) });

/** A forepaw folds back under its wrist and flicks out to land. A hind one hangs from the hock and stays nearer level. */
export const WALKING_PAWS: PawSteps = {
  fore: paw({ pitch: knots([0, 0.2, 0.5, 1, 1.38, 1.7, 1.92], [3, 0, 0, -32, -72, -28, 4]) }),
  hind: paw({ pitch: knots([0, 0.2, 0.5, 1, 1.3, 1.7, 1.92], [3, 0, 0, -32, -52, -14, 4]) }),
};

export const TROTTING_PAWS: PawSteps = {
  fore: paw({
    pitch: knots([0, 0.25, 0.5, 1, 1.32, 1.62, 1.88], [5, 0, 0, -36, -96, -54, 8]),
    lag: -0.08,
    tuck: 0.4,
    tuckAt: 0.55,
  }),
  hind: paw({
    pitch: knots([0, 0.25, 0.5, 1, 1.25, 1.62, 1.9], [4, 0, 0, -36, -68, -26, 6]),
    lag: 0.06,
    tuck: 0.33,
    tuckAt: 0.35,
  }),
};

/** The forelegs fold and then reach far out in front. The hind ones are flung out behind, sole up, and then tuck. */
export const GALLOPING_PAWS: PawSteps = {
  fore: paw({
    pitch: knots([0, 0.25, 0.55, 1, 1.24, 1.52, 1.82], [8, 0, 0, -40, -112, -62, 20]),
    lag: -0.3,
    tuck: 0.62,
    tuckAt: 0.6,
  }),
  hind: paw({
    pitch: knots([0, 0.25, 0.5, 1, 1.26, 1.58, 1.86], [7, 0, 0, -42, -98, -40, 16]),
    lag: 0.27,
    tuck: 0.74,
    tuckAt: 0.36,
  }),
};

const HOPPING_PAW = paw({
  pitch: knots([0, 0.25, 0.55, 1, 1.3, 1.65, 1.9], [0, 0, 0, -40, -70, -30, 0]),
  lag: 0.1,
  tuck: 0.5,
  tuckAt: 0.5,
});
/** A bird's or a kangaroo's two legs. */
export const HOPPING_PAWS: PawSteps = { fore: HOPPING_PAW, hind: HOPPING_PAW };

/** A frog reaches for the ground with its forelegs. Its hind legs trail at full stretch, and fold as it lands. */
export const LEAPING_PAWS: PawSteps = {
  fore: paw({ pitch: knots([0, 0.15, 0.7, 1, 1.3, 1.8], [4, 0, 0, -25, -50, 8]), tuck: 0.5, tuckAt: 0.5 }),
  hind: paw({
    pitch: knots([0, 0.15, 0.65, 1, 1.3, 1.7], [0, 0, 0, -50, -105, -50]),
    lag: 0.7,
    tuck: 0.4,
    tuckAt: 0.55,
  }),
};

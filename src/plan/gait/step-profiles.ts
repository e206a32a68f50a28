import type { Knots } from '../../math/curves.ts';

/** One leg's cycle in one direction. Knots are degrees by progress: 0 to 1 over the stance, and 1 to 2 over the swing. */
export interface StepProfile {
  /** Of the sole against the ground, toes up. */
  pitch: Knots;
  /** Flexion. */
  knee: Knots;
  /** How far ahead of its standing place the foot is at mid-stance, in strides. */
  centre: number;
  /** How far the foot trails an even swing at mid-swing, as a share of the swing's length. */
  lag: number;
  /** How far the ankle is drawn up, as a share of how far its limb can fold. Default 0. */
  tuck?: number;
  /** How far through the swing it is highest, and `lag` is most. Default 0.5. */
  tuckAt?: number;
}

export type StepProfiles = Readonly<Record<'forward' | 'backward' | 'sideways', StepProfile>> & {
  /** What `forward` becomes at speed. */
  readonly sprint?: StepProfile;
  /** What `backward` becomes where the feet cross, and so go back as fast as forwards. */
  readonly crossingBack?: StepProfile;
};

export const knots = (progress: readonly number[], angles: readonly number[]): Knots =>
  progress.map((at, i) => [at, angles[i]]);

/**
 * Forwards is fitted to Fukuchi, Fukuchi and Duarte (2018, PeerJ 6:e4640). The others are shaped after the neutral
 * style of 100STYLE (Mason, Starke and Komura).
 */
export const WALKING_STEPS: StepProfiles = {
  forward: {
    pitch: knots(
      [0, 0.13, 0.24, 0.5, 0.7, 0.84, 1, 1.13, 1.47, 1.7, 1.93],
      [19, 1, 0, 0, -5, -14, -56, -66, -31, 0, 21],
    ),
    knee: knots([0, 0.21, 0.45, 0.67, 0.84, 1, 1.16, 1.31, 1.58, 1.8, 1.95], [6, 26, 13, 7, 12, 32, 64, 68, 43, 17, 3]),
    centre: 0.005,
    lag: 0.05,
  },
  backward: {
    pitch: knots([0, 0.12, 0.3, 0.75, 1, 1.18, 1.5, 1.8], [-22, -9, 0, 0, 8, 12, -8, -25]),
    knee: knots([0, 0.2, 0.5, 0.95, 1.15, 1.45, 1.7], [27, 17, 10, 8, 14, 35, 43]),
    centre: 0,
    lag: 0,
  },
  // So long a step would drop the body onto the foot, unless that reached back on its toes and the knee stayed soft.
  crossingBack: {
    pitch: knots([0, 0.12, 0.3, 0.75, 1, 1.18, 1.5, 1.8], [-30, -16, -3, 0, 14, 16, -8, -30]),
    knee: knots([0, 0.2, 0.5, 0.95, 1.15, 1.45, 1.7], [22, 19, 17, 8, 14, 35, 41]),
    centre: 0,
    lag: 0,
  },
  sideways: {
    pitch: knots([0, 0.22, 0.75, 1, 1.3, 1.7], [-10, 0, 0, -11, -16, -14]),
    knee: knots([0, 0.2, 0.55, 1, 1.45], [19, 17, 11, 19, 38]),
    centre: -0.02,
    lag: 0,
  },
};

const ON_THE_BALLS: StepProfile = {
  pitch: knots([0, 0.4, 1, 1.4, 1.8], [-16, -3, -24, -34, -22]),
  knee: knots([0, 0.45, 1, 1.5], [26, 42, 22, 66]),
  centre: 0,
  lag: 0,
};

/** Running backwards, the thigh stays ahead of the hip, and the knee does the work: it folds late, to reach back. */
const BACKPEDAL: StepProfile = {
  pitch: knots([0, 0.45, 1, 1.3, 1.8], [-28, -6, -12, -14, -40]),
  knee: knots([0, 0.35, 1, 1.25, 1.72], [38, 52, 12, 20, 66]),
  centre: 0,
  lag: -0.2,
};

/** Forwards is fitted to Fukuchi, Fukuchi and Duarte (2017, PeerJ 5:e3298). A sprint lands on the ball. */
export const RUNNING_STEPS: StepProfiles = {
  forward: {
    pitch: knots([0, 0.24, 0.5, 0.8, 1, 1.2, 1.4, 1.62, 1.82, 1.94], [16, 0, 0, -16, -43, -73, -92, -51, 0, 20]),
    knee: knots([0, 0.22, 0.44, 0.78, 1.02, 1.25, 1.52, 1.75, 1.96], [12, 26, 52, 37, 9, 49, 96, 59, 13]),
    centre: 0.004,
    lag: 0.295,
  },
  sprint: {
    pitch: knots([0, 0.35, 0.55, 0.8, 1, 1.2, 1.42, 1.62, 1.82], [-6, -1, -5, -24, -52, -76, -88, -40, 0]),
    knee: knots([0, 0.45, 0.78, 1.02, 1.22, 1.5, 1.75, 1.95], [22, 44, 32, 16, 52, 108, 86, 26]),
    centre: 0.008,
    lag: 0.15,
  },
  backward: BACKPEDAL,
  sideways: ON_THE_BALLS,
};

/** Both feet at once, on their balls. The knees give deeply, and draw the feet up a little in the air. */
const SPRINGING: StepProfile = {
  pitch: knots([0, 0.3, 0.6, 1, 1.25, 1.6, 1.85], [-12, 0, 0, -40, -44, -20, -12]),
  knee: knots([0, 0.45, 1, 1.5, 1.9], [34, 66, 26, 72, 34]),
  centre: 0,
  lag: 0.1,
};
export const HOPPING_STEPS: StepProfiles = { forward: SPRINGING, backward: ON_THE_BALLS, sideways: ON_THE_BALLS };

export const STILL: StepProfile = { pitch: [[0, 0]], knee: [[0, 7]], centre: 0, lag: 0 };
export const STANDING_STEPS: StepProfiles = { forward: STILL, backward: STILL, sideways: STILL };

export type StairProfile = Pick<StepProfile, 'pitch' | 'knee'>;

/**
 * On stairs the foot lands flat on a knee that is well bent, or going down, toes first on one that is nearly straight.
 * The walk is shaped after a take of the Carnegie Mellon University Graphics Lab.
 */
export const STAIR_STEPS: Readonly<Record<'walk' | 'run' | 'paw', Record<'up' | 'down', StairProfile>>> = {
  walk: {
    up: {
      pitch: knots([0, 0.15, 0.6, 1, 1.22, 1.58, 1.8], [-2, 0, 0, -26, -32, -2, 3]),
      knee: knots([0, 0.5, 0.85, 1, 1.55], [62, 30, 20, 28, 92]),
    },
    down: {
      pitch: knots([0, 0.25, 0.55, 1, 1.25, 1.7], [-17, 0, 0, -26, -30, -20]),
      knee: knots([0, 0.25, 0.6, 1, 1.25, 1.6, 1.9], [22, 30, 40, 80, 88, 60, 25]),
    },
  },
  run: {
    up: {
      pitch: knots([0, 0.4, 1, 1.3, 1.8], [-8, -2, -28, -36, -12]),
      knee: knots([0, 0.3, 1, 1.15, 1.62], [58, 56, 26, 34, 98]),
    },
    down: {
      pitch: knots([0, 0.45, 1, 1.3, 1.8], [-18, -3, -20, -28, -22]),
      knee: knots([0, 0.5, 1, 1.3, 1.85], [26, 52, 62, 88, 30]),
    },
  },
  paw: {
    up: { knee: STILL.knee, pitch: knots([0, 0.55, 1, 1.35, 1.8], [0, 0, -22, -48, -10]) },
    down: { knee: STILL.knee, pitch: knots([0, 0.2, 0.6, 1, 1.35, 1.8], [-6, 0, 0, -18, -36, -12]) },
  },
};

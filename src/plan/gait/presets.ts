// The parameters in which each gait differs from a natural walk on two legs.

export const FOUR_LEGS = {
  sway: 0.012,
  pelvisRoll: 2.5,
  stepHeight: 0.065,
  tailDroop: 60,
  headNod: 2.5,
  lateralLean: 0,
  hipBob: 0.03,
};
export const MANY_LEGS = {
  ...FOUR_LEGS,
  sway: 0.006,
  pelvisRoll: 0.8,
  twistAmplitude: 1.5,
  tailSwing: 3,
  stepHeight: 0.13,
  headNod: 1,
  hipBob: 0.015,
};
export const TROT = {
  ...FOUR_LEGS,
  froude: 0.6,
  stanceShare: 0.44,
  stepHeight: 0.12,
  overreach: 0.5,
  tailDroop: 40,
  sway: 0.004,
  headNod: 1,
  hipBob: 0.05,
};
export const GALLOP = {
  ...TROT,
  froude: 2.5,
  stanceShare: 0.25,
  stepHeight: 0.12,
  tailDroop: 12,
  tailSwing: 4,
  spineFlex: 13,
  straddle: 0.3,
  overreach: 1,
  twistAmplitude: 1,
  pelvisRoll: 1,
  headNod: 0,
};
export const CANTER = {
  ...GALLOP,
  froude: 1.3,
  stanceShare: 0.35,
  stepHeight: 0.11,
  kneeAmplitude: 50,
  tailDroop: 25,
  spineFlex: 9,
  overreach: 0.7,
};
export const BOUND = { ...GALLOP, froude: 2, spineFlex: 17, twistAmplitude: 0, pelvisRoll: 0, sway: 0, tailSwing: 0 };
export const RUN = {
  froude: 0.9,
  stanceShare: 0.32,
  forwardLean: 9,
  lateralLean: 4,
  backwardLean: 0,
  backwardStrideScale: 0.62,
  backwardTempo: 1.24,
  twistAmplitude: 6,
  chestTwist: 1.5,
  sway: 0.008,
  surge: 0.022,
  pelvisPitch: 2.2,
  trunkPitch: 2.4,
  shoulderRoll: 2.2,
  headNod: 1.8,
  headSway: 2,
  stepHeight: 0.05,
  armAmplitude: 30,
  armRaise: -16,
  armSpread: 5,
  elbowBend: 82,
  fingerCurl: 50,
};
export const IDLE = {
  stanceWidth: 0.08,
  toeOut: 9,
  stagger: 0.14,
  sway: 0.012,
  surge: 0.01,
  glance: 22,
  elbowBend: 20,
  pelvisRoll: 1.6,
  chestRoll: -0.6,
  breath: 1.2,
  armSpread: 3,
  headNod: 0.4,
  armRaise: -4,
};
export const TURN = {
  stanceWidth: 0.1,
  stepHeight: 0.035,
  sway: 0.04,
  pelvisRoll: 2,
  headYaw: 20,
  armSpread: 4,
  armRaise: 0,
  hipBob: 0.01,
};

/** After the crouched walks of the Carnegie Mellon University Graphics Lab: the trunk is 48 to 64° from upright. */
export const CROUCH = {
  crouch: 68,
  stoop: 58,
  headPitch: -4,
  armRaise: 22,
  elbowBend: 58,
  armSpread: 5,
  stanceWidth: 0.05,
};
export const CROUCH_WALK = {
  froude: 0.1,
  stanceShare: 0.65,
  armAmplitude: 9,
  heelStrike: 0.4,
  toeAmplitude: 15,
  hipBob: 0.02,
};
export const SCURRY = { ...MANY_LEGS, froude: 0.6, tempo: 1.2, stanceShare: 0.42 };

/** Both sides step together, so nothing sways or twists. */
const TOGETHER = { sway: 0, twistAmplitude: 0, pelvisRoll: 0, chestRoll: 0, tailSwing: 0, headNod: 0, overreach: 0.3 };
export const HOP = {
  ...TOGETHER,
  froude: 0.22,
  tempo: 1.3,
  stanceShare: 0.43,
  stanceWidth: 0.06,
  forwardLean: 14,
  surge: 0,
  pelvisPitch: 0,
  trunkPitch: 0,
  shoulderRoll: 0,
  headSway: 0,
  hipBob: 0.06,
  armAmplitude: 0,
  armRaise: -6,
  elbowBend: 60,
};
export const HALF_BOUND = {
  ...BOUND,
  ...TOGETHER,
  froude: 1.8,
  tempo: 0.6,
  stanceShare: 0.24,
  spineFlex: 17,
  hipBob: 0.1,
};
export const FROG_LEAP = {
  ...FOUR_LEGS,
  ...TOGETHER,
  froude: 1.5,
  tempo: 0.8,
  stanceShare: 0.54,
  straddle: 0.01,
  hipBob: 0,
};

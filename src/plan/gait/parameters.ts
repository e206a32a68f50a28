import { clamp } from '../../math/scalar.ts';
import { GaitbakeError } from '../../support/error.ts';
import { pickName } from '../../support/suggest.ts';
import { GAIT_CYCLE_DEFAULTS as CYCLE } from './cycle.ts';
import { LEAN_DEFAULTS as LEAN } from './lean.ts';

interface Parameter {
  /** For a natural walk on two legs. Gaits and styles change it. */
  value: number;
  min: number;
  max: number;
  unit: string;
  description: string;
}

const inUnit =
  (unit: string) =>
  (value: number, min: number, max: number, description: string): Parameter => ({ value, min, max, unit, description });
const angle = inUnit('degrees');
const length = inUnit('leg lengths');
const factor = inUnit('');

const PACE = {
  froude: factor(0.17, 0.005, 10, 'The default speed, as speed² / (gravity × hip height)'),
  tempo: factor(1, 0.2, 4, 'Factor on the cadence at the same stride'),
  stanceShare: factor(0.62, 0.15, 0.9, 'Share of the cycle for which each foot is down'),
  thighAmplitude: angle(CYCLE.thighAmplitude, 2, 60, 'Thigh swing, which sets the stride'),
  exaggeration: factor(
    1,
    0,
    3,
    'Factor on how broadly a biped moves: 2 plays a person as a cartoon, 0.5 a cartoon as a person',
  ),
};

const LEGS = {
  kneeAmplitude: angle(CYCLE.kneeAmplitude, 0, 140, 'Knee flexion in the swing, which sets how high the foot goes'),
  toeAmplitude: angle(CYCLE.toeAmplitude, 0, 40, 'Push-off, which sets how far the heel lifts'),
  stanceWidth: length(0, -0.1, 0.6, 'Extra distance between the feet'),
  stagger: length(0, -0.4, 0.4, 'How far ahead of the right foot a biped stands with its left'),
  straddle: length(0, 0, 0.6, 'Extra distance between the hind feet, which lets them overtake the forefeet'),
  overreach: factor(0, 0, 1, 'How far a swinging foot is thrown past its foothold before it is drawn back to land'),
  toeOut: angle(5, -30, 45, 'Outward turn of each foot'),
  heelStrike: factor(1, -1.5, 1.5, 'Factor on the toe lift at landing; below 0 the toes land first'),
  stepHeight: length(0.022, 0.005, 0.5, 'Least height of a swinging foot above the ground'),
  swingLead: factor(
    0,
    -0.3,
    0.5,
    'How much sooner the foot comes forwards in its swing, which lifts the knee in front',
  ),
  crouch: angle(0, 0, 90, 'Extra bend of the standing knees'),
  limp: factor(0, -1, 1, 'How much the right leg is spared; below 0, the left'),
};

const HIPS = {
  twistAmplitude: angle(CYCLE.twistAmplitude, 0, 25, 'Turn of the hips about the vertical'),
  hipBob: length(CYCLE.hipBob, 0, 0.25, 'Dip of the hips at each footfall'),
  sway: length(0.02, 0, 0.2, 'Shift of the weight over the standing foot'),
  surge: length(0.014, 0, 0.08, "Shift of a biped's hips fore and aft"),
  pelvisPitch: angle(1.3, 0, 15, "Tipping of a biped's pelvis at each step"),
  pelvisRoll: angle(3.5, 0, 20, 'Drop of the hip on the swinging side'),
};

const TRUNK = {
  forwardLean: angle(LEAN.forwardLean, -30, 60, 'Lean when going forwards'),
  chestTwist: factor(1, -2, 4, 'Turn of the chest against the hips, as a factor on theirs'),
  chestRoll: angle(0.6, -20, 20, 'Rocking of the chest over the standing foot'),
  shoulderRoll: angle(1.4, 0, 15, "Drop of a biped's shoulder over the foot that has landed"),
  trunkPitch: angle(1, 0, 15, "Rocking of a biped's trunk fore and aft at each step"),
  stoop: angle(0, -20, 70, 'Forward curl of the back, in every direction of travel'),
  spineFlex: angle(0, 0, 30, 'Arching and stretching of a level spine, once a cycle'),
  breath: angle(0, 0, 10, 'Rise of the chest, twice a cycle'),
};

const HEAD = {
  headPitch: angle(0, -45, 60, 'How far down the head looks'),
  headRoll: angle(0, -45, 45, 'Tilt of the head to the right'),
  headNod: angle(0.64, 0, 20, 'Nod at each footfall'),
  headSway: angle(0.82, 0, 15, "Turn and tilt of a biped's head with its steps"),
  glance: angle(0, -80, 80, 'How far to its left a standing biped looks, once a cycle'),
};

const ARMS = {
  armAmplitude: angle(CYCLE.armAmplitude, 0, 80, 'Arm swing'),
  asymmetry: factor(0.06, -0.5, 0.5, 'How much more the left arm swings, and the right less, as in most people'),
  armRaise: angle(-6, -60, 150, 'How far forwards the arms are held'),
  armSpread: angle(0, -20, 80, 'How much farther out the arms are held than they need to clear the body'),
  elbowBend: angle(12, 0, 140, 'Least bend of the elbows'),
  wristDrop: angle(0, -60, 90, 'Droop of the hands, with the palms turned back'),
  fingerCurl: angle(22, 0, 90, 'Bend of each finger joint'),
};

const LEFT_ARM = {
  leftArmSwing: factor(1, 0, 3, 'Factor on the swing of the left arm'),
  leftArmRaise: angle(0, -90, 180, 'Added to armRaise for the left arm'),
  leftArmSpread: angle(0, -40, 120, 'Added to armSpread for the left arm'),
  leftArmTwist: angle(0, -90, 90, 'Turn of the left upper arm, which takes a bent forearm inwards'),
  leftElbowBend: angle(0, -140, 140, 'Added to elbowBend for the left arm'),
  leftForearmTwist: angle(0, -120, 120, 'Turn of the left palm to the back, or down; below 0, forwards or up'),
  leftWristDrop: angle(0, -90, 90, 'Further droop of the left hand, which does not turn its palm'),
  leftFingerCurl: angle(0, -90, 90, 'Added to fingerCurl for the left hand'),
};

const RIGHT_ARM = {
  rightArmSwing: factor(1, 0, 3, 'Factor on the swing of the right arm'),
  rightArmRaise: angle(0, -90, 180, 'Added to armRaise for the right arm'),
  rightArmSpread: angle(0, -40, 120, 'Added to armSpread for the right arm'),
  rightArmTwist: angle(0, -90, 90, 'Turn of the right upper arm, which takes a bent forearm inwards'),
  rightElbowBend: angle(0, -140, 140, 'Added to elbowBend for the right arm'),
  rightForearmTwist: angle(0, -120, 120, 'Turn of the right palm to the back, or down; below 0, forwards or up'),
  rightWristDrop: angle(0, -90, 90, 'Further droop of the right hand, which does not turn its palm'),
  rightFingerCurl: angle(0, -90, 90, 'Added to fingerCurl for the right hand'),
};

const APPENDAGES = {
  tailSwing: angle(10, 0, 60, 'Sideways swing at the tip of a tail'),
  tailDroop: angle(0, -60, 90, 'How far a tail that is modelled straight out hangs, as the ground allows'),
  followThrough: factor(1, 0, 3, 'How far tails, ears, antennae and hair trail behind the body and overshoot'),
  wingFold: factor(1, 0, 1, 'How far the wings are folded'),
};

const FOOTLESS = {
  strouhal: factor(
    0.3,
    0.1,
    0.8,
    'Sweep of a tail or a wing tip over the travel in one beat, which sets the default speed',
  ),
  bodyWave: factor(1, 0, 2.5, 'Factor on the size of the wave along a body that swims or slithers'),
  wavelength: factor(1, 0.5, 3, 'Factor on the length of that wave'),
  waveTilt: angle(0, 0, 90, "The plane of a swimmer's wave: 0 is across, and 90 up and down, as with a flat fluke"),
  finSwing: angle(7, 0, 30, 'Swing of the fins that steer'),
  wingStroke: factor(1, 0.2, 1.8, 'Factor on the stroke of wings, and of fins that drive'),
  wingRaise: angle(6, -30, 50, 'How far above level the middle of that stroke is'),
  wingLag: factor(1, 0, 2, 'Factor on how far the tip trails the shoulder'),
  wingTwist: angle(20, 0, 45, 'Twist of the tip, leading edge down on the downstroke'),
  wingTuck: angle(50, 0, 90, 'How far the hand of a wing folds back on the upstroke'),
  bodyBob: factor(1, 0, 3, "Factor on the body's rise on each downstroke"),
  flightLean: factor(1, 0, 1.3, 'Factor on how far an upright body leans to fly, and a level one rears to hover'),
  legTuck: factor(1, 0, 1, 'How far the legs are drawn up in flight'),
  bankAngle: angle(30, 0, 60, 'Bank of a flier in a turning loop. Swimmers bank less'),
};

const DIRECTIONS = {
  lateralAmplitude: angle(CYCLE.lateralAmplitude, 1, 25, 'Sideways thigh swing, which sets the side step'),
  backwardStrideScale: factor(0.72, 0.1, 1.5, 'The backward stride against the forward one; 1 where the feet cross'),
  backwardTempo: factor(1.2, 0.5, 2, 'Factor on the cadence when stepping backwards, where the feet cross'),
  sidewaysStrideScale: factor(1, 0.1, 1.5, 'The sideways stride against the forward one, where the feet cross'),
  lateralAsymmetry: factor(0.15, -1, 1, 'How much farther out the leading leg goes in a side step'),
  backwardLean: angle(LEAN.backwardLean, -30, 30, 'Lean back when going backwards'),
  lateralLean: angle(LEAN.lateralLean, -30, 30, 'Lean into a side step'),
  headYaw: angle(LEAN.headYaw, -80, 80, 'Turn of the head towards a side step'),
  turnAngle: angle(60, 1, 120, 'How far a turn goes in one cycle, where the legs allow'),
  diagonalTurn: angle(20, 0, 45, 'Turn of the hips and feet along a diagonal'),
};

export const FOOTLESS_GROUP = 'Swimming, flying and slithering';

/** The parameters under the headings that the manual and the sliders of a preview have. */
export const PARAMETER_GROUPS: Readonly<Record<string, Record<string, Parameter>>> = {
  Pace: PACE,
  'Legs and feet': LEGS,
  Hips: HIPS,
  Trunk: TRUNK,
  Head: HEAD,
  Arms: ARMS,
  'Left arm': LEFT_ARM,
  'Right arm': RIGHT_ARM,
  'Tail, ears and wings': APPENDAGES,
  'Other directions and turns': DIRECTIONS,
  [FOOTLESS_GROUP]: FOOTLESS,
};

/** Everything that a gait, a style or `--set` can change. */
export const PARAMETERS = {
  ...PACE,
  ...LEGS,
  ...HIPS,
  ...TRUNK,
  ...HEAD,
  ...ARMS,
  ...LEFT_ARM,
  ...RIGHT_ARM,
  ...APPENDAGES,
  ...DIRECTIONS,
  ...FOOTLESS,
};

export type ParameterName = keyof typeof PARAMETERS;
export type GaitParameters = Record<ParameterName, number>;

const NAMES = Object.keys(PARAMETERS) as ParameterName[];

export const DEFAULT_PARAMETERS = Object.fromEntries(
  NAMES.map((name) => [name, PARAMETERS[name].value]),
) as GaitParameters;

/** The entries of a record that a user typed, under the parameters' own names. */
export function namedParameters(typed: Readonly<Record<string, number>> = {}): [ParameterName, number][] {
  return Object.entries(typed).map(([name, value]) => [pickName(name, NAMES, 'parameter'), value]);
}

/** Values that a user typed, checked against their ranges. */
export function checkedParameters(typed?: Readonly<Record<string, number>>): Partial<GaitParameters> {
  const entries = namedParameters(typed);
  for (const [name, value] of entries) {
    const { min, max, unit } = PARAMETERS[name];
    if (value >= min && value <= max) continue;
    throw new GaitbakeError(
      `${name} cannot be ${value}`,
      `Give a number from ${min} to ${max}${unit && ` (${unit})`}.`,
    );
  }
  return Object.fromEntries(entries);
}

/** Parameters with amounts added to some of them, as far as their ranges go. */
export function withAdded(parameters: GaitParameters, adds: Partial<GaitParameters> = {}): GaitParameters {
  const raised = namedParameters(adds).map(([name, more]) => [
    name,
    clamp(parameters[name] + more, PARAMETERS[name].min, PARAMETERS[name].max),
  ]);
  return { ...parameters, ...Object.fromEntries(raised) };
}

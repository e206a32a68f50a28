import type { FootlessBody } from '../../body/footless.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { Surface } from '../../core/ground.ts';
import { clamp, range } from '../../math/scalar.ts';
import { type Quaternion, Vector3 } from '../../math/three.ts';
import type { GaitParameters } from '../gait/parameters.ts';
import type { Path } from '../ground/path.ts';
import type { MotionPlan } from '../motion-plan.ts';
import type { Seconds } from '../timeline.ts';

/** Radians, as `bodyRotation` has them. */
export interface Turn {
  yaw: number;
  pitch: number;
  roll: number;
}

/** How a bone of a wing or a fin is turned from spread, in radians. Both sides have the same signs. */
export interface WingTurn {
  raise: number;
  /** Towards the tail. */
  sweep: number;
  /** Of the leading edge, upwards. */
  twist: number;
}

/** How a leg that bears nothing is held. */
export interface LegShape {
  /** Radians from square to the body towards the tail. */
  trail: number;
  /** From as it stands, at 0, to shut, at 1. */
  fold: number;
  /** Radians by which the foot is pointed. */
  point: number;
}

/** The whole body at one sample, in root space. */
export interface Shape {
  /** Where it is in its beat, and how much of the cruising stroke it shows, 0 to 1. An artist's manner goes by these. */
  phase: number;
  effort: number;
  /** For each link of the axis, from the neutral pose. */
  links: Turn[];
  /** Of the stroke's anchor, from its place in the neutral pose. */
  shift: Vector3;
  /** By wing and bone, and the pitch of the frame that they beat in. Absent where the wings stay folded. */
  wings?: { pitch: number; turns: WingTurn[][] };
  /** By fin and bone, against the link that carries it. */
  fins: WingTurn[][];
  legs: LegShape[];
}

/** What a body is doing at one sample. */
export interface Moment {
  /** Beats since the clip began. */
  phase: number;
  /** Its speed as a share of the stroke's own: 0 on the spot. */
  pace: number;
  /** How hard it turns to the left: 1 in a turning loop. */
  turn: number;
  /** Where it is on its course. */
  distance: number;
}

/** Where a clip goes. */
export interface PathOnGround {
  path: Path;
  surface: Surface;
  isUneven?: boolean;
}

/** One body's way of swimming, flying or slithering, at one speed. */
export interface Stroke {
  /** Seconds to a beat, and units travelled in it. */
  period: Seconds;
  stride: number;
  /** Seconds to a beat on the spot. Absent where the beat stops with the travel. */
  idlePeriod?: Seconds;
  /** The station of the axis that keeps to the course. */
  anchor: number;
  /** Of a turning loop: its radius, and its bank in radians. */
  radius: number;
  bank: number;
  /** Whether the body lies on the ground, and so does not pitch with it as a whole. */
  liesDown?: boolean;
  /** `toRoot` takes a world point into root space, in place. */
  shapeAt(moment: Moment, course: PathOnGround, toRoot: (point: Vector3) => Vector3): Shape;
}

/** How an artist's beat differs from the one that we would give the same body. */
export interface LearnedStroke {
  period: Seconds;
  /** The artist's sweep over ours. */
  sweep: number;
  /** By joint, at even phases of one beat: the turn, and any shift, from our pose to the artist's. Empty for a snake. */
  changes: { joint: number; turns: Quaternion[]; shifts?: Vector3[] }[];
}

/** What a stroke is made for. */
export interface Mover {
  body: PreparedBody;
  parts: FootlessBody;
  parameters: GaitParameters;
  /** An artist's manner, to go over the stroke's own. */
  like?: LearnedStroke;
  /** The beat and the travel that were asked for, given the stroke's own and how its beat goes with its speed. */
  paced(
    own: Pick<Stroke, 'period' | 'stride'>,
    beatPower: number,
    minFrames: number,
  ): Pick<Stroke, 'period' | 'stride'>;
}

/** A plan with no footsteps, whose body follows a stroke. */
export interface FootlessPlan extends MotionPlan {
  readonly anchor: number;
  /** By slot. */
  readonly shapes: readonly Shape[];
}

export const unturned = (): Turn => ({ yaw: 0, pitch: 0, roll: 0 });

/** The neutral pose. */
export const stillShape = ({ axis }: FootlessBody, phase: number, effort = 1): Shape => ({
  phase,
  effort,
  links: range(axis.links.length, unturned),
  shift: new Vector3(),
  fins: [],
  legs: [],
});

/** The length of the largest and of the smallest creature that a file is taken to hold, in metres. */
const METRES = { least: 0.08, most: 16 };

/** A length of a body in metres. A file's units may be anything, so a length that no creature has is read as another unit. */
export function metresOf({ metre }: PreparedBody, length: number): number {
  if (metre) return length / metre;
  const unit = length > 4000 ? 1000 : length > 40 ? 100 : length < 0.02 ? 0.01 : 1;
  return clamp(length / unit, METRES.least, METRES.most);
}

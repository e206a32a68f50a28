import type { Side } from '../core/rig.ts';
import { mean } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { type BodyJoint, hinted, positions } from './body-tree.ts';
import { lengthAlong, type Plane } from './geometry.ts';

// The parts of a `Rig` while they are being worked out, with joints that know where they are.

export interface FoundLeg {
  side?: Side;
  hinges: BodyJoint[];
  ankle?: BodyJoint;
  toe?: BodyJoint;
  probe?: BodyJoint;
  kneeDirection?: BodyJoint;
}

export interface FoundArm {
  shoulder: BodyJoint;
  elbow?: BodyJoint;
  wrist?: BodyJoint;
  fingers: BodyJoint[][];
}

export interface Trunk {
  pelvis: BodyJoint;
  spine: BodyJoint[];
  neck: BodyJoint[];
  head?: BodyJoint;
  arms: FoundArm[];
  wings: FoundArm[];
  tails: BodyJoint[][];
}

/** The way a body looks, and the plane that halves it, whose normal points to its left. */
export interface Facing {
  forward: Vector3;
  plane: Plane;
}

const present = (joints: (BodyJoint | undefined)[]): BodyJoint[] => joints.filter((joint) => joint !== undefined);

export const jointsOfLeg = ({ hinges, ankle, toe }: FoundLeg): BodyJoint[] => present([...hinges, ankle, toe]);

export const jointsOfArm = ({ shoulder, elbow, wrist }: FoundArm): BodyJoint[] => present([shoulder, elbow, wrist]);

export const jointsOfTrunk = ({ pelvis, spine, neck, head }: Trunk): BodyJoint[] =>
  present([pelvis, ...spine, ...neck, head]);

/** The joints of whichever arms, wings and tails are known. */
export const jointsOfParts = ({ arms = [], wings = [], tails = [] }: Partial<Trunk>): Set<BodyJoint> =>
  new Set([...[...arms, ...wings].flatMap(jointsOfArm), ...tails.flat()]);

export const isNamedLeg = (leg: FoundLeg): boolean => hinted(jointsOfLeg(leg), 'leg');

export const lastHinge = ({ hinges }: FoundLeg): BodyJoint => hinges[hinges.length - 1];

export const hipsOf = (legs: readonly FoundLeg[]): BodyJoint[] => legs.map(({ hinges }) => hinges[0]);

/** The joint that carries the sole. */
export const footOf = (leg: FoundLeg): BodyJoint => leg.ankle ?? lastHinge(leg);

/** Where the last long bone ends. */
export const endOfLeg = (leg: FoundLeg): Vector3 => leg.ankle?.at ?? lastHinge(leg).end;

/** The hinges, and then that end. */
export const lineOfLeg = (leg: FoundLeg): Vector3[] => [...positions(leg.hinges), endOfLeg(leg)];

/** From hip to ankle, along the bones. */
export const meanLength = (legs: readonly FoundLeg[]): number => mean(legs.map((leg) => lengthAlong(lineOfLeg(leg))));

import type { Body } from '../../body/body.ts';
import { mean, radians } from '../../math/scalar.ts';
import type { Quaternion } from '../../math/three.ts';
import { angleAbout, centroid, rotationAbout, UP } from '../../math/vector.ts';
import { GaitbakeError } from '../../support/error.ts';
import { type Actor, isRecorded } from './actor.ts';
import { armLinks } from './arm-links.ts';
import { type LegPair, limbLinks, pairLegs, reachOf } from './legs.ts';
import type { Link } from './link.ts';
import { appendageLinks, type Bodies, trunkLinks, twinIndex } from './links.ts';

/** How one character's motion goes onto another, whichever the clip. */
export interface Pairing {
  source: Actor;
  target: Actor;
  bodies: Bodies;
  /** From the way that the source faces to the way that the target does. */
  facing: Quaternion;
  /** The target's units for one of the source's: of travel and steps, and of heights above the floor. */
  stride: number;
  scale: number;
  legs: LegPair[];
  /** For each of the target's arms, the index of the source's that it follows. */
  arms: (number | undefined)[];
  /** What bears weight, but for the feet, and what does not. */
  bearing: Link[];
  free: Link[];
}

const legsOf = ({ legs }: Body): string => `${legs.length || 'no'} leg${legs.length === 1 ? '' : 's'}`;

/** How far ahead of the hips a standing person's shoulders lean, and the most that a runner's do. */
const LEAN = { standing: radians(-4), running: radians(50) };

/** A recording's neutral pose may be taken from a run. Its lean then belongs to the motion, and is carried over. */
function stoopOf({ character, body: { rig, legs, armature, forward } }: Actor): number {
  if (!isRecorded(character) || legs.length !== 2 || legs[0].build !== 'upright' || !rig.arms.length) return 0;
  const shoulders = centroid(rig.arms.map(({ shoulder }) => armature.origins[shoulder]));
  const back = shoulders.sub(centroid(legs.map(({ hip }) => hip)));
  const lean = Math.atan2(back.dot(forward), back.y);
  return Math.abs(lean) < LEAN.running ? lean - LEAN.standing : 0;
}

export function pairActors(source: Actor, target: Actor): Pairing {
  const [theirs, ours] = [source.body, target.body];
  if (theirs.legs.length !== ours.legs.length) {
    throw new GaitbakeError(
      `its clips were made for ${legsOf(theirs)}, and the character has ${legsOf(ours)}`,
      `${ours.legs.length ? `Give clips of a character with ${legsOf(ours)}` : 'Only a body with legs can take them'}. If either was misread, correct it with --retarget-rig or --rig.`,
    );
  }
  const facing = rotationAbout(UP, angleAbout(UP, theirs.forward, ours.forward));
  const fit = facing.clone().conjugate();
  const backFit = rotationAbout(theirs.left, stoopOf(source)).multiply(fit);
  const bodies = { source: theirs, target: ours, fit, backFit };
  const legs = pairLegs(bodies);
  const arms = ours.arms.map((_, i) => twinIndex(theirs.rig.arms, ours.rig.arms, i));
  const bearing = [...trunkLinks(bodies), ...legs.flatMap((pair) => limbLinks(bodies, pair))];
  const free = [
    ...ours.arms.flatMap((arm, i) => armLinks(bodies, theirs.arms[arms[i] ?? -1], arm)),
    ...appendageLinks(bodies),
  ];
  const stride = mean(legs.map((pair) => reachOf(pair, pair.ours) / reachOf(pair, pair.theirs)));
  return { source, target, bodies, facing, stride, scale: ours.size / theirs.size, legs, arms, bearing, free };
}

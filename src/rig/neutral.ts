import { attempt, GaitbakeError } from '../core/error.ts';
import type { Pose } from '../core/skeleton.ts';
import { turnBetween } from '../math/rotation.ts';
import { greatest, least, mean, radians } from '../math/scalar.ts';
import { type FoundLeg, lineOfLeg } from './anatomy.ts';
import { bindPose } from './bind-pose.ts';
import { legAsymmetry, POSED, type Reading, readAnatomy } from './detect.ts';
import { lengthAlong } from './geometry.ts';
import { Poser } from './poser.ts';
import type { SavedRig } from './saved.ts';
import type { Subject } from './survey.ts';
import { armAsymmetry } from './symmetrise.ts';

// Lengths are shares of a leg's length.
/** A leg whose joints all lie within this of one height lies flat. */
const FLAT = 0.15;
/** A rest pose whose hips are this much lower or higher than the bind pose's is crouching, sitting or leaping. */
const CROUCHED = 0.04;
/** The most by which a mesh is taken to have been bound askew. */
const ASKEW = radians(45);

export const isPosed = (reading: Reading): boolean => legAsymmetry(reading.legs, reading.plane) > POSED;
export const isNeutral = (reading: Reading): boolean => !isPosed(reading) && armAsymmetry(reading) <= 2 * POSED;

export function liesFlat(leg: FoundLeg): boolean {
  const line = lineOfLeg(leg);
  const heights = line.map(({ y }) => y);
  return greatest(heights) - least(heights) < FLAT * lengthAlong(line);
}

/** How far the legs reach down, as a share of their length. */
const uprightness = ({ legs, legLength }: Reading): number =>
  mean(legs.map(lineOfLeg).map((line) => line[0].y - line[line.length - 1].y)) / legLength;

function prefersRest(rest: Reading, bound: Reading): boolean {
  if (isPosed(bound)) return !isPosed(rest) || rest.legs.length >= bound.legs.length;
  if (bound.legs.some(liesFlat) && !rest.legs.some(liesFlat)) return true;
  if (bound.legs.length !== rest.legs.length || isPosed(rest)) return false;
  // An insect has no one height to stand at.
  const crouches = rest.legs.length <= 4 && Math.abs(uprightness(bound) - uprightness(rest)) > CROUCHED;
  return !crouches && (isNeutral(rest) || !isNeutral(bound));
}

function readBetterPose(subject: Subject, read: (pose: Pose) => Reading): Reading {
  const { skeleton } = subject.character;
  const pose = bindPose(subject);
  const bound = pose && attempt(() => read(pose));
  if (!bound || bound instanceof GaitbakeError) return read(skeleton.rest);
  const rest = attempt(() => read(skeleton.rest));
  if (rest instanceof GaitbakeError) return bound;
  if (prefersRest(rest, bound)) return rest;
  if (bound.isSquare || !rest.isSquare || bound.forward.angleTo(rest.forward) > ASKEW) return bound;
  // The mesh was bound askew, and its nodes square it up.
  const poser = new Poser(skeleton, bound);
  poser.turn(bound.pelvis, turnBetween(bound.forward, rest.forward));
  return read(poser.pose());
}

/** Reads a character in its rest pose, or in its bind pose where that is the more neutral. */
export function readNeutral(subject: Subject, saved: SavedRig): Reading {
  const { sample, members, character } = subject;
  const bones = members.filter((joint) => character.skeleton.joints[joint].inSkin).length;
  const solids = members.filter((joint) => sample.counts[joint]).length;
  const readWith = (useMesh: boolean): Reading =>
    readBetterPose(subject, (pose) => readAnatomy(subject, pose, saved, useMesh));
  const reading = attempt(() => readWith(solids > 0));
  if (!(reading instanceof GaitbakeError)) return reading;
  // A head or a pair of gloves may come on a whole skeleton, whose legs then carry nothing.
  if (reading.code === 'no-legs' && solids > 0 && solids < bones / 2) return readWith(false);
  throw reading;
}

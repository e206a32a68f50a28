import { extentAlong } from '../../body/extent.ts';
import { max, min, radians } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, centroid, rotationAbout, rotationBetween, UP } from '../../math/vector.ts';
import { hipsOf, jointsOfTrunk } from '../anatomy.ts';
import { type BodyJoint, positions, samplesBelow } from '../body-tree.ts';
import type { Detection } from '../detect-anatomy.ts';
import { across, bonesOf, lateral, lengthAlong, mirrored } from '../geometry.ts';
import { twinLegs } from '../legs/arrange-legs.ts';
import { similarity } from '../score.ts';
import type { Poser } from './poser.ts';
import { aimChain, type Chain, chainOfArm, chainOfLeg, lineOf } from './poser.ts';

/** Arms less alike in length than this differ by design. */
const TWIN_ARMS = 0.9;
/** A foot rocks onto its sole by at most this many degrees. */
const MAX_SETTLING = 40;

/** Arms and wings that are built alike, left first. */
function twinArms({ arms, wings, plane }: Detection): [Chain, Chain][] {
  return [arms, wings].flatMap((limbs) => {
    const on = (side: number): Chain[] =>
      limbs.filter(({ shoulder }) => side * lateral(plane, shoulder.at) > 0).map(chainOfArm);
    const length = ({ joints, end }: Chain): number =>
      lengthAlong(joints.length > 1 ? positions(joints) : [joints[0].at, end]);
    return on(1).flatMap((left, index): [Chain, Chain][] => {
      const right = on(-1)[index];
      return left.joints.length === right?.joints.length && similarity(length(left), length(right)) > TWIN_ARMS
        ? [[left, right]]
        : [];
    });
  });
}

/** The furthest that an arm's joint lies from its twin's mirror image, as a share of the leg's length. */
export function armAsymmetry(detection: Detection): number {
  const gaps = twinArms(detection).flatMap(([left, right]) =>
    left.joints.slice(1).map(({ at }, place) => mirrored(detection.plane, at).distanceTo(right.joints[place + 1].at)),
  );
  return Math.max(0, max(gaps)) / detection.legLength;
}

/** Points each bone midway between its own direction and its twin's mirror image. */
function meetHalfway(poser: Poser, left: Vector3, chains: readonly Chain[]): void {
  const [a, b] = chains.map((chain) => bonesOf(lineOf(poser, chain)).map((bone) => bone.normalize()));
  const directions = a.map((bone, index) => bone.add(b[index].reflect(left)));
  aimChain(poser, chains[0], directions);
  aimChain(
    poser,
    chains[1],
    directions.map((direction) => direction.clone().reflect(left)),
  );
}

/** Turns `joint` so that the line between two that it carries runs straight across. */
function squareAcross(poser: Poser, joint: BodyJoint, [a, b]: readonly BodyJoint[], left: Vector3): void {
  const line = between(poser.at(b), poser.at(a));
  if (line.dot(left) > 0) poser.turn(joint, rotationBetween(line, left));
}

function straightenTrunk(poser: Poser, detection: Detection): void {
  const left = detection.plane.normal;
  const legs = twinLegs(detection.legs).map((pair) => hipsOf(pair));
  const hind = legs.at(-1);
  if (hind) squareAcross(poser, detection.pelvis, hind, left);
  const trunk = jointsOfTrunk(detection);
  const shoulders = twinArms(detection)[0]?.map(({ joints }) => joints[0]) ?? (legs.length > 1 ? legs[0] : undefined);
  for (const chain of [trunk.slice(1), ...detection.tails]) {
    for (const [place, joint] of chain.entries()) {
      if (shoulders && joint === detection.spine.at(-1)) squareAcross(poser, joint, shoulders, left);
      else if (chain[place + 1]) {
        const next = poser.at(chain[place + 1]);
        poser.aim(joint, next, between(poser.at(joint), next).projectOnPlane(left));
      }
    }
  }
}

/** Rocks a foot forwards or back until it lies on its sole, as it would if set down. */
function settle(poser: Poser, joint: BodyJoint, points: Vector3[], left: Vector3): void {
  const middle = centroid(points);
  const height = (pitch: number): number => {
    const up = UP.clone().applyAxisAngle(left, -radians(pitch));
    return middle.dot(up) - extentAlong(points, up).low;
  };
  const step = height(1) < height(-1) ? 1 : -1;
  let pitch = 0;
  while (Math.abs(pitch) < MAX_SETTLING && height(pitch + step) < height(pitch)) pitch += step;
  if (Math.abs(pitch) < MAX_SETTLING) poser.turn(joint, rotationAbout(left, radians(pitch)));
}

/** Gives both of a pair's ankles or toes the pitch of the flatter, and headings that mirror each other. */
function matchFeet(poser: Poser, joints: BodyJoint[], tips: Vector3[], left: Vector3, isPlantigrade: boolean): void {
  const vertexSamples = joints.map((joint) => (joint.vertexSamples.length ? joint.vertexSamples : samplesBelow(joint)));
  const [a, b] = joints.map(({ at }, side) => between(at, tips[side]));
  const rise = joints.map(({ at }, side) => at.y - min([tips[side], ...vertexSamples[side]].map(({ y }) => y)));
  const model = (rise[0] <= rise[1] ? a : b).clone().normalize();
  const heading = a.clone().setY(0).normalize().add(b.clone().reflect(left).setY(0).normalize()).normalize();
  const direction = heading.multiplyScalar(model.clone().setY(0).length()).setY(model.y);
  for (const [side, joint] of joints.entries()) {
    const wanted = side ? direction.clone().reflect(left) : direction;
    poser.turn(joint, poser.turnOf(joint).invert());
    // Heading first and pitch after, so that the foot does not roll onto its edge.
    const level = across(joint.at, tips[side]);
    if (level.length() > a.length() / 2) poser.turn(joint, rotationBetween(level, wanted.clone().setY(0)));
    poser.aim(joint, poser.carried(joint, tips[side]), wanted);
    if (isPlantigrade && vertexSamples[side].length)
      settle(
        poser,
        joint,
        vertexSamples[side].map((point) => poser.carried(joint, point)),
        left,
      );
  }
}

/** Makes the arms mirror each other. */
export function symmetriseArms(poser: Poser, detection: Detection): void {
  for (const chains of twinArms(detection)) meetHalfway(poser, detection.plane.normal, chains);
}

/** Makes a posed body's trunk straight, and its legs mirror each other with their feet flat. */
export function symmetriseLegs(poser: Poser, detection: Detection): void {
  const left = detection.plane.normal;
  straightenTrunk(poser, detection);
  for (const pair of twinLegs(detection.legs)) {
    if (pair[0].hinges.length !== pair[1].hinges.length) continue;
    meetHalfway(poser, left, pair.map(chainOfLeg));
    const isPlantigrade = detection.legs.length === 2 && pair[0].hinges.length === 2;
    for (const part of ['ankle', 'toe'] as const) {
      const joints = pair.flatMap((leg) => leg[part] ?? []);
      const tips = joints.flatMap((joint, side) => {
        const next = (part === 'ankle' ? pair[side].toe : undefined) ?? joint.branches[0];
        return next?.at ?? (joint.vertexSamples.length ? centroid(joint.vertexSamples) : []);
      });
      if (tips.length === 2) matchFeet(poser, joints, tips, left, isPlantigrade);
    }
  }
}

/** Sets each foot that has a mesh on its sole. */
export function settleFeet(poser: Poser, { legs, plane }: Detection): void {
  for (const { ankle } of legs) {
    const points = ankle ? samplesBelow(ankle).map((point) => poser.carried(ankle, point)) : [];
    if (ankle && points.length) settle(poser, ankle, points, plane.normal);
  }
}

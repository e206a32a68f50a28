import { legJoints, shouldersOf, trunkOf } from '../core/rig.ts';
import { max, median, min, radians } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between, centroid, UP } from '../math/vector.ts';
import { wordsOf } from '../support/text.ts';
import { type Body, bearingJoints } from './body.ts';
import { tipOf } from './chains.ts';
import type { Outline } from './outline.ts';

/** A chain of bones that hangs from the hips beside the legs. Positions are in the neutral pose. */
export interface Panel {
  joints: number[];
  /** Where each bone ends. */
  ends: Vector3[];
  /** The level unit vector from the body's middle to it. */
  outwards: Vector3;
}

/** A skirt, a coat's tails or a loincloth with bones of its own, which the legs push aside. */
export interface Skirt {
  panels: Panel[];
  /** Of a thigh. */
  radius: number;
}

/** In leg lengths: how far from the hips a panel starts at most, and how far below them it ends at least. */
const START = 0.45;
const DROP = 0.08;
/** In leg lengths: how far it is from the body's middle at least. */
const ASIDE = 0.05;
/** It hangs within this of straight down. */
const FLARE = radians(60);
const FLESH = new Set('belly stomach gut abdomen butt buttock glute groin pelvis hip'.split(' '));
const VERTICES = 60;
/** In leg lengths: the most that a thigh's radius is believed to be. */
const THICKEST = 0.2;

/** The skirt of a two-legged body, less the panels that have a `driven` joint. */
export function findSkirt(body: Body, outline: Outline, driven: ReadonlySet<number>): Skirt | undefined {
  const { rig, armature, legs, legLength } = body;
  if (legs.length !== 2) return undefined;
  const { origins, loads } = armature;
  const hips = centroid(legs.map(({ hip }) => hip));
  const parts = [...trunkOf(rig), ...shouldersOf(rig), ...rig.legs.flatMap(legJoints), ...rig.tails.flat()];
  const taken = new Set([...bearingJoints(body), ...armature.carriersOf(parts)]);
  const isSolid = (top: number): boolean => [...armature.carriedBy(top)].some((joint) => outline.weighted.has(joint));
  const panelsFrom = (top: number): Panel[] => {
    const joints = [top];
    let next = loads[top].filter(isSolid);
    for (; next.length === 1; next = loads[next[0]].filter(isSolid)) joints.push(next[0]);
    if (next.length) return next.flatMap(panelsFrom);
    const last = joints[joints.length - 1];
    const ends = [
      ...joints.slice(1).map((joint) => origins[joint]),
      tipOf(origins[last], outline.below(last, VERTICES)),
    ];
    const [start, hem] = [origins[top], ends[ends.length - 1]];
    const outwards = between(hips, centroid([start, hem])).setY(0);
    const hangs = between(hem, start).angleTo(UP) < FLARE && hips.y - hem.y > DROP * legLength;
    // One bone on the middle carries a whole skirt, or the groin.
    const isAside = outwards.length() > ASIDE * legLength;
    const isFlesh = wordsOf(armature.skeleton.joints[top].name).some((word) => FLESH.has(word));
    const isOurs = !isFlesh && !joints.some((joint) => driven.has(joint));
    return hangs && isAside && isOurs && start.distanceTo(hips) < START * legLength
      ? [{ joints, ends, outwards: outwards.normalize() }]
      : [];
  };
  const tops = [rig.pelvis, ...rig.spine].flatMap((joint) => loads[joint]);
  const panels = tops.filter((top) => !taken.has(top) && isSolid(top)).flatMap(panelsFrom);
  if (!panels.length) return undefined;
  const { hip, limb } = legs[0];
  const girths = outline
    .ownedBy([limb.joints[0]], VERTICES)
    .map((point) => between(hip, point).projectOnPlane(limb.bones[0]).length());
  return {
    panels,
    radius: min([THICKEST * legLength, max([median(girths.length ? girths : [0]), (THICKEST / 4) * legLength])]),
  };
}

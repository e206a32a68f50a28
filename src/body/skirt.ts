import { clamp, median, radians } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between, centroid, UP } from '../math/vector.ts';
import { wordsOf } from '../support/text.ts';
import type { Body } from './body.ts';
import { distanceToLine, meshEnd } from './extent.ts';
import type { FreeLine } from './free-lines.ts';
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
export function findSkirt(
  body: Body,
  outline: Outline,
  lines: readonly FreeLine[],
  driven: ReadonlySet<number>,
): Skirt | undefined {
  const { rig, armature, legs, legLength } = body;
  if (legs.length !== 2) return undefined;
  const { origins } = armature;
  const hips = centroid(legs.map(({ hip }) => hip));
  const panelsAlong = ({ joints }: FreeLine): Panel[] => {
    const [top] = joints;
    const last = joints[joints.length - 1];
    const ends = [
      ...joints.slice(1).map((joint) => origins[joint]),
      meshEnd(origins[last], outline.below(last, VERTICES)),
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
  const panels = lines.filter(({ base }) => base === rig.pelvis || rig.spine.includes(base)).flatMap(panelsAlong);
  if (!panels.length) return undefined;
  const { hip, limb } = legs[0];
  const girths = outline
    .ownedBy([limb.joints[0]], VERTICES)
    .map((point) => distanceToLine(point, hip, limb.bones[0].clone().normalize()));
  return {
    panels,
    radius: clamp(median(girths) || 0, (THICKEST / 4) * legLength, THICKEST * legLength),
  };
}

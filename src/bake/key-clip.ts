import type { Body } from '../core/body.ts';
import type { Clip, Track } from '../core/clip.ts';
import { kinematicsOf } from '../core/player.ts';
import type { SkinPoint } from '../core/skinning.ts';
import { placePoints } from '../core/skinning.ts';
import type { Points } from '../math/points.ts';
import { farthestApart } from '../math/points.ts';
import { Vector3 } from '../math/three.ts';
import type { Curve } from './curves.ts';
import { distanceFrom, isSteady, keysOf, shownAt } from './curves.ts';
import type { Sampled } from './motion.ts';
import type { Fits } from './reduce-keys.ts';
import { chooseKeys } from './reduce-keys.ts';

/** In leg lengths, at the feet. */
const DEFAULT_TOLERANCE = 2e-4;
/** What bears no weight touches nothing, so it may be this many times as far off. */
const FREE_FACTOR = 10;

/** Where the error at the feet is measured: each sole's heel and toe, and whatever is attached to a leg. */
function cornersOf({ legs, armature, rig }: Body): SkinPoint[] {
  return legs.flatMap(({ soleEnds, limb }) => {
    const attached = rig.attachments.filter(({ joint }) => armature.carriedBy(limb.joints[0]).has(joint));
    return [...soleEnds, ...attached.map(({ joint }) => [{ joint, weight: 1, local: new Vector3() }])];
  });
}

/** The joints that place the feet, and the error at the feet at a sample between two keys. */
function footMeter(
  body: Body,
  curves: readonly Curve[],
): { bearing: number[]; footError: (sample: number, from: number, to: number) => number } {
  const corners = cornersOf(body);
  const carriers = [...corners.flat().map(({ joint }) => joint), ...body.legs.flatMap(({ soleJoints }) => soleJoints)];
  const bearing = body.armature.withAncestors(carriers);
  const worldFor = kinematicsOf(body.armature.skeleton, curves, bearing);
  const cornersAt = (sample: number, from: number, to: number): Points =>
    placePoints(
      corners,
      worldFor((curve) => shownAt(curve, sample, from, to)),
    );
  const exact: Points[] = [];
  return {
    bearing,
    footError(sample, from, to) {
      exact[sample] ??= cornersAt(sample, sample, sample);
      return farthestApart(exact[sample], cornersAt(sample, from, to));
    },
  };
}

/**
 * Keys every curve of a clip, with as few keys as keep it within `tolerance`.
 *
 * @param tolerance World units at the feet.
 */
export function keyClip(
  body: Body,
  { timing, last, curves }: Sampled,
  tolerance: number = DEFAULT_TOLERANCE * body.legLength,
): Clip {
  const { samplesPerFrame, ...clip } = timing;
  const { bearing, footError } = footMeter(body, curves);
  const steady = new Set(curves.filter(isSteady));
  // Joints that bear weight share their keys: their errors then cancel at the foot, as their motions do.
  const [loaded, free] = [true, false].map((bears) =>
    curves.filter((curve) => !steady.has(curve) && bearing.includes(curve.joint) === bears),
  );
  const slack = (FREE_FACTOR * tolerance) / body.size;
  const jointsFit =
    (members: readonly Curve[]): Fits =>
    (sample, from, to) =>
      tolerance > 0 && members.every((curve) => distanceFrom(curve, sample, shownAt(curve, sample, from, to)) <= slack);
  // Still feet say nothing of the body over them, as in an idle, so it has its own limit.
  const bodyFits = jointsFit(loaded);
  const feetFit: Fits = (sample, from, to) => bodyFits(sample, from, to) && footError(sample, from, to) <= tolerance;

  const groups: [Iterable<Curve>, number[]][] = [
    [steady, [0, last]],
    [loaded, chooseKeys(last, samplesPerFrame, 1, feetFit)],
    [free, chooseKeys(last, samplesPerFrame, samplesPerFrame, jointsFit(free))],
  ];
  const tracks = new Map<Curve, Track>();
  for (const [members, keys] of groups) {
    const times = Float32Array.from(keys, (key) => (clip.duration * key) / last);
    for (const curve of members) {
      const { joint, path } = curve;
      tracks.set(curve, { joint, path, interpolation: 'LINEAR', times, values: keysOf(curve, keys) });
    }
  }
  return { ...clip, tracks: curves.flatMap((curve) => tracks.get(curve) ?? []) };
}

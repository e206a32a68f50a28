import type { Bend } from '../../core/rig.ts';
import { max, min, radians } from '../../math/scalar.ts';
import type { Matrix4, Vector3 } from '../../math/three.ts';
import { angleAbout } from '../../math/vector.ts';
import { endOfLeg, type FoundLeg, footOf, lineOfLeg } from '../anatomy.ts';
import type { BodyTree } from '../body-tree.ts';
import { bonesOf } from '../geometry.ts';
import { isSprawled } from '../legs/find-ankle.ts';
import { sampleTimes } from './clip-evidence.ts';

/** A clip shows which way a hinge bends if it goes this much farther that way than the other. */
const TELLING = radians(12);
/** A hinge that is modelled bent this far leaves no doubt. Two legs have knees, so less will do for those. */
const MODELLED = { any: radians(30), knee: radians(2) };

/** Reads the radians by which each hinge below the hip is bent in a pose: positive as a knee is, negative as an elbow. */
function bendReader({ world: base }: BodyTree, leg: FoundLeg, left: Vector3): (world: readonly Matrix4[]) => number[] {
  const bones = bonesOf(lineOfLeg(leg)).map((bone, at) => {
    const { index } = leg.hinges[at];
    const toLocal = base[index].clone().invert();
    return { index, along: bone.transformDirection(toLocal), across: left.clone().transformDirection(toLocal) };
  });
  return (world) =>
    bones.slice(1).map((lower, at) => {
      const { index, along, across } = bones[at];
      const [axis, upper] = [across, along].map((local) => local.clone().transformDirection(world[index]));
      return angleAbout(axis, upper, lower.along.clone().transformDirection(world[lower.index]));
    });
}

/** The way in which the file's own clips bend each hinge of a pair of legs, if there is any doubt and they show it. */
export function bendsOf(
  body: BodyTree,
  pair: readonly FoundLeg[],
  left: Vector3,
  isBiped: boolean,
): Bend[] | undefined {
  // A sprawled leg is an arch, which bends neither forwards nor back.
  if (!isBiped && isSprawled(pair[0].hinges[0].at, endOfLeg(pair[0]), footOf(pair[0]).low)) return undefined;
  const readers = pair.map((leg) => bendReader(body, leg, left));
  const modelled = readers.map((read) => read(body.world));
  const isPlain = (bend: number): boolean =>
    Math.abs(bend) > MODELLED.any || (isBiped && modelled[0].length === 1 && bend > MODELLED.knee);
  if (modelled.flat().every(isPlain)) return undefined;
  let bends = modelled[0].map((): Bend => 0);
  for (const clip of body.clips.clips('walk', 'run', 'unknown', 'stand', 'misleading')) {
    const play = body.clips.playerOf(
      clip,
      pair.flatMap(({ hinges }) => hinges.map(({ index }) => index)),
    );
    const times = sampleTimes(clip).filter((_, frame) => frame % 2 === 0);
    const played = times.flatMap((time) => {
      const world = play(time);
      return readers.map((read) => read(world));
    });
    bends = bends.map((known, hinge) => {
      const angles = played.map((angle) => angle[hinge]);
      const lead = Math.max(0, max(angles)) + Math.min(0, min(angles));
      return known || (lead > TELLING ? 1 : lead < -TELLING ? -1 : 0);
    });
    if (bends.every(Boolean)) break;
  }
  return bends.some(Boolean) ? bends : undefined;
}

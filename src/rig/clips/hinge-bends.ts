import type { Bend } from '../../core/rig.ts';
import { max, min, radians } from '../../math/scalar.ts';
import type { Matrix4, Vector3 } from '../../math/three.ts';
import { angleAbout } from '../../math/vector.ts';
import { endOfLeg, type FoundLeg, footOf, lineOfLeg } from '../anatomy.ts';
import type { BodyJoint, BodyTree } from '../body-tree.ts';
import { bonesOf } from '../geometry.ts';
import { isSprawled } from '../legs/find-ankle.ts';

/** A clip shows which way a hinge bends if it goes this much farther that way than the other. */
const TELLING = radians(12);
/** A hinge that is modelled bent this far leaves no doubt. Two legs have knees, so less will do for those. */
const MODELLED = { any: radians(45), knee: radians(2) };

/** The radians by which each hinge below the hip is bent in a pose: positive as a knee is, negative as an elbow. */
function bendsIn({ world: base }: BodyTree, leg: FoundLeg, left: Vector3, world: readonly Matrix4[]): number[] {
  const bones = bonesOf(lineOfLeg(leg));
  const carried = ({ index }: BodyJoint, direction: Vector3): Vector3 =>
    direction.clone().transformDirection(base[index].clone().invert()).transformDirection(world[index]);
  return leg.hinges.slice(1).map((hinge, bone) => {
    const above = leg.hinges[bone];
    return angleAbout(carried(above, left), carried(above, bones[bone]), carried(hinge, bones[bone + 1]));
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
  const modelled = pair.map((leg) => bendsIn(body, leg, left, body.world));
  const isPlain = (bend: number): boolean =>
    Math.abs(bend) > MODELLED.any || (isBiped && modelled[0].length === 1 && bend > MODELLED.knee);
  if (modelled.flat().every(isPlain)) return undefined;
  let bends = modelled[0].map((): Bend => 0);
  for (const clip of body.clips.clips('walk', 'run', 'unknown', 'stand', 'misleading')) {
    const played = body.clips.framesOf(clip).flatMap((frame) => pair.map((leg) => bendsIn(body, leg, left, frame)));
    bends = bends.map((known, hinge) => {
      const angles = played.map((angle) => angle[hinge]);
      const lead = Math.max(0, max(angles)) + Math.min(0, min(angles));
      return known || (lead > TELLING ? 1 : lead < -TELLING ? -1 : 0);
    });
    if (bends.every(Boolean)) break;
  }
  return bends.some(Boolean) ? bends : undefined;
}

// With no walk and no names, a beast that rears, sits or leaps has the shape of something on two legs, and a sea
// turtle that of something on four.

import { between } from '../../math/vector.ts';
import { hipsOf, isNamedLeg, jointsOfTrunk } from '../anatomy.ts';
import { type BodyJoint, below, carriersOf, hinted, longestLine, pathTo } from '../body-tree.ts';
import type { Detection } from '../detect-anatomy.ts';
import { lateral } from '../geometry.ts';
import { isSprawled } from '../legs/find-ankle.ts';
import { limbOf, tipOf } from '../legs/limbs.ts';
import type { Hint } from '../names.ts';
import { similarity } from '../score.ts';
import { isPlainPerson } from './against-clips.ts';
import { isOffItsFeet } from './pose-faults.ts';

/** How alike to the legs in length a limb must be: beside two, which may be wings or plumes; as an arm; beside more. */
const ALIKE = { two: 0.25, arm: 0.55, more: 0.85 };
/** In its own lengths: an arm or a wing reaches further to the side than this, and a tail or a neck less far than that. */
const OUT = { spread: 0.42, middle: 0.04 };
/** Arms start above the hips, to within this share of a leg. */
const OVER_HIPS = 0.25;
const OTHER_USES: Hint[] = ['arm', 'wing', 'finger', 'tail', 'face', 'head', 'trimming'];

/** A sea turtle's fore flippers are this many times as long as its hind ones. No walker's forelegs are. */
const FLIPPERS = 1.4;

const isSettled = ({ given, body }: Detection): boolean => !!given.legs || body.clips.has('walk', 'run');

/** Whether four sprawled legs may be flippers. */
export function mayBeFlippers(detection: Detection): boolean {
  const { legs } = detection;
  if (legs.length !== 4 || detection.wings.length || isSettled(detection) || legs.every(isNamedLeg)) return false;
  const [fore, , hind] = hipsOf(legs).map((hip) => limbOf(longestLine(hip)));
  return fore.length > FLIPPERS * hind.length && isSprawled(fore.line[0], tipOf(fore).end, fore.low);
}

/** The top joints of two limbs that may be further legs of a body. */
export function spareLimbsOf(detection: Detection): BodyJoint[] {
  const { legs, arms, wings, tails, head, plane, forward, legLength, given } = detection;
  if (isSettled(detection) || given.arms || given.wings || isPlainPerson(detection)) return [];
  const [hip] = hipsOf(legs);
  const leg = limbOf(longestLine(hip));
  const isNamed = legs.every(isNamedLeg);
  const isBiped = legs.length === 2;
  const alike = ALIKE[isBiped ? 'two' : 'more'];
  const trunk = jointsOfTrunk(detection).filter((joint) => joint !== head);
  const taken = carriersOf([...hipsOf(legs), ...jointsOfTrunk(detection), ...tails.flat()]);
  const shoulders = new Set([...arms, ...wings].map(({ shoulder }) => shoulder));
  // Two limbs may share a joint on the middle.
  const limbsFrom = (top: BodyJoint): BodyJoint[] =>
    top.branches.length > 1 && Math.abs(lateral(plane, top.at)) < OUT.middle * legLength
      ? top.branches.flatMap(limbsFrom)
      : [top];
  const tops = [...new Set([...trunk, ...pathTo(hip).slice(0, -1)])].flatMap(({ branches }) => branches);
  const spare = tops
    .filter((top) => !taken.has(top))
    .flatMap(limbsFrom)
    .filter((top) => {
      const limb = limbOf(longestLine(top));
      const { joints, length } = limb;
      if (OTHER_USES.some((hint) => hinted(joints, hint)) || (isNamed && !hinted(joints, 'leg'))) return false;
      if (similarity(length, leg.length) < alike) return false;
      if (isBiped ? joints.length < Math.min(3, leg.joints.length) : joints.length !== leg.joints.length) return false;
      const out = Math.abs(lateral(plane, tipOf(limb).end)) / length;
      if (!below(top).some((joint) => shoulders.has(joint))) return out > OUT.middle;
      const isOverHips = Math.abs(between(hip.at, top.at).dot(forward)) < OVER_HIPS * legLength;
      return (
        isBiped &&
        similarity(length, leg.length) > ALIKE.arm &&
        out < OUT.spread &&
        (!isOverHips || isOffItsFeet(detection))
      );
    });
  return spare.length > 1 ? spare.slice(0, 2) : [];
}

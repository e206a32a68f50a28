import { type BodyJoint, type BodyTree, below, COINCIDENT, hang, isUnder } from '../body-tree.ts';
import { similarity } from '../score.ts';

/** Twin pieces are this alike in length. */
const ALIKE = 0.99;

/**
 * Two limbs that are built alike hang from one joint if it lies midway between them. Each was joined up by its own
 * vertices, which are never quite mirror images, and limbs that fork at different places would not pass for a pair.
 */
export function joinTwinsAlike({ size }: BodyTree, pieces: readonly BodyJoint[]): void {
  const limbs = pieces.filter(({ reach }) => reach > 0).map((top) => ({ top, joints: below(top, 'branches').length }));
  for (const [place, { top: a, joints }] of limbs.entries()) {
    const b = limbs
      .slice(place + 1)
      .find((other) => other.joints === joints && similarity(a.reach, other.top.reach) > ALIKE)?.top;
    if (!b || a.parent === b.parent || a.at.distanceTo(b.at) < COINCIDENT * size) continue;
    const isMidway = (joint?: BodyJoint): joint is BodyJoint =>
      !!joint?.solid &&
      !isUnder(joint, a) &&
      !isUnder(joint, b) &&
      Math.abs(joint.at.distanceTo(a.at) - joint.at.distanceTo(b.at)) < 2 * COINCIDENT * size;
    const carrier = [a.parent, b.parent].find(isMidway);
    if (carrier) for (const twin of [a, b]) if (twin.parent !== carrier) hang(twin, carrier);
  }
}

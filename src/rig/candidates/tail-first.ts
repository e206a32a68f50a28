import { between } from '../../math/vector.ts';
import { type BodyJoint, type BodyTree, below, hang, measure } from '../body-tree.ts';

/** The trunk starts within this share of a bone's length from where one more bone of the tail would end. */
const ONWARD = 0.4;
const MIN_JOINTS = 3;

/**
 * A generated Rigify animal has its tail as a piece of its spine that starts at the tip. If `piece` is one, this hangs
 * it from the trunk, base first, and says so. It goes by the joints, since a coarse mesh does not show where bones end.
 */
export function turnTailRound(body: BodyTree, piece: BodyJoint, pieces: readonly BodyJoint[]): boolean {
  const chain = below(piece, 'branches');
  if (chain.length < MIN_JOINTS || chain.some(({ branches, hints }) => branches.length > 1 || !hints.has('spine')))
    return false;
  const [before, base] = chain.slice(-2);
  const bone = between(before.at, base.at);
  const end = base.at.clone().add(bone);
  const trunk = pieces.find(
    (other) =>
      other !== piece &&
      other.hints.has('spine') &&
      other.reach > piece.reach &&
      other.at.distanceTo(end) < ONWARD * bone.length(),
  );
  // An upright chain is a person's lower back.
  if (!trunk || Math.abs(piece.at.y - base.at.y) > piece.reach * Math.SQRT1_2) return false;
  let carrier = trunk;
  for (const joint of chain.toReversed()) {
    hang(joint, carrier);
    carrier = joint;
  }
  measure(body);
  return true;
}

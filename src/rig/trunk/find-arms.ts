import { between } from '../../math/vector.ts';
import type { FoundArm, Trunk } from '../anatomy.ts';
import { type BodyJoint, hinted, isUnder, longestLine } from '../body-tree.ts';
import { lateral, mirrored } from '../geometry.ts';
import { best, scoreOf, similarity } from '../score.ts';
import { shapeArm, shapeWing } from './arm-joints.ts';
import { isSided, leaning, lineLength, type Standing } from './branches.ts';
import { hasMembrane, isNeck } from './false-arms.ts';

// Lengths are shares of a leg's length.
const SHORTEST_ARM = 0.25;
/** On a level body, a longer limb than this is a wing. */
const SHORTEST_WING = 0.9;
/** On something that has a clip of flying, so is a longer limb than this, whatever its joints are called. */
const LONG_WING = 4;
/** Shoulders at least this far above the hips are on an upright body. */
const MIN_RISE = 0.25;
/** Feelers and horns start further than this ahead of the forelegs. */
const MAX_AHEAD = 0.2;
/** On many legs, a longer limb than this is no arm unless it is called one. */
const LONGEST_ARM = 1.5;
/** What speaks for a branch being the arm of its side. */
const VIRTUES = { calledArm: 1, elbow: 1, fingers: 1, length: 1, width: 4 };
/** An arm's twin starts within this share of its length from its mirror image, and is this alike in length. */
const TWIN = { gap: 0.2, similarity: 0.7 };

interface ArmOption {
  kind: 'arms' | 'wings';
  top: BodyJoint;
  arm: FoundArm;
  /** 1 on the left, -1 on the right. */
  side: number;
  score: number;
  /** Whether it counts even when its side has a better one. */
  isSure: boolean;
}

/** The branches that leave the trunk to one side, also by way of a shared joint on the middle. */
function sideBranches(standing: Standing, trunk: readonly BodyJoint[]): BodyJoint[] {
  const tops: BodyJoint[] = [];
  const queue = trunk.flatMap(({ branches }) => branches).filter((branch) => !trunk.includes(branch));
  for (const top of queue) {
    if (standing.inLegs.has(top)) continue;
    if (isSided(standing, top)) tops.push(top);
    else if (top.branches.length > 1) for (const branch of top.branches) queue.push(branch);
  }
  return tops;
}

/** Whether a limb and its twin are both built as wings. A shield or a cloak is on one side only. */
function isWinglike(standing: Standing, line: BodyJoint[], isUpright: boolean): boolean {
  const twin = hasMembrane(standing, line, isUpright) && twinOf(standing, line[0]);
  return !!twin && hasMembrane(standing, longestLine(twin), isUpright);
}

function kindOf(standing: Standing, line: BodyJoint[]): ArmOption['kind'] | undefined {
  const { forward, hips, foreHips, legLength, isBiped } = standing;
  const length = lineLength(line) / legLength;
  if (length < SHORTEST_ARM || hinted(line.slice(0, 2), 'trimming') || hinted(line, 'tail')) return undefined;
  if (isNeck(standing, line)) return undefined;
  const rise = between(hips, line[0].at);
  const isUpright = rise.y > Math.max(Math.abs(rise.dot(forward)) / 2, MIN_RISE * legLength);
  if (
    hinted(line, 'wing') ||
    isWinglike(standing, line, isUpright) ||
    (length > LONG_WING && standing.body.clips.has('fly'))
  )
    return 'wings';
  if (!isBiped && !isUpright && between(foreHips, line[0].at).dot(forward) > MAX_AHEAD * legLength) return undefined;
  const isNamed = hinted(line, 'arm');
  // On many legs, only a torso that stands up has arms to swing: pincers and ears stay as they are.
  if (isBiped ? isNamed || isUpright : isUpright && line.length > 2 && (isNamed || length < LONGEST_ARM)) return 'arms';
  if (isNamed) return undefined;
  if (length > SHORTEST_WING) return 'wings';
  return isBiped ? 'arms' : undefined;
}

function weigh(standing: Standing, top: BodyJoint): ArmOption[] {
  const { body, plane, forward, legLength } = standing;
  const line = longestLine(top);
  const kind = kindOf(standing, line);
  if (!kind) return [];
  const arm = (kind === 'wings' ? shapeWing : shapeArm)(body, top, plane);
  // A cape, a plait or a breast starts behind or before the spine, and an arm beside it.
  const offset = between((top.parent ?? top).at, arm.shoulder.at);
  const width = Math.abs(lateral(plane, arm.shoulder.at)) - Math.abs(offset.dot(forward));
  const isNamed = hinted(line, 'arm');
  const score = scoreOf(VIRTUES, {
    calledArm: isNamed,
    elbow: !!arm.elbow,
    fingers: arm.fingers.length > 1,
    length: Math.min(1, lineLength(line) / legLength),
    width: width / legLength,
  });
  return [{ kind, top, arm, side: Math.sign(leaning(standing, top)), score, isSure: isNamed && !!arm.wrist }];
}

/** The tops of the limbs that are called arms or wings, wherever they hang. */
function namedBranches({ body, inLegs }: Standing): BodyJoint[] {
  const isNamed = ({ hints }: BodyJoint): boolean => hints.has('arm') || hints.has('wing');
  const inside = new Set<BodyJoint | undefined>(inLegs);
  return body.joints.filter((joint) => {
    const isTop =
      !inside.has(joint.parent) && !inside.has(joint) && isNamed(joint) && (joint.solid || joint.branches.length > 0);
    if (isTop || inside.has(joint.parent)) inside.add(joint);
    return isTop && !joint.hints.has('marker');
  });
}

/** The branch that lies where the mirror image of `top` would, and is as long. */
function twinOf({ body, plane, inLegs }: Standing, top: BodyJoint): BodyJoint | undefined {
  const [image, length] = [mirrored(plane, top.at), lineLength(longestLine(top))];
  const isTwin = (joint: BodyJoint): boolean =>
    (joint.solid || joint.branches.length > 0) &&
    joint.at.distanceTo(image) < Math.min(TWIN.gap * length, top.at.distanceTo(image) / 2) &&
    !inLegs.has(joint) &&
    similarity(lineLength(longestLine(joint)), length) > TWIN.similarity;
  return best(body.joints.filter(isTwin), (joint) => -joint.at.distanceTo(image));
}

/** Every branch that may be an arm or a wing, the likeliest first. */
function optionsOf(standing: Standing, trunk: readonly BodyJoint[]): ArmOption[] {
  const { isBiped, hips, legLength } = standing;
  // What hangs from a biped's pelvis is a skirt or a pouch, unless it starts up at the shoulders.
  const isSkirt = ({ parent, at }: BodyJoint): boolean =>
    isBiped && parent === trunk[0] && trunk.length > 2 && at.y - hips.y < MIN_RISE * legLength;
  const options = sideBranches(standing, trunk).flatMap((top) => (isSkirt(top) ? [] : weigh(standing, top)));
  const isKnown = (joint: BodyJoint): boolean => options.some(({ top }) => isUnder(joint, top) || isUnder(top, joint));
  for (const top of namedBranches(standing))
    if (!isKnown(top) && !trunk.includes(top)) options.push(...weigh(standing, top));
  for (const { top, kind, side } of options.sort((a, b) => b.score - a.score).slice()) {
    const twin = options.some((other) => other.kind === kind && other.side === -side)
      ? undefined
      : twinOf(standing, top);
    if (twin && !isKnown(twin) && !trunk.includes(twin)) options.push(...weigh(standing, twin));
  }
  return options;
}

/** The arms and wings of a body whose `trunk` starts at the pelvis. Left before right. */
export function findArms(standing: Standing, trunk: readonly BodyJoint[]): Pick<Trunk, 'arms' | 'wings'> {
  const all = optionsOf(standing, trunk);
  // Beside wings, one unnamed bone is a feather.
  const isWinged = all.some(({ kind }) => kind === 'wings');
  const isFeather = ({ kind, arm }: ArmOption): boolean =>
    isWinged && kind === 'arms' && !arm.elbow && !arm.shoulder.hints.has('arm');
  const candidates = all.filter((candidate) => !isFeather(candidate));
  const pick = (wanted: ArmOption['kind']): FoundArm[] =>
    [1, -1].flatMap((hand) =>
      candidates
        .filter(({ kind, side }) => kind === wanted && side === hand)
        .filter(({ isSure }, rank) => !rank || isSure)
        .map(({ arm }) => arm),
    );
  return { arms: pick('arms'), wings: pick('wings') };
}

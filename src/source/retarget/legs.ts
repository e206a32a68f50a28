import type { BodyLeg } from '../../body/leg.ts';
import { hipIn } from '../../body/leg.ts';
import { ACCIDENTAL_BEND, MAX_BEND } from '../../body/limb.ts';
import type { Posture } from '../../core/posture.ts';
import { clamp, lerp, radians, smoothstep, unwrap } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { angleAbout, between, rotationAbout, rotationBetween, setRotationBetween, UP } from '../../math/vector.ts';
import { endIn } from '../../pose/reference.ts';
import { solveLeg } from '../../solve/leg-ik.ts';
import type { Link } from './link.ts';
import type { Bodies } from './links.ts';

/** A leg of the target, and the one that it follows. */
export interface LegPair {
  ours: BodyLeg;
  theirs: BodyLeg;
  /** The index of `theirs`. */
  twin: number;
  /** Whether both are built as a person's is, so that each bone can point as its twin does. */
  isAlike: boolean;
}

const isPersons = ({ build, limb }: BodyLeg): boolean => build === 'upright' && limb.joints.length === 2;

export function pairLegs({ source, target }: Bodies): LegPair[] {
  return target.legs.map((ours, i) => {
    const named = source.legs.findIndex(({ leg }) => leg.side === ours.leg.side && leg.pair === ours.leg.pair);
    const twin = named < 0 ? i : named;
    return { ours, theirs: source.legs[twin], twin, isAlike: isPersons(ours) && isPersons(source.legs[twin]) };
  });
}

/** The length by which a leg's steps scale. A bent leg never straightens, so it goes by how far it reaches at rest. */
export const reachOf = ({ isAlike }: LegPair, { limb, hip, end }: BodyLeg): number =>
  isAlike ? limb.length : hip.distanceTo(end);

/** The bones of legs that are alike. */
export function limbLinks({ fit }: Bodies, { ours, theirs, isAlike }: LegPair): Link[] {
  if (!isAlike) return [];
  // A leg that is modelled turned out has its knee turned out too, which must not be added to the source's.
  const turned = rotationAbout(UP, (theirs.heading - ours.heading) / 2).multiply(fit);
  return ours.limb.joints.map((joint, i) => {
    const laid = rotationBetween(ours.limb.bones[i].clone().applyQuaternion(turned), theirs.limb.bones[i]);
    return { joint, from: { joint: theirs.limb.joints[i], fit: laid.multiply(turned) } };
  });
}

/** @param flat From the source foot's neutral pose to how it lies flat. */
export function footLinks({ fit }: Bodies, { ours, theirs }: LegPair, flat: Quaternion): Link[] {
  if (!ours.foot) return [];
  const { ankle, toe } = ours.foot;
  const laid = rotationAbout(UP, theirs.heading - ours.heading)
    .multiply(fit)
    .premultiply(flat.clone().conjugate());
  // A leg that ends in a point has a level foot, as it were, under its body.
  const leading = theirs.foot?.ankle ?? theirs.limb.joints[theirs.limb.joints.length - 1];
  const links = [{ joint: ankle, from: { joint: leading, fit: laid } }];
  if (toe === undefined || theirs.foot?.toe === undefined) return links;
  return [...links, { joint: toe, from: { joint: theirs.foot.toe, fit: laid } }];
}

const [SWING, TURN] = [new Quaternion(), new Quaternion()];
const [LINE, RESTING, POINT, NORMAL] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

/**
 * How far a leg is from its stance: down to -1 where it is straight, and up to 1 where it is folded. Its lowest hinge
 * says, since that shows most. A sitting dog's foreleg is straight, however its shoulder folds.
 */
function foldOf(posture: Posture, leg: BodyLeg): number {
  const { joints, hinges } = leg.limb;
  const last = hinges.length - 1;
  const { axis, angle } = hinges[last];
  posture.positionOf(joints[last + 1], POINT);
  endIn(posture, leg, NORMAL).sub(POINT);
  POINT.sub(posture.positionOf(joints[last], RESTING));
  const bend = unwrap(
    angleAbout(RESTING.copy(axis).applyQuaternion(posture.rotationOf(joints[last], TURN)), POINT, NORMAL),
    Math.PI / 2,
  );
  return clamp((bend - angle) / (bend < angle ? Math.max(angle, ACCIDENTAL_BEND) : MAX_BEND - angle), -1, 1);
}

/**
 * Poses a leg that is built otherwise than its twin. It swings as far from its own stance, and folds or stretches by
 * the same share of what it can, with its hinges bending its own way.
 */
export function legFollower({ fit }: Bodies, { ours, theirs }: LegPair): (target: Posture, source: Posture) => void {
  const facing = fit.clone().conjugate();
  const [theirLine, ourLine] = [theirs, ours].map(({ hip, end }) => between(hip, end));
  const [theirSpan, ourSpan] = [theirLine.length(), ourLine.length()];
  const { limb } = ours;
  const rest = limb.flexFor(ourSpan);
  const spanAt = (fold: number): number => limb.span(fold < 0 ? rest * (1 + fold) : lerp(rest, limb.maxFlex, fold));
  const folds = [ours, theirs].every((leg) => leg.limb.hinges.length && leg.build !== 'sprawled');
  const [top] = theirs.limb.joints;
  return (target, source) => {
    const span = endIn(source, theirs, LINE).sub(source.positionOf(top, POINT)).length();
    RESTING.copy(theirLine).applyQuaternion(source.rotationOf(top, TURN));
    setRotationBetween(SWING, RESTING, LINE).multiply(TURN).multiply(fit).premultiply(facing);
    const wanted = folds ? spanAt(foldOf(source, theirs)) : (ourSpan * span) / theirSpan;
    LINE.copy(ourLine).applyQuaternion(SWING).setLength(wanted);
    target.setShift(ours.limb.joints[0], POINT.set(0, 0, 0));
    LINE.add(hipIn(target, ours, POINT));
    if (ours.raise) target.setPosition(ours.limb.joints[0], LINE);
    else solveLeg(target, ours.limb, LINE, NORMAL.copy(ours.limb.normal).applyQuaternion(SWING));
  };
}

/** A foot that is out of line by the first angle is left so. From the second, it is taken this share of the way there. */
const OUT_OF_LINE = { from: radians(4), to: radians(16), share: 0.6 };

/**
 * Swings a leg whose bones point as its twin's do, so that its foot is nearer to being in line with its twin's too. A
 * short thigh over a long shin would otherwise leave its foot far behind in a crouch.
 */
export function aimLeg(
  target: Posture,
  source: Posture,
  { ours, theirs }: LegPair,
  facing: Quaternion,
  weight: number,
) {
  const hip = ours.limb.joints[0];
  endIn(source, theirs, LINE).sub(source.positionOf(theirs.limb.joints[0], POINT)).applyQuaternion(facing);
  endIn(target, ours, RESTING).sub(target.positionOf(hip, POINT));
  const share = weight * OUT_OF_LINE.share * smoothstep(OUT_OF_LINE.from, OUT_OF_LINE.to, RESTING.angleTo(LINE));
  if (share) target.rotate(hip, TURN.identity().slerp(setRotationBetween(SWING, RESTING, LINE), share));
}

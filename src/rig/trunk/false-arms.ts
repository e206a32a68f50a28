// Branches that leave the trunk where arms would, and must not swing as arms.
import { radians, square } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { between, rotationBetween, UP } from '../../math/vector.ts';
import { type BodyJoint, below, hinted, longestLine, pointsAlong } from '../body-tree.ts';
import { distanceToSegment, shareAlong } from '../geometry.ts';
import { best, similarity } from '../score.ts';
import { isSided, lineLength, type Standing } from './branches.ts';

/** A neck with no name is this alike in length to the middle one, and goes within this of its way. */
const BESIDE_NECK = { alike: 0.8, angle: radians(45) };
/** A wing is this many leg lengths long, this share of the body's size, and this flat. No arm is as long as the second. */
const WING = { legs: 1.2, size: 0.33, flatness: 3.5 };
const LONG_WING = { legs: 2.3, size: 0.45, flatness: 2.1 };
/** Shares of a wing's length: that of the fingers which spread it, and how far apart they end. */
const RIBS = { length: 0.35, apart: 0.2 };

const SKIN_POINTS = 60;

const wayOf = (line: readonly BodyJoint[]): Vector3 => between(line[0].at, line[line.length - 1].end);

/** Whether a branch is one of several necks: it is called one, ends in a head, or is built as the middle one is. */
export function isNeck(standing: Standing, line: BodyJoint[]): boolean {
  if (hinted(line, 'arm') || hinted(line, 'wing')) return false;
  const [top] = line;
  if (hinted(line.slice(0, 2), 'neck') || hinted(below(top, 'branches'), 'head')) return true;
  const middles = (top.parent?.branches ?? []).filter((other) => other !== top && !isSided(standing, other));
  return middles
    .map(longestLine)
    .some(
      (middle) =>
        line.length > 2 &&
        middle.length === line.length &&
        similarity(lineLength(middle), lineLength(line)) > BESIDE_NECK.alike &&
        wayOf(middle).angleTo(wayOf(line)) < BESIDE_NECK.angle,
    );
}

/** Whether a joint well out along a limb has several long bones that fan out, as a bat's hand does. */
function hasRibs(line: BodyJoint[], length: number): boolean {
  return line.slice(2).some(({ branches }) => {
    const ribs = branches
      .map(longestLine)
      .filter((rib) => !rib.some(({ isRigid }) => isRigid) && !hinted(rib, 'trimming') && !hinted(rib, 'hand'))
      .filter((rib) => lineLength(rib) > RIBS.length * length)
      .map((rib) => rib[rib.length - 1].end);
    return ribs.some((end) => end.distanceTo(ribs[0]) > RIBS.apart * length);
  });
}

/** How many times as wide as it is thick the skin round a limb's bones is. */
function flatnessOf(line: BodyJoint[]): number {
  const points = pointsAlong(line);
  const span = wayOf(line).normalize();
  const chord = new Vector3(0, 0, 1).applyQuaternion(rotationBetween(UP, span));
  const normal = span.cross(chord);
  let [wide, thick, mixed] = [0, 0, 0];
  const skin = below(line[0]).flatMap(({ isRigid, hints, vertexSamples }) =>
    isRigid || hints.has('trimming') ? [] : vertexSamples,
  );
  const step = Math.ceil(skin.length / SKIN_POINTS);
  for (const point of skin.filter((_, at) => at % step === 0)) {
    const bone = best(line.keys(), (at) => -distanceToSegment(point, points[at], points[at + 1])) ?? 0;
    const [from, to] = [points[bone], points[bone + 1]];
    const offset = between(from.clone().lerp(to, shareAlong(point, from, to)), point);
    wide += square(offset.dot(chord));
    thick += square(offset.dot(normal));
    mixed += offset.dot(chord) * offset.dot(normal);
  }
  // The principal axes of the offsets, seen along the span.
  const [middle, half] = [(wide + thick) / 2, Math.sqrt(square((wide - thick) / 2) + square(mixed))];
  return Math.sqrt((middle + half) / (middle - half)) || 0;
}

/** Whether a limb is built as a wing, whatever it is called. A person's wide sleeve is none. */
export function hasMembrane({ body, legLength }: Standing, line: BodyJoint[], isUpright: boolean): boolean {
  const length = lineLength(line);
  const isAsLong = ({ legs, size }: typeof WING): boolean => length > Math.max(legs * legLength, size * body.size);
  if (!isAsLong(WING) || line.some(({ isRigid }) => isRigid) || hinted(body.joints, 'wing')) return false;
  if (hasRibs(line, length)) return true;
  if (isAsLong(LONG_WING)) return flatnessOf(line) > LONG_WING.flatness;
  return (!isUpright || hinted(body.joints, 'tail') || body.clips.has('fly')) && flatnessOf(line) > WING.flatness;
}

// Branches that leave the trunk where arms would, and must not swing as arms.
import { radians } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import { type BodyJoint, below, hinted, longestLine, positions } from '../body-tree.ts';
import { distanceToSegment, shareAlong } from '../geometry.ts';
import { best, similarity } from '../score.ts';
import { isSided, lineLength, type Standing } from './branches.ts';

/** A neck with no name is this alike in length to the middle one, and goes within this of its way. */
const BESIDE_NECK = { alike: 0.8, angle: radians(45) };
/** A wing is this many leg lengths long, and this share of the body's size. */
const WING = { legs: 1.2, size: 0.33 };
/** Shares of a wing's length: that of the fingers which spread it, and how far apart they end. */
const RIBS = { length: 0.35, apart: 0.2 };
/** Flesh lies round an arm's bones, and behind a wing's by this share of its length on average. */
const TRAILING = 0.06;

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

/** How far the skin of a limb lies to one side of its bones, on average. */
function offsetOfSkin(line: BodyJoint[]): number {
  const points = [...positions(line), line[line.length - 1].end];
  const skin = below(line[0]).flatMap(({ isRigid, hints, vertexSamples }) =>
    isRigid || hints.has('trimming') ? [] : vertexSamples,
  );
  const offsets = skin.map((point) => {
    const bone = best(line.keys(), (at) => -distanceToSegment(point, points[at], points[at + 1])) ?? 0;
    const [from, to] = [points[bone], points[bone + 1]];
    return between(from.clone().lerp(to, shareAlong(point, from, to)), point);
  });
  return centroid(offsets).length();
}

/** Whether a limb is built as a wing, whatever it is called. A person's wide sleeve is none. */
export function hasMembrane({ body, legLength }: Standing, line: BodyJoint[], isUpright: boolean): boolean {
  const length = lineLength(line);
  if (length < Math.max(WING.legs * legLength, WING.size * body.size) || hinted(body.joints, 'wing')) return false;
  const mayFly = !isUpright || hinted(body.joints, 'tail') || body.clips.has('fly');
  return hasRibs(line, length) || (mayFly && offsetOfSkin(line) > TRAILING * length);
}

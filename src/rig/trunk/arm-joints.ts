import { max, radians } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, centroid, UP } from '../../math/vector.ts';
import type { FoundArm } from '../anatomy.ts';
import {
  type BodyJoint,
  type BodyTree,
  below,
  hinted,
  longestLine,
  pathTo,
  pointsAlong,
  positions,
} from '../body-tree.ts';
import { bendAt, bonesOf, lateral, lengthAlong, type Plane } from '../geometry.ts';
import { distinctJoints } from '../legs/leg-joints.ts';
import type { Hint } from '../names.ts';
import { best, scoreOf } from '../score.ts';

/** The forearm's length against the upper arm's. */
const FOREARM = 0.95;
/** Against the two together: the usual bounds of what lies at either end, and how far out a shoulder is at least. */
const LONGEST = { hand: 0.45, collarbone: 0.3 };
const SHOULDER_OUT = 0.15;
/** The last bone counts for no more than this share of the rest of the arm. */
const LONGEST_TIP = 1 / 8;
/** What counts against a choice of shoulder, elbow and wrist. Skipped bends are in radians. */
const FAULTS = {
  unevenBones: 1,
  longHand: 2,
  longCollarbone: 2,
  skippedBend: 1 / radians(60),
  skippedJoint: 0.15,
  onSpine: 1,
  noWrist: 0.4,
  fingersAtWrist: -0.5,
  names: -0.5,
};
/** A first bone is a collarbone if it is this short against the next, and starts this far in against its end. */
const COLLARBONE = { arm: { length: 0.4, inset: 1 / 2 }, wing: { length: 1 / 2, inset: 1 / 3 } };
/** From straight up: the most that a collarbone points down, and the least that an arm which hangs from it does. */
const YOKE = { level: radians(115), hanging: radians(135) };
/** Shoulder, elbow and wrist are among the first joints of an arm. */
const MAX_JOINTS = 12;
const FINGER_JOINTS = 3;

const logRatio = (a: number, b: number): number => Math.abs(Math.log(a / b));

/** 0, and then the sum of the first value, of the first two, and so on. */
function runningTotals(values: readonly number[]): number[] {
  const totals = [0];
  for (const value of values) totals.push(totals[totals.length - 1] + value);
  return totals;
}

function startsWithCollarbone(
  [first, second, third]: readonly Vector3[],
  plane: Plane,
  { length, inset }: typeof COLLARBONE.arm,
): boolean {
  const isInset = Math.abs(lateral(plane, first)) < inset * Math.abs(lateral(plane, second));
  return isInset && first.distanceTo(second) < length * second.distanceTo(third);
}

/** Whether a limb's first bone only leads out to the arm, however long it is: it is called so, or the arm hangs from it. */
function isYoke([first, second, ...rest]: readonly BodyJoint[], plane: Plane): boolean {
  if (!second) return false;
  const isArm = second.hints.has('arm') && !second.hints.has('elbow') && !second.hints.has('hand');
  if (first.hints.has('collarbone')) return isArm;
  const [bone, next] = [between(first.at, second.at), between(second.at, rest[0]?.at ?? second.end)];
  const isInset = Math.abs(lateral(plane, first.at)) < COLLARBONE.arm.inset * Math.abs(lateral(plane, second.at));
  const hangs = bone.angleTo(UP) < YOKE.level && next.angleTo(UP) > YOKE.hanging && !second.hints.has('elbow');
  return isInset && (hangs || (isArm && first.hints.has('shoulder') && !first.hints.has('arm')));
}

/** A hand forks into fingers. An arm forks into twist and corrective bones too, but they end before its next joint. */
function isHand({ at, branches }: BodyJoint): boolean {
  const jointed = branches.filter(({ reach }) => reach > 0);
  const starts = jointed.map((branch) => branch.at.distanceTo(at));
  const furthest = max(starts);
  return jointed.length > 2 && jointed.filter(({ reach }, place) => starts[place] + reach > furthest).length > 1;
}

/** The fingers of a hand, less the thumb and the bones in the palm. */
function findFingers(body: BodyTree, wrist: BodyJoint): BodyJoint[][] {
  const tips = below(wrist, 'branches').filter((joint) => joint !== wrist && !joint.branches.length);
  const branches = tips.map((tip) => {
    const path = pathTo(tip, wrist);
    return distinctJoints(body, path.slice(path.findLastIndex(({ branches }) => branches.length > 1) + 1));
  });
  // Beside jointed fingers, a lone bone is in the palm or corrects the wrist.
  const isJointed = branches.filter(({ length }) => length >= FINGER_JOINTS).length > 1;
  const digits = branches.filter(({ length }) => length > 1 || !isJointed);
  const end = (digit: BodyJoint[]) => digit[digit.length - 1].end;
  const middle = between(wrist.at, centroid(digits.map(end)));
  const thumb =
    digits.find((digit) => hinted(digit, 'thumb')) ??
    (digits.length > 1
      ? best(
          digits,
          (digit) =>
            -between(wrist.at, digit[0].at)
              .add(between(wrist.at, end(digit)))
              .dot(middle),
        )
      : undefined);
  return digits
    .filter((digit) => digit !== thumb && !hinted(digit, 'trimming'))
    .map((digit) => {
      const [first, second] = positions(digit);
      const inPalm = digit.length > 2 && first.distanceTo(wrist.at) < first.distanceTo(second);
      return digit.slice(inPalm ? 1 : 0).slice(0, FINGER_JOINTS);
    })
    .filter((finger) => finger.length + digits.length > FINGER_JOINTS);
}

/** For shoulder, elbow and wrist: the name that fits, and those that do not. */
const NAMES: { fits: Hint; misfits: Hint[] }[] = [
  { fits: 'upperArm', misfits: ['collarbone', 'elbow'] },
  { fits: 'elbow', misfits: ['upperArm', 'hand'] },
  { fits: 'hand', misfits: ['elbow'] },
];

/** From -1 to 1: how well a joint's name suits a role. */
const agreement = ({ hints }: BodyJoint, { fits, misfits }: (typeof NAMES)[number]): number =>
  Number(hints.has(fits)) - Number(misfits.some((hint) => hints.has(hint)));

/** Picks the shoulder, elbow and wrist that give an arm the most arm-like proportions, past collarbones and twists. */
export function shapeArm(body: BodyTree, top: BodyJoint, plane: Plane): FoundArm {
  const longest = longestLine(top);
  // A hand's longest branch may be what it holds, so go on by a middling one.
  const palm = longest.findIndex(isHand);
  const digits = longest[palm]?.branches.toSorted((a, b) => a.reach - b.reach);
  const whole = distinctJoints(
    body,
    digits ? [...longest.slice(0, palm + 1), ...longestLine(digits[digits.length >> 1])] : longest,
  );
  const line = whole.slice(Number(isYoke(whole, plane)));
  const joints = line.slice(0, MAX_JOINTS);
  const points = pointsAlong(line);
  // What a hand holds is no part of its length.
  if (line.length > 3)
    points[line.length] = between(points[line.length - 1], points[line.length])
      .clampLength(0, LONGEST_TIP * lengthAlong(positions(line)))
      .add(points[line.length - 1]);
  const last = points.length - 1;
  const out = (index: number): number => Math.abs(lateral(plane, points[index]));
  const along = runningTotals(bonesOf(points).map((bone) => bone.length()));
  const span = (from: number, to: number): number => along[to] - along[from];
  const turned = runningTotals(points.slice(2).map((next, index) => bendAt(points[index], points[index + 1], next)));
  const skippedBends = (from: number, to: number): number => turned[to - 1] - turned[from];
  const hand = joints.findIndex(isHand);
  const [asShoulder, asElbow, asWrist] = NAMES.map((role) => joints.map((joint) => agreement(joint, role)));

  const choices: { places: number[]; cost: number }[] = [];
  // No elbow lies beyond the palm.
  const elbows = hand > 1 ? hand + 1 : joints.length;
  for (let shoulder = 0; shoulder < elbows; shoulder++) {
    for (let elbow = shoulder + 1; elbow < elbows; elbow++) {
      // The last choice of wrist is the end of the mesh: an arm with no hand joint.
      for (let wrist = elbow + 1; wrist <= joints.length; wrist++) {
        const [upper, fore] = [span(shoulder, elbow), span(elbow, wrist)];
        const cost = scoreOf(FAULTS, {
          unevenBones: logRatio(fore, FOREARM * upper),
          longHand: Math.max(0, span(wrist, last) / (upper + fore) - LONGEST.hand),
          longCollarbone: Math.max(0, span(0, shoulder) / (upper + fore) - LONGEST.collarbone),
          skippedBend: skippedBends(shoulder, elbow) + skippedBends(elbow, wrist),
          skippedJoint: wrist - shoulder - 2,
          onSpine: Math.max(0, 1 - out(shoulder) / (SHOULDER_OUT * (upper + fore))),
          noWrist: wrist === joints.length,
          fingersAtWrist: wrist === hand,
          names: asShoulder[shoulder] + asElbow[elbow] + (asWrist[wrist] ?? 0),
        });
        choices.push({ places: [shoulder, elbow, wrist], cost });
      }
    }
  }
  const places = best(choices, ({ cost }) => -cost)?.places;
  const isCollarbone = joints.length === 2 && startsWithCollarbone(points, plane, COLLARBONE.arm);
  if (!places || isCollarbone) return { shoulder: joints[isCollarbone ? 1 : 0], fingers: [] };
  const [shoulder, elbow, wrist] = places.map((place) => joints[place]);
  return { shoulder, elbow, wrist, fingers: wrist ? findFingers(body, wrist) : [] };
}

/** A wing's hand is as long as its arm, so its joints are simply the first three that lie off the spine. */
export function shapeWing(body: BodyTree, top: BodyJoint, plane: Plane): FoundArm {
  const line = distinctJoints(body, longestLine(top));
  const isCollarbone = line.length > 2 && startsWithCollarbone(positions(line), plane, COLLARBONE.wing);
  const [shoulder, elbow, wrist] = line.slice(isCollarbone ? 1 : 0);
  return { shoulder, elbow, wrist, fingers: [] };
}

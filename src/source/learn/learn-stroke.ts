import type { Clip } from '../../core/clip.ts';
import { Posture } from '../../core/posture.ts';
import { clamp, fraction, max, radians, range, TAU } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { angleAbout, between, centroid, rotationAbout, UP } from '../../math/vector.ts';
import type { LearnedStroke, Mover, Stroke } from '../../plan/footless/stroke.ts';
import { drivingFins } from '../../plan/footless/swim.ts';
import { straightPath } from '../../plan/ground/path.ts';
import { poseShape } from '../../pose/footless/pose-shape.ts';
import { posturePlayer, withCarriers } from '../../pose/play-clip.ts';
import { GaitbakeError } from '../../support/error.ts';

/** Poses that are kept of one beat. */
const PHASES = 32;
/** A clip is searched for its beat at this rate a second, within these counts of samples. */
const SEARCH = { rate: 60, least: 48, most: 600 };
/** A clip whose sweep is under this share of ours has no beat to speak of. */
const LEAST_SWEEP = 0.08;
/** A clip that faces farther off than this is somewhere along a route, and is turned back. */
const OFF_COURSE = radians(12);
/** In shares of the body's length, and radians: what is smaller is an exporter's rounding. */
const ROUNDING = 1e-4;

/** The part that beats, against the body that carries it: a wing's tip, a tail's, or the middle of a snake. */
function beatingPoint(mover: Mover, stroke: Stroke): (posture: Posture) => Vector3 {
  const { body, parts } = mover;
  const { links, stations } = parts.axis;
  const [wing] = 'flapping' in stroke ? parts.wings : drivingFins(mover);
  if (wing && !stroke.liesDown) {
    const { joint, reach, spread } = wing.bones[wing.bones.length - 1];
    const tip = reach.clone().applyQuaternion(spread.clone().conjugate()).add(body.armature.origins[joint]);
    return (posture) => posture.carried(joint, tip).sub(posture.positionOf(wing.bones[0].joint));
  }
  if (stroke.liesDown) {
    const { joint } = links[links.length >> 1];
    return (posture) => body.forward.clone().applyQuaternion(posture.rotationOf(joint));
  }
  const last = links.length - 1;
  const swinging = body.legs[0]?.limb.joints.at(-1);
  const [joint, tip] = swinging === undefined ? [links[last].joint, stations[last + 1]] : [swinging, body.legs[0].end];
  return (posture) => posture.carried(joint, tip).sub(posture.carried(links[0].joint, stations[1]));
}

/** The `order`th harmonic of a track of points, as the parts that go with the cosine and with the sine. */
function harmonicOf(track: readonly Vector3[], order: number): [Vector3, Vector3] {
  const [cos, sin] = [Math.cos, Math.sin].map((wave) =>
    centroid(track.map((point, k) => point.clone().multiplyScalar(2 * wave((TAU * order * k) / track.length)))),
  );
  return [cos, sin];
}

const sizeOf = ([cos, sin]: Vector3[]): number => Math.hypot(cos.length(), sin.length());

/** How many beats a clip holds. Its route is slower than they are, so it is the speed of the beating part that counts. */
function beatsIn(track: readonly Vector3[]): number {
  const sizes = range(Math.floor(track.length / 4), (n) => Math.sqrt(n + 1) * sizeOf(harmonicOf(track, n + 1)));
  return sizes.indexOf(max(sizes)) + 1;
}

/** Every joint's bend and shift, in the order of `joints`. */
type Local = { bend: Quaternion; shift: Vector3 }[];

const localOf = (posture: Posture, joints: readonly number[]): Local =>
  joints.map((joint) => ({ bend: posture.bendOf(joint), shift: posture.shiftOf(joint, new Vector3()) }));

/** Reads one beat of a character's own swim, flap or slither, against `stroke`, which is what it would have had. */
export function learnStroke(mover: Mover, stroke: Stroke, clip: Clip): LearnedStroke {
  const { body, parts } = mover;
  const { pelvis } = body.rig;
  const joints = [...body.armature.carriedBy(pelvis)];
  const [played, posed] = range(2, () => new Posture(body.armature));
  const play = posturePlayer(played, clip, withCarriers(played, joints));
  const pointIn = beatingPoint(mover, stroke);
  const trackOver = (from: number, span: number, count: number): Vector3[] =>
    range(count, (k) => {
      play(from + (span * k) / count);
      return pointIn(played);
    });
  const count = clamp(Math.round(clip.duration * SEARCH.rate), SEARCH.least, SEARCH.most);
  const beats = beatsIn(trackOver(0, clip.duration, count));
  const period = clip.duration / beats;
  const start = period * Math.floor((beats - 1) / 2);

  const course = {
    path: straightPath(parts.axis.stations[stroke.anchor], body.forward),
    surface: () => body.rig.floor,
  };
  const ours = range(PHASES, (k) => {
    const moment = { phase: k / PHASES, pace: 1, turn: 0, distance: (stroke.stride * k) / PHASES };
    poseShape(
      posed,
      body,
      parts,
      stroke.shapeAt(moment, course, (point) => point),
      stroke.anchor,
    );
    return { point: pointIn(posed), local: localOf(posed, joints), place: posed.positionOf(pelvis) };
  });
  const [own, theirs] = [ours.map(({ point }) => point), trackOver(start, period, PHASES)].map((track) =>
    harmonicOf(track, 1),
  );
  const sweep = sizeOf(theirs) / sizeOf(own);
  if (!(sweep > LEAST_SWEEP)) {
    throw new GaitbakeError(
      `the clip "${clip.name}" has no beat to move like`,
      'Give --like a clip in which the tail or the wings beat.',
    );
  }
  if (stroke.liesDown) return { period, sweep: clamp(sweep, 0.5, 1.3), changes: [] };

  // The phase of ours at which the artist's beat starts.
  const lead =
    Math.atan2(own[1].dot(theirs[0]) - own[0].dot(theirs[1]), own[0].dot(theirs[0]) + own[1].dot(theirs[1])) / TAU;
  const read = (share: number) => {
    play(start + share * period);
    return { local: localOf(played, joints), turn: played.rotationOf(pelvis), place: played.positionOf(pelvis) };
  };
  const [first, last] = [read(0), read(1)];
  const shares = range(PHASES, (k) => fraction(k / PHASES - lead));
  // Whatever is left between a beat's two ends, travel included, is taken out evenly.
  const closed = (turn: Quaternion, from: Quaternion, to: Quaternion, share: number): Quaternion =>
    new Quaternion().slerp(from.clone().multiply(to.clone().conjugate()), share).multiply(turn);
  const frames = shares.map((share) => {
    const { local, turn, place } = read(share);
    return {
      turn: closed(turn, first.turn, last.turn, share),
      place: place.addScaledVector(between(last.place, first.place), share),
      local: local.map(({ bend, shift }, i) => ({
        bend: closed(bend, first.local[i].bend, last.local[i].bend, share),
        shift: shift.addScaledVector(between(last.local[i].shift, first.local[i].shift), share),
      })),
    };
  });
  const off = angleAbout(UP, centroid(frames.map(({ turn }) => body.left.clone().applyQuaternion(turn))), body.left);
  const back = rotationAbout(UP, Math.abs(off) > OFF_COURSE ? off : 0);
  const [middle, home] = [frames, ours].map((each) => centroid(each.map(({ place }) => place)));
  for (const { turn, place, local } of frames) {
    posed.setRotation(pelvis, turn.premultiply(back));
    posed.setPosition(pelvis, place.sub(middle).applyQuaternion(back).add(home));
    [local[0]] = localOf(posed, [pelvis]);
  }

  const changes = joints.flatMap((joint, i) => {
    const turns = frames.map(({ local }, k) => ours[k].local[i].bend.clone().conjugate().multiply(local[i].bend));
    const shifts = frames.map(({ local }, k) => between(ours[k].local[i].shift, local[i].shift));
    const isShifted = shifts.some((shift) => shift.length() > ROUNDING * parts.axis.length);
    const isTurned = turns.some((turn) => turn.angleTo(new Quaternion()) > ROUNDING);
    return isShifted || isTurned ? [{ joint, turns, shifts: isShifted ? shifts : undefined }] : [];
  });
  return { period, sweep: clamp(sweep, 0.4, 2), changes };
}

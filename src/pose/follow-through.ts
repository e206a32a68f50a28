import type { Body } from '../body/body.ts';
import type { Chain, Link } from '../body/chains.ts';
import { clamp, range, saturate, square, sum } from '../math/scalar.ts';
import { springLag } from '../math/spring.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { setRotationBetween, store, turnLevel, UP } from '../math/vector.ts';
import { gravityFor } from '../plan/gait/pace.ts';
import { toWorld, yawAt } from '../plan/trajectory.ts';
import { eased, type Frames, heightAt, sampleOf } from './frames.ts';

/** A chain's tip swings this many times as fast as a pendulum of the chain's length, and with this damping ratio. */
const STIFFNESS = 2;
const DAMPING = 0.45;
/** As tangents: the most that a bone is deflected, and the most that it swings into the body beside it. */
const MAX_DEFLECTION = 0.8;
const MAX_INWARDS = 0.08;
/** In cycles: the time over which a chain rises to keep off the ground. */
const LIFT_SPAN = 0.4;
const LIFT_ROUNDS = 4;
/** A bone that leans less than this share of its length is taken to hang plumb. */
const TRAILING = 0.1;

/** One point's place in root space at each frame, as x, y, z. */
type PointTrack = Float64Array;

const [POINT, OTHER, TOTAL, INWARDS] = range(4, () => new Vector3());
const TURN = new Quaternion();

/** The acceleration of a track in the world, in units per frame², along each axis of root space. */
function accelerationsOf(frames: Frames, track: PointTrack): Float64Array[] {
  const { count, plan } = frames;
  const axes = range(3, () => new Float64Array(count));
  // A loop is read one loop on, where the root has a past. Any other clip's ends take their neighbours' values.
  const from = plan.timeline.cyclic ? count - 1 : 0;
  const places = new Float64Array(3 * (plan.timeline.cyclic ? count + 2 : Math.max(3, count)));
  for (let i = 0; i < places.length / 3; i++)
    store(
      places,
      3 * i,
      toWorld(plan.root, sampleOf(frames, from + i), POINT.fromArray(track, 3 * ((from + i) % count))),
    );
  for (let frame = 0; frame < count; frame++) {
    const i = plan.timeline.cyclic ? frame + 1 : clamp(frame, 1, places.length / 3 - 2);
    TOTAL.fromArray(places, 3 * i - 3).add(POINT.fromArray(places, 3 * i + 3));
    TOTAL.addScaledVector(POINT.fromArray(places, 3 * i), -2);
    const { x, y, z } = turnLevel(TOTAL, -yawAt(plan.root, sampleOf(frames, from + i)));
    axes[0][frame] = x;
    axes[1][frame] = y;
    axes[2][frame] = z;
  }
  return axes;
}

/**
 * Turns a bone, given at each frame as a vector, by how much farther its end lags than its start. Lag along the bone
 * counts for nothing, or a short one would fold back.
 */
function deflect(
  bones: PointTrack,
  before: Float64Array[],
  after: Float64Array[],
  scale: number,
  inwards?: PointTrack,
): void {
  for (let frame = 0; frame < bones.length / 3; frame++) {
    const length = POINT.fromArray(bones, 3 * frame).length();
    OTHER.set(
      after[0][frame] - before[0][frame],
      after[1][frame] - before[1][frame],
      after[2][frame] - before[2][frame],
    ).multiplyScalar(scale);
    OTHER.projectOnPlane(POINT).setLength(saturate(OTHER.length(), MAX_DEFLECTION * length));
    const depth = inwards ? OTHER.dot(INWARDS.fromArray(inwards, 3 * frame)) : 0;
    if (depth > 0) OTHER.addScaledVector(INWARDS, saturate(depth, MAX_INWARDS * length) - depth);
    store(bones, 3 * frame, OTHER.add(POINT).setLength(length));
  }
}

/** Puts a bone's end where its vector leads from its start, pitched up as far as keeps it off the ground. */
function placeEnd(
  body: Body,
  frames: Frames,
  { length, clearance }: Link,
  bones: PointTrack,
  starts: PointTrack,
  ends: PointTrack,
): void {
  /** Leaves the start in `POINT`. */
  const boneAt = (frame: number): Vector3 => {
    POINT.fromArray(starts, 3 * frame);
    return OTHER.fromArray(bones, 3 * frame);
  };
  // The bone rises in one plane throughout, or a plumb one would flip from side to side. A plumb one rises backwards.
  const heading = body.forward.clone().multiplyScalar(-TRAILING * length * frames.count);
  for (let frame = 0; frame < frames.count; frame++) heading.add(boneAt(frame));
  heading.setY(0).normalize();
  const axis = heading.clone().cross(UP);
  const needs = new Float64Array(frames.count);
  for (let frame = 0; frame < frames.count; frame++) {
    store(ends, 3 * frame, boneAt(frame).add(POINT));
    // As its end rises it also moves out, over ground that may be higher still.
    for (let round = 0; round < LIFT_ROUNDS; round++) {
      boneAt(frame);
      if (needs[frame]) OTHER.applyAxisAngle(axis, needs[frame]);
      const depth = clearance - heightAt(frames, frame, POINT.add(OTHER));
      if (depth <= 0) break;
      const out = OTHER.dot(heading);
      const reach = Math.sqrt(square(out) + square(OTHER.y));
      needs[frame] += Math.max(0, Math.asin(clamp((OTHER.y + depth) / reach, -1, 1)) - Math.atan2(OTHER.y, out));
    }
  }
  if (!needs.some(Boolean)) return;
  eased(frames, needs, LIFT_SPAN * frames.plan.cycle).forEach((lift, frame) => {
    store(ends, 3 * frame, boneAt(frame).applyAxisAngle(axis, lift).add(POINT));
  });
}

/** The tracks of a chain's base and of each bone's end, and of the way to the body. */
interface Trace {
  tracks: PointTrack[];
  inwards?: PointTrack;
}

/**
 * Each point hangs by a spring of its own from where the rigid chain has it, and the springs slacken towards the tip.
 * So the chain curves and lags, and no bone whips the next however many there are.
 */
function swing(body: Body, frames: Frames, { links }: Chain, { tracks, inwards }: Trace, scale: number): void {
  const length = sum(links.map((link) => link.length));
  const atTip = STIFFNESS * Math.sqrt((gravityFor(body) * square(frames.interval)) / length);
  const bones = links.map((_, i) => tracks[i + 1].map((value, at) => value - tracks[i][at]));
  // A clip that does not loop starts in mid-stride, and a slow chain would be long in forgetting a false start.
  const { timeline, cycle } = frames.plan;
  const period = timeline.cyclic ? frames.count : clamp(Math.round(cycle / frames.interval), 1, frames.count);
  let along = 0;
  let before: Float64Array[] = range(3, () => new Float64Array(frames.count));
  links.forEach((link, i) => {
    along += link.length;
    const lags = accelerationsOf(frames, tracks[i + 1]).map((axis) =>
      springLag(axis, (atTip * length) / along, DAMPING, period),
    );
    deflect(bones[i], before, lags, scale, inwards);
    placeEnd(body, frames, link, bones[i], tracks[i], tracks[i + 1]);
    before = lags;
  });
}

/** Lets chains trail behind the body's motion, by `scale` of their natural lag, and keeps them off the ground. */
export function followThrough(body: Body, frames: Frames, chains: readonly Chain[], scale: number): void {
  if (!chains.length) return;
  const newTrack = (): PointTrack => new Float64Array(3 * frames.count);
  const traces = chains.map(({ links, inwards }) => ({
    tracks: range(links.length + 1, newTrack),
    inwards: inwards && newTrack(),
  }));
  for (let frame = 0; frame < frames.count; frame++) {
    const posture = frames.load(frame);
    for (let c = 0; c < chains.length; c++) {
      const { links, inwards } = chains[c];
      const trace = traces[c];
      store(trace.tracks[0], 3 * frame, posture.positionOf(links[0].joint, POINT));
      for (let i = 0; i < links.length; i++)
        store(trace.tracks[i + 1], 3 * frame, posture.carried(links[i].joint, links[i].end, POINT));
      if (inwards && trace.inwards)
        store(trace.inwards, 3 * frame, POINT.copy(inwards).applyQuaternion(posture.rotationOf(links[0].joint, TURN)));
    }
  }
  for (let c = 0; c < chains.length; c++) swing(body, frames, chains[c], traces[c], scale);
  for (let frame = 0; frame < frames.count; frame++) {
    const posture = frames.load(frame);
    for (let c = 0; c < chains.length; c++) {
      const { links } = chains[c];
      for (let i = 0; i < links.length; i++) {
        const { joint, end } = links[i];
        posture.carried(joint, end, OTHER).sub(posture.positionOf(joint, POINT));
        TOTAL.fromArray(traces[c].tracks[i + 1], 3 * frame).sub(POINT);
        posture.rotate(joint, setRotationBetween(TURN, OTHER, TOTAL));
      }
    }
    frames.save(frame);
  }
}

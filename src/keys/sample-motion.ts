import { type Body, bearingJoints } from '../body/body.ts';
import { type Channel, type Clip, channelRank, numbersPerValue, PATHS } from '../core/clip.ts';
import { offsetOf } from '../core/kinematics.ts';
import { LocalPose } from '../core/local-pose.ts';
import type { Poses } from '../core/poses.ts';
import type { Posture } from '../core/posture.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { slotOf, type Timeline } from '../plan/timeline.ts';
import { inPlace, rotationAt, type Trajectory, toWorld } from '../plan/trajectory.ts';
import type { Layers } from '../pose/layers.ts';
import { type Curve, curveOf, leavesRest, restCurve, steadyCurve } from './curves.ts';

/** A solved clip. */
export interface Motion {
  timeline: Timeline;
  /** In root space, by slot. */
  poses: Poses;
  /** Absent for an artist's poses, which hold every joint that moves and may scale it. */
  layers?: Layers;
  /** Takes the poses into the world: all the way with root motion, and else to where it starts. */
  root: Trajectory;
  rootMotion: boolean;
  /** The joints that take that, which are among those of `poses`. */
  roots: readonly number[];
}

/** A clip as evenly spaced values of its channels. */
export interface Sampled {
  timing: Omit<Clip, 'tracks'> & { samplesPerFrame: number };
  frames: number;
  /** Those of `bearingJoints` have every sample, and the others whole frames. A channel that has none is at rest. */
  curves: Curve[];
  /** The phases of a loop at which moves meet it. It keeps its keys there, however coarse the tolerance. */
  joins?: readonly number[];
}

const [ROTATION, POSITION] = [new Quaternion(), new Vector3()];

/** Makes the motion's posture the one at a sample of the clip, in the world. */
function loadSample({ timeline, poses, layers, roots }: Motion, root: Trajectory, sample: number): Posture {
  const slot = slotOf(timeline, sample);
  const posture = poses.load(slot);
  if (slot % timeline.samplesPerFrame === 0) layers?.poses.load(slot / timeline.samplesPerFrame);
  rotationAt(root, sample, ROTATION);
  for (let i = 0; i < roots.length; i++) {
    posture.setPosition(roots[i], toWorld(root, sample, posture.positionOf(roots[i], POSITION)));
    posture.rotate(roots[i], ROTATION);
  }
  return posture;
}

/** A channel's values as they are gathered. `from` is its offset among a pose's locals. */
interface Column {
  size: number;
  from: number;
  values: Float64Array;
}

function record(columns: readonly Column[], locals: Float64Array, row: number): void {
  for (let i = 0; i < columns.length; i++) {
    const { size, from, values } = columns[i];
    for (let at = 0; at < size; at++) values[size * row + at] = locals[from + at];
  }
}

/** Values that never change, as one. */
function collapsed(values: Float64Array, size: number): Float64Array {
  for (let at = size; at < values.length; at++) if (values[at] !== values[at - size]) return values;
  return values.slice(0, size);
}

/** The channels of the joints that a motion moves, and of those that the neutral pose has moved. */
export function sampleMotion(body: Body, motion: Motion, timing: Omit<Clip, 'tracks'>): Sampled {
  const { timeline, poses, layers } = motion;
  const { samplesPerFrame, last } = timeline;
  const { base, skeleton } = body.armature;
  const frames = last / samplesPerFrame;
  const root = motion.rootMotion ? motion.root : inPlace(motion.root);
  const posture = loadSample(motion, root, 0);
  const bearing = new Set(bearingJoints(body));
  const moving = new Set([
    ...poses.joints,
    ...(layers?.poses.joints ?? []),
    ...body.rig.attachments.map(({ joint }) => joint),
  ]);
  const held = new LocalPose(posture, layers?.held ?? []).update();
  const [onFrames, between] = [moving, bearing].map((joints) => new LocalPose(posture, joints));

  const columns = [...moving].flatMap((joint) =>
    PATHS.filter((path) => path === 'rotation' || (path === 'scale' ? !layers : posture.unseated[joint])).map(
      (path) => {
        const [size, bears] = [numbersPerValue(path), bearing.has(joint)];
        return {
          joint,
          path,
          size,
          bears,
          from: offsetOf({ joint, path }),
          values: new Float64Array(size * ((bears ? last : frames) + 1)),
        };
      },
    ),
  );
  const bearingColumns = columns.filter(({ bears }) => bears);
  const freeColumns = columns.filter(({ bears }) => !bears);
  for (let sample = 0; sample <= last; sample++) {
    const isFrame = sample % samplesPerFrame === 0;
    loadSample(motion, root, sample);
    const locals = (isFrame ? onFrames : between).updateLocals();
    record(bearingColumns, locals, sample);
    if (isFrame) record(freeColumns, locals, sample / samplesPerFrame);
  }

  const sampled = new Map(
    columns.map((column) => [channelRank(column), curveOf(body, column, collapsed(column.values, column.size))]),
  );
  const isHeld = new Set(layers?.held);
  const curves: Curve[] = [];
  skeleton.rest.forEach((rest, joint) => {
    const steady = isHeld.has(joint) ? held.transformOf(joint) : base[joint];
    for (const path of PATHS) {
      const curve = sampled.get(channelRank({ joint, path }));
      if (curve) curves.push(curve);
      else if (!steady[path].equals(rest[path] as never)) curves.push(steadyCurve(body, { joint, path }, steady));
    }
  });
  return { timing: { ...timing, samplesPerFrame }, frames, curves };
}

/** The channels that any of some clips changes. Any two clips blend if both key all of these. */
export function changedChannels(body: Body, clips: readonly Sampled[]): Channel[] {
  const changed = new Map<number, Channel>();
  for (const curve of clips.flatMap(({ curves }) => curves))
    if (!changed.has(channelRank(curve)) && leavesRest(body, curve)) changed.set(channelRank(curve), curve);
  return [...changed.values()];
}

/** A clip with a curve for each of `channels`, once and in the order of the joints, and for no other. */
export function withChannels(body: Body, clip: Sampled, channels: readonly Channel[]): Sampled {
  const own = new Map(clip.curves.map((curve) => [channelRank(curve), curve]));
  const ranked = [...new Map(channels.map((channel) => [channelRank(channel), channel]))].sort(([a], [b]) => a - b);
  return { ...clip, curves: ranked.map(([rank, channel]) => own.get(rank) ?? restCurve(body, channel)) };
}

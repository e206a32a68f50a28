import type { Body } from '../../body/body.ts';
import { range, wrap } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import type { Scene } from '../cycles.ts';
import { footingOf } from '../ground/footing.ts';
import type { Path } from '../ground/path.ts';
import type { MotionPlan } from '../motion-plan.ts';
import { looped, openTimeline, type Timeline } from '../timeline.ts';
import { entriesFor, type LevelTrajectory, overGround } from '../trajectory.ts';
import { alongPath, type ClipTravel } from './along-path.ts';
import { type ContactSpan, contactsIn } from './contacts.ts';
import { clipSteps, type Footfalls } from './steps.ts';

/** What an artist's clip does, with no bones in it. */
export interface ClipFacts extends ClipTravel, Pick<Timeline, 'interval' | 'samplesPerFrame'> {
  loops: boolean;
  /** Whether it ends facing another way. */
  turns: boolean;
  feet: Footfalls[];
  /** The height in root space of the floor that it was made on. */
  floor: number;
  /** Whether the feet land and lift exactly when `feet` says. Otherwise a strained stance is cut a little short. */
  keepsFootwork?: boolean;
}

function levelTrajectory(clip: ClipFacts, timeline: Timeline, start: Vector3): LevelTrajectory {
  const [x, z, yaw] = range(3, () => new Float64Array(entriesFor(timeline)));
  const [home, at] = [start.clone(), start.clone()];
  clip.travelAt(0, home);
  for (let k = 0; k < x.length; k++) {
    yaw[k] = clip.travelAt(timeline.first + k, at);
    x[k] = at.x - home.x + start.x;
    z[k] = at.z - home.z + start.z;
  }
  return { x, z, yaw };
}

/** Each leg's contacts on a timeline. In a loop they are those that start within it, and the first of the next. */
function contactsOn({ rig }: Body, clip: ClipFacts, timeline: Timeline): ContactSpan[][] {
  const { feet, samples, loops, keepsFootwork } = clip;
  const [from, count] = timeline.cyclic ? [-samples, 4 * samples] : [timeline.first, timeline.count];
  const down = feet.map((foot) => range(count, (k) => foot.down[loops ? wrap(from + k, samples) : k]));
  return contactsIn(rig.legs, down, from).map((found) => {
    const contacts = keepsFootwork
      ? found.map(({ first, last }) => ({ first, latest: first, soonest: last, last }))
      : found;
    if (!timeline.cyclic || !contacts.length) return contacts;
    const own = contacts.filter(({ first }) => first >= 0 && first < samples);
    if (!own.length) return [{ first: 0, latest: 0, soonest: samples, last: samples }];
    return contacts.filter(({ first }) => first >= 0 && first <= own[0].first + samples);
  });
}

/** How far an artist's clip is played, and which way. */
export interface ClipRoute {
  /** The sample at which it ends. A loop goes round until then. */
  last: number;
  /** Default: the clip's own way. */
  path?: Path;
  /** The distance along the path at which it is to be then. Default: as far as it gets. */
  end?: number;
}

/** An artist's clip, with its feet standing still on the ground while they are down. */
export function planArtistClip(body: Body, clip: ClipFacts, { last, path, end }: ClipRoute, scene: Scene): MotionPlan {
  const { interval, samplesPerFrame, samples, loops, floor } = clip;
  const { start, ground, placement } = scene;
  // A turn on a slope faces another way after each play.
  const cyclic = loops && !path && !ground.terrain && !(clip.turns && ground.grade.lengthSq());
  const open = openTimeline(interval, samplesPerFrame, last, loops ? samples : 0);
  const timeline = cyclic ? looped(open, samples) : open;
  const cycle = samples / clip.cycles;
  const level = path ? alongPath(body, clip, timeline, path, end) : levelTrajectory(clip, timeline, start);
  const root = overGround(body, level, timeline, ground, cycle);
  const steps = contactsOn(body, clip, timeline).map((contacts, i) => {
    const foot = { leg: body.legs[i], footfalls: clip.feet[i], root, loops, floor, cycle };
    return clipSteps(body, foot, contacts, timeline, { ...footingOf(ground, placement, i), weight: 1 });
  });
  return { timeline, root, steps, cycle: cycle * interval, gravity: 0, ground, placement };
}

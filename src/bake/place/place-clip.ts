import { type Body, measureBody } from '../../core/body.ts';
import type { Character } from '../../core/character.ts';
import { CLIP_FORMAT, type Clip, type ClipMetadata } from '../../core/clip.ts';
import { Posture } from '../../core/posture.ts';
import type { Rig } from '../../core/rig.ts';
import type { Move } from '../../math/move.ts';
import { moveOnto, movePoint } from '../../math/move.ts';
import { UP } from '../../math/rotation.ts';
import { degrees, range } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { spansOf } from '../../metrics/spans.ts';
import type { Planted } from '../../placement/foot-state.ts';
import { rollOnto } from '../../placement/foothold.ts';
import { placementFor } from '../../placement/hips.ts';
import { type ReplantJob, replantFeet } from '../../placement/replant.ts';
import { leavesRest, UNCHANGED } from '../curves.ts';
import { keyClip } from '../key-clip.ts';
import { tidy } from '../metadata.ts';
import type { Motion } from '../motion.ts';
import { movedBy, sampleMotion, withChannels } from '../motion.ts';
import type { MotionOptions } from '../motion-options.ts';
import { findMissedFoot, verifyRoute } from '../verify-footing.ts';
import { contactsIn } from './contacts.ts';
import { type CourseOptions, type Passage, planCourse } from './course.ts';
import { readSource, type Source } from './source.ts';

interface PlaceClipOptions extends CourseOptions, Pick<MotionOptions, 'speed' | 'rootMotion' | 'placement'> {
  /** Of the new clip. */
  name: string;
}

/** The joints that take the route. Where the artist's travel is on the pelvis, more of it goes there too. */
function carriersOf({ rig, size }: Body, { rootMotion, armatures }: Source): number[] {
  const travels = (joint: number): boolean =>
    armatures.some(({ origins }) => origins[joint].distanceTo(armatures[0].origins[joint]) > UNCHANGED * size);
  const [from, to] = [armatures[0], armatures[armatures.length - 1]];
  const turns = (joint: number): boolean => !from.world[joint].equals(to.world[joint]);
  return !rootMotion || rig.roots.some((root) => travels(root) || turns(root)) ? rig.roots : [rig.pelvis];
}

/** The artist's poses on their way, standing on the floor that the root carries. A body on many legs tilts with it. */
function carriedPoses(body: Body, source: Source, course: Passage, weight: number): ReplantJob['samples'] {
  const carriers = carriersOf(body, source);
  const { waist } = body;
  return course.stops.map(({ at, carry }, k) => {
    const posture = new Posture(source.armatures[at]);
    for (const joint of carriers) posture.place(joint, carry.turn, movePoint(carry, posture.armature.origins[joint]));
    const sample = course.timeline.first + k;
    const centre = movePoint(course.route.moveAt(sample), body.centre);
    const grade = course.route.gradeAt(sample).applyQuaternion(carry.turn);
    const tilt = rollOnto(UP.clone().sub(grade), body.legs.length > 2 ? weight : 0);
    const lowered = centre.clone().addScaledVector(UP, weight * (course.floor - source.floor));
    const position = movePoint(moveOnto(tilt, centre, lowered), posture.positionOf(waist));
    posture.place(waist, tilt.multiply(carry.turn), position);
    return { posture, turn: carry.turn };
  });
}

/** The move that undoes `from` and then makes `to`. */
const between = (from: Move, to: Move): Move =>
  moveOnto(to.turn.clone().multiply(from.turn.clone().conjugate()), from.shift, to.shift);

function metadataOf(
  body: Body,
  source: Source,
  course: Passage,
  planted: readonly Planted[],
  rootMotion: boolean,
): ClipMetadata {
  const { cycles, timeline, route, gradient, stops } = course;
  const last = cycles * source.samplesPerLap;
  const seconds = (sample: number): number => tidy((sample / source.samplesPerLap) * source.clip.duration);
  const [from, to] = [0, last].map((sample) => movePoint(route.moveAt(sample), body.centre));
  const { x, y, z } = to.sub(from).divideScalar(cycles * source.clip.duration);
  const pivot =
    source.clip.metadata?.pivot && new Vector3(source.clip.metadata.pivot[0], 0, source.clip.metadata.pivot[1]);
  const centre = pivot ? movePoint(stops[-timeline.first].carry, pivot) : from;
  const contacts = body.legs.flatMap(({ leg }, i) => {
    const down = planted.map(({ feet }) => feet[i].swing === undefined);
    return spansOf(down, false)
      .filter(({ length }) => length > 1)
      .map(({ first, length }) => ({ leg: leg.name, start: seconds(first), end: seconds(first + length - 1) }));
  });
  return {
    format: CLIP_FORMAT,
    gait: 'placed',
    velocity: pivot ? [0, 0, 0] : [tidy(x, body.size), tidy(y, body.size), tidy(z, body.size)],
    ...(source.yaw !== 0 && {
      turnRate: tidy(degrees(source.yaw) / source.clip.duration),
      pivot: [tidy(centre.x, body.size), tidy(centre.z, body.size)],
    }),
    rootMotion,
    loop: timeline.cyclic,
    cycles: Math.max(1, Math.round(last / course.stride)),
    contacts,
    ...(gradient && { groundGradient: [tidy(gradient[0]), tidy(gradient[1])] }),
  };
}

/** Keys the channels that the source does, and those that placement has changed. */
function keyPlaced(body: Body, motion: Motion, { tracks }: Clip): Clip {
  const moved = movedBy(body, motion);
  const sampled = sampleMotion(body, motion, new Set([...moved, ...tracks.map(({ joint }) => joint)]));
  const changed = sampled.curves.filter((curve) => moved.has(curve.joint) && leavesRest(body, curve));
  return keyClip(body, withChannels(body, sampled, [...tracks, ...changed]));
}

/** A copy of a clip with its feet planted, on the level or on other ground. */
export function placeClip(
  character: Character,
  rig: Rig,
  given: Clip,
  options: PlaceClipOptions,
): { clip: Clip; warnings: string[] } {
  const { name, ground } = options;
  const body = measureBody(character, rig);
  const source = readSource(character, body, given, options.speed);
  const course = planCourse(body, source, options);
  verifyRoute(body, course, name, ground);
  const { stops, stride, surface, cycles, timeline } = course;
  const placement = placementFor(body.legLength, rig.placement, options.placement);
  const last = cycles * source.samplesPerLap;
  const inClip = <Sample>(samples: Sample[]): Sample[] => samples.slice(-timeline.first, last + 1 - timeline.first);

  const samples = carriedPoses(body, source, course, placement.legCount ? placement.weight : 0);
  const contacts = contactsIn(
    rig.legs,
    source.down.map((down) => stops.map(({ at }) => down[at])),
  );
  const planted = inClip(
    replantFeet({
      body,
      samples,
      contacts,
      stride,
      loops: source.loops,
      isPlane: !ground,
      floor: source.floor,
      surface,
      placement,
    }),
  );
  const missed = findMissedFoot(body, course, planted, name, ground);
  const warnings = missed
    ? [`${missed}; a lower --speed, gentler ground or looser limits on the hips would keep it planted`]
    : [];

  const carries = inClip(stops).map(({ carry }) => carry);
  // A loop ends on the very posture that it starts with.
  const solved = range(last + 1, (k) => (timeline.cyclic ? k % last : k));
  const rootMotion = source.rootMotion || Boolean(ground || options.rootMotion) || (source.loops && !timeline.cyclic);
  const motion = {
    timing: {
      name,
      duration: cycles * source.clip.duration,
      metadata: metadataOf(body, source, course, planted, rootMotion),
      samplesPerFrame: source.samplesPerFrame,
    },
    postures: solved.map((at) => planted[at].posture),
    moves: solved.map((at, k) => between(carries[at], carries[rootMotion ? k : 0])),
  };
  return { clip: keyPlaced(body, motion, source.clip), warnings };
}

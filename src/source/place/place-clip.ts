import { type Body, measureBody } from '../../body/body.ts';
import type { Character } from '../../core/character.ts';
import { type Clip, PLACED } from '../../core/clip.ts';
import { intendedFloor, type Rig } from '../../core/rig.ts';
import { metadataOf } from '../../keys/metadata.ts';
import { checkPrecision } from '../../keys/precision.ts';
import { sampleMotion } from '../../keys/sample-motion.ts';
import type { Playing } from '../../keys/splice-keys.ts';
import { tidy } from '../../math/rounding.ts';
import { degrees, significant } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import type { MotionOptions } from '../../options/motion-options.ts';
import { hasCue, unknownKeyWarnings, waypointOf } from '../../options/path-points.ts';
import { findSharpCorner, progressOf, samplesFor } from '../../plan/clip/along-path.ts';
import { type ClipRoute, planArtistClip } from '../../plan/clip/plan-clip.ts';
import type { Scene } from '../../plan/cycles.ts';
import { placementFor } from '../../plan/ground/footing.ts';
import { setUpGround } from '../../plan/ground/ground-setup.ts';
import { curvedPath } from '../../plan/ground/path.ts';
import type { MotionPlan } from '../../plan/motion-plan.ts';
import { artistReference } from '../../pose/artist.ts';
import { solve } from '../../solve/solve.ts';
import { findMissedFoot, verifyTrajectory } from '../../solve/verify.ts';
import { GaitbakeError } from '../../support/error.ts';
import { MAX_SAMPLES, readSource, type Source } from '../source.ts';
import { keyPlaced } from './key-placed.ts';
import { leftStrikeOf, startingAt } from './sync-phase.ts';

interface PlaceClipOptions
  extends Pick<MotionOptions, 'ground' | 'slope' | 'start' | 'cycles' | 'path' | 'speed' | 'rootMotion' | 'placement'> {
  /** Of the new clip. */
  name: string;
  /** Starts a loop on the left foot's strike. */
  syncPhase?: boolean;
}

interface Placed {
  clip: Clip;
  warnings: string[];
  /** Which part of the source it plays, whose loop begins `start` seconds into the file's clip. */
  playing: Playing;
  start: number;
}

/** A clip that covers less than this many leg lengths in a play goes nowhere. */
const MIN_TRAVEL = 0.02;

/** With a path and no count of cycles, a clip ends on the frame that is nearest to the path's end. */
function routeOf(body: Body, source: Source, { start }: Scene, options: PlaceClipOptions): ClipRoute {
  const { clip, loops, samples, samplesPerFrame } = source;
  const route: ClipRoute = { last: (options.cycles ?? 1) * samples };
  if (options.path) {
    const progress = progressOf(source);
    if (progress.distances[samples] < MIN_TRAVEL * body.legLength || !progress.direction.lengthSq())
      throw new GaitbakeError(
        `the clip "${clip.name}" does not travel, so it cannot follow a path`,
        'Leave out --path.',
      );
    // A start that is not the path's first point leads into it.
    route.path = curvedPath([start, ...options.path.map(waypointOf)]);
    if (options.cycles === undefined) {
      route.end = route.path.length;
      route.last = Math.max(1, Math.round(samplesFor(progress, route.end) / samplesPerFrame)) * samplesPerFrame;
    }
  }
  const most = loops ? Math.max(1, Math.floor(MAX_SAMPLES / samples)) : 1;
  if (route.last <= most * samples) return route;
  const remedy = route.end
    ? `Keep the path to a length of ${significant(most * progressOf(source).distances[samples])}.`
    : loops
      ? `Keep it to ${most} cycles, by --cycles.`
      : 'Leave out --cycles.';
  throw new GaitbakeError(
    loops ? 'the clip would be too long' : `the clip "${clip.name}" does not end as it starts, so it cannot repeat`,
    remedy,
  );
}

function sceneOf(body: Body, source: Source, options: PlaceClipOptions): Scene {
  const start = new Vector3();
  const asked = options.start ?? options.path?.[0];
  if (asked) start.set(waypointOf(asked).x, 0, waypointOf(asked).z);
  else source.travelAt(0, start);
  const floor = intendedFloor(body.rig, source.floor);
  const placement = placementFor(body.legLength, body.rig.placement, options.placement);
  return { start, ground: setUpGround(body, options, start, floor), placement };
}

/** A copy of a clip with its feet planted, on the level or on other ground. */
export function placeClip(character: Character, rig: Rig, given: Clip, options: PlaceClipOptions): Placed {
  const { name } = options;
  const body = measureBody(character, rig);
  let source = readSource(character, body, given, options.speed);
  const scene = sceneOf(body, source, options);
  const once = (): MotionPlan => planArtistClip(body, source, { last: source.samples }, scene);
  const first = options.syncPhase ? leftStrikeOf(body, once(), source) : 0;
  if (first) source = startingAt(source, first);
  const route = routeOf(body, source, scene, options);
  const plan = planArtistClip(body, source, route, scene);
  verifyTrajectory(plan, name);
  const solution = solve(body, plan, artistReference(body, plan, source));
  const missed = findMissedFoot(body, plan, solution, name);
  const remedy = 'a lower --speed, gentler ground or looser limits on the hips would keep it planted';

  const { timeline, root } = plan;
  const { roots } = source;
  const pivot = route.path ? undefined : source.pivot;
  const period = source.clip.duration;
  const rootMotion =
    source.rootMotion ||
    Boolean(options.ground || options.path || options.rootMotion) ||
    (source.loops && !timeline.cyclic);
  const metadata = metadataOf(body, plan, { gait: PLACED, rootMotion, pivot });
  // A loop that travels round a bend comes back turned.
  if (timeline.cyclic && source.turns)
    metadata.turnRate ??= tidy(degrees(root.yaw[timeline.count] - root.yaw[0]) / period);
  const playing = { period, from: first * timeline.interval, duration: period * (route.last / source.samples) };
  const motion = { timeline, poses: solution.poses, root, rootMotion, roots };
  const sampled = sampleMotion(body, motion, { name, duration: playing.duration, metadata });
  const uncued = options.path?.map(waypointOf).some(hasCue)
    ? 'a placed clip keeps its own pace, so the speeds, gaits and waits of the path are ignored; "gaitbake bake --path" keeps them'
    : undefined;
  const warnings = [
    ...unknownKeyWarnings(options.path),
    ...(options.ground?.warnings ?? []),
    uncued,
    checkPrecision(body, sampled),
    route.path && findSharpCorner(body, plan, name),
    missed && `${missed}; ${remedy}`,
  ];
  return {
    clip: keyPlaced(body, sampled, source, playing),
    warnings: warnings.filter((warning) => warning !== undefined),
    playing,
    start: source.start,
  };
}

import type { FootlessBody } from '../body/footless.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { ClipMetadata } from '../core/clip.ts';
import { type FootlessGait, IDLE_OF, strokeNamed } from '../core/footless.ts';
import { max } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { asksFor, type MotionOptions } from '../options/motion-options.ts';
import { waypointOf } from '../options/path-points.ts';
import type { Scene } from '../plan/cycles.ts';
import { type Flight, fly } from '../plan/footless/fly.ts';
import { circlePath, type Journey, planStroke, RESTING_PERIOD } from '../plan/footless/plan-stroke.ts';
import { slither } from '../plan/footless/slither.ts';
import type { FootlessPlan, Mover, Stroke } from '../plan/footless/stroke.ts';
import { swim } from '../plan/footless/swim.ts';
import { planTakeOff } from '../plan/footless/take-off.ts';
import { timePath } from '../plan/footless/time-path.ts';
import { parseDirections } from '../plan/gait/directions.ts';
import { curvedPath, straightPath } from '../plan/ground/path.ts';
import { learnStroke } from '../source/learn/learn-stroke.ts';
import { GaitbakeError } from '../support/error.ts';
import { type ChosenGaits, canTravel } from './choose-gaits.ts';
import { type ClipRequest, nameOf } from './clip-request.ts';
import { moverFor } from './footless-mover.ts';
import { checkForwards } from './list-loops.ts';
import { DEFAULT_FPS } from './plan-gaits.ts';
import type { ResolvedRequest } from './resolve.ts';
import { sceneOf } from './scene.ts';

/** One clip of a swim, a flight or a slither. */
export interface FootlessRequest extends Pick<ClipMetadata, 'gait' | 'direction'> {
  name: string;
  mover: Mover;
  frames: number;
  /** The centre of a turning loop, in root space. */
  pivot?: Vector3;
  /** Only for a take-off or a landing, which join these loops. */
  move?: { kind: 'start' | 'stop'; idle: ClipRequest; flight: FootlessRequest };
  plan(): FootlessPlan;
}

const STROKES = { swim, fly, slither };
/** A flier with legs is keyed so that its wings clear the floor by this share of their length, and its feet by that of a leg. */
const CLEARANCE = { wings: 0.1, feet: 0.4 };

function checkAble({ rig }: PreparedBody, { wings }: FootlessBody, gait: FootlessGait): void {
  const refuse = (reason: string, remedy: string): never => {
    throw new GaitbakeError(`it cannot ${gait}: ${reason}`, remedy, { code: 'no-legs' });
  };
  if (gait === 'fly' && wings.length < 2)
    refuse('no wings were found', 'If it has some, name them under "wings" in a saved rig, and pass it with --rig.');
  if (gait === 'slither' && rig.legs.length) refuse(`it has ${rig.legs.length} legs`, 'Give --gait walk, or auto.');
  if (gait === 'swim' && rig.legs.length && !canTravel(rig, gait))
    refuse('there is no stroke for two legs and two arms', 'Carry a recorded swim onto it with --retarget.');
}

/** How far above its place on the floor a flier is keyed. */
function liftOf({ body, parts }: Mover): number {
  if (!body.legs.length) return 0;
  const below = parts.wings.map(
    ({ shoulder, length }) => (0.75 + CLEARANCE.wings) * length - (shoulder.y - body.rig.floor),
  );
  return max([CLEARANCE.feet * body.legLength, ...below]);
}

function alongPath(
  mover: Mover,
  gait: FootlessGait,
  stroke: Stroke,
  scene: Scene,
  options: MotionOptions,
): Pick<Journey, 'path' | 'distanceAt' | 'frames'> {
  const { fps = DEFAULT_FPS, pathDuration } = options;
  const points = [...(options.start ? [scene.start] : []), ...(options.path ?? [])].map(waypointOf);
  const other = points.find((point) => point.gait && point.gait.toLowerCase() !== gait);
  if (other)
    throw new GaitbakeError(`a path cannot change from ${gait} to ${other.gait}`, 'Bake a path for each gait.');
  const path = curvedPath(points);
  const { duration, distanceAt } = timePath(
    points.map(({ speed, wait }, i) => ({ distance: path.distances[i], speed, wait })),
    {
      speed: stroke.stride / stroke.period,
      duration: pathDuration,
      starts: asksFor(options, 'start'),
      stops: asksFor(options, 'stop'),
      easing: Math.max(1, stroke.period) / mover.parameters.tempo,
    },
  );
  const frames = Math.max(1, Math.round(duration * fps));
  return { path, frames, distanceAt: (time) => distanceAt((time * duration * fps) / frames) };
}

function listGait(
  resolved: ResolvedRequest,
  gait: FootlessGait,
  chosen: ChosenGaits,
  idle?: ClipRequest,
): FootlessRequest[] {
  const { body, options } = resolved;
  const parts = resolved.parts();
  checkAble(body, parts, gait);
  const { fps = DEFAULT_FPS, cycles = 1 } = options;
  const shown = resolved.strokeClips.find((clip) => (strokeNamed(clip.name) ?? gait) === gait);
  const usual = shown && moverFor(body, parts, gait, { realHeight: options.realHeight });
  const mover = moverFor(body, parts, gait, options, shown && usual && learnStroke(usual, STROKES[gait](usual), shown));
  const stroke = STROKES[gait](mover);
  const scene = sceneOf(body, options, parts.axis.stations[stroke.anchor]);
  const { start, ground } = scene;
  const lift = gait === 'fly' ? liftOf(mover) : 0;
  const climb = Math.sqrt(1 + ground.grade.lengthSq());
  const speed = stroke.stride / stroke.period;
  const straight = straightPath(start, body.forward);

  const clip = (
    label: string,
    direction: string | undefined,
    used: Stroke,
    journey: Omit<Journey, 'fps' | 'lift'>,
  ): FootlessRequest => ({
    name: nameOf(options, label, direction),
    gait: label,
    direction,
    mover,
    frames: journey.frames,
    plan: () => planStroke(mover, used, { ...journey, fps, lift }, scene),
  });
  const steady = (seconds: number, pace: number, path = straight): Omit<Journey, 'fps' | 'lift'> => {
    const loop = Math.max(4, Math.round(seconds * fps));
    const repeats = !pace || !(ground.terrain || (path !== straight && climb > 1));
    const distanceAt = (time: number): number => (pace * speed * time) / (gait === 'slither' ? 1 : climb);
    return { path, distanceAt, frames: cycles * loop, loop: repeats ? loop : undefined, period: loop / fps };
  };
  const clips = [
    clip(
      gait,
      'forward',
      stroke,
      options.path ? alongPath(mover, gait, stroke, scene, options) : steady(stroke.period, 1),
    ),
  ];
  if (gait === 'fly' && !options.path) {
    const { flapping, glidePeriod } = stroke as Flight;
    const gliding = clip(
      'glide',
      undefined,
      { ...stroke, shapeAt: (moment) => flapping(moment, 0) },
      steady(glidePeriod, 1),
    );
    if (!ground.terrain) clips.push({ ...gliding, direction: 'forward' });
  }
  if (chosen.idles) clips.push(clip(IDLE_OF[gait], undefined, stroke, steady(stroke.idlePeriod ?? RESTING_PERIOD, 0)));
  for (const side of chosen.turns ? ['left', 'right'] : []) {
    const radius = side === 'left' ? stroke.radius : -stroke.radius;
    const turning = clip(
      gait,
      `turn_${side}`,
      stroke,
      steady(stroke.period, 1, circlePath(start, body.forward, radius)),
    );
    const pivot = parts.axis.stations[stroke.anchor].clone().addScaledVector(body.left, radius);
    clips.push({ ...turning, direction: side, pivot });
  }
  for (const kind of gait === 'fly' ? chosen.moves : []) {
    if (!idle || ground.terrain || climb > 1)
      throw new GaitbakeError(
        'a take-off and a landing need a level floor',
        'Bake them without --terrain and --slope.',
      );
    const plan = planTakeOff(mover, stroke as Flight, lift, fps, kind === 'stop', scene);
    const name = nameOf(options, gait, kind === 'start' ? 'take_off' : 'land');
    const move = { kind, idle, flight: clips[0] };
    clips.push({ name, gait, direction: 'forward', mover, frames: plan.timeline.last, move, plan: () => plan });
  }
  return clips;
}

/** Every swim, flight and slither that the options ask for. `idle` is the standing loop, where there is one. */
export function listFootless(resolved: ResolvedRequest, chosen: ChosenGaits, idle?: ClipRequest): FootlessRequest[] {
  const { options } = resolved;
  if (options.hold !== undefined && !chosen.onFoot)
    throw new GaitbakeError(
      `--hold is for gaits on foot, and not for ${chosen.footless[0]}`,
      'Leave it out, or give --like or --unkeyed.',
    );
  if (!chosen.onFoot) checkForwards(chosen.footless[0], parseDirections(options.directions));
  return chosen.footless.flatMap((gait) => listGait(resolved, gait, chosen, idle));
}

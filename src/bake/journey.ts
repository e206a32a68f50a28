import type { Body } from '../core/body.ts';
import { GaitbakeError } from '../core/error.ts';
import type { Ground, Surface } from '../core/ground.ts';
import type { Route, Timeline } from '../core/timeline.ts';
import { curvedPath, type Path, straightPath } from '../gait/path.ts';
import type { Plan } from '../gait/plan.ts';
import { advance, loopRoute, openRoute, strideOnGrade } from '../gait/route.ts';

import { radians, square } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import type { MotionOptions } from './motion-options.ts';

/** Where one clip goes, and over what. */
export interface Journey {
  /** With its step fitted to the slope or the path. */
  plan: Plan;
  cycles: number;
  timeline: Timeline;
  route: Route;
  surface: Surface;
  /** Of a sloping floor, as [dy/dx, dy/dz]. */
  gradient?: [number, number];
}

/** The samples that fit in about 1.5 GB. A sample's trunk and arms cost as much as four legs do. */
const mostSamples = ({ legs }: Body): number => Math.floor(300_000 / (legs.length + 4));

/** Refuses a bake of more than `mostSamples`, before any time is spent on it. */
export function checkSamples(body: Body, samples: number): void {
  if (samples <= mostSamples(body)) return;

  throw new GaitbakeError(
    `the clips would take over ${mostSamples(body)} poses, which is the most for ${body.legs.length} legs`,
    'Ask for fewer --cycles, a shorter path or a lower --fps, or bake fewer clips at a time.',
  );
}

export const placeName = ({ x, z }: Vector3): string => `x = ${+x.toFixed(2)}, z = ${+z.toFixed(2)}`;

export function offTheGround(at: Vector3, when: string): GaitbakeError {
  return new GaitbakeError(
    `the character is off the ground at ${placeName(at)}, ${when}`,
    'Choose another --start or direction, fewer --cycles, or a larger --terrain-size.',
  );
}

/** The ground carried on past its edge, at the height that it has where the line back to `inside` meets it. */
function endless(ground: Ground, inside: Vector3): Surface {
  const insideHeight = ground.heightAt(inside.x, inside.z);
  if (insideHeight === undefined) throw offTheGround(inside, 'where it starts');
  return (x, z) => {
    const height = ground.heightAt(x, z);
    if (height !== undefined) return height;
    let [on, off, edgeHeight] = [0, 1, insideHeight];
    for (let round = 0; round < 20; round++) {
      const middle = (on + off) / 2;
      const found = ground.heightAt(inside.x + middle * (x - inside.x), inside.z + middle * (z - inside.z));
      if (found === undefined) off = middle;
      else [on, edgeHeight] = [middle, found];
    }
    return edgeHeight;
  };
}

/** What is walked on: the terrain, carried on past its edge, or else the floor at `slope`, which rises by `grade`. */
export function surfaceOf(
  { forward, rig }: Body,
  { ground, slope = 0 }: Pick<MotionOptions, 'ground' | 'slope'>,
  start: Vector3,
  floor: number = rig.floor,
): { surface: Surface; grade: Vector3 } {
  const grade = forward.clone().multiplyScalar(Math.tan(radians(slope)));
  return { grade, surface: ground ? endless(ground, start) : (x, z) => floor + grade.x * x + grade.z * z };
}

const withStep = (plan: Plan, scale: number): Plan => ({ ...plan, step: plan.step.clone().multiplyScalar(scale) });

/** The whole number of cycles that covers a path, and the plan with its steps shortened to end at the path's end. */
function fitToPath(body: Body, plan: Plan, surface: Surface, path: Path): { plan: Plan; cycles: number } {
  let samples = 0;
  for (let distance = 0; distance < path.length && samples <= mostSamples(body); ) {
    const step = advance(body, plan, surface, path, distance);
    samples += Math.min(1, (path.length - distance) / step);
    distance += step;
  }
  const cycles = Math.max(1, Math.ceil(samples / plan.samplesPerCycle - 0.02));
  return { plan: withStep(plan, samples / (cycles * plan.samplesPerCycle)), cycles };
}

export function planJourney(body: Body, level: Plan, options: MotionOptions): Journey {
  const { ground, slope } = options;
  if (ground && slope !== undefined)
    throw new GaitbakeError('there is both a terrain and a slope', 'Give one of them.');
  const travels = level.gait.motion === 'travel';
  const [x, z] = options.start ?? options.path?.[0] ?? [body.centre.x, body.centre.z];
  const start = new Vector3(x, 0, z);
  const { surface, grade } = surfaceOf(body, options, start);
  const gradient: Journey['gradient'] = slope === undefined ? undefined : [grade.x, grade.z];
  const { samplesPerCycle } = level;

  // A start that is not the path's first point leads into it.
  const path = options.path && travels ? curvedPath([[x, z], ...options.path]) : undefined;
  const fitted = path && options.cycles === undefined ? fitToPath(body, level, surface, path) : undefined;
  const cycles = fitted?.cycles ?? options.cycles ?? 1;
  checkSamples(body, cycles * samplesPerCycle);

  // A turn on a slope faces another way after each cycle, so it cannot loop.
  if (ground || path || (slope && level.turn)) {
    const plan = fitted?.plan ?? level;
    const timeline = {
      samplesPerCycle,
      cyclic: false,
      first: -samplesPerCycle,
      count: (cycles + 2) * samplesPerCycle + 1,
    };
    const route = openRoute(body, plan, timeline, surface, path ?? straightPath(start, plan.step.clone().normalize()));
    return { plan, cycles, timeline, route, surface, gradient };
  }
  // A speed or stride that was asked for is kept, along the slope. Otherwise steps shorten as they do on any climb.
  const climb = level.step.clone().normalize().dot(grade);
  const isAsked = options.speed !== undefined || options.stride !== undefined;
  const plan = withStep(level, isAsked ? 1 / Math.sqrt(1 + square(climb)) : strideOnGrade(climb));
  const route = loopRoute(body, plan, start.setY(surface(x, z)), grade);
  return {
    plan,
    cycles,
    timeline: { samplesPerCycle, cyclic: true, first: 0, count: samplesPerCycle },
    route,
    surface,
    gradient,
  };
}

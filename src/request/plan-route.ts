import type { PreparedBody } from '../body/prepare.ts';
import { significant } from '../math/scalar.ts';
import { asksFor, type MotionOptions } from '../options/motion-options.ts';
import { hasCue, type Waypoint, waypointOf } from '../options/path-points.ts';
import type { Scene } from '../plan/cycles.ts';
import { type Gait, gaitFor } from '../plan/gait/gaits.ts';
import { type Stride, speedOf, standingStride, travelStride } from '../plan/gait/stride.ts';
import { curvedPath } from '../plan/ground/path.ts';
import type { Halt, Route } from '../plan/path/route.ts';
import { attempt, GaitbakeError } from '../support/error.ts';
import { memoize } from '../support/memoize.ts';
import type { Travel } from './clip-request.ts';
import { fitDuration } from './fit-duration.ts';
import { planGaitsLike } from './plan-like.ts';

/** From where on the points ask for a stride, and whether they name its speed. */
interface AskedStretch {
  from: number;
  stride: Stride;
  isFixed: boolean;
}

/** Runs `work`, putting `context` before the reason of any of our errors. */
function explained<T>(context: string, work: () => T, remedy: (own: string) => string): T {
  const result = attempt(work);
  if (!(result instanceof GaitbakeError)) return result;
  throw new GaitbakeError(`${context}: ${result.reason}`, remedy(result.remedy));
}

/** The function that gives a gait's stride in the clip's direction, at its own speed or at another. */
function strideMaker(body: PreparedBody, own: Stride, { way, sourceGaits }: Travel, options: MotionOptions) {
  // The clip's --speed, --stride, --duration and --phases are meant for its own gait.
  const others = { ...options, speed: undefined, stride: undefined, duration: undefined, phases: undefined };
  const strideBy = (gait: Gait, given: MotionOptions): Stride =>
    travelStride(body, planGaitsLike(body, [gait], given, sourceGaits)[0], way);
  const made = new Map<string, Stride>();
  const strideOf = (gait: Gait, speed?: number): Stride =>
    memoize(made, `${gait.name} ${speed}`, () => {
      if (speed === undefined) return gait === own.gait ? own : strideBy(gait, others);
      const given = { ...others, speeds: {}, phases: gait === own.gait ? options.phases : undefined };
      // A gait is asked for its forward speed, of which other directions have a share that changes a little with it.
      const forwardsFor = ({ pace, step }: Stride): Stride =>
        strideBy(gait, { ...given, speed: significant((speed * pace.stride) / step.length(), 4) });
      return forwardsFor(forwardsFor(strideOf(gait)));
    });
  return strideOf;
}

function stretchesOf(
  body: PreparedBody,
  own: Stride,
  points: readonly Waypoint[],
  distances: readonly number[],
  strideOf: ReturnType<typeof strideMaker>,
): AskedStretch[] {
  const stretches: AskedStretch[] = [{ from: 0, stride: own, isFixed: false }];
  let [gait, speed]: [Gait, number?] = [own.gait];
  points.forEach((point, i) => {
    const stride = explained(
      `point ${i + 1} of the path`,
      () => {
        const named = point.gait === undefined ? gait : gaitFor(point.gait, body.legs.length);
        if (named.motion !== 'travel')
          throw new GaitbakeError(`the gait "${named.name}" does not travel`, 'To stand there, give the point a wait.');
        [gait, speed] = [named, point.speed ?? (named === gait ? speed : undefined)];
        return strideOf(gait, speed);
      },
      (own) => own.replace('use --gait run', 'give the point the gait run'),
    );
    if (stride === stretches[stretches.length - 1].stride || distances[i] === distances[distances.length - 1]) return;
    if (stretches[stretches.length - 1].from === distances[i]) stretches.pop();
    stretches.push({ from: distances[i], stride, isFixed: speed !== undefined });
  });
  return stretches;
}

function haltsOf(points: readonly Waypoint[], distances: readonly number[], options: MotionOptions): Halt[] {
  const waits = new Map<number, number>();
  if (asksFor(options, 'start')) waits.set(0, 0);
  points.forEach(({ wait }, i) => {
    if (wait) waits.set(distances[i], (waits.get(distances[i]) ?? 0) + wait);
  });
  if (asksFor(options, 'stop')) memoize(waits, distances[distances.length - 1], () => 0);
  return [...waits].map(([distance, wait]) => ({ distance, wait }));
}

function checkTimed({ cycles, feet }: MotionOptions): void {
  const cause = cycles ? '--cycles' : feet === 'free' ? '--feet free' : undefined;
  if (!cause) return;
  throw new GaitbakeError(
    `${cause} cannot be given for a path that has speeds, gaits, waits, a start, a stop or a duration`,
    `Leave out ${cause}.`,
  );
}

/** The route that the options' path asks of a clip whose own stride is `own`. */
export function routeOf(body: PreparedBody, own: Stride, travel: Travel, scene: Scene, options: MotionOptions): Route {
  const { cycles, pathDuration } = options;
  const points = (options.path ?? []).map(waypointOf);
  // A start that is not the path's first point leads into it.
  const path = curvedPath([scene.start, ...points]);
  const distances = path.distances.slice(1);
  const halts = haltsOf(points, distances, options);
  if (!halts.length && !pathDuration && !points.some(hasCue))
    return { path, stretches: [{ from: 0, stride: own }], halts, cycles };

  checkTimed(options);
  const strideOf = strideMaker(body, own, travel, options);
  const stretches = stretchesOf(body, own, points, distances, strideOf);
  const idle = gaitFor(own.gait.crouches ? 'crouch_idle' : 'idle', body.legs.length);
  const [idling] = planGaitsLike(body, [idle], { ...options, duration: undefined }, travel.sourceGaits);
  const routeAt = (factor: number): Route => ({
    path,
    stretches: stretches.map(({ from, stride, isFixed }) => ({
      from,
      stride: isFixed || factor === 1 ? stride : strideOf(stride.gait, factor * speedOf(stride)),
    })),
    halts,
    idle: standingStride(idling),
    isTimed: true,
  });
  return pathDuration ? fitDuration(body, scene, pathDuration, routeAt) : routeAt(1);
}

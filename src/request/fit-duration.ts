import type { PreparedBody } from '../body/prepare.ts';
import { clamp, significant } from '../math/scalar.ts';
import type { Scene } from '../plan/cycles.ts';
import type { Route } from '../plan/path/route.ts';
import { pausedFor } from '../plan/path/schedule.ts';
import { surveyRoute } from '../plan/path/survey.ts';
import { attempt, GaitbakeError } from '../support/error.ts';

/** Shares of the walking time: the error at which the search for speeds stops, and the most that cadence makes up. */
const [CLOSE_ENOUGH, MAX_MISFIT] = [0.002, 0.15];
const MAX_ROUNDS = 12;
/** The most that a round changes the speeds by, as a factor. */
const MAX_STEP = 4;
/** Of the search for the limit of the legs' speed. */
const HALVINGS = 7;

/** A route at one over some factor on its free speeds, with its seconds on the move and standing. */
interface Timed {
  route: Route;
  slowness: number;
  walking: number;
  paused: number;
}

/** The route whose free speeds are all scaled by the one factor that makes it last `duration`. */
export function fitDuration(
  body: PreparedBody,
  scene: Scene,
  duration: number,
  routeAt: (factor: number) => Route,
): Route {
  const cannot = `the path cannot take ${duration} s`;
  const timed = (factor: number): Timed => {
    const route = routeAt(factor);
    const { schedule } = surveyRoute(body, route, scene);
    return {
      route,
      slowness: 1 / factor,
      walking: schedule.duration - pausedFor(schedule),
      paused: pausedFor(schedule),
    };
  };
  let isAtLimit = false;
  /** As far from the slowness `from` towards `to` as the legs allow. */
  const towards = (from: Timed, to: number): Timed => {
    const whole = attempt(() => timed(1 / to));
    if (!(whole instanceof GaitbakeError)) return whole;
    isAtLimit = true;
    let [allowed, refused] = [from, to];
    for (let halving = 0; halving < HALVINGS; halving++) {
      const middle = (allowed.slowness + refused) / 2;
      const tried = attempt(() => timed(1 / middle));
      if (tried instanceof GaitbakeError) refused = middle;
      else allowed = tried;
    }
    return allowed;
  };
  let now = timed(1);
  if (now.paused >= duration)
    throw new GaitbakeError(
      `${cannot}: it stands still for ${significant(now.paused)} s`,
      'Give a longer --path-duration, or shorter waits.',
    );
  const misfit = ({ walking, paused }: Timed): number => Math.abs(walking + paused - duration) / walking;
  // The time is nearly linear in the inverse of the speed, so the secant method suits.
  let [before, best] = [{ slowness: 0, walking: 0 }, now];
  for (let round = 0; round < MAX_ROUNDS && misfit(best) > CLOSE_ENOUGH; round++) {
    const slope = (now.walking - before.walking) / (now.slowness - before.slowness);
    if (!(slope > 0)) break;
    const slowness = now.slowness + (duration - now.paused - now.walking) / slope;
    [before, now] = [now, towards(now, clamp(slowness, now.slowness / MAX_STEP, now.slowness * MAX_STEP))];
    if (misfit(now) < misfit(best)) best = now;
  }
  if (misfit(best) <= MAX_MISFIT) return { ...best.route, duration };
  const time = significant(best.walking + best.paused);
  if (isAtLimit) {
    const [pace, remedy] = time > duration ? ['fastest', 'a longer'] : ['slowest', 'a shorter'];
    throw new GaitbakeError(
      `${cannot}: it takes ${time} s at the ${pace} that these legs go`,
      `Give ${remedy} --path-duration, or another gait.`,
    );
  }
  throw new GaitbakeError(
    `${cannot}: its points' speeds, its stairs and its corners make it ${time} s`,
    'Give that --path-duration, or leave the speed out on a part of the path.',
  );
}

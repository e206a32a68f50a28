import type { PreparedBody } from '../body/prepare.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { onSlope, planCycles } from '../plan/cycles.ts';
import type { Stride } from '../plan/gait/stride.ts';
import { straightPath } from '../plan/ground/path.ts';
import { leaning, leanOf } from '../plan/lean.ts';
import { leanLike, withFlightsLike } from '../plan/like/like-balance.ts';
import { steadied } from '../plan/manner/steady.ts';
import type { GaitMotionPlan, PosedPlan } from '../plan/motion-plan.ts';
import { planPath } from '../plan/path/plan-path.ts';
import type { ClipRequest } from './clip-request.ts';
import { speedAskedOf } from './plan-gaits.ts';
import { routeOf } from './plan-route.ts';
import type { ResolvedRequest } from './resolve.ts';
import { sceneOf } from './scene.ts';

/** Hands a clip to the planner that suits it. */
function planMotion(
  body: PreparedBody,
  { stride, travel, plan, move }: ClipRequest,
  options: MotionOptions,
): GaitMotionPlan {
  const scene = sceneOf(body, options);
  if (move) return move.plan(move.from, move.to, scene);
  if (plan) return plan(scene);
  const { start, ground } = scene;
  const { path, cycles } = options;
  if (travel && path) return planPath(body, routeOf(body, stride, travel, scene, options), scene);
  if (travel && ground.terrain) {
    const straight = straightPath(start, stride.step.clone().normalize());
    return planPath(body, { path: straight, stretches: [{ from: 0, stride }], halts: [], cycles: cycles ?? 1 }, scene);
  }
  const isAsked = speedAskedOf(stride.gait, options) !== undefined || options.stride !== undefined;
  return planCycles(body, onSlope(stride, ground, isAsked), cycles ?? 1, scene);
}

/** Of a move between two gaits, the one that is longer in the air. */
function flierOf({ move, stride }: ClipRequest): Stride {
  const other = move?.kind === 'shift' ? move.to.stride : stride;
  return other.stanceShare < stride.stanceShare ? other : stride;
}

/** The complete plan of one clip. */
export function planClip({ body, options, hold, hipsAim }: ResolvedRequest, request: ClipRequest): PosedPlan {
  const plan = withFlightsLike(
    body,
    planMotion(body, request, options),
    flierOf(request),
    request.move?.kind === 'jump',
  );
  const { parameters, like } = request.stride;
  const { armSpread, leftArmSpread, rightArmSpread, followThrough } = parameters;
  const steady = [...(hipsAim ? (['hips'] as const) : []), ...(hold?.spine.length ? (['chest'] as const) : [])];
  const layers = {
    armSpread: { left: armSpread + leftArmSpread, right: armSpread + rightArmSpread },
    keepsArms: Boolean(like?.takesSteps && !request.move),
    followThrough,
  };
  const lean = leanLike(leanOf(body, plan.timeline, plan.root), request.stride);
  const manner = steadied(lean ? leaning(body, plan.manner, lean) : plan.manner, steady);
  // Written out, so that V8 sees one class of plan whichever planner made it.
  const { timeline, root, steps, cycle, gravity, posesHips, ground, placement } = plan;
  return { timeline, root, steps, manner, lean, cycle, gravity, posesHips, ground, placement, layers };
}

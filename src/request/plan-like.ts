import type { PreparedBody } from '../body/prepare.ts';
import { added } from '../math/harmonics.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { parseDirections } from '../plan/gait/directions.ts';
import { type Gait, gaitFor } from '../plan/gait/gaits.ts';
import { planLeg } from '../plan/gait/leg-stride.ts';
import { type GaitPlan, type Stride, travelStride } from '../plan/gait/stride.ts';
import { mannerFrom, speedOfLearned } from '../plan/like/learned.ts';
import type { Likeness } from '../plan/like/likeness.ts';
import { mannerOf } from '../plan/manner/gait-manner.ts';
import type { Manner, MannerChannel } from '../plan/manner/manner.ts';
import type { LegStride } from '../plan/motion-plan.ts';
import { withDetails } from '../source/learn/learn-details.ts';
import { courseOf } from '../source/learn/learn-feet.ts';
import type { SourceGait } from '../source/learn/source-gaits.ts';
import { memoize } from '../support/memoize.ts';
import type { ClipRequest } from './clip-request.ts';
import { planGaits, sourceGaitFor } from './plan-gaits.ts';

type Comparison = Omit<Likeness, 'takesSteps' | 'takesSway' | 'base'>;

const compared = new WeakMap<SourceGait, Comparison>();

/** An artist's gait beside ours at its pace. What the artist's says nothing of is ours, as is how a tail is carried. */
function compare(body: PreparedBody, sourceGait: SourceGait, { fps }: MotionOptions): Comparison {
  const { learned, cycle } = sourceGait;
  const [shared] = planGaits(body, [gaitFor(learned.gait, body.legs.length)], { fps }, [
    { ...sourceGait, givesUpSteps: false },
  ]);
  const forward = travelStride(body, shared, parseDirections([0])[0]);
  const ourManner = mannerOf(body, forward);
  const manner: Manner = { ...ourManner, ...mannerFrom(learned) };
  for (const channel of Object.keys(learned.body).filter((name) => name.startsWith('tail')) as MannerChannel[])
    manner[channel] = added(manner[channel] ?? 0, ourManner[channel]?.[0] ?? 0);
  const backward = travelStride(body, { ...shared, crosses: true }, parseDirections([180])[0]);
  const legsOf = (stride: Stride): LegStride[] => body.legs.map((_, i) => planLeg(body, stride, i));
  return {
    learned,
    courses: cycle && body.legs.map((_, i) => courseOf(body, cycle, i)),
    isSameRig: cycle !== undefined,
    manner: cycle ? withDetails(body, cycle, manner) : manner,
    ourManner,
    ourLegs: { forward: legsOf(forward), backward: legsOf(backward) },
  };
}

/** A clip that takes our steps at the artist's pace, under the artist's body. A move still joins the loops as they are. */
export function withOwnSteps(request: ClipRequest): ClipRequest {
  const own = <Some extends { stride: Stride }>(some: Some): Some => {
    const { stride } = some;
    return stride.like?.takesSteps
      ? { ...some, stride: { ...stride, like: { ...stride.like, takesSteps: false } } }
      : some;
  };
  const { move } = request;
  return { ...own(request), move: move && { ...move, from: own(move.from), to: own(move.to) } };
}

/** What the clips of each gait share, in an artist's manner if there are source gaits. The slowest lends others its posture. */
export function planGaitsLike(
  body: PreparedBody,
  gaits: readonly Gait[],
  options: MotionOptions,
  sourceGaits: readonly SourceGait[],
): GaitPlan[] {
  const plans = planGaits(body, gaits, options, sourceGaits);
  if (!sourceGaits.length) return plans;
  const bases = planGaits(body, gaits, { fps: options.fps, strafe: options.strafe }, sourceGaits);
  const slowest = sourceGaits.reduce((a, b) => (speedOfLearned(b.learned) < speedOfLearned(a.learned) ? b : a));
  return plans.map((plan, i) => {
    const matching = sourceGaitFor(plan.gait, sourceGaits);
    const takesSteps = matching !== undefined && !matching.givesUpSteps;
    const takesSway = takesSteps || (matching !== undefined && body.legs.length === 2);
    const sourceGait = matching ?? slowest;
    const comparison = memoize(compared, sourceGait, () => compare(body, sourceGait, options));
    return { ...plan, like: { ...comparison, takesSteps, takesSway, base: bases[i].parameters } };
  });
}

import { added, delayed, type Harmonics, scaled } from '../../math/harmonics.ts';
import { clamp, lerp, power, smoothstep } from '../../math/scalar.ts';
import type { Stride } from '../gait/stride.ts';
import { armChannel, combineManners, type Manner, type MannerChannel } from '../manner/manner.ts';
import type { Likeness } from './likeness.ts';

/** Stepping sideways or on the spot, the body keeps this share of its swing. */
const ON_THE_SPOT = 0.4;
/** The swing grows with the stride by this power of it, up to a limit. */
const EFFORT_POWER = 0.7;
const MAX_VIGOUR = 1.5;
/** The artist's posture takes this share of what ours does for a direction or a speed, but all of its turn. */
const LEAN_SHARE = 0.25;

/** An arm's swing against ours: up to the first it is held, and from the second it swings freely. */
const [STILL_ARM, FREE_ARM] = [0.25, 0.6];

const meanOf = (curve: Harmonics | undefined): number => curve?.[0] ?? 0;
const swingOf = (curve: Harmonics): Harmonics => [0, ...curve.slice(1)];

/** The curve played backwards, so that the left foot's stance falls on itself. */
const reversed = (curve: Harmonics, stanceShare: number): Harmonics =>
  delayed(
    curve.map((weight, at) => (at && at % 2 === 0 ? -weight : weight)),
    stanceShare,
  );

/** An artist's posture on one of our own gaits. An arm that the artist keeps still, as on a hip or a strap, stays so. */
function borrowed({ manner, ourManner }: Likeness, curves: Harmonics[], channel?: MannerChannel): Harmonics {
  const [theirs, ours, forwards] = curves.map(meanOf);
  const [own, moved] = [curves[1], ours + theirs - forwards];
  const side = (['left', 'right'] as const).find((name) => channel?.startsWith(name));
  if (!side) return added(swingOf(own), moved);
  const [swing, usual] = [manner, ourManner].map((each) =>
    Math.hypot(...swingOf(each[armChannel(side, 'Swing')] ?? [0])),
  );
  const freedom = usual ? smoothstep(STILL_ARM, FREE_ARM, swing / usual) : 1;
  // A runner's elbow is bent already, so it takes the greater bend and not both.
  const bounded = clamp(moved, Math.min(theirs, ours), Math.max(theirs, ours));
  return added(scaled(swingOf(own), lerp(STILL_ARM, 1, freedom)), lerp(theirs, bounded, freedom));
}

/**
 * A stride's manner in an artist's own.
 *
 * @param ours What the stride's parameters give, and `plain` what they would with no style or `--set`.
 * @param vaults Whether the knees give the hips their height, so that the artist's bob is in those.
 */
export function likeManner(like: Likeness, stride: Stride, ours: Manner, plain: Manner, vaults: boolean): Manner {
  const { travel, pace, stanceShare, crosses } = stride;
  const vigour =
    lerp(ON_THE_SPOT, 1, Math.abs(travel.forward)) * clamp(power(pace.effort, EFFORT_POWER), 0, MAX_VIGOUR);
  return combineManners([like.manner, ours, plain, like.ourManner], ([theirs, own, unstyled, forwards], channel) => {
    if (channel === 'pelvisUp' && vaults) return own;
    if (!like.takesSway) return borrowed(like, [theirs, own, forwards], channel);
    const turns = channel === 'hipsYaw' || channel === 'chestYaw' || (crosses && channel === 'headYaw');
    const change = meanOf(unstyled) - meanOf(forwards);
    const swing = scaled(swingOf(theirs), vigour);
    return added(
      meanOf(theirs) + (turns ? 1 : LEAN_SHARE) * change,
      travel.forward < 0 ? reversed(swing, stanceShare) : swing,
      own,
      scaled(unstyled, -1),
    );
  });
}

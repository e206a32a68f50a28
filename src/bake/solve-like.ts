// An artist may snap, stretch and slide in ways that planted feet cannot follow. So a clip in an artist's manner gives
// up likeness until it passes `check`: first the sharpness of its own steps, then those steps, and then its gait's stride.
import type { Clip } from '../core/clip.ts';
import { keyClip } from '../keys/key-clip.ts';
import { changedChannels, sampleMotion, withChannels } from '../keys/sample-motion.ts';
import { max } from '../math/scalar.ts';
import { DEFAULT_LIMITS, failuresOf, LIMITS } from '../metrics/limits.ts';
import { measureClip } from '../metrics/measure.ts';
import { screenClip } from '../metrics/screen.ts';
import { durationOf } from '../plan/timeline.ts';
import type { ClipRequest } from '../request/clip-request.ts';
import { withOwnSteps } from '../request/plan-like.ts';
import type { ResolvedRequest } from '../request/resolve.ts';
import type { SourceGait } from '../source/learn/source-gaits.ts';
import { plantsFeet } from './audit-clip.ts';
import { type SolvedClip, solveClip } from './solve-clip.ts';

/** The softnesses that are tried in turn: in a loop, in a move, and in either once it takes our own steps. */
const SOFTNESSES = { loop: [0, 0.2, 0.35, 0.55, 0.8, 1, 1.2], move: [0, 0.35, 0.55, 0.8], own: [0, 0.5] };
/** A foot that misses its place counts as this many times a limit. */
const MISSED = 2;
/** A clip that is still this many times past a limit at this softness is not mended by more. */
const HOPELESS = { softness: 0.5, excess: 2.2 };
/** A gait whose clips fail at any softness keeps this share of its stride, and then as much again. */
const SHORTER = 0.75;
const SHORTEST = 0.5;
/** A move is measured apart from its loops, and keyed apart from its set, so it keeps this far within each limit. */
const MARGIN = 0.98;

const TIGHT_LIMITS = Object.fromEntries(
  Object.entries(DEFAULT_LIMITS).map(([figure, limit]) => [figure, MARGIN * limit]),
) as typeof DEFAULT_LIMITS;

/** A clip's worst figure as a share of its limit, or 0 if it passes. `loops` are those that it joins. */
function excessOf({ character, body, options }: ResolvedRequest, clip: Clip, loops: readonly Clip[]): number {
  const scene = { ground: options.ground, clips: loops };
  if (!screenClip(character, body.rig, clip, scene).isDoubtful) return 0;
  const figures = measureClip(character, body.rig, clip, scene);
  return max([
    0,
    ...failuresOf(figures, TIGHT_LIMITS).map((figure) => (figures[figure] ?? Infinity) / LIMITS[figure].max),
  ]);
}

function keyed({ body, options }: ResolvedRequest, name: string, motion: SolvedClip): Clip {
  const { timeline, metadata } = motion;
  const sampled = sampleMotion(body, motion, { name, duration: durationOf(timeline), metadata });
  return keyClip(body, withChannels(body, sampled, changedChannels(body, [sampled])), options.tolerance);
}

export interface FittedClip extends SolvedClip {
  /** Of a clip that takes an artist's steps: how far they were softened, and the keys by which it was measured. */
  softness?: number;
  clip?: Clip;
  /** The artist's gait whose steps it could not take, however soft. */
  failedGait?: string;
}

/** As `solveClip`, with as much of the artist's steps as will pass. */
export function fitClip(
  resolved: ResolvedRequest,
  request: ClipRequest,
  solved: (loop: ClipRequest) => FittedClip,
): FittedClip {
  const { name, move, stride } = request;
  const loops = move ? [move.from.loop, move.to.loop] : [];
  const gaits = [request, ...loops].flatMap(({ stride: { like } }) => (like?.takesSteps ? like.learned.gait : []));
  if (!gaits.length || !plantsFeet(resolved.options, resolved.body.rig)) return solveClip(resolved, request, solved);
  const joined = loops.map(solved);
  for (const [i, loop] of joined.entries()) loop.clip ??= keyed(resolved, loops[i].name, loop);
  const clips = joined.flatMap(({ clip }) => clip ?? []);
  // A move holds its loops' steps, so it is no use to try it much sharper than they are.
  const least = Math.min(1, max([0, ...joined.map(({ softness = 0 }) => softness)])) / 2;
  const ladders: [ClipRequest, number[]][] = [
    [request, move ? SOFTNESSES.move.filter((softness) => softness >= least) : SOFTNESSES.loop],
  ];
  // The artist made no move and no backward step, so ours may stand in for those.
  if (move || stride.travel.forward < 0) ladders.push([withOwnSteps(request), SOFTNESSES.own]);

  const failed: { fitted: FittedClip; excess: number }[] = [];
  for (const [version, softnesses] of ladders) {
    for (const softness of softnesses) {
      const motion = solveClip(resolved, version, solved, softness);
      const clip = motion.miss ? undefined : keyed(resolved, name, motion);
      const fitted = clip ? { ...motion, softness, clip } : motion;
      const excess = clip ? excessOf(resolved, clip, clips) : MISSED;
      if (!excess) return fitted;
      failed.push({ fitted, excess });
      if (softness > HOPELESS.softness && failed.every((each) => each.excess > HOPELESS.excess)) break;
    }
  }
  const { fitted } = failed.reduce((best, each) => (each.excess < best.excess ? each : best));
  return { ...fitted, failedGait: gaits.includes('run') ? 'run' : gaits[0] };
}

/** A source gait with a shorter stride and footholds nearer to ours or, once that is as short as it may be, with our own steps. */
export function shortened(sourceGait: SourceGait): SourceGait {
  const share = SHORTER * (sourceGait.strideShare ?? 1);
  if (share < SHORTEST) return { ...sourceGait, givesUpSteps: true };
  const { stride, feet } = sourceGait.learned;
  const nearer = feet.map((foot) => ({ ...foot, ahead: foot.ahead / 2, out: foot.out / 2 }));
  const learned = { ...sourceGait.learned, stride: SHORTER * stride, feet: nearer };
  return { ...sourceGait, learned, strideShare: share };
}

export const stepWarnings = (sourceGaits: readonly SourceGait[]): string[] =>
  sourceGaits.flatMap(({ givesUpSteps, learned: { gait } }) =>
    givesUpSteps
      ? `these legs cannot take the steps of the ${gait} that they should be like, so they take their own`
      : [],
  );

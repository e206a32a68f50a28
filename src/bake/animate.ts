import { atRealHeight, type PreparedBody, prepare } from '../body/prepare.ts';
import type { Character } from '../core/character.ts';
import { type Clip, checkDistinctNames } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import { keyClip } from '../keys/key-clip.ts';
import { checkPrecision } from '../keys/precision.ts';
import { changedChannels, sampleMotion, withChannels } from '../keys/sample-motion.ts';
import { sum } from '../math/scalar.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { checkSamples, durationOf } from '../plan/timeline.ts';
import { chooseGaits } from '../request/choose-gaits.ts';
import type { ClipRequest } from '../request/clip-request.ts';
import { type FootlessRequest, listFootless } from '../request/list-footless.ts';
import { speedWarning } from '../request/list-loops.ts';
import { listRequests, pathWarnings } from '../request/list-requests.ts';
import { type ResolvedRequest, resolveRequest } from '../request/resolve.ts';
import type { SourceGait } from '../source/learn/source-gaits.ts';
import { attempt, GaitbakeError } from '../support/error.ts';
import { memoize } from '../support/memoize.ts';
import type { SolvedClip } from './solve-clip.ts';
import { solveFootless } from './solve-footless.ts';
import { solveSoundly, stepWarnings, tempered } from './solve-like.ts';
import { withArtistIdle } from './with-artist-idle.ts';

/** Clips that all key the same channels. `requests` has each one's own. */
interface Animated {
  clips: Clip[];
  requests: MotionOptions[];
  warnings: string[];
}

type AnyRequest = ClipRequest | FootlessRequest;
type Solved = ReturnType<typeof solveFootless>;

const samplesOf = (clip: AnyRequest, { cycles = 1 }: MotionOptions): number =>
  'mover' in clip ? clip.frames : clip.stride.samplesPerCycle * cycles;

function loopsJoinedBy(clip: AnyRequest): AnyRequest[] {
  if ('mover' in clip) return clip.move ? [clip.move.idle, clip.move.flight] : [];
  return clip.move ? [clip.move.from.loop, clip.move.to.loop] : [];
}

/** Makes the clips that the requests ask for. */
export function animate(character: Character, rig: Rig, ...requests: MotionOptions[]): Animated {
  const found = atRealHeight(prepare(character, rig), requests[0]?.realHeight);
  return animateResolved(
    found,
    requests.map((request) => resolveRequest(character, found, request)),
  );
}

/** The same once all has been read from the file, so that it is quick enough for a slider. */
export function animateResolved(found: PreparedBody, requests: readonly ResolvedRequest[]): Animated {
  const warnings: string[] = [];
  const planned = requests.flatMap((resolved) => {
    const { body, options, sourceGaits } = resolved;
    const chosen = chooseGaits(body, options, resolved.parts);
    const clips = chosen.onFoot ? listRequests(body, chosen.onFoot, sourceGaits, resolved.idle?.footprints) : [];
    const slow = speedWarning(
      body,
      clips.filter(({ plan, move }) => !plan && !move),
      options,
    );
    if (slow) warnings.push(slow);
    warnings.push(...chosen.warnings, ...pathWarnings(options), ...(options.ground?.warnings ?? []));
    const idle = clips.find(({ gait }) => gait === 'idle');
    const footless = chosen.footless.length ? listFootless(resolved, chosen, idle) : [];
    return [...clips, ...footless].map((clip) => ({ clip, options, resolved, idleName: idle?.name }));
  });
  checkDistinctNames(planned.map(({ clip }) => clip));
  checkSamples(found, sum(planned.map(({ clip, options }) => samplesOf(clip, options))));

  // Only the loops that moves join are kept, since poses take far more memory than curves.
  const joined = new Set(planned.flatMap(({ clip }) => loopsJoinedBy(clip)));
  const [walks, strokes] = [new Map<ClipRequest, SolvedClip>(), new Map<FootlessRequest, Solved>()];
  const unsound = new Set<SourceGait | undefined>();
  const onFoot = (clip: ClipRequest, resolved: ResolvedRequest): SolvedClip =>
    memoize(joined.has(clip) ? walks : new Map(), clip, () =>
      solveSoundly(
        resolved,
        clip,
        (loop) => onFoot(loop, resolved),
        (warning) => warnings.push(warning),
        (gait) => unsound.add(resolved.sourceGaits.find(({ learned }) => learned.gait === gait)),
      ),
    );
  const solved = (clip: AnyRequest, resolved: ResolvedRequest): Solved =>
    'mover' in clip
      ? memoize(joined.has(clip) ? strokes : new Map(), clip, () =>
          solveFootless(resolved, clip, (loop) => solved(loop, resolved)),
        )
      : onFoot(clip, resolved);
  /** The whole bake over again with the unsound gaits tempered, unless a shorter stride cannot reach the speed. */
  const again = (): Animated | GaitbakeError => {
    const temper = (gait: SourceGait): SourceGait => (unsound.has(gait) ? tempered(gait) : gait);
    const others = requests.map((each) => ({ ...each, sourceGaits: each.sourceGaits.map(temper) }));
    return attempt(() => animateResolved(found, others));
  };
  const sampled: ReturnType<typeof sampleMotion>[] = [];
  for (const { clip, resolved, idleName } of planned) {
    const { name } = clip;
    const { body, unkeyed, idle } = resolved;
    const known = unsound.size;
    const own = solved(clip, resolved);
    const other = unsound.size > known ? again() : undefined;
    if (other && !(other instanceof GaitbakeError)) return other;
    const motion = idle && idleName ? withArtistIdle(body, own, idle, idleName, name) : own;
    const { timeline, metadata } = motion;
    const { curves, ...rest } = sampleMotion(body, motion, { name, duration: durationOf(timeline), metadata });
    sampled.push({ ...rest, curves: curves.filter(({ joint }) => !unkeyed.has(joint)) });
  }
  warnings.push(...requests.flatMap(({ sourceGaits }) => stepWarnings(sourceGaits)));
  warnings.push(...sampled.flatMap((clip) => checkPrecision(found, clip) ?? []).slice(0, 1));
  const changed = changedChannels(found, sampled);
  const clips = sampled.map((clip, i) =>
    keyClip(found, withChannels(found, clip, changed), planned[i].options.tolerance),
  );
  return { clips, requests: planned.map(({ options }) => options), warnings };
}

import { atRealHeight, type PreparedBody, prepare } from '../body/prepare.ts';
import type { Character } from '../core/character.ts';
import { type Clip, checkDistinctNames } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import { keyClip } from '../keys/key-clip.ts';
import { checkPrecision } from '../keys/precision.ts';
import { changedChannels, type Sampled, sampleMotion, withChannels } from '../keys/sample-motion.ts';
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
import { solveFootless } from './solve-footless.ts';
import { type FittedClip, fitClip, shortened, stepWarnings } from './solve-like.ts';
import { withArtistIdle } from './with-artist-idle.ts';

/** Clips that all key the same channels. `requests` has each one's own. */
interface Animated {
  clips: Clip[];
  requests: MotionOptions[];
  warnings: string[];
}

type AnyRequest = ClipRequest | FootlessRequest;
type Solved = ReturnType<typeof solveFootless> & Pick<FittedClip, 'miss' | 'failedGait'>;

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

/** A clip to make, with the request that it is one of, and the name of that request's idle. */
interface Listed {
  clip: AnyRequest;
  resolved: ResolvedRequest;
  idleName?: string;
}

function listClips(resolved: ResolvedRequest): { listed: Listed[]; warnings: string[] } {
  const { body, options, sourceGaits } = resolved;
  const chosen = chooseGaits(body, options, resolved.parts);
  const clips = chosen.onFoot ? listRequests(body, chosen.onFoot, sourceGaits, resolved.idle?.footprints) : [];
  const loops = clips.filter(({ plan, move }) => !plan && !move);
  const idle = clips.find(({ gait }) => gait === 'idle');
  const footless = chosen.footless.length ? listFootless(resolved, chosen, idle) : [];
  return {
    listed: [...clips, ...footless].map((clip) => ({ clip, resolved, idleName: idle?.name })),
    warnings: [
      speedWarning(body, loops, options) ?? [],
      chosen.warnings,
      pathWarnings(options),
      options.ground?.warnings ?? [],
    ].flat(),
  };
}

/** Solves each clip once. Only the loops that moves join are kept, since poses take far more memory than curves. */
function solverOf(listed: readonly Listed[]): (clip: AnyRequest, resolved: ResolvedRequest) => Solved {
  const joined = new Set(listed.flatMap(({ clip }) => loopsJoinedBy(clip)));
  const kept = new Map<AnyRequest, Solved>();
  return function solved(clip, resolved): Solved {
    const motion =
      kept.get(clip) ??
      ('mover' in clip
        ? solveFootless(resolved, clip, (loop) => solved(loop, resolved))
        : fitClip(resolved, clip, (loop) => solved(loop, resolved) as FittedClip));
    if (joined.has(clip)) kept.set(clip, motion);
    return motion;
  };
}

function sampleListed({ clip: { name }, resolved: { body, unkeyed, idle }, idleName }: Listed, own: Solved): Sampled {
  const motion = idle && idleName ? withArtistIdle(body, own, idle, idleName, name) : own;
  const { timeline, metadata } = motion;
  const { curves, ...rest } = sampleMotion(body, motion, { name, duration: durationOf(timeline), metadata });
  return { ...rest, curves: curves.filter(({ joint }) => !unkeyed.has(joint)) };
}

/** The first of some clips' warnings that all have one cause. */
function likewise([first, ...others]: readonly string[]): string[] {
  if (!others.length) return first ? [first] : [];
  return [`${first}. Likewise in ${others.length} more ${others.length > 1 ? 'clips' : 'clip'}`];
}

/** The same once all has been read from the file, so that it is quick enough for a slider. */
export function animateResolved(found: PreparedBody, requests: readonly ResolvedRequest[]): Animated {
  const lists = requests.map(listClips);
  const listed = lists.flatMap((list) => list.listed);
  checkDistinctNames(listed.map(({ clip }) => clip));
  checkSamples(found, sum(listed.map(({ clip, resolved }) => samplesOf(clip, resolved.options))));

  const solved = solverOf(listed);
  const failed = new Set<SourceGait>();
  const sampled: Sampled[] = [];
  const misses: string[] = [];
  for (const each of listed) {
    const motion = solved(each.clip, each.resolved);
    const gait = each.resolved.sourceGaits.find(({ learned }) => learned.gait === motion.failedGait);
    if (gait && !failed.has(gait)) {
      failed.add(gait);
      const shorter = (own: SourceGait): SourceGait => (failed.has(own) ? shortened(own) : own);
      const others = requests.map((request) => ({ ...request, sourceGaits: request.sourceGaits.map(shorter) }));
      // The bake starts over, unless a shorter stride cannot reach the speed.
      const again = attempt(() => animateResolved(found, others));
      if (!(again instanceof GaitbakeError)) return again;
    }
    if (motion.miss) misses.push(motion.miss);
    sampled.push(sampleListed(each, motion));
  }

  const changed = changedChannels(found, sampled);
  const ends = sampled.flatMap(({ timing: { metadata } }) => [metadata?.from ?? [], metadata?.to ?? []].flat());
  const clips = sampled.map((clip, i) => {
    const joins = ends.filter((end) => end.clip === clip.timing.name).map(({ phase }) => phase);
    return keyClip(found, { ...withChannels(found, clip, changed), joins }, listed[i].resolved.options.tolerance);
  });
  const warnings = [
    ...lists.flatMap((list) => list.warnings),
    ...likewise(misses),
    ...requests.flatMap(({ sourceGaits }) => stepWarnings(sourceGaits)),
    ...sampled.flatMap((clip) => checkPrecision(found, clip) ?? []).slice(0, 1),
  ];
  return { clips, requests: listed.map(({ resolved }) => resolved.options), warnings };
}

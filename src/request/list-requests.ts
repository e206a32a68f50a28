import type { PreparedBody } from '../body/prepare.ts';
import { MOVE_KINDS, type MoveKind } from '../core/clip.ts';
import { significant } from '../math/scalar.ts';
import { asksFor, type MotionOptions } from '../options/motion-options.ts';
import { unknownKeyWarnings } from '../options/path-points.ts';
import { parseDirections } from '../plan/gait/directions.ts';
import { type Gait, gaitFor } from '../plan/gait/gaits.ts';
import { type Footprint, speedOf } from '../plan/gait/stride.ts';
import type { SourceGait } from '../source/learn/source-gaits.ts';
import { GaitbakeError } from '../support/error.ts';
import type { ClipRequest } from './clip-request.ts';
import { checkForwards, isForwardOnly, listCurves, listLoops } from './list-loops.ts';
import { listMoves } from './list-moves.ts';
import { planGaitsLike } from './plan-like.ts';

/** In shares of the body's size. A lower jump does not leave the ground, and a higher one needs too quick a push. */
const [MIN_JUMP, MAX_JUMP] = [0.05, 4];

/** What each move needs among the gaits. */
const NEEDS: Partial<Record<MoveKind, string>> = {
  start: 'a gait to travel in',
  stop: 'a gait to travel in',
  shift: 'two gaits to travel in',
  cut: 'a gait that runs',
};

/** A crouch is left and entered by blending, so it has no moves of its own. */
const hasMoves = ({ motion, crouches }: Gait): boolean => motion === 'travel' && !crouches;

/** The kinds of one-shot clip to make. On a path, `start` and `stop` are part of the walk instead. */
function moveKindsOf(options: MotionOptions): MoveKind[] {
  return options.path ? [] : MOVE_KINDS.filter((kind) => asksFor(options, kind));
}

/** What the options ask for that a path has no use for. */
export function pathWarnings({ moves = [], path, response }: MotionOptions): string[] {
  const unused = path ? moves.filter((kind) => kind !== 'start' && kind !== 'stop' && kind !== 'all') : [];
  const left = `only the moves start and stop count on a path; bake ${unused.join(', ')} without --path`;
  const unhurried =
    path && typeof response === 'number' ? ['a path starts and stops in its own time, whatever the --response'] : [];
  return [...unknownKeyWarnings(path), ...(unused.length ? [left] : []), ...unhurried];
}

function checkMoves({ size }: PreparedBody, options: MotionOptions): void {
  const { ground, slope, feet, jumpHeight = size } = options;
  if (ground || slope || feet === 'free') {
    const cause = feet === 'free' ? '--feet free' : slope ? '--slope' : '--terrain';
    throw new GaitbakeError(
      `moves cannot be baked with ${cause}`,
      'Bake them by themselves, planted on the level floor.',
    );
  }
  if (jumpHeight < MIN_JUMP * size || jumpHeight > MAX_JUMP * size) {
    const [least, most] = [1.01 * MIN_JUMP, 0.99 * MAX_JUMP].map((share) => significant(share * size));
    throw new GaitbakeError(
      `these legs cannot jump ${jumpHeight} high`,
      `Give a --jump-height from ${least} to ${most}.`,
    );
  }
}

function gaitsOf({ legs }: PreparedBody, gaits: readonly string[], needsIdle: boolean): Gait[] {
  const named = (name: string): Gait => gaitFor(name, legs.length);
  const asked = new Set(gaits.map(named));
  if (asked.has(named('crouch')) && asked.has(named('idle'))) asked.add(named('crouch_idle'));
  if (needsIdle) asked.add(named('idle'));
  return [...asked];
}

/** Every clip that the options ask for, with the loops that its moves join. */
export function listRequests(
  body: PreparedBody,
  options: MotionOptions,
  sourceGaits: readonly SourceGait[],
  footprints?: readonly Footprint[],
): ClipRequest[] {
  if (options.pathDuration && !options.path)
    throw new GaitbakeError('there is a --path-duration and no path', 'Give --path, or for one cycle, --duration.');
  const kinds = moveKindsOf(options);
  const gaits = gaitsOf(
    body,
    options.gaits ?? (sourceGaits.length ? sourceGaits.map(({ learned }) => learned.gait) : ['walk']),
    kinds.some((kind) => kind !== 'shift'),
  );
  if (kinds.length) checkMoves(body, options);
  // On a path every direction covers the same ground, and it is forwards that people mean.
  const directions = parseDirections(options.directions ?? (options.path && ['forward']));
  const goesForwards = kinds.some((kind) => kind !== 'pivot') && !directions.some(({ degrees }) => !degrees);
  const planned = planGaitsLike(body, gaits, options, sourceGaits);
  const travelling = planned.map(({ gait }) => gait).filter(({ motion }) => motion === 'travel');
  if (travelling.length && travelling.every(isForwardOnly)) checkForwards(travelling[0].name, directions);
  const loops = planned.flatMap((shared) =>
    listLoops(
      body,
      shared,
      goesForwards && hasMoves(shared.gait) ? [...parseDirections([0]), ...directions] : directions,
      options,
      sourceGaits,
    ),
  );
  if (!options.path && gaits.some(({ motion }) => motion === 'turn'))
    loops.push(...planned.flatMap((shared) => (shared.gait.hops ? listCurves(body, shared, options) : [])));
  for (const loop of loops) if (footprints && loop.gait === 'idle') loop.stride = { ...loop.stride, footprints };
  if (!kinds.length) return loops;

  const [idling, turn] = planGaitsLike(
    body,
    ['idle', 'turn'].map((name) => gaitFor(name, body.legs.length)),
    { ...options, duration: undefined },
    sourceGaits,
  );
  const idle = loops.find(({ gait }) => gait === 'idle') ?? listLoops(body, idling, [], options)[0];
  const forwards = loops
    .filter(({ stride, direction }) => hasMoves(stride.gait) && direction === 'forward')
    .sort((a, b) => a.stride.parameters.froude - b.stride.parameters.froude || speedOf(a.stride) - speedOf(b.stride));
  const moves = kinds.flatMap((kind) => {
    const clips = listMoves(body, kind, { idle, forwards, turn }, options);
    if (clips.length || !options.moves?.includes(kind)) return clips;
    throw new GaitbakeError(`the move "${kind}" needs ${NEEDS[kind]}`, 'Give gaits as in --gait walk,run.');
  });
  return [...loops, ...moves];
}

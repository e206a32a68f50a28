import { type FootlessBody, longestOf } from '../body/footless.ts';
import type { PreparedBody } from '../body/prepare.ts';
import { FOOTLESS_GAITS, type FootlessGait } from '../core/footless.ts';
import type { Rig } from '../core/rig.ts';
import { asksFor, type MotionOptions } from '../options/motion-options.ts';
import { hasLongHindLegs, isFrog } from '../plan/gait/frog.ts';
import { ALL_GAIT_NAMES, suits } from '../plan/gait/gaits.ts';
import { GaitbakeError } from '../support/error.ts';
import { pickName } from '../support/suggest.ts';

/** The gaits of one request, by whether feet have a part in them. */
export interface ChosenGaits {
  /** The request for those that have, if there are any. */
  onFoot?: MotionOptions;
  footless: FootlessGait[];
  /** Whether the footless gaits get their loops on the spot, and their turns. */
  idles: boolean;
  turns: boolean;
  /** Those of a flier with legs: `start` is its take-off, and `stop` its landing. */
  moves: ('start' | 'stop')[];
  warnings: string[];
}

/** Wings that are shorter than this share of the body are an ornament, or a penguin's, unless a flight is asked for. */
const FLYING_WING = 0.45;

const isFootless = (name: string): name is FootlessGait => FOOTLESS_GAITS.some((gait) => gait === name);

/** Whether a body has what a gait takes, if it is asked for by name. There is no stroke for a person to swim. */
export function canTravel({ legs, arms, wings, gait: own }: Rig, gait: FootlessGait): boolean {
  if (gait === 'fly') return wings.length > 1;
  if (!legs.length) return gait === own || (gait === 'swim' && own === 'slither');
  return gait === 'swim' && (legs.length > 2 || !arms.length);
}

/** The gaits that suit a body and need no feet. `parts` is measured only if it may have one. */
function suitedFootless({ rig }: PreparedBody, parts: () => FootlessBody): FootlessGait[] {
  if (!rig.legs.length) return rig.gait ? [rig.gait] : [];
  if (rig.wings.length < 2) return [];
  const { wings, axis } = parts();
  return longestOf(wings) > FLYING_WING * axis.distances[axis.pelvis + 1] ? ['fly'] : [];
}

/** The ways that a body gets about on foot. A frog leaps where others run. */
const ownGaitsOf = (body: PreparedBody): string[] =>
  hasLongHindLegs(body) ? ['walk', ...(isFrog(body) ? [] : ['run']), 'hop'] : ['walk', 'run'];

/** Why a gait with no steps does not have a move. */
function lackOf({ legs }: Rig, gait: FootlessGait, move: string): GaitbakeError {
  const onPath = move === 'start' || move === 'stop' ? `, or give a --path for it to ${move} on` : '';
  const remedy = `Leave it out${onPath}${legs.length ? ', or add a gait such as walk' : ''}.`;
  return new GaitbakeError(`the gait "${gait}" has no ${move === 'all' ? 'moves' : `move "${move}"`}`, remedy);
}

/** What the names in `gaits` come to for one body: `auto` and a pack's own list stand for those that suit it. */
export function chooseGaits(body: PreparedBody, options: MotionOptions, parts: () => FootlessBody): ChosenGaits {
  const { gaits, suitedOnly, path } = options;
  const { legs, gait: own } = body.rig;
  const names = (gaits ?? []).map((typed) => pickName(typed, ALL_GAIT_NAMES, 'gait'));
  const isAuto = names.includes('auto');
  const isSuited = (name: string): boolean => suits(name, legs.length);
  const footless = [...names.filter(isFootless), ...(isAuto || suitedOnly ? suitedFootless(body, parts) : [])];
  const auto = isAuto ? ownGaitsOf(body).filter(isSuited) : [];
  // With no legs, an idle and a turn are the footless gait's alone.
  const isWanted = (name: string): boolean =>
    suitedOnly || name === 'idle' || name === 'turn' ? isSuited(name) : true;
  const leaps = suitedOnly && !ownGaitsOf(body).includes('run');
  const onFoot = names
    .flatMap((name) => (name === 'auto' ? auto : isFootless(name) || !isWanted(name) ? [] : name))
    .map((name) => (leaps && name === 'run' ? 'hop' : name));
  if (!legs.length && (onFoot.length || !footless.length)) {
    const reason = `it has no legs to ${onFoot[0] ?? 'walk'} on`;
    throw new GaitbakeError(reason, `Its body suits --gait ${own}.`, { code: 'no-legs' });
  }
  const takesOff = footless.includes('fly') && legs.length > 0 && !path;
  const moves = (['start', 'stop'] as const).filter((kind) => takesOff && asksFor(options, kind));
  if (moves.length && !onFoot.includes('idle')) onFoot.push('idle');
  // With no gait to start or stop on foot, those moves are the flight's alone.
  const walks = !footless.length || onFoot.some((name) => name !== 'idle' && name !== 'turn');
  const left = walks ? options.moves : options.moves?.filter((kind) => kind !== 'start' && kind !== 'stop');
  const isMade = (kind: string): boolean => {
    const hasEnds = takesOff || path !== undefined;
    if (kind === 'start' || kind === 'stop') return hasEnds;
    return onFoot.length > 0 || (kind === 'all' && (hasEnds || isAuto));
  };
  const unmade = walks || options.hasPackMoves ? undefined : options.moves?.find((kind) => !isMade(kind));
  const lack = unmade && lackOf(body.rig, footless[0], unmade);
  // With `auto`, the same flags go to bodies of every kind.
  if (lack && !isAuto) throw lack;
  return {
    warnings: lack ? [`${lack.reason}, so it is left out`] : [],
    onFoot: !gaits ? options : onFoot.length ? { ...options, gaits: onFoot, moves: left } : undefined,
    moves,
    footless: [...new Set(footless)],
    idles: names.includes('idle'),
    turns: names.includes('turn') || suitedOnly === true,
  };
}

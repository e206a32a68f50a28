import { type Axis, slendernessOf } from '../../body/axis.ts';
import { type FootlessGait, strokeNamed } from '../../core/footless.ts';
import { max } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import { wordsOf } from '../../support/text.ts';
import { hinted } from '../body-tree.ts';
import type { Candidate } from '../candidates/candidates.ts';
import type { Hint } from '../names.ts';
import { type Branch, isVane, outwardsOf, type Twins } from './twins.ts';

const WORDS: Record<FootlessGait, string> = {
  swim: 'swim swimming fin fins fluke flipper fish shark whale dolphin orca eel manta stingray turtle koi tuna',
  fly: 'fly flying flight hover glide wing wings',
  slither: 'slither slithering snake serpent cobra viper python worm',
};

/** A body that is this many times as long as it is thick is a snake's or an eel's. */
export const SLENDER = 10;
/** A cartoon's snake may be this stout. */
export const STOUT_SNAKE = 3.5;
/** A body with no fins that is thicker than this for its length is a heap of things. */
const STOUT = 2.2;
/** A snake's last link is thinner than this share of its body, and a rope's is not. */
const POINTED = 0.75;
/** Fewer links cannot follow a winding track. */
export const MIN_SLITHERING_LINKS = 4;
/** In lengths of the trunk: a shorter wing carries nothing, and a longer limb is no fish's unless it is a flipper. */
const [MIN_WING, MAX_FIN] = [0.2, 0.25];
/** A wing's breadth, as a standard deviation, is over this share of its length. A person's arm has two thirds of that. */
const BROAD = 0.075;
/** In lengths of the trunk. */
const UNNAMED_WING = 0.5;
/** In lengths of the trunk: from a turtle's fore flippers to its hind ones. */
const FLIPPERS_APART = 0.25;
/** A limb is out to the side within this cosine. */
const OUT = 0.5;
/** A tail fin spreads this many times as wide as the thinnest part of the tail before it, and this share of the length. */
const TAIL_FIN = { flare: 2.5, span: 0.12 };

/** The pairs that may be wings: those named so, or else the large ones that are thin, or broad and have no thumbs. */
export function wingsAmong(twins: readonly Twins[], length: number): Twins[] {
  const named = twins.filter(({ branches: [{ solids }] }) => hinted(solids.slice(0, 3), 'wing'));
  const broad = twins.filter(({ branches: [limb] }) => {
    const is = (hint: Hint): boolean => hinted(limb.solids, hint);
    return !is('face') && !is('leg') && (isVane(limb) || (limb.breadth > BROAD * limb.length && !is('thumb')));
  });
  const found = (named.length ? named : broad).filter(({ branches: [wing] }) => wing.length > MIN_WING * length);
  // A second pair that trails, and has no name, is a tail's plumes.
  return found.filter(
    (pair, i) =>
      !i || (pair.branches[0].length > found[0].branches[0].length / 2 && (named.length || outwardsOf(pair) > OUT)),
  );
}

/** Whether a limb of something that stands on legs is a wing by its shape alone, and no ear, plait or coat-tail. */
export const mayBeWing = (limb: Branch, length: number): boolean =>
  isVane(limb) && limb.length > UNNAMED_WING * length && !limb.top.hints.has('trimming');

/** Whether the longest pair of limbs is a turtle's or a ray's: large, flat, and out to the sides. */
export function hasFlippers([pair]: readonly Twins[], length: number): boolean {
  if (!pair) return false;
  const [limb] = pair.branches;
  return isVane(limb) && limb.length > MAX_FIN * length && outwardsOf(pair) > OUT;
}

/** Whether a stout body has flippers near its head, and smaller ones well behind. An insect's wings start together. */
function isTurtle(twins: readonly Twins[], axis: Axis): boolean {
  if (twins.length < 2 || !hasFlippers(twins, axis.length)) return false;
  const [fore, hind] = twins.map(({ branches: [limb] }) => limb);
  const behind = between(hind.top.at, fore.top.at).dot(
    between(axis.stations[axis.links.length], axis.stations[0]).normalize(),
  );
  return isVane(hind) && behind > FLIPPERS_APART * axis.length && fore.length < axis.length;
}

/** Whether a body could swim with no fins. Only a slender one may lie folded: a stout one that does is a heap too. */
export function isLongBody(axis: Axis): boolean {
  const { links, stations, length } = axis;
  const straightness = stations[0].distanceTo(stations[links.length]) / length;
  const slenderness = slendernessOf(axis);
  return links.length > 1 && (slenderness > SLENDER || straightness * slenderness > STOUT);
}

/** Whether the tail narrows, and then spreads into a fin. */
function hasTailFin({ links, distances, length, flukeSpan, radius }: Axis): boolean {
  const rear = links.filter((link, i) => distances[i + 1] > length / 2 && link.halfWidth);
  const thinnest = Math.min(...rear.map(({ halfWidth, halfHeight }) => Math.min(halfWidth, halfHeight)));
  return thinnest < radius / 2 && flukeSpan > Math.max(TAIL_FIN.span * length, TAIL_FIN.flare * 2 * thinnest);
}

/**
 * The gait that suits a body beyond doubt, if one does. Its shape must allow it, and something else must bear that
 * out: a rope is as slender as a snake, and a hand has branches as a fish does.
 */
export function likelyGait(
  { character, members, hints, sample }: Candidate,
  axis: Axis,
  twins: readonly Twins[],
): FootlessGait | undefined {
  const clips = (character.clips ?? []).filter(({ isBaked }) => !isBaked);
  const meshes = sample.parts.map(({ part }) => part.node);
  const names = [...[...members, ...meshes].map((node) => character.skeleton.joints[node]), ...clips].map(
    ({ name }) => name,
  );
  const words = new Set(names.flatMap(wordsOf));
  const says = (gait: FootlessGait): boolean => WORDS[gait].split(' ').some((word) => words.has(word));
  if (hints.some((own) => own.has('wheel'))) return undefined;

  const { stations, length, links } = axis;
  const isLevel = Math.abs(stations[0].y - stations[links.length].y) < length / 2;
  const limbs = twins.map(({ branches: [limb] }) => limb);
  const hasWings = wingsAmong(twins, length).length > 0;
  // A ray's fins are often called wings, and a duck has a swim among its clips.
  const flies = clips.some(({ name }) => strokeNamed(name) === 'fly');
  if (hasWings && (flies || (says('fly') && !says('swim')))) return 'fly';
  const longest = max([0, ...limbs.filter((limb) => !isVane(limb)).map((limb) => limb.length)]);
  const mayLie = links.length >= MIN_SLITHERING_LINKS && slendernessOf(axis) > STOUT_SNAKE;
  if (mayLie && says('slither') && longest < MAX_FIN * length) return 'slither';
  if (!isLevel || longest > (says('swim') ? 2 : 1) * MAX_FIN * length) return undefined;
  const isSlender = slendernessOf(axis) > SLENDER && links.length >= MIN_SLITHERING_LINKS;
  if (says('swim') && (limbs.length || isLongBody(axis))) return 'swim';
  if (links.length > 2 && hasTailFin(axis) && limbs.length && limbs[0].length < 1.5 * MAX_FIN * length && !isSlender)
    return 'swim';
  if (isTurtle(twins, axis)) return 'swim';
  const jaws = members.filter(
    (joint) => sample.counts[joint] && character.skeleton.joints[joint].parent === links[0].joint,
  );
  const hasHead =
    hints.some((own) => own.has('head') || own.has('face')) || jaws.some((jaw) => jaw !== links[1]?.joint);
  const tapers = links[links.length - 1].halfWidth < POINTED * axis.radius;
  return isSlender && hasHead && tapers && !hasWings ? 'slither' : undefined;
}

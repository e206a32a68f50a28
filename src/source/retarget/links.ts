// Which joints of the source each joint of the target follows. Their roles decide, so no map is needed.
import type { Body } from '../../body/body.ts';
import { linkAbove } from '../../body/links.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { type Arm, chestOf } from '../../core/rig.ts';
import { indexIn } from '../../math/curves.ts';
import { range } from '../../math/scalar.ts';
import type { Quaternion } from '../../math/three.ts';
import { wordsOf } from '../../support/text.ts';
import type { Link } from './link.ts';

/** Two bodies, and the turn that has the target face as the source does. It fits bones that rest alike. */
export interface Bodies {
  source: PreparedBody;
  target: PreparedBody;
  fit: Quaternion;
  /** The same for the back and the collarbones, which the source may hold stooped in its neutral pose. */
  backFit: Quaternion;
}

const JAW_WORDS = ['jaw', 'chin', 'mouth', 'mandible'];

/** How far along a chain each joint is, from 0 to 1. */
function sharesOf({ armature: { origins } }: Body, chain: readonly number[]): Float64Array {
  const along = new Float64Array(chain.length);
  for (let i = 1; i < chain.length; i++) along[i] = along[i - 1] + origins[chain[i]].distanceTo(origins[chain[i - 1]]);
  return along.map((length, i) => (along[chain.length - 1] ? length / along[chain.length - 1] : i / chain.length));
}

/** Each joint of `ours` turns as `theirs` does at the same share of its length, so the ends follow the ends. */
function chainLinks({ source, target, fit }: Bodies, theirs: readonly number[], ours: readonly number[]): Link[] {
  const [theirShares, ourShares] = [sharesOf(source, theirs), sharesOf(target, ours)];
  const last = theirs.length - 1;
  const placeOf = (i: number): number => {
    if (ours.length === theirs.length) return i;
    if (ours.length === 1 || !last) return last / 2;
    return i === ours.length - 1 ? last : Math.min(last, indexIn(theirShares, ourShares[i]));
  };
  return ours.map((joint, i) => {
    const before = Math.floor(placeOf(i));
    const [from, to] = [before, Math.min(last, before + 1)].map((at) => ({ joint: theirs[at], fit }));
    return { joint, from, to, share: placeOf(i) - before };
  });
}

/** The pelvis, the spine, the neck and the head. */
export function trunkLinks(bodies: Bodies): Link[] {
  const { source, target, backFit } = bodies;
  const backOf = ({ rig }: Body): number[] => [rig.pelvis, ...rig.spine];
  const neckOf = ({ rig }: Body): number[] => [chestOf(rig), ...rig.neck, rig.head ?? []].flat();
  const backs = chainLinks({ ...bodies, fit: backFit }, backOf(source), backOf(target));
  const necks = chainLinks(bodies, neckOf(source), neckOf(target));
  return [...backs, ...necks.slice(1)];
}

/** The limb of `theirs` that is on the same side as the one at `index` of `ours`, and as far back. */
export function twinIndex(theirs: readonly Pick<Arm, 'side'>[], ours: readonly Pick<Arm, 'side'>[], index: number) {
  const onSide = (limbs: typeof ours): number[] => [...limbs.keys()].filter((i) => limbs[i].side === ours[index].side);
  const twins = onSide(theirs);
  return twins.at(Math.min(onSide(ours).indexOf(index), twins.length - 1));
}

function wingLinks(bodies: Bodies): Link[] {
  const [theirs, ours] = [bodies.source.rig.wings, bodies.target.rig.wings];
  const chainOf = ({ rig, armature }: Body, { shoulder, elbow, wrist }: Arm): number[] =>
    [linkAbove(shoulder, rig, armature), shoulder, elbow, wrist].filter((joint) => joint !== undefined);
  return ours.flatMap((wing, i) => {
    const twin = twinIndex(theirs, ours, i);
    if (twin === undefined) return [];
    return chainLinks(bodies, chainOf(bodies.source, theirs[twin]), chainOf(bodies.target, wing));
  });
}

/** Nothing but its name tells a jaw from a nose. */
function jawOf({ rig: { head }, armature }: Body): number | undefined {
  if (head === undefined) return undefined;
  const isJaw = (joint: number): boolean => {
    const { name, inSkin } = armature.skeleton.joints[joint];
    return inSkin && wordsOf(name).some((word) => JAW_WORDS.includes(word));
  };
  return [...armature.carriedBy(head)].find((joint) => joint !== head && isJaw(joint));
}

/** The chains on the head that are off to one side, from the left: ears, mostly. */
function earsOf({ rig, armature, chains, left, size }: PreparedBody): { side: Arm['side']; joints: number[] }[] {
  const { origins } = armature;
  const top = armature.carriedBy(rig.neck.at(-1) ?? rig.head ?? -1);
  return chains.flatMap(({ joints }) => {
    const aside = origins[joints[0]].dot(left) - origins[rig.pelvis].dot(left);
    return top.has(joints[0]) && Math.abs(aside) > size / 100 ? { side: aside > 0 ? 'left' : 'right', joints } : [];
  });
}

/** Wings, tails, ears and the jaw, where both bodies have them. */
export function appendageLinks(bodies: Bodies): Link[] {
  const { source, target, fit } = bodies;
  const tails = source.rig.tails.length ? target.tails : [];
  const [theirEars, ourEars] = [source, target].map((body) => (body.rig.head === undefined ? [] : earsOf(body)));
  const [theirJaw, ourJaw] = [jawOf(source), jawOf(target)];
  return [
    ...wingLinks(bodies),
    ...tails.flatMap((tail, i) => chainLinks(bodies, source.rig.tails[i] ?? source.rig.tails[0], tail)),
    ...range(theirEars.length === 2 && ourEars.length === 2 ? 2 : 0, (i) => {
      const twin = twinIndex(theirEars, ourEars, i);
      return twin === undefined ? [] : chainLinks(bodies, theirEars[twin].joints, ourEars[i].joints);
    }).flat(),
    ...(theirJaw === undefined || ourJaw === undefined ? [] : [{ joint: ourJaw, from: { joint: theirJaw, fit } }]),
  ];
}

import type { Character } from '../core/character.ts';
import { type Rig, shouldersOf } from '../core/rig.ts';
import { UP } from '../math/vector.ts';
import { memoize } from '../support/memoize.ts';
import { fitArms, type HangingArm } from './arm-fit.ts';
import { type Body, measureBody } from './body.ts';
import { type Chain, findChains } from './chains.ts';
import { extentAlong } from './extent.ts';
import { freeLinesOf } from './free-lines.ts';
import { type Hull, measureHulls } from './hulls.ts';
import { type Mass, measureMasses } from './mass.ts';
import { obstaclesOf } from './obstacles.ts';
import { type Outline, outlineOf } from './outline.ts';
import { findSkirt, type Skirt } from './skirt.ts';
import { findTwists, type TwistedBone } from './twists.ts';
import { fitWings, type WingFit } from './wing-fit.ts';

/** All that making a motion needs to know of a character. From here on, nothing reads its mesh. */
export interface PreparedBody extends Body {
  arms: HangingArm[];
  wings: WingFit[];
  /** What hanging arms keep out of. */
  hulls: Hull[];
  masses: Mass[];
  twists: TwistedBone[];
  chains: Chain[];
  skirt?: Skirt;
  /** The tails that are ours to pose, which leaves out those that an engine swings. */
  tails: number[][];
  /** From the floor to the top of the head or the back, without arms, what they hold, wings and tails. */
  height: number;
}

function heightOf({ rig, armature, legs }: Body, outline: Outline): number {
  const limbs = [...shouldersOf(rig), ...rig.tails.map(([base]) => base)];
  const joints = [rig.head ?? rig.pelvis, ...rig.spine].map((joint) => armature.origins[joint]);
  const points = [...outline.outside(limbs), ...joints, ...legs.map(({ hip }) => hip)];
  return extentAlong(points, UP).high - rig.floor;
}

const prepared = new WeakMap<Rig, PreparedBody>();

export const prepare = (character: Character, rig: Rig): PreparedBody =>
  memoize(prepared, rig, () => {
    const body = measureBody(character, rig);
    const outline = outlineOf(character, body.armature);
    const { driven = new Set() } = character;
    const isOurs = (joints: readonly number[]): boolean => !joints.some((joint) => driven.has(joint));
    const lines = freeLinesOf(body, outline);
    const skirt = findSkirt(body, outline, lines, driven);
    const inSkirt = new Set(skirt?.panels.flatMap(({ joints }) => joints));
    const chains = findChains(body, outline, lines).filter(({ joints }) => !inSkirt.has(joints[0]));
    const obstacles = obstaclesOf(body, outline, chains);
    // Arms hang beside legs, and with none they only trail.
    const arms = rig.legs.length ? fitArms(body, outline, obstacles) : [];
    const loose = [...shouldersOf(rig), ...obstacles.hair, ...chains.map(({ joints }) => joints[0])];
    return {
      arms,
      wings: fitWings(body, outline),
      hulls: arms.some(({ hangs }) => hangs) ? measureHulls(body, outline, loose, obstacles.isTrunk) : [],
      masses: measureMasses(body, outline),
      skirt,
      twists: findTwists(body, outline, driven),
      chains: chains.filter(({ joints }) => isOurs(joints)),
      tails: rig.tails.filter(isOurs),
      height: heightOf(body, outline),
      ...body,
    };
  });

/** The body of a character that is meant to be so many metres tall, whatever its file's units. */
export const atRealHeight = (body: PreparedBody, metres?: number): PreparedBody =>
  metres === undefined ? body : { ...body, metre: body.height / metres };

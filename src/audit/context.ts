import type { Bone, Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import type { Ground } from '../core/ground.ts';
import { playerOf } from '../core/player.ts';
import type { Rig } from '../core/rig.ts';
import { subtree, worldMatrices } from '../core/skeleton.ts';
import { fraction, GOLDEN_STEP, range } from '../math/scalar.ts';
import { type MeasureContext, measureContextOf } from '../metrics/context.ts';
import { memoize } from '../support/memoize.ts';
import type { Finding } from './fault.ts';
import { boundsOf, type Segment, segmentsOf, type World } from './segments.ts';

/** A character as the audit sees it, whichever the clip. */
export interface AuditContext extends MeasureContext {
  /** The file's own pose, which is what its owner knows the character to look like. */
  rest: World;
  /** What the pelvis carries, the largest first. */
  body: Segment[];
  /** All else in the scene. */
  others: Segment[];
  /** The lists of bones that the body's meshes follow. */
  skins: ReadonlySet<readonly Bone[]>;
  /** The joints of the wings, whose skin is meant to crease and stretch as they fold. */
  wings: ReadonlySet<number>;
  /** Of the body at rest, and at least a leg's length. Lengths in the audit are shares of it. */
  height: number;
}

/** A cycle is looked at when each foot is ahead and when the feet pass. A clip that never repeats is looked at more. */
const LOOP_PHASES = [0.03, 0.28, 0.53, 0.78];
/** Steps of the golden ratio meet every part of the cycle, however many cycles there are. */
const OPEN_PHASES = range(12, (step) => fraction((step + 1) * GOLDEN_STEP));

const contexts = new WeakMap<Rig, AuditContext>();

export const auditContextOf = (character: Character, rig: Rig): AuditContext =>
  memoize(contexts, rig, () => sample(character, rig));

function sample(character: Character, rig: Rig): AuditContext {
  const context = measureContextOf(character, rig);
  const rest = worldMatrices(character.skeleton, character.skeleton.rest);
  const segments = segmentsOf(character, rest);
  const carried = context.armature.carriedBy(rig.pelvis);
  const body = segments.filter(({ joint }) => carried.has(joint));
  const { min, max } = boundsOf(body, rest);
  const others = segments.filter(({ joint }) => !carried.has(joint));
  const wings = new Set(rig.wings.flatMap(({ shoulder }) => subtree(character.skeleton, shoulder)));
  const skins = new Set(body.flatMap(({ patches }) => patches.map(({ part }) => part.bones)));
  return { ...context, rest, body, others, skins, wings, height: Math.max(max.y - min.y, context.legLength) };
}

/** The few poses by which a clip is judged. */
export function posesOf({ skeleton }: AuditContext, clip: Clip): World[] {
  const { duration, metadata } = clip;
  const play = playerOf(skeleton, clip);
  const times = metadata?.loop
    ? LOOP_PHASES.map((phase) => (phase * duration) / Math.max(1, metadata.cycles))
    : OPEN_PHASES.map((phase) => phase * duration);
  return times.map((time) => play(time).map((matrix) => matrix.clone()));
}

/** Looks for one kind of fault in a clip's poses. What it needs of the character is worked out when it is made. */
export type Inspector = (poses: readonly World[], trial: Trial) => Finding | undefined;

/** A clip, and what it was meant to be. */
export interface Trial {
  clip: Clip;
  /** What a clip with root motion walks on. Default: the floor, or the slope that the clip declares. */
  ground?: Ground;
  /** The request says how the arms and wings are held, so no place is wrong for them. */
  posesArms?: boolean;
}

/** A length as messages give it. */
export const percentOf = ({ height }: AuditContext, length: number): string =>
  `${Math.round((100 * length) / height)}% of the body's height`;

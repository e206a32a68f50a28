import type { Character } from '../core/character.ts';
import type { Clip, Contact } from '../core/clip.ts';
import type { Ground } from '../core/ground.ts';
import type { Rig } from '../core/rig.ts';
import { degrees } from '../math/scalar.ts';
import { UP } from '../math/vector.ts';
import { contactsOf, stancesOf } from './contacts.ts';
import { type MeasureContext, measureContextOf } from './context.ts';
import { fitSpin } from './fit-velocity.ts';
import { type Footwork, footworkOf, MOMENTS_PER_CYCLE } from './footwork.ts';
import { heldStill, isGait, isJump, isNamedTurn, jumps, needsSpeed } from './kind.ts';
import { MIN_TURN } from './loop.ts';
import { withMarksFitted } from './marks.ts';
import { type ClipShape, clipShapeOf } from './shape.ts';
import { bodyVelocityOf } from './trajectory.ts';

export interface AnalyseOptions {
  /** What a clip with root motion walks on. Default: the floor, or the slope that the clip declares. */
  ground?: Ground;
  /** Those among which the loops that a move joins are looked for. */
  clips?: readonly Clip[];
}

/** A walk or a run, straight or not; a turn on the spot; a jump; or anything else, such as an idle or an attack. */
type ClipKind = 'gait' | 'spin' | 'jump' | 'other';

/** What a clip does. Times are seconds of `clip`, which is the file's from `start` on. */
export interface ClipAnalysis extends ClipShape {
  kind: ClipKind;
  /**
   * World units per second: move an in-place character at it and its feet stand most nearly still. With root motion,
   * from where the clip starts straight to where it ends.
   */
  velocity: [number, number, number];
  /** Level and along the way, in world units per second. */
  speed: number;
  /** Of travel, in degrees clockwise from the way that the body faces. Null for a clip that stays where it is. */
  heading: number | null;
  /** Degrees per second anticlockwise seen from above, on average. */
  turnRate: number;
  /** World [x, z] about which to turn an in-place clip. */
  pivot: [number, number];
  /** The world height at which the feet stand: at x = z = 0 on a slope, and above the ground on terrain. */
  floor: number;
  /** [dy/dx, dy/dz] of the floor: a baked slope, or the tilt of the room in which a clip was recorded. */
  gradient: [number, number];
  /** When each foot is really down, whatever the clip declares. */
  contacts: Contact[];
}

function declaredKind(footwork: Footwork): ClipKind {
  const { move, gait } = footwork.shape.clip.metadata ?? {};
  if (move === 'jump' || gait === 'fall') return 'jump';
  if (footwork.speed && (footwork.loops || !jumps(footwork))) return 'gait';
  return jumps(footwork) ? 'jump' : footwork.spin ? 'spin' : 'other';
}

/** An artist's clip's kind, and its footwork without any speed that was fitted to feet which take no steps. */
function classify(fitted: Footwork): { kind: ClipKind; footwork: Footwork } {
  const { shape, context, feet, floor, loops, speed, spin } = fitted;
  if (shape.rootMotion) {
    if (isGait(fitted)) return { kind: 'gait', footwork: fitted };
    return { kind: spin && !speed ? 'spin' : isJump(fitted) ? 'jump' : 'other', footwork: fitted };
  }
  const turn = loops ? fitSpin(feet, floor + context.touch) : undefined;
  if (turn && Math.abs(turn.spin) * shape.clip.duration > MIN_TURN) {
    return { kind: 'spin', footwork: { ...heldStill(fitted), ...turn } };
  }
  if (isNamedTurn(fitted)) return { kind: 'other', footwork: heldStill(fitted) };
  if (isGait(fitted)) return { kind: 'gait', footwork: fitted };
  if (isJump(fitted)) return { kind: 'jump', footwork: heldStill(fitted) };
  return { kind: 'other', footwork: loops && needsSpeed(fitted) ? fitted : heldStill(fitted) };
}

function headingOf({ context, shape, velocity }: Footwork): number {
  const { forward } = context.rig;
  const travel =
    shape.rootMotion && !shape.clip.metadata?.move ? bodyVelocityOf(shape.rootMotion.trajectory) : velocity;
  return degrees(Math.atan2(travel.dot(forward.clone().cross(UP)), travel.dot(forward)));
}

/** A clip's analysis, with the samples that it rests on. */
export function observe(
  context: MeasureContext,
  clip: Clip,
  ground?: Ground,
  samplesPerCycle = MOMENTS_PER_CYCLE,
): { analysis: ClipAnalysis; footwork: Footwork } {
  const meant = clipShapeOf(context, clip);
  const found = footworkOf(withMarksFitted(context, meant), meant, samplesPerCycle, ground);
  const { kind, footwork } = clip.metadata ? { kind: declaredKind(found), footwork: found } : classify(found);
  const { shape, loops, velocity, speed, spin, pivot, floor, gradient } = footwork;
  const analysis: ClipAnalysis = {
    ...shape,
    loop: loops ? shape.loop : 'none',
    kind,
    velocity: velocity.toArray(),
    speed,
    heading: speed ? headingOf(footwork) : null,
    turnRate: degrees(spin),
    pivot: [pivot.x, pivot.z],
    floor,
    gradient,
    contacts: contactsOf(footwork, stancesOf(footwork)),
  };
  return { analysis, footwork };
}

/** What any clip does, ours or an artist's, as its keys and its skinned soles show it. */
export function analyseClip(character: Character, rig: Rig, clip: Clip, { ground }: AnalyseOptions = {}): ClipAnalysis {
  return observe(measureContextOf(character, rig), clip, ground).analysis;
}

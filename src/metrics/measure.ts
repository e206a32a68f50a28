import type { Character } from '../core/character.ts';
import { type Clip, type Contact, isRetargeted, type MoveKind } from '../core/clip.ts';
import type { FootlessGait } from '../core/footless.ts';
import type { Rig } from '../core/rig.ts';
import { IDENTITY } from '../math/rigid-transform.ts';
import { max, min } from '../math/scalar.ts';
import { type AnalyseOptions, type ClipAnalysis, observe } from './analyse.ts';
import { measureContextOf, percentOfLeg } from './context.ts';
import { footlessGaitIn, measureFootlessClip } from './footless.ts';
import { type Footwork, hoverOf, sinkOf, slideOf } from './footwork.ts';
import { seamOf } from './loop.ts';
import { type MoveFigures, moveFiguresOf } from './move-figures.ts';
import { popOf } from './pop.ts';

/** Lengths other than speed are percentages of the leg's length. docs/check.md defines each figure. */
export interface ClipFigures
  extends MoveFigures,
    Pick<
      ClipAnalysis,
      'kind' | 'start' | 'stepped' | 'loop' | 'cycles' | 'velocity' | 'speed' | 'heading' | 'turnRate'
    > {
  /** Whether it is one of ours, or steps along as a walk or a run does. */
  isLocomotion: boolean;
  /** Only on our clips in which no foot is ever down. */
  gait?: FootlessGait;
  /** Only on our one-shot clips. */
  move?: MoveKind;
  /** Only on a retargeted clip, which is judged by the contacts that it declares. Its pops are its artist's. */
  retargeted?: true;
  /** Seconds, as the file has it. */
  duration: number;
  rootMotion: boolean;
  /** When each foot is really down, whatever the clip declares, in the file's seconds. */
  contacts: Contact[];
  /** A percentage of the speed. Null if no foot touches the ground. */
  slide: number | null;
  sink: number;
  level: number;
  /** Null for a clip that is not meant to loop. */
  seam: number | null;
  /** Degrees. */
  pop: number;
}

const NO_FEET = {
  kind: 'gait',
  isLocomotion: true,
  start: 0,
  stepped: false,
  pop: 0,
  skid: null,
  join: null,
  jolt: null,
} as const;

/** How far the clip's floor gets from the character's. A tilt that the clip does not declare counts. */
function levelOf({ context: { rig }, shape, floor, gradient: [dx, dz], onTerrain }: Footwork): number {
  const way = shape.clip.metadata ? undefined : shape.rootMotion?.trajectory;
  const floors = way ? way.x.map((x, at) => floor + dx * x + dz * way.z[at]) : Float64Array.of(floor);
  const shift = rig.placement.footShift ?? 0;
  // Animators stand a character either where its rest pose does or at 0.
  const homes = [onTerrain ? 0 : rig.floor, 0];
  return min(homes.map((home) => max(floors.map((height) => Math.abs(height - shift - home)))));
}

/** Measures a clip from the skinned soles, between the keys too. */
export function measureClip(
  character: Character,
  rig: Rig,
  clip: Clip,
  { ground, clips }: AnalyseOptions = {},
): ClipFigures {
  if (clip.metadata && footlessGaitIn(clip))
    return { ...NO_FEET, contacts: [], ...measureFootlessClip(character, rig, clip, clip.metadata, ground) };
  const context = measureContextOf(character, rig);
  const { analysis, footwork } = observe(context, clip, ground);
  const { kind, start, stepped, loop, cycles, velocity, speed, heading, turnRate, rootMotion } = analysis;
  const { shape } = footwork;
  const percent = (length: number): number => percentOfLeg(context, length);
  const inFile = (time: number): number => Math.min(start + time, clip.duration);
  // A walk in place is of no use unless it loops, however badly it does.
  const loops = loop !== 'none' || (kind === 'gait' && !rootMotion && !clip.metadata);
  return {
    ...{ kind, start, stepped, loop, cycles, velocity, speed, heading, turnRate },
    isLocomotion: kind === 'gait' || Boolean(clip.metadata),
    ...(clip.metadata?.move && { move: clip.metadata.move }),
    ...(isRetargeted(clip) && { retargeted: true }),
    duration: clip.duration,
    rootMotion: Boolean(rootMotion),
    contacts: analysis.contacts
      .map(({ leg, start, end }) => ({ leg, start: inFile(start), end: inFile(end) }))
      .filter(({ start, end }) => start < end || !clip.duration),
    slide: slideOf(footwork),
    sink: percent(sinkOf(footwork)),
    level: percent(isRetargeted(clip) ? hoverOf(footwork) : levelOf(footwork)),
    seam: loops ? percent(shape.seam ?? seamOf(context, clip, rootMotion?.move ?? IDENTITY)) : null,
    pop: popOf(context, shape, loops),
    ...moveFiguresOf(footwork, clips),
  };
}

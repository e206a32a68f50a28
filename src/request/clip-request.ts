import type { ClipMetadata, MoveKind } from '../core/clip.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import type { Scene } from '../plan/cycles.ts';
import type { Direction } from '../plan/gait/directions.ts';
import type { Stride } from '../plan/gait/stride.ts';
import { styleName } from '../plan/gait/styles.ts';
import type { GaitMotionPlan } from '../plan/motion-plan.ts';
import type { LoopEnd } from '../plan/moves/pacing.ts';
import type { SourceGait } from '../source/learn/source-gaits.ts';
import { fillTemplate, isTemplate } from '../support/name-template.ts';

/** Where a move meets a loop, and the stride that it is planned by there, which is the loop's as a rule. */
export interface Join extends LoopEnd {
  loop: ClipRequest;
}

/** What it takes to give a clip other strides, as a path may ask. */
export interface Travel {
  way: Direction;
  sourceGaits: readonly SourceGait[];
}

/** What makes a clip a move. */
export interface MoveRequest {
  kind: MoveKind;
  from: Join;
  to: Join;
  plan(from: Join, to: Join, scene: Scene): GaitMotionPlan;
}

/** One clip to make. */
export interface ClipRequest extends Pick<ClipMetadata, 'gait' | 'direction'> {
  name: string;
  /** The gait that it is made of. */
  stride: Stride;
  /** Only for a gait that travels. */
  travel?: Travel;
  /** A loop's own planner. Without one it is cycles of `stride`, or a walk along a path. */
  plan?(scene: Scene): GaitMotionPlan;
  move?: MoveRequest;
}

/** A clip's name from the template, where `direction` is whatever follows the gait in its usual name. */
export function nameOf(
  { name = '{name}', style, variant }: MotionOptions,
  gait: string,
  direction?: string | number,
): string {
  const fields: Record<string, string> = {
    gait,
    direction: String(direction ?? ''),
    style: styleName(style),
    name: direction === undefined ? gait : `${gait}_${direction}`,
  };
  // A clip with no direction drops the mark that would have joined it on.
  const template = direction === undefined ? name.replace(/[-_. ]\{direction\}|\{direction\}[-_. ]/gi, '') : name;
  return (variant && isTemplate(name) ? `${variant}_` : '') + fillTemplate(template, fields);
}

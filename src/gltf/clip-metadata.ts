import * as v from 'valibot';
import { CLIP_FORMAT, type ClipMetadata, MOVE_KINDS } from '../core/clip.ts';
import { checkFormat, finite } from '../support/validate.ts';
import { dig } from './schema.ts';

const pair = v.strictTuple([finite, finite]);

const end = v.object({ clip: v.string(), phase: finite });

const trajectory = v.optional(v.pipe(v.array(v.strictTuple([finite, finite, finite])), v.minLength(2)));

const METADATA = v.looseObject({
  format: v.literal(CLIP_FORMAT),
  gait: v.string(),
  direction: v.optional(v.union([v.string(), finite])),
  velocity: v.strictTuple([finite, finite, finite]),
  turnRate: v.optional(finite),
  pivot: v.optional(pair),
  rootMotion: v.boolean(),
  loop: v.boolean(),
  cycles: finite,
  contacts: v.array(v.object({ leg: v.string(), start: finite, end: finite })),
  groundGradient: v.optional(pair),
  move: v.optional(v.picklist(MOVE_KINDS)),
  from: v.optional(end),
  to: v.optional(end),
  response: v.optional(finite),
  trajectory,
  rootTrajectory: trajectory,
  underFloor: v.optional(v.literal(true)),
  variant: v.optional(v.string()),
});

/** Whether we baked the clip that has these `extras`. One from a later version of the format is refused. */
export function isOurs(name: string, extras: unknown): boolean {
  const metadata = dig(extras, 'gaitbake');
  checkFormat(metadata, CLIP_FORMAT, `the clip "${name}"`);
  return dig(metadata, 'format') === CLIP_FORMAT;
}

/** Undefined for a clip that is not ours, and for one whose metadata another tool has mangled. */
export function readMetadata(name: string, extras: unknown): ClipMetadata | undefined {
  const metadata = dig(extras, 'gaitbake');
  return isOurs(name, extras) && v.is(METADATA, metadata) ? metadata : undefined;
}

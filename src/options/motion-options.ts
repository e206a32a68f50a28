import type { MoveKind } from '../core/clip.ts';
import type { Ground } from '../core/ground.ts';
import type { PlacementOptions } from '../core/rig.ts';
import type { Style } from '../plan/gait/styles.ts';
import type { PathPoint } from './path-points.ts';

/** What to bake. Lengths are the file's world units; left and right are the character's own. */
export interface MotionOptions {
  /** `walk` (default), `run`, `idle`, a leg pattern such as `trot`, `swim`, `fly` and more; or `auto` for all that suit. */
  gaits?: readonly string[];
  /** `gaits` are a pack's, so a body takes those that suit it, and any swim, flight or slither that does. */
  suitedOnly?: boolean;
  /** `moves` are a pack's, so those that a swim, a flight or a slither lacks are left out. */
  hasPackMoves?: boolean;
  /** Names such as `forward-left`, `strafe` and `all`, or degrees clockwise from forward. Default: four. */
  directions?: readonly (string | number)[];
  /** `step` steps and closes. `cross` turns the hips into the travel, at one speed. Default: `cross` for a run. */
  strafe?: 'step' | 'cross';
  /** One-shot clips to add, with the loops that they join. */
  moves?: readonly (MoveKind | 'all')[];
  /** Seconds to reach 90% of a new velocity. `quick` is 0.3 for a person, scaled by size. Default: unhurried. */
  response?: number | 'quick';
  /** How far the hips rise in the air. Default: 38% of their height. */
  jumpHeight?: number;
  /** Units per second, forwards. Give at most two of `speed`, `stride` and `duration`. */
  speed?: number;
  /** The same by gait, such as `{ walk: 1.5, run: 5 }`. It wins over `speed`. */
  speeds?: Readonly<Record<string, number>>;
  /** Units per cycle, forwards. */
  stride?: number;
  /** Seconds per cycle. */
  duration?: number;
  /** Gives the travelling gaits one duration, between their own, and keeps their strides. Default false. */
  syncGaits?: boolean;
  /** How tall the character is meant to be, in metres. It holds for all of its clips. Default: as its units suggest. */
  realHeight?: number;
  /** Default 30. */
  fps?: number;
  /** A built-in style's name, or a style of your own. Default `natural`. */
  style?: string | Style;
  /** Moves in the manner of these: each a clip of the character's own, by name, or a style that `learn` gave. */
  like?: readonly (string | Style)[];
  /** Keeps a clip's pose above the waist, aimed steadily forwards: `CLIP@SECONDS`, or `CLIP` for its usual pose. */
  hold?: string;
  /** How far the manner strays from the style's, 0 to 1, where 1 is as people differ. Default 0. */
  vary?: number;
  /** Chooses the way in which it strays. Default 0. */
  seed?: number;
  /** Single parameters, which win over the style. */
  set?: Readonly<Record<string, number>>;
  /** When in the cycle each leg strikes, 0 to 1, in the rig's order. Default: the gait's pattern. */
  phases?: readonly number[];
  /** `planted` (default) locks the feet to footsteps; `free` keeps the gait solver's own leg angles. */
  feet?: 'planted' | 'free';
  /** Template for clip names, with `{gait}`, `{direction}`, `{style}` and `{name}`, the default name. */
  name?: string;
  /** The clips are another version of the set, such as `armed`, and are named `armed_{name}`. */
  variant?: string;
  /** The character travels. Default false: in place. */
  rootMotion?: boolean;
  /** Uneven ground to walk on. Implies root motion. */
  ground?: Ground;
  /** World [x, z] at which to start. Default: where the character stands. */
  start?: readonly [number, number];
  /** Default 1, or as many as the path takes. */
  cycles?: number;
  /** World points that a curve is drawn through, with the body turning to follow. Implies root motion. */
  path?: readonly PathPoint[];
  /** Seconds that the whole path takes, waits included. It sets the speed wherever no point does. */
  pathDuration?: number;
  /** Degrees by which the floor rises the way the character faces. */
  slope?: number;
  /** Joints to leave unkeyed with all below them, by name, or `upper-body`, `arms`, `head`, `tail`. */
  unkeyed?: readonly string[];
  /** The error at the feet within which keys are dropped; 0 keeps them all. Default: 0.02% of the leg's length. */
  tolerance?: number;
  /** Wins over the rig's own. */
  placement?: Partial<PlacementOptions>;
}

export const asksFor = ({ moves = [] }: MotionOptions, kind: MoveKind): boolean =>
  moves.includes(kind) || moves.includes('all');

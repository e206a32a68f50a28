import * as v from 'valibot';
import { MOVE_KINDS } from '../core/clip.ts';
import type { Ground } from '../core/ground.ts';
import type { PlacementOptions } from '../core/rig.ts';
import type { Style } from '../plan/gait/styles.ts';
import type { SavedRig } from '../rig/formats/saved.ts';
import { GaitbakeError } from '../support/error.ts';
import { isTemplate } from '../support/name-template.ts';
import { pickName } from '../support/suggest.ts';
import { validate } from '../support/validate.ts';
import type { EngineOptions } from './engines.ts';
import type { MotionOptions } from './motion-options.ts';
import { numberOrText, splitList } from './option-kinds.ts';
import { entriesOf, type Group, OPTION_ROWS, OPTIONS, type OptionKey } from './option-table.ts';
import { PACKS } from './packs.ts';
import { POINTS } from './path-points.ts';
import { RETARGET_SOURCES, type RetargetSource } from './retarget-source.ts';

/** What may differ from clip to clip. Each key is a flag of `gaitbake bake`, in camel case. */
export interface ClipOptions
  extends Omit<
      MotionOptions,
      | 'gaits'
      | 'suitedOnly'
      | 'hasPackMoves'
      | 'directions'
      | 'moves'
      | 'like'
      | 'unkeyed'
      | 'name'
      | 'ground'
      | 'placement'
    >,
    Partial<Omit<PlacementOptions, 'weight'>> {
  /** `walk` (default), `run`, `idle`, a leg pattern such as `trot`, `swim`, `fly` and more; or `auto` for all that suit. */
  gait?: string | readonly string[];
  /** Names such as `forward-left`, `strafe` and `all`, or degrees clockwise from forward. Default: four. */
  directions?: string | number | readonly (string | number)[];
  /** One-shot clips that join the loops: `start`, `stop`, `shift`, `cut`, `pivot`, `jump`, or `all`. */
  moves?: string | readonly string[];
  /** Moves in the manner of a clip of the character's own, by name, or of a style that `learn` gave; or of several. */
  like?: string | Style | readonly (string | Style)[];
  /** A whole set of clips. It sets defaults only: other options win. */
  pack?: keyof typeof PACKS;
  /** Joints to leave unkeyed with all below them, by name, or `upper-body`, `arms`, `head`, `tail`. */
  unkeyed?: string | readonly string[];
  /** Uneven ground to walk on, from `readGround` or of your own. Implies root motion. */
  terrain?: Ground;
  /** How much of the foot placement applies, 0 to 1. Default 1. */
  placementWeight?: number;
}

/** Which character to use, and corrections to its rig. */
export interface RigOptions {
  /** A saved rig, as `detectRig` and `gaitbake inspect --write-rig` give it. Default: detected. */
  rig?: SavedRig;
  /** Which of several characters to use, by name, or `all`. */
  character?: string;
  /** The scene that holds the character, by name or by number from 0. Default: the file's. */
  scene?: string;
  /** The pose to start from: `rest`, `bind`, or a clip's frame as `CLIP@SECONDS`. Default: whichever stands best. */
  stance?: string;
  /** The joint that placement moves up and down. Default: the pelvis. */
  waist?: string;
  /** By leg, the joint under which the ground is sampled. */
  probe?: Readonly<Record<string, string>>;
  /** By leg, the joint towards which the knee bends. */
  kneeDirection?: Readonly<Record<string, string>>;
}

export interface BakeOptions extends ClipOptions, RigOptions, EngineOptions {
  /** Template for clip names, with `{gait}`, `{direction}`, `{style}` and `{name}`, the usual name. */
  name?: string;
  /** Files whose clips are carried onto the character. With no `gait` or `pack`, nothing else is baked. */
  retarget?: RetargetSource | readonly RetargetSource[];
  /** A saved rig for the skeleton that those clips were made on. Default: detected. */
  retargetRig?: SavedRig;
  /** Overwrites a clip of the same name that gaitbake did not make. Default false: that is an error. */
  replace?: boolean;
  /** Removes the clips that earlier bakes left and this one does not make. Default false. */
  prune?: boolean;
  /** Also keys, at rest, the channels that only the file's own clips key. Default false. */
  matchChannels?: boolean;
  /** Starts a placed loop on the left foot's strike, where every baked loop starts. Default false. */
  syncPhase?: boolean;
  /** Makes any warning an error, whose `code` is `strict`. Default false. */
  strict?: boolean;
  /** Bakes just these, each over the other options. A key is a clip's name, or a template as for `name`. */
  clips?: Readonly<Record<string, ClipOptions>>;
}

// An option without a row in the table does not compile.
OPTIONS satisfies Record<Exclude<keyof BakeOptions, 'clips'>, unknown>;

const IN_MEMORY = {
  terrain: v.nullish(v.custom((value) => typeof Object(value).heightAt === 'function', 'what readGround returns')),
  path: v.nullish(POINTS),
};

const BAKE_OPTIONS = v.strictObject({
  ...entriesOf((row) => !row.readsFile),
  ...IN_MEMORY,
  retarget: v.nullish(RETARGET_SOURCES),
  clips: v.nullish(
    v.record(v.string(), v.strictObject({ ...entriesOf((row) => row.perClip && !row.readsFile), ...IN_MEMORY })),
  ),
});

export const checkOptions = (options: unknown): BakeOptions =>
  validate(BAKE_OPTIONS, options, 'the options') as BakeOptions;

/** The same for a function that takes only some groups and keys of the table. */
export function checkOptionsOf(options: unknown, wanted: readonly (Group | OptionKey)[]): BakeOptions {
  const rows = OPTION_ROWS.filter(([key, { group }]) => wanted.includes(key) || wanted.includes(group));
  const entries = Object.entries(BAKE_OPTIONS.entries).filter(([key]) => rows.some(([name]) => name === key));
  return validate(v.strictObject(Object.fromEntries(entries)), options, 'the options') as BakeOptions;
}

/** Options that cannot all be set, and how many can. Those of a higher layer push out those of a lower one. */
const RIVALS = [
  { keys: ['speed', 'stride', 'duration'], atMost: 2 },
  { keys: ['terrain', 'slope'], atMost: 1 },
];
const MERGED_BY_KEY = ['set', 'speeds', 'probe', 'kneeDirection', 'clips'];

/** `upper` laid over `lower`. A `null` stays in the result, where it stands for the default. */
export function layer<Options extends object>(lower: Options, upper: Options): Options {
  const [below, above] = [lower, upper] as Record<string, unknown>[];
  const merged = { ...below };
  for (const [key, value] of Object.entries(above)) {
    if (value === undefined) continue;
    merged[key] = value && MERGED_BY_KEY.includes(key) ? { ...(below[key] as object), ...value } : value;
  }
  for (const { keys, atMost } of RIVALS) {
    const isSet = (key: string): boolean => (merged[key] ?? undefined) !== undefined;
    for (const key of keys.toReversed()) {
      const pushedOut = above[key] === undefined && keys.some((rival) => above[rival] !== undefined);
      if (pushedOut && keys.filter(isSet).length > atMost) merged[key] = null;
    }
  }
  return merged as Options;
}

export function withoutBlanks<Options extends object>(options: Options): Options {
  const entries = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(entries) as Options;
}

/** A list may be written as one text with commas, as after a flag. */
function asList<Item>(value: Item | string | readonly Item[]): readonly (Item | string)[] {
  if (typeof value === 'string') return splitList(value);
  return Array.isArray(value) ? value : [value as Item];
}

export function placementOf(options: ClipOptions): Partial<PlacementOptions> {
  return withoutBlanks({
    weight: options.placementWeight,
    maxHipDrop: options.maxHipDrop,
    ankleWeight: options.ankleWeight,
    footSize: options.footSize,
    minWaistFloorDistance: options.minWaistFloorDistance,
    minWaistAnkleDistance: options.minWaistAnkleDistance,
    footShift: options.footShift,
    waistShift: options.waistShift,
    legCount: options.legCount,
  } satisfies Record<keyof PlacementOptions, unknown>);
}

export function motionOf(layered: BakeOptions): MotionOptions {
  const { pack, ...given } = withoutBlanks(layered);
  const { gait, directions, moves, like, unkeyed, terrain, ...same }: BakeOptions = {
    ...(pack && PACKS[pack]),
    ...given,
  };
  const asDirection = (item: string | number): string | number => numberOrText(String(item));
  return withoutBlanks({
    ...same,
    suitedOnly: pack && given.gait === undefined ? true : undefined,
    hasPackMoves: pack && given.moves === undefined ? true : undefined,
    gaits: gait === undefined ? undefined : asList(gait),
    directions: directions === undefined ? undefined : asList(directions).map(asDirection),
    moves:
      moves === undefined ? undefined : asList(moves).map((typed) => pickName(typed, [...MOVE_KINDS, 'all'], 'move')),
    like: like === undefined ? undefined : [like].flat(),
    unkeyed: unkeyed === undefined ? undefined : asList(unkeyed),
    ground: terrain,
    placement: placementOf(same),
  });
}

/** The name, or the template, of the clips under a key of `clips`. The key is the usual name of the shared template. */
function nameUnder(key: string, template?: string): string {
  if (!template || /\{name\}/i.test(template)) return template?.replace(/\{name\}/gi, () => key) ?? key;
  if (/\{name\}/i.test(key)) return key.replace(/\{name\}/gi, () => template);
  throw new GaitbakeError(
    `the name "${template}" has no place for the clip "${key}"`,
    'Put {name} in it, or leave it out.',
  );
}

/** Whether a bake makes nothing but the clips that it retargets. */
export const onlyRetargets = ({ retarget, gait, pack, moves, like, path, clips }: BakeOptions): boolean =>
  [retarget ?? []].flat().length > 0 && !(gait || pack || moves || like || path || clips);

/** What to ask of the solver: one request, or one for each named clip. */
export function motionsOf({ clips, ...shared }: BakeOptions): MotionOptions[] {
  if (!clips) return [motionOf(shared)];
  if (!Object.keys(clips).length) throw new GaitbakeError('"clips" is empty', 'Name a clip, or leave it out.');
  return Object.entries(clips).map(([key, own]) => {
    // A plain name is one clip, so the usual four directions cannot be meant.
    const single = isTemplate(key)
      ? {}
      : { directions: 'forward', ...(!(own.path ?? shared.path) && { moves: [] }), pack: null as never };
    return motionOf(layer<BakeOptions>(shared, { ...single, ...own, name: nameUnder(key, shared.name) }));
  });
}

/** The terrain that the clip of this name is baked on. */
export const terrainOf = ({ clips, terrain, name: template }: BakeOptions, name: string): Ground | undefined =>
  Object.entries(clips ?? {}).find(([key, own]) => own.terrain && nameUnder(key, template) === name)?.[1].terrain ??
  terrain;

import * as v from 'valibot';
import { MOVE_KINDS } from '../core/clip.ts';
import { MAX_SEED } from '../math/seeded.ts';
import { MIRRORS } from '../terrain/options.ts';
import { ENGINES } from './engines.ts';
import {
  amount,
  assignments,
  COORDINATE,
  choice,
  count,
  type Kind,
  list,
  number,
  numberOrText,
  or,
  pair,
  SWITCH,
  text,
} from './option-kinds.ts';
import { PACKS } from './packs.ts';
import { POINTS } from './path-points.ts';
import { STYLE } from './style-file.ts';

/** The headings of help and of the option reference, in their order. */
export const GROUPS = {
  clips: 'What to bake',
  motion: 'How it moves',
  rig: 'The rig',
  ground: 'Ground',
  route: 'Where to walk',
  placement: 'Foot placement',
  engine: 'Engines',
  run: 'Files, batches and CI',
} as const;
export type Group = keyof typeof GROUPS;

export interface OptionRow {
  group: Group;
  kind: Kind;
  help: string;
  /** In words, since most defaults depend on the character. */
  fallback?: string;
  /** The flag's one-letter form. */
  short?: string;
  /** It says how to read a file, so the library, which reads none, lacks it. */
  readsFile?: true;
  /** It may differ between the named clips of one file. */
  perClip?: true;
}

export const NAME = text('NAME', 'a name');
const VARIANT_WANTED = 'a name of up to 64 characters';
/** It starts the name of every clip of a set, and so of every .vrma. */
const VARIANT: Kind = {
  ...NAME,
  wanted: VARIANT_WANTED,
  schema: v.pipe(v.string(VARIANT_WANTED), v.nonEmpty(VARIANT_WANTED), v.maxLength(64, VARIANT_WANTED)),
};
const FILE = text('FILE', "a file's path");
const FOLDER = text('DIR', "a folder's path");
const JOINT = text('JOINT', "a joint's name");
const LENGTH = amount('LENGTH', 'of 0 or more');
const SHIFT = amount('LENGTH', 'of either sign');
const SHARE = number('0..1', 0, 1);
const POINT = pair('X,Z', COORDINATE);
const MOVE = choice(...MOVE_KINDS, 'all');
const RESPONSE = or(
  { ...number('SECONDS', 0.05, 5), wanted: 'a number from 0.05 to 5, or quick' },
  choice('quick').schema,
);
const DEGREES = number('DEG', -360, 360);
const DIRECTION = { schema: or(NAME, DEGREES.schema).schema, fromText: DEGREES.fromText };
const CLIP = or(text('CLIP|FILE#CLIP', "a clip's name"), STYLE);
/** A clip's name may hold a comma, so several are given by repeating the flag. */
const LIKE: Kind = {
  ...or(CLIP, v.pipe(v.array(CLIP.schema), v.maxLength(8))),
  fromText: (typed, earlier = []) => [...(earlier as unknown[]), typed],
};
/** A list of clips has commas, so several files are given by repeating the flag. */
const CLIP_FILE = text('FILE[#CLIP,...]', "a file's or a folder's path");
const RETARGET: Kind = { ...or(CLIP_FILE, v.array(CLIP_FILE.schema)), fromText: LIKE.fromText };
const SHARD_WANTED = 'I/N, such as 2/4, with I from 1 to N';
const SHARD: Kind = {
  placeholder: 'I/N',
  wanted: SHARD_WANTED,
  schema: v.pipe(
    v.strictTuple([count(1, 10_000).schema, count(1, 10_000).schema]),
    v.check(([index, total]) => Number(index) <= Number(total)),
  ),
  fromText: (typed) => typed.split('/').map(numberOrText),
};

/**
 * Every option, by its key in settings files and library calls; its flag is the key in kebab case.
 * Flags, validation, help, the JSON Schema and docs/options.md all come from here.
 */
// biome-ignore format: two lines to a row read as a table
export const OPTIONS = {
  gait: { group: 'clips', perClip: true, kind: or(list('gaits, such as walk,run', NAME), NAME.schema), fallback: 'walk',
    help: 'walk, run, sprint, crouch, idle, crouch_idle, turn, trot, pace, canter, gallop, bound, hop, tripod, ripple, wave, swim, fly, slither, or auto for all that suit the body' },
  directions: { group: 'clips', perClip: true, kind: or(list('names such as forward,left, or degrees from -360 to 360', DIRECTION), DIRECTION.schema), fallback: 'forward,backward,strafe',
    help: 'forward, backward, left, right, strafe (both sides), forward-left and the other diagonals, all (eight), or degrees clockwise from forward' },
  moves: { group: 'clips', perClip: true, kind: or(list(MOVE.wanted, MOVE), NAME.schema),
    help: 'One-shot clips that join the loops: start, stop, shift, cut, pivot, jump, or all. With --path, start and stop make the walk begin and end standing' },
  pack: { group: 'clips', perClip: true, kind: choice(...Object.keys(PACKS)),
    help: 'A whole set. player: idle, walk, run and crouch in all directions, a sprint, and every move. npc: idle, forward walk and run, starts, stops and pivots' },
  retarget: { group: 'clips', kind: RETARGET,
    help: "Carry another character's clips onto this one, from a glTF, VRMA, BVH or FBX file, a folder or a glob; may be repeated. With no --gait or --pack, nothing else is baked" },
  retargetRig: { group: 'clips', kind: or(FILE, v.looseObject({})), fallback: 'detected',
    help: 'A saved rig for the skeleton that the clips of --retarget were made on' },
  name: { group: 'clips', kind: text('TEMPLATE', 'a template, such as my_{name}'), fallback: '{name}',
    help: 'Clip names, from {gait}, {direction}, {style} and {name}, the usual name' },
  variant: { group: 'clips', perClip: true, kind: VARIANT,
    help: 'These clips are another version of the set, such as armed, and are named NAME_{name}. A controller changes between them' },
  replace: { group: 'clips', kind: SWITCH,
    help: 'Overwrite a clip of the same name that gaitbake did not make' },
  prune: { group: 'clips', kind: SWITCH,
    help: 'Remove the clips that earlier bakes left and this one does not make, and the outputs that it wrote from inputs that are gone' },
  rootMotion: { group: 'clips', perClip: true, kind: SWITCH,
    help: 'The character travels, instead of walking in place' },
  fps: { group: 'clips', perClip: true, kind: number('N', 1, 480), fallback: '30',
    help: 'Frames per second. A cycle is a whole number of frames; rounding keeps the speed' },
  unkeyed: { group: 'clips', perClip: true, kind: or(list('joints, or upper-body, arms, head or tail', JOINT), JOINT.schema),
    help: 'Joints to leave unkeyed with all below them, by name, or upper-body, arms, head, tail' },
  matchChannels: { group: 'clips', kind: SWITCH,
    help: "Also key, at rest, the channels that only the file's own clips key" },
  strict: { group: 'clips', kind: SWITCH,
    help: 'Write nothing and exit 1 where there would be a warning about the rig or the motion' },
  tolerance: { group: 'clips', perClip: true, kind: LENGTH, fallback: '0.02% of a leg',
    help: 'Error at the feet within which keys are dropped; 0 keeps them all' },

  speed: { group: 'motion', perClip: true, kind: amount('SPEED', 'above 0'), fallback: 'to suit the legs',
    help: 'Units per second, forwards. Give at most two of speed, stride and duration' },
  speeds: { group: 'motion', perClip: true, kind: assignments('GAIT=SPEED', amount('SPEED', 'above 0')),
    help: 'The speed of one gait, over --speed; may be repeated' },
  stride: { group: 'motion', perClip: true, kind: amount('LENGTH', 'above 0'),
    help: 'Units per cycle, forwards' },
  duration: { group: 'motion', perClip: true, kind: number('SECONDS', 0.01, 600),
    help: 'Seconds per cycle' },
  pathDuration: { group: 'motion', perClip: true, kind: number('SECONDS', 0.1, 3600), fallback: 'as long as it takes',
    help: 'Seconds that the whole of --path takes, waits included. It sets the speed wherever no point does' },
  syncGaits: { group: 'motion', perClip: true, kind: SWITCH,
    help: "Give every travelling gait one duration, so that walk and run blend" },
  realHeight: { group: 'motion', kind: number('METRES', 0.05, 200), fallback: "as the file's units suggest",
    help: 'How tall the character is meant to be, which sets its cadence and how fast it falls' },
  strafe: { group: 'motion', perClip: true, kind: choice('step', 'cross'), fallback: 'cross for a run or a pack, else step',
    help: 'step closes one foot on the other; cross turns the hips into the travel, and gives every direction one speed' },
  response: { group: 'motion', perClip: true, kind: RESPONSE, fallback: 'quick in --pack player, else unhurried',
    help: 'How long moves take to reach 90% of a new velocity. quick is 0.3 for a person, scaled by size' },
  jumpHeight: { group: 'motion', perClip: true, kind: amount('LENGTH', 'above 0'), fallback: "38% of the hips' height",
    help: 'How far the hips rise in the air' },
  style: { group: 'motion', perClip: true, kind: or(text('NAME|FILE', "a style's name, or a style"), STYLE), fallback: 'natural',
    help: 'natural, sneak, march, heavy, limp, zombie, angry, catwalk, chicken, childish, dinosaur, drunk, elderly, happy, hurried, hurt, proud, sad, scared, swagger, tired, waddle, a style named in the settings, or a JSON file' },
  like: { group: 'motion', perClip: true, kind: LIKE,
    help: "Move in the manner of this clip, or of another file's as FILE#CLIP; may be repeated, as for a walk and a run" },
  hold: { group: 'motion', perClip: true, kind: text('CLIP[@SECONDS]', 'a clip, or a frame such as Aim@0.5'),
    help: "Keep this clip's pose above the waist, aimed steadily forwards" },
  vary: { group: 'motion', kind: SHARE, fallback: '0',
    help: 'Give each character its own stride, tempo, posture and arm swing; 1 is as much as people differ' },
  seed: { group: 'motion', kind: count(0, MAX_SEED), fallback: '0',
    help: "With each file's path from the settings file, or else in the batch, this decides how it varies" },
  set: { group: 'motion', perClip: true, kind: assignments('KEY=VALUE', COORDINATE),
    help: 'Set a gait parameter, over the style; may be repeated' },
  phases: { group: 'motion', perClip: true, kind: list('a number from 0 to 1 for each leg', SHARE), fallback: "the gait's pattern",
    help: 'When in the cycle each leg strikes, 0 to 1, in the order that inspect lists them' },
  feet: { group: 'motion', perClip: true, kind: choice('planted', 'free'), fallback: 'planted',
    help: "planted locks the feet to footsteps; free keeps the gait solver's own leg angles" },

  rig: { group: 'rig', kind: or(FILE, v.looseObject({})), fallback: 'detected',
    help: 'A saved rig (JSON), an id Tech 4 .def, or a rig named in the settings' },
  entity: { group: 'rig', readsFile: true, kind: NAME,
    help: 'Which entityDef of a .def to use' },
  defUnit: { group: 'rig', readsFile: true, kind: amount('LENGTH', 'above 0'), fallback: '0.0254',
    help: 'World units per unit of the lengths in a .def' },
  character: { group: 'rig', kind: text('NAME|all', "a character's name, or all"),
    help: 'Which of several characters in a file to use' },
  scene: { group: 'rig', kind: NAME, fallback: "the file's default",
    help: 'The scene that holds the character, by name or by number from 0' },
  stance: { group: 'rig', kind: text('rest|bind|CLIP@SECONDS', 'rest, bind or a frame such as Idle@0.5'), fallback: 'whichever stands best',
    help: 'The pose that detection and the gaits start from' },

  terrain: { group: 'ground', perClip: true, kind: FILE,
    help: 'Uneven ground: PNG, .r16, .raw, .r32, GeoTIFF, a JSON or CSV grid, or a glTF mesh' },
  terrainSize: { group: 'ground', perClip: true, readsFile: true, kind: pair('W,D', amount('N', 'above 0')),
    help: "The field's width along X and depth along Z" },
  terrainHeight: { group: 'ground', perClip: true, readsFile: true, kind: pair('MIN,MAX', COORDINATE),
    help: 'The world heights of the lowest and highest values' },
  terrainStep: { group: 'ground', perClip: true, readsFile: true, kind: LENGTH, fallback: 'one level of an 8-bit map',
    help: 'Height of the terraces to smooth away; 0 keeps them' },
  terrainByteOrder: { group: 'ground', perClip: true, readsFile: true, kind: choice('little', 'big'), fallback: 'detected',
    help: 'Byte order of a raw file' },
  terrainColumns: { group: 'ground', perClip: true, readsFile: true, kind: count(2, 1_000_000),
    help: 'Samples per row of a raw file that is not square' },
  terrainMirror: { group: 'ground', perClip: true, readsFile: true, kind: choice(...MIRRORS),
    help: "Reverse a heightmap along these axes; Unity's need x" },

  start: { group: 'route', perClip: true, kind: POINT, fallback: 'where the character stands',
    help: 'Where to start' },
  cycles: { group: 'route', perClip: true, kind: count(1, 1000), fallback: '1, or as many as the path takes',
    help: 'How many cycles to walk' },
  path: { group: 'route', perClip: true, kind: or(FILE, POINTS),
    help: 'JSON or CSV of x,z points to walk through, each with any speed, gait or wait; implies root motion' },
  slope: { group: 'route', perClip: true, kind: number('DEG', -80, 80),
    help: 'Walk on a plane that rises the way the character faces; the clip still loops' },

  placementWeight: { group: 'placement', perClip: true, kind: SHARE, fallback: '1',
    help: 'How much of the placement applies' },
  maxHipDrop: { group: 'placement', perClip: true, kind: LENGTH, fallback: 'half a leg',
    help: 'How far the hips may be lowered to bring a foot within reach' },
  ankleWeight: { group: 'placement', perClip: true, kind: SHARE, fallback: '1',
    help: "How much of the way to the ground's normal a foot rolls" },
  footSize: { group: 'placement', perClip: true, kind: LENGTH, fallback: '0',
    help: 'Side of the square under a foot whose highest ground counts' },
  minWaistFloorDistance: { group: 'placement', perClip: true, kind: LENGTH, fallback: '0, off',
    help: 'Keep the waist this far above the ground under it' },
  minWaistAnkleDistance: { group: 'placement', perClip: true, kind: LENGTH, fallback: '0, off',
    help: 'Keep the waist this far above the highest ankle' },
  footShift: { group: 'placement', perClip: true, kind: SHIFT, fallback: '0',
    help: 'Raise the feet' },
  waistShift: { group: 'placement', perClip: true, kind: SHIFT, fallback: '0',
    help: 'Raise the waist' },
  legCount: { group: 'placement', perClip: true, kind: count(0, 1000), fallback: 'all',
    help: "How many of the legs, in the rig's order, are placed" },
  syncPhase: { group: 'placement', kind: SWITCH,
    help: "Start a placed loop on the left foot's strike, where every baked loop starts, so that they blend" },
  waist: { group: 'placement', kind: JOINT, fallback: 'the pelvis',
    help: 'The joint that placement moves up and down' },
  probe: { group: 'placement', kind: assignments('LEG=JOINT', JOINT), fallback: 'under the sole',
    help: 'The joint under which the ground is sampled for a leg; may be repeated' },
  kneeDirection: { group: 'placement', kind: assignments('LEG=JOINT', JOINT), fallback: 'as it bends at rest',
    help: "The joint towards which a leg's knee bends; may be repeated" },

  engine: { group: 'engine', kind: { ...choice(...Object.keys(ENGINES)), placeholder: 'NAME' },
    help: `Follow the conventions of one of ${Object.keys(ENGINES).join(', ')}` },
  addRoot: { group: 'engine', kind: SWITCH,
    help: 'Add a root bone, aligned with the world, to a rig that lacks one' },
  clipData: { group: 'engine', kind: SWITCH,
    help: "Also write the clips' speeds, contacts and blend positions to OUTPUT.clips.json" },
  controller: { group: 'engine', kind: SWITCH,
    help: 'Also write what godot, unity or unreal needs to drive the clips, beside the output' },
  vrma: { group: 'engine', kind: SWITCH,
    help: 'Also write each clip of a VRM as OUTPUT.CLIP.vrma' },

  output: { group: 'run', short: 'o', kind: FILE, fallback: 'in place',
    help: 'Write one input to this file' },
  outDir: { group: 'run', kind: FOLDER,
    help: "Write into this folder, mirroring the inputs' folders" },
  config: { group: 'run', kind: FILE, fallback: 'the nearest gaitbake.config.json',
    help: 'The settings file' },
  noConfig: { group: 'run', kind: SWITCH,
    help: 'Use no settings file' },
  jobs: { group: 'run', short: 'j', kind: count(1, 256), fallback: 'one for each core',
    help: 'How many files to bake at once' },
  shard: { group: 'run', kind: SHARD,
    help: 'Bake only the Ith of N parts of the batch' },
  cacheDir: { group: 'run', kind: FOLDER, fallback: "$GAITBAKE_CACHE_DIR, or the user's cache folder",
    help: 'Where the cache of results is kept' },
  noCache: { group: 'run', kind: SWITCH,
    help: 'Neither read nor write the cache of results' },
  check: { group: 'run', kind: SWITCH,
    help: 'Write nothing, and exit 1 if an output differs from what would be baked' },
  watch: { group: 'run', kind: SWITCH,
    help: 'Keep running, and bake each file again when it or its settings are saved' },
  json: { group: 'run', kind: SWITCH,
    help: 'Print the report as JSON' },
} as const satisfies Record<string, OptionRow>;

export type OptionKey = keyof typeof OPTIONS;

export const OPTION_ROWS = Object.entries(OPTIONS) as [OptionKey, OptionRow][];

export const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** The values of the options whose rows `wanted` picks. */
export function pick<Options extends object>(options: Options, wanted: (row: OptionRow) => unknown): Options {
  const keys: string[] = OPTION_ROWS.filter(([, row]) => wanted(row)).map(([key]) => key);
  return Object.fromEntries(Object.entries(options).filter(([key]) => keys.includes(key))) as Options;
}

export const pickGroups = <Options extends object>(options: Options, groups: readonly Group[]): Options =>
  pick(options, ({ group }) => groups.includes(group));

const SCHEMAS = OPTION_ROWS.filter(([, row]) => row.group !== 'run').map(([key, row]) => {
  return { key, row, schema: v.nullish(v.pipe(row.kind.schema, v.description(row.help))) };
});

/** Entries of an object schema with the rows that `wanted` picks. `null` stands for the default. */
export function entriesOf(wanted: (row: OptionRow) => unknown): v.ObjectEntries {
  return Object.fromEntries(SCHEMAS.filter(({ row }) => wanted(row)).map(({ key, schema }) => [key, schema]));
}

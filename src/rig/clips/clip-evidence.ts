import type { Character, LazyClip } from '../../core/character.ts';
import { type Clip, varies } from '../../core/clip.ts';
import { type Player, playerOf } from '../../core/player.ts';
import { range } from '../../math/scalar.ts';
import type { Matrix4 } from '../../math/three.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { memoize } from '../../support/memoize.ts';
import { wordsOf } from '../../support/text.ts';

/** What a clip's name says that it shows. A clip takes the first kind that has one of its words. */
const KINDS = {
  /** Neither a standing body nor a forward walk. */
  misleading:
    'death die dead dying sit sitting sleep sleeping lie lying lay fall falling crouch jump hit hurt damage dodge roll attack ' +
    'back backward backwards reverse strafe left right turn',
  swim: 'swim swimming',
  fly: 'fly flying flight hover glide',
  walk: 'walk walking walkcycle trot march',
  run: 'run running runcycle jog sprint gallop move',
  stand: 'idle stand standing tpose rest',
};

type NameKind = keyof typeof KINDS | 'unknown';

const KIND_WORDS = Object.entries(KINDS).map(([kind, words]) => [kind as NameKind, words.split(' ')] as const);

/** No more clips of one kind are read, so a library of hundreds costs what a small file does. */
const MAX_READ = 2;
/** A clip is sampled at this rate over its first seconds, which hold a whole stride. */
const SAMPLING = { perSecond: 15, seconds: 3, minFrames: 12 };
/** Keys whose numbers differ by less than this hold still. */
const STILL = 1e-3;

function kindOf({ name }: LazyClip): NameKind {
  // What comes before Blender's bar is the armature's name.
  const words = wordsOf(name.slice(name.indexOf('|') + 1));
  return KIND_WORDS.find(([, own]) => own.some((word) => words.includes(word)))?.[0] ?? 'unknown';
}

/** Evenly spaced seconds in a clip, without the last frame, which in a loop is the first again. */
export function sampleTimes({ duration }: Clip): number[] {
  const span = Math.min(duration, SAMPLING.seconds);
  const count = Math.max(Math.round(span * SAMPLING.perSecond), SAMPLING.minFrames);
  return range(count, (frame) => (span * frame) / count);
}

/** World matrices by joint, at each of a clip's `sampleTimes`. */
export type WorldFrames = readonly (readonly Matrix4[])[];

/**
 * What the file's own clips show of one character. No key is read until a question needs it. Baked clips never count,
 * so that a second bake sees what the first saw.
 */
export class ClipEvidence {
  private readonly character: Character;
  private readonly members: readonly number[];
  private kinds?: [NameKind, LazyClip][];
  private readonly byKind = new Map<NameKind, LazyClip[]>();
  private readonly read = new Map<LazyClip, Clip[]>();
  private readonly sampled = new Map<Clip, WorldFrames>();

  /** @param members The character's nodes, parents first. */
  constructor(character: Character, members: readonly number[]) {
    this.character = character;
    this.members = members;
  }

  private named(kind: NameKind): LazyClip[] {
    this.kinds ??= (this.character.clips ?? []).filter(({ isBaked }) => !isBaked).map((clip) => [kindOf(clip), clip]);
    return this.kinds.filter(([own]) => own === kind).map(([, clip]) => clip);
  }

  /** Whether a clip's name says so. This reads no keys. */
  has(...kinds: NameKind[]): boolean {
    return kinds.some((kind) => this.named(kind).length);
  }

  /** A few clips of each kind in turn, which key the character. The plainest names come first; a damaged clip never. */
  *clips(...kinds: NameKind[]): Generator<Clip> {
    for (const kind of kinds) {
      const plainest = memoize(this.byKind, kind, () =>
        this.named(kind)
          .sort((a, b) => a.name.length - b.name.length || Number(a.name > b.name) - Number(a.name < b.name))
          .slice(0, MAX_READ),
      );
      for (const lazy of plainest) yield* memoize(this.read, lazy, () => this.readIfOwn(lazy));
    }
  }

  private readIfOwn(lazy: LazyClip): Clip[] {
    const clip = attempt(lazy.read);
    return clip instanceof GaitbakeError || !clip.tracks.some(({ joint }) => this.members.includes(joint))
      ? []
      : [clip];
  }

  /** Plays a clip on some joints and those above them, which costs less than its frames. */
  playerOf(clip: Clip, joints: readonly number[]): Player {
    const { skeleton } = this.character;
    const wanted = new Set(joints);
    for (const joint of wanted) if (skeleton.joints[joint].parent >= 0) wanted.add(skeleton.joints[joint].parent);
    return playerOf(
      skeleton,
      clip,
      this.members.filter((joint) => wanted.has(joint)),
    );
  }

  /** With `joints`, the frames may hold those alone, which costs less. */
  framesOf(clip: Clip, joints?: readonly number[]): WorldFrames {
    const sample = (wanted: readonly number[]): WorldFrames => {
      const play = this.playerOf(clip, wanted);
      return sampleTimes(clip).map((time) => {
        const world = play(time);
        const frame: Matrix4[] = [];
        for (const joint of wanted) frame[joint] = world[joint].clone();
        return frame;
      });
    };
    return joints
      ? (this.sampled.get(clip) ?? sample(joints))
      : memoize(this.sampled, clip, () => sample(this.members));
  }

  /** The clip that best shows how the parts move against each other, if any does. */
  liveliest(): Clip | undefined {
    for (const clip of this.clips('walk', 'run', 'unknown', 'stand', 'fly', 'swim', 'misleading'))
      if (clip.tracks.some((track) => varies(track, STILL))) return clip;
    return undefined;
  }

  /** The joints that a clip of these kinds turns. */
  turned(...kinds: NameKind[]): Set<number> {
    const tracks = [...this.clips(...kinds)].flatMap((clip) => clip.tracks);
    return new Set(
      tracks.filter((track) => track.path === 'rotation' && varies(track, STILL)).map(({ joint }) => joint),
    );
  }
}

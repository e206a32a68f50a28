import { type FootlessBody, measureFootless } from '../body/footless.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import { findFrame } from '../core/clip-names.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { type Hold, holdOf } from '../pose/hold.ts';
import { type ArtistIdle, takeIdle } from '../source/artist-idle.ts';
import { type SourceGait, sourceGaitsOf } from '../source/learn/source-gaits.ts';
import { GaitbakeError } from '../support/error.ts';
import { takeStrokeClips } from './stroke-clips.ts';
import { unkeyedJoints } from './unkeyed.ts';

/** One request as it applies to one character: what its names of joints and clips stand for there. */
export interface ResolvedRequest {
  character: Character;
  body: PreparedBody;
  /** Measured when it is first wanted, since a walk has no use for it. */
  parts(): FootlessBody;
  options: MotionOptions;
  sourceGaits: SourceGait[];
  /** The character's own swims, flaps and slithers that it is to move like. */
  strokeClips: Clip[];
  /** One of its clips that is to be the idle. */
  idle?: ArtistIdle;
  unkeyed: ReadonlySet<number>;
  hold?: Hold;
  /** Whether the hips must stay aimed forwards, because no keyed spine joint can turn the chest back. */
  hipsAim: boolean;
}

function holdFor({ clips = [] }: Character, body: PreparedBody, wanted: string): Hold {
  if (/\.(glb|gltf|vrm|fbx|bvh)#/i.test(wanted) && !clips.some(({ name }) => wanted.startsWith(name)))
    throw new GaitbakeError('--hold cannot take a pose from another file', "Name one of the character's own clips.");
  const { clip, time } = findFrame(clips, wanted, '--hold');
  const joints = unkeyedJoints(body, ['upper-body']);
  if (!joints.size) throw new GaitbakeError('it has nothing above the waist to hold', 'Leave out --hold.');
  return holdOf(body, joints, clip, time);
}

export function resolveRequest(character: Character, body: PreparedBody, given: MotionOptions): ResolvedRequest {
  const { options: onFoot, strokeClips } = takeStrokeClips(character, body.rig, given);
  const { options, idle } = takeIdle(character, body, onFoot);
  const sourceGaits = body.legs.length ? sourceGaitsOf(character, body, options) : [];
  const unkeyed = unkeyedJoints(body, options.unkeyed);
  const hold = options.hold === undefined ? undefined : holdFor(character, body, options.hold);
  const { spine, head = -1 } = body.rig;
  const isRigid = hold?.spine.length === 0 || unkeyed.has(spine[0] ?? head);
  const hipsAim = isRigid && body.legs.length === 2 && options.strafe !== 'cross';
  const parts = (): FootlessBody => measureFootless(character, body);
  return {
    character,
    body,
    parts,
    options: hipsAim ? { ...options, strafe: 'step' } : options,
    sourceGaits,
    strokeClips,
    idle,
    unkeyed,
    hold,
    hipsAim,
  };
}

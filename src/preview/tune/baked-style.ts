import { animateResolved } from '../../bake/animate.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { Character } from '../../core/character.ts';
import type { Clip } from '../../core/clip.ts';
import { playerOf } from '../../core/player.ts';
import type { Skeleton } from '../../core/skeleton.ts';
import { radians } from '../../math/scalar.ts';
import { Matrix4, Quaternion } from '../../math/three.ts';
import type { MotionOptions } from '../../options/motion-options.ts';
import { type Style, styleNamesFor } from '../../plan/gait/styles.ts';
import { resolveRequest } from '../../request/resolve.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';

/** Two loops are one motion if no joint is turned further apart than this at any of these shares of a cycle. */
const SAME_ANGLE = radians(1);
const PHASES = [0.1, 0.4, 0.8];
/** Seconds. */
const SAME_DURATION = 1e-3;

const rotationOf = (world: Matrix4): Quaternion =>
  new Quaternion().setFromRotationMatrix(new Matrix4().extractRotation(world)).normalize();

function isSameMotion(skeleton: Skeleton, fresh: Clip, stored: Clip): boolean {
  if (Math.abs(fresh.duration - stored.duration) > SAME_DURATION) return false;
  const players = [fresh, stored].map((clip) => playerOf(skeleton, clip));
  return PHASES.every((phase) => {
    const [ours, theirs] = players.map((play) => play(phase * fresh.duration));
    return fresh.tracks.every(
      ({ joint }) => !(rotationOf(ours[joint]).angleTo(rotationOf(theirs[joint])) > SAME_ANGLE),
    );
  });
}

/** The file's baked forward loop of a gait on level ground: the one with the usual name, or else the first. */
function forwardLoopOf({ clips = [] }: Character, gait: string): Clip | undefined {
  const baked = clips.filter(({ isBaked }) => isBaked);
  for (const lazy of [...baked.filter(({ name }) => name === `${gait}_forward`), ...baked]) {
    const clip = lazy.read();
    const { metadata: is } = clip;
    if (is?.gait === gait && is.direction === 'forward' && is.loop && !is.groundGradient) return clip;
  }
  return undefined;
}

/**
 * The style that gives the walk which is baked into the file: a built-in one if that does, or else what can be learned
 * from the walk and the run. A file does not say which options it was baked with.
 */
export function bakedStyleOf(character: Character, body: PreparedBody, options: MotionOptions): Style | undefined {
  const found = attempt(() => {
    const [walk, run] = ['walk', 'run'].map((gait) => forwardLoopOf(character, gait));
    if (!walk) return undefined;
    const gives = (style: string): boolean => {
      const request = resolveRequest(character, body, { ...options, style, gaits: ['walk'], directions: ['forward'] });
      return isSameMotion(character.skeleton, animateResolved(body, [request]).clips[0], walk);
    };
    const builtIn = styleNamesFor(body.legs.length).find((style) => attempt(() => gives(style)) === true);
    if (builtIn) return { extends: builtIn };
    const like = run ? [walk.name, run.name] : [walk.name];
    return { learned: resolveRequest(character, body, { ...options, like }).sourceGaits.map(({ learned }) => learned) };
  });
  return found instanceof GaitbakeError ? undefined : found;
}

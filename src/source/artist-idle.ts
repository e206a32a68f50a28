import type { Body } from '../body/body.ts';
import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import { clipCalled } from '../core/clip-names.ts';
import type { Poses } from '../core/poses.ts';
import { Vector3 } from '../math/three.ts';
import { analyseClip } from '../metrics/analyse.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import type { Footprint } from '../plan/gait/stride.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { artistReference } from '../pose/artist.ts';
import { solve } from '../solve/solve.ts';
import { GaitbakeError } from '../support/error.ts';
import { planOnLevel } from './plan-on-level.ts';
import { readSource } from './source.ts';

/** A clip of the character's that stands in for the idle, with its feet planted. */
export interface ArtistIdle {
  plan: MotionPlan;
  /** Of the whole body, in root space. */
  poses: Poses;
  /** Where each foot is as it starts, which is where moves leave it and come back to it. */
  footprints: Footprint[];
}

function standsStill(character: Character, { rig }: Body, clip: Clip): boolean {
  if (clip.metadata) return clip.metadata.loop && !clip.metadata.turnRate && !clip.metadata.velocity.some(Boolean);
  const { kind, loop, speed } = analyseClip(character, rig, clip);
  return kind === 'other' && loop !== 'none' && !speed;
}

function plant(character: Character, body: Body, clip: Clip): ArtistIdle {
  const read = readSource(character, body, clip, undefined, body.armature.carriedBy(body.rig.pelvis));
  const source = { ...read, keepsFootwork: true };
  if (!source.feet.every(({ down }) => down[0])) {
    throw new GaitbakeError(
      `the clip "${clip.name}" is no walk or run, and does not start with every foot on the floor as an idle must`,
      'Give --like another clip.',
    );
  }
  const plan = planOnLevel(body, source);
  const { poses, feet } = solve(body, plan, artistReference(body, plan, source));
  const footprints = feet.map(({ ends }, i) => ({
    home: new Vector3(ends[0], body.legs[i].end.y, ends[2]),
    yaw: source.feet[i].yaws[0],
  }));
  return { plan, poses, footprints };
}

/** Takes a loop that stands still out of `like`, which leaves the walks and runs. With no gait asked for, it is baked too. */
export function takeIdle(
  character: Character,
  body: Body,
  options: MotionOptions,
): { options: MotionOptions; idle?: ArtistIdle } {
  const { like = [], hold, gaits, ground, slope } = options;
  const { clips = [] } = character;
  const names = clips.map(({ name }) => name);
  const idles = like.map((one) => {
    const clip = typeof one === 'string' && body.legs.length ? clips[clipCalled(names, one)].read() : undefined;
    return clip && standsStill(character, body, clip) ? clip : undefined;
  });
  const [clip, other] = idles.filter((each) => each !== undefined);
  if (!clip) return { options };
  if (other) throw new GaitbakeError(`"${clip.name}" and "${other.name}" are both idles`, 'Give --like one of them.');
  const rival = hold ? '--hold' : ground ? '--terrain' : slope ? '--slope' : undefined;
  if (rival) throw new GaitbakeError(`the idle "${clip.name}" cannot be used with ${rival}`, 'Leave out one of them.');
  const walks = like.filter((_, i) => !idles[i]);
  return {
    options: { ...options, like: walks, gaits: gaits ?? (walks.length ? undefined : ['idle']) },
    idle: plant(character, body, clip),
  };
}

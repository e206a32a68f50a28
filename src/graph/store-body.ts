import { type Body, pivotOf } from '../body/body.ts';
import type { BodyLeg } from '../body/leg.ts';
import { MASKS, maskOf } from '../body/masks.ts';
import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import { GRAPH_FORMAT, type NodeRef, type StoredBody, type StoredLeg } from '../core/stored-body.ts';
import { rounded, tidy } from '../math/rounding.ts';
import { clamp, degrees } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { gravityFor } from '../plan/gait/pace.ts';
import { memoize } from '../support/memoize.ts';
import { fewPointsOf } from './few-points.ts';
import { isPlayable } from './graph.ts';

/** Places are stored to this many decimals of the body's size. */
const DECIMALS = 5;

function refOf({ skeleton: { joints }, sceneRoots }: Character, joint: number): NodeRef {
  const { name, inSkin } = joints[joint];
  // A mesh is often named after its bone.
  if (name && joints.filter((other) => other.name === name && (other.inSkin || !inSkin)).length === 1) return name;
  const path: number[] = [];
  for (let at = joint; at >= 0; at = joints[at].parent) {
    const siblings = joints[joints[at].parent]?.children ?? sceneRoots;
    path.unshift(siblings.length - 1 - (joints[at].place ?? siblings.indexOf(at)));
  }
  return path;
}

function storeLeg(body: Body, bodyLeg: BodyLeg, indexOf: (joint: number) => number): StoredLeg {
  const { armature, size, forward } = body;
  const { leg, limb, foot, end } = bodyLeg;
  const { joints } = limb;
  const placed = (joint: number, local: Vector3): number[] => {
    const decimals = clamp(DECIMALS - Math.round(Math.log10(size / armature.world[joint].getMaxScaleOnAxis())), 0, 100);
    return local.toArray().map((part) => rounded(part, decimals));
  };
  const last = joints[joints.length - 1];
  return {
    name: leg.name,
    joints: joints.map(indexOf),
    axes: limb.axes.map((axis, at) =>
      [...axis.clone().transformDirection(armature.spaceOf(joints[at]).fromWorld)].map((part) => rounded(part, 3)),
    ),
    ...(foot && { foot: indexOf(foot.ankle) }),
    end: placed(last, end.clone().applyMatrix4(armature.spaceOf(last).fromWorld)),
    sole: fewPointsOf(bodyLeg, armature.world, forward).map((point) =>
      point.flatMap(({ joint, weight, local }) => [indexOf(joint), rounded(weight, 5), ...placed(joint, local)]),
    ),
  };
}

/**
 * The clips, with the body in the metadata of those that a controller is least likely to be without: the idles and
 * the forward loops, or else the first loop. It is not on all, since it is a tenth of a clip's size.
 */
export function withStoredBody(character: Character, body: Body, clips: readonly Clip[]): Clip[] {
  const loops = clips.filter(isPlayable).filter(({ metadata }) => metadata.loop);
  if (!loops.length) return [...clips];
  const leads = loops.filter(
    ({ metadata: { gait, turnRate, direction = 'forward' } }) =>
      gait !== 'fall' && !turnRate && direction === 'forward',
  );
  const hosts = new Set<Clip>(leads.length ? leads : loops.slice(0, 1));

  const { size, forward, armature, rig } = body;
  const used: number[] = [];
  const indexOf = (joint: number): number => (used.includes(joint) ? used.indexOf(joint) : used.push(joint) - 1);
  const topsOf = (part: Set<number>): number[] =>
    [...part].filter((joint) => !part.has(armature.skeleton.joints[joint].parent)).map(indexOf);
  const shared = {
    format: GRAPH_FORMAT,
    size: tidy(size, size),
    gravity: tidy(gravityFor(body), size),
    forward: rounded(degrees(Math.atan2(forward.x, forward.z)), 3),
    centre: [...pivotOf(body)].map((part) => tidy(part, 1000 * size)),
    pelvis: indexOf(rig.pelvis),
    legs: body.legs.map((leg) => storeLeg(body, leg, indexOf)),
    masks: Object.fromEntries(MASKS.map((name) => [name, topsOf(maskOf(body, name))])),
  } as const;
  const refs = new Map<number, NodeRef>();
  return clips.map((clip) => {
    if (!clip.metadata || !hosts.has(clip)) return clip;
    const keyed = [...new Set(clip.tracks.map(({ joint }) => joint))];
    const nameless = keyed.filter((joint) => !character.skeleton.joints[joint].name).map(indexOf);
    const stored: StoredBody = {
      ...shared,
      nodes: used.map((joint) => memoize(refs, joint, () => refOf(character, joint))),
      ...(nameless.length && { nameless }),
    };
    return { ...clip, metadata: { ...clip.metadata, body: stored } };
  });
}

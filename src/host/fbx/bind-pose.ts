// Blender binds a glTF's top joint as it rests, which tilts the bind pose of a posed character. So it is given the
// character in its bind pose, and the FBX is then put back to rest.
import type { Character } from '../../core/character.ts';
import { PATHS } from '../../core/clip.ts';
import { sampleClip } from '../../core/interpolate.ts';
import type { Pose, Skeleton } from '../../core/skeleton.ts';
import type { JsonEdit } from '../../gltf/json-splice.ts';
import { candidatesOf } from '../../rig/candidates/candidates.ts';
import { bindPose } from '../../rig/neutral-pose/bind-pose.ts';
import { carrier } from './carry.ts';
import { CHANNELS, channelsFor } from './models.ts';
import { type Pairing, tiesOf } from './pairing.ts';
import { property } from './scene.ts';

/** The rest pose with every skeleton as it was bound. Undefined if that is how they rest. */
export function boundPoseOf(character: Character): Pose | undefined {
  const [skeletons = []] = candidatesOf(character);
  let pose: Pose | undefined;
  for (const candidate of skeletons) {
    const bound = bindPose(candidate);
    if (!bound) continue;
    pose ??= [...character.skeleton.rest];
    for (const joint of candidate.members) pose[joint] = bound[joint];
  }
  return pose;
}

export const poseEdits = ({ rest }: Skeleton, pose: Pose): JsonEdit[] =>
  [...pose.keys()]
    .filter((node) => pose[node] !== rest[node])
    .flatMap((node) => [
      { path: ['nodes', node, 'matrix'], value: undefined },
      ...PATHS.map((path) => ({ path: ['nodes', node, path], value: pose[node][path].toArray() })),
    ]);

/** Has the FBX's nodes rest in a pose of the glTF's. */
export function restModels(pairing: Pairing, pose: Pose): void {
  const { scene, asset, models, skeleton } = pairing;
  const carry = carrier(asset.character.skeleton, skeleton, tiesOf(pairing), scene.toGltf.invert());
  const tracks = carry(Float32Array.of(0), new Set(), () => pose);
  const posed = sampleClip({ name: 'rest', duration: 0, tracks }, skeleton.rest, 0);
  for (const model of new Set(tracks.map(({ joint }) => joint))) {
    const values = channelsFor(models[model], posed[model], models[model].rest);
    for (const [at, name] of CHANNELS.entries()) scene.set(models[model], property(name, name, '', 'A', ...values[at]));
  }
}

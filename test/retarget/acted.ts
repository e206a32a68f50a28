// Clips as an animator would key them on the built-in mannequin, whose bones rest unrotated with the arms in a T.
import { Euler, Quaternion, Vector3 } from 'three';
import { dress } from '../../fixtures/characters/index.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { placePoint } from '../../src/core/skinning.ts';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { joinChunks } from '../../src/gltf/container.ts';
import { lerp, min, radians, range, smoothstep } from '../../src/math/scalar.ts';
import { skinOf } from './footwork.ts';

const { bytes, nodes } = await dress();
const asset = await openAsset(bytes);
const { skeleton } = asset.character;
const skin = skinOf(asset.character, () => true, 600);
const hands = skinOf(
  asset.character,
  (joint) => /Hand|Proximal|Intermediate|Distal/.test(skeleton.joints[joint].name),
  200,
);
const FRAMES = 24;

/** Degrees about X, Y and Z, by joint. A left joint's are mirrored onto the right one, unless that has its own. */
type Angles = Record<string, number[]>;

function tracksOf(poses: Angles[], shifts: Vector3[], times: Float32Array) {
  const turn = (joint: string, signs: number[], name: string) => ({
    joint: nodes[joint],
    path: 'rotation',
    values: poses.flatMap((pose) => [
      ...new Quaternion().setFromEuler(new Euler(...pose[name].map((angle, i) => radians(signs[i] * angle)))),
    ]),
  });
  const turns = Object.keys(poses[0]).flatMap((name) => [
    turn(name, [1, 1, 1], name),
    ...(name.startsWith('left') && !poses[0][name.replace('left', 'right')]
      ? [turn(name.replace('left', 'right'), [1, -1, -1], name)]
      : []),
  ]);
  const values = shifts.flatMap((shift) => [...shift.clone().add(skeleton.rest[nodes.hips].translation)]);
  return [...turns, { joint: nodes.hips, path: 'translation', values }].map((track) => ({
    ...track,
    interpolation: 'LINEAR',
    times,
    values: Float32Array.from(track.values),
  }));
}

const worldIn = (pose: Angles) =>
  playerOf(skeleton, { name: '', duration: 0, tracks: tracksOf([pose], [new Vector3()], Float32Array.of(0)) })(0);
const lowest = (points, world): number => min(points.map((point) => placePoint(point, world).y));

/** A second of `poseAt`, resting on the floor with the left ankle kept in one place, and then moved by `shiftAt`. */
function act(name: string, poseAt: (share: number) => Angles, shiftAt = (_: number) => new Vector3()) {
  const times = Float32Array.from(range(FRAMES + 1, (frame) => frame / FRAMES));
  const poses = [...times].map(poseAt);
  const home = positionOf(worldIn({})[nodes.leftFoot]);
  const shifts = poses.map((pose, frame) => {
    const world = worldIn(pose);
    return new Vector3(0, -lowest(skin, world), home.z - positionOf(world[nodes.leftFoot]).z).add(
      shiftAt(times[frame]),
    );
  });
  return { name, duration: 1, tracks: tracksOf(poses, shifts, times) };
}

const ARMS_DOWN = { leftUpperArm: [0, 0, -80] };
const bent = (angle: number): Angles => ({
  leftUpperLeg: [-angle, 0, 0],
  leftLowerLeg: [2 * angle, 0, 0],
  leftFoot: [-angle, 0, 0],
});
const thereAndBack = (share: number): number => smoothstep(0.1, 0.45, share) * smoothstep(0.9, 0.55, share);

/** On the hands and the toes, at the slope at which both touch. */
function plank(): Angles {
  const at = (pitch: number): Angles => ({ hips: [pitch, 0, 0], leftUpperArm: [0, -90, 0], leftHand: [0, 0, 75] });
  let [low, high] = [45, 90];
  for (let round = 0; round < 12; round++) {
    const world = worldIn(at((low + high) / 2));
    if (lowest(hands, world) > lowest(skin, world) + 1e-3) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  return at(high);
}
const PLANK = plank();

/** From 0.3 s to 0.7 s, under the earth's gravity. */
const leap = (time: number): number => Math.max(0, (9.81 / 2) * (time - 0.3) * (0.7 - time));

export const CLIPS = [
  act('Squat', (share) => ({
    ...ARMS_DOWN,
    ...bent(lerp(8, 55, thereAndBack(share))),
    spine: [20 * thereAndBack(share), 12 * thereAndBack(share), 0],
    leftLowerArm: [0, -70 * thereAndBack(share), 0],
    leftIndexIntermediate: [0, 0, -60 * thereAndBack(share)],
  })),
  act('Clap', (share) => ({
    ...bent(8),
    leftUpperArm: [0, -lerp(30, 90, thereAndBack(share)), 0],
    leftLowerArm: [0, -25, 0],
  })),
  act('Cheer', (share) => ({ ...bent(8), leftUpperArm: [0, 0, 100 * thereAndBack(share)], rightUpperArm: [0, 0, 80] })),
  act('Die', (share) => ({ ...ARMS_DOWN, hips: [-90 * smoothstep(0, 0.6, share), 0, 0] })),
  act('Plank', () => PLANK),
  act(
    'Hop',
    () => ({ ...ARMS_DOWN, ...bent(12) }),
    (time) => new Vector3(0, leap(time), 0.9 * smoothstep(0.3, 0.7, time)),
  ),
  act('Idle', (share) => ({ ...ARMS_DOWN, ...bent(14 + 4 * Math.sin(2 * Math.PI * share)), chest: [0, 15, 0] })),
];

/** On the knees, with the insteps on the floor. */
export const KNEEL = act('Kneel', () => ({ ...ARMS_DOWN, leftLowerLeg: [92, 0, 0], leftFoot: [62, 0, 0] }));

/** Standing upright, with forearms that are stretched until the hands reach the floor. */
export function longArmed() {
  const clip = act('Loom', () => ({ ...ARMS_DOWN, ...bent(8) }));
  const gap = lowest(hands, playerOf(skeleton, clip)(0));
  const stretches = ['leftHand', 'rightHand'].map((name) => {
    const { translation } = skeleton.rest[nodes[name]];
    const values = Float32Array.from([...translation.clone().setLength(translation.length() + gap)]);
    return { joint: nodes[name], path: 'translation', interpolation: 'LINEAR', times: Float32Array.of(0), values };
  });
  return { ...clip, tracks: [...clip.tracks, ...stretches] };
}

/** The mannequin's file with these clips. */
export const withClips = async (clips): Promise<Uint8Array> => joinChunks(await appendClips(asset, clips));
export const library = await withClips(CLIPS);
export { nodes as libraryNodes };

import { solesOf } from '../../body/sole.ts';
import { legJoints } from '../../core/rig.ts';
import { worldMatrices } from '../../core/skeleton.ts';
import { placePoint } from '../../core/skinning.ts';
import { clamp, range } from '../../math/scalar.ts';
import { Box3, Matrix4, Vector3 } from '../../math/three.ts';
import { rotationAbout, UP } from '../../math/vector.ts';
import { visibleBones } from '../bones.ts';
import type { Model } from '../model.ts';
import type { PreviewClip } from '../preview-clip.ts';
import { TRACED_REACH } from '../traced-ground.ts';
import type { PageClip, PageData, PageLeg, PageTerrain } from './data.ts';

const PATH_POINTS_PER_CYCLE = 8;
/** As shares of the character's size. */
const LEAST_PRINT = 0.03;
const SOLE_BAND = 0.02;
const TERRAIN_MARGIN = 6;
const TERRAIN_STEP = 0.025;
const MAX_TERRAIN_SIDE = 360;

function describeLegs({ character, rig, forward, floor, size, neutralPose }: Model): PageLeg[] {
  if (!rig) return [];
  const world = worldMatrices(character.skeleton, neutralPose);
  const facing = new Matrix4().makeRotationFromQuaternion(rotationAbout(UP, Math.atan2(forward.x, forward.z)));
  return solesOf(character, rig).map((sole, index) => {
    const leg = rig.legs[index];
    const points = sole.map((point) => placePoint(point, world).applyMatrix4(facing.clone().transpose()));
    const top = new Box3().setFromPoints(points).min.y + SOLE_BAND * size;
    const box = new Box3().setFromPoints(points.filter(({ y }) => y <= top));
    const [width, , length] = box
      .getSize(new Vector3())
      .addScalar(0.01 * size)
      .toArray()
      .map((side) => Math.max(side, LEAST_PRINT * size));
    const joints = legJoints(leg);
    const node = joints[joints.length - 1];
    const place = facing.clone().setPosition(box.getCenter(new Vector3()).applyMatrix4(facing).setY(floor));
    const matrix = world[node].clone().invert().multiply(place).toArray();
    return { name: leg.name, joints, sole: { node, matrix, width, length } };
  });
}

function describeClip(preview: PreviewClip, index: number, legs: readonly PageLeg[]): PageClip {
  const { name, gait, move, start, duration, loop, rootMotion, travel, model, ground } = preview;
  const { velocity, turnRate, pivot, speed, slide, trajectory } = travel;
  const centre = model.bounds.getCenter(new Vector3());
  const steps = rootMotion ? Math.ceil((PATH_POINTS_PER_CYCLE * duration) / preview.cycle) || 1 : 1;
  const pointAt = (step: number) =>
    centre.clone().applyMatrix4(preview.reachedAt(rootMotion ? (duration * step) / steps : 0));
  const rise = (x: number, z: number): number => (ground.heightAt(x, z) ?? 0) - model.floor;
  return {
    ...{ index, name, gait, move, start, duration, loop, rootMotion },
    travel: { velocity, turnRate, pivot, speed, slide, trajectory },
    contacts: preview.contacts.map((contact) => ({
      ...contact,
      leg: legs.findIndex((leg) => leg.name === contact.leg),
    })),
    ground: preview.onTerrain ? 'terrain' : preview.isAloft ? 'none' : [rise(1, 0), rise(0, 1)],
    path: range(steps + 1, (step) => pointAt(step).toArray()),
  };
}

/** The part of a terrain that lies round the clips' paths: the whole may be gigabytes. */
function sampleTerrain({ ground, isTraced, model: { size } }: PreviewClip, clips: readonly PageClip[]): PageTerrain {
  const margin = (isTraced ? TRACED_REACH + 1 / 2 : TERRAIN_MARGIN) * size;
  const box = new Box3().setFromArray(clips.flatMap(({ path }) => path.flat())).expandByScalar(margin);
  const [centre, extent] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
  const [columns, rows] = [extent.x, extent.z].map((side) =>
    clamp(Math.round(side / (TERRAIN_STEP * size)), 2, MAX_TERRAIN_SIDE),
  );
  const heights = range(columns * rows, (at) => {
    const x = box.min.x + (extent.x * (at % columns)) / (columns - 1);
    const height = ground.heightAt(x, box.min.z + (extent.z * Math.floor(at / columns)) / (rows - 1));
    return height === undefined ? null : Number(height.toFixed(clamp(4 - Math.floor(Math.log10(size)), 0, 20)));
  });
  return { centre: [centre.x, centre.z], size: [extent.x, extent.z], columns, heights, isTraced };
}

/** All that the viewer needs beside the file. Clips are keyed by their animations' indexes. */
export function describe(
  model: Model,
  byIndex: ReadonlyMap<number, PreviewClip>,
): Omit<PageData, 'title' | 'file' | 'resources'> {
  const { character, size, floor } = model;
  const previews = [...byIndex.values()];
  const legs = describeLegs(model);
  for (const { leg: name } of previews.flatMap(({ contacts }) => contacts)) {
    if (!legs.some((leg) => leg.name === name)) legs.push({ name, joints: [] });
  }
  const grounds = [...new Set(previews.filter(({ onTerrain }) => onTerrain).map(({ ground }) => ground))];
  const clips = [...byIndex].map(([index, preview]) => ({
    ...describeClip(preview, index, legs),
    terrain: preview.onTerrain ? grounds.indexOf(preview.ground) : undefined,
  }));
  const terrains = grounds.map((_, at) =>
    sampleTerrain(
      previews[clips.findIndex(({ terrain }) => terrain === at)],
      clips.filter(({ terrain }) => terrain === at),
    ),
  );
  return {
    ...{ size, floor, legs, clips, terrains },
    centre: model.bounds.getCenter(new Vector3()).toArray(),
    forward: model.forward.toArray(),
    sceneRoot: character.sceneRoots[0],
    hasMesh: character.parts.length > 0,
    bones: visibleBones(character),
  };
}

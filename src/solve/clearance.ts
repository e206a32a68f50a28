import { Vector3 } from '../math/three.ts';
import { slotOf } from '../plan/timeline.ts';
import { riseAt, toWorld, yawAt } from '../plan/trajectory.ts';
import type { FootTrack } from './foot-track.ts';
import type { Plane } from './plane.ts';

const AT = new Vector3();

/**
 * The height of a sole's lowest point above the ground, were the limb to end at `end` in root space.
 *
 * @param heights Takes the height of every point. On a plane that is only right but for a constant.
 */
export function clearanceOf(track: FootTrack, sample: number, end: Vector3, heights?: Float64Array): number {
  const { plane } = track;
  if (!plane) return overTerrain(track, sample, end, heights);
  const slot = slotOf(track.timeline, sample);
  if (heights) overPlane(track, plane, slot, heights);
  return end.y + plane.lows[slot] - (plane.heights[slot] + plane.gradesX[slot] * end.x + plane.gradesZ[slot] * end.z);
}

/** To be called when the sole has changed at a slot. */
export function feelGround(track: FootTrack, slot: number): void {
  if (track.plane) overPlane(track, track.plane, slot);
}

function overPlane({ leg, soles }: FootTrack, plane: Plane, slot: number, heights?: Float64Array): void {
  const count = leg.sole.length;
  const gradeX = plane.gradesX[slot];
  const gradeZ = plane.gradesZ[slot];
  let lowest = Infinity;
  for (let point = 0, at = 3 * count * slot; point < count; point++, at += 3) {
    const height = soles[at + 1] - gradeX * soles[at] - gradeZ * soles[at + 2];
    if (heights) heights[point] = height;
    if (height < lowest) lowest = height;
  }
  plane.lows[slot] = lowest;
}

function overTerrain(track: FootTrack, sample: number, end: Vector3, heights?: Float64Array): number {
  const { root, soles } = track;
  const { surface, weight } = track.footing;
  const yaw = yawAt(root, sample);
  const cos = Math.cos(yaw);
  const sin = Math.sin(yaw);
  const { x, y, z } = toWorld(root, sample, AT.copy(end));
  const top = y - (1 - weight) * (riseAt(root, sample) + root.anchor.y);
  const count = track.leg.sole.length;
  let lowest = Infinity;
  for (let point = 0, at = 3 * count * slotOf(track.timeline, sample); point < count; point++, at += 3) {
    const dx = soles[at];
    const dz = soles[at + 2];
    const height = top + soles[at + 1] - weight * surface(x + cos * dx + sin * dz, z + cos * dz - sin * dx);
    if (heights) heights[point] = height;
    if (height < lowest) lowest = height;
  }
  return lowest;
}

import { Vector3 } from '../../math/three.ts';
import type { PreviewClip } from '../preview-clip.ts';
import { type Camera, heldWorld } from './camera.ts';
import { Canvas } from './canvas.ts';
import { drawBody } from './draw-body.ts';
import { drawGround } from './draw-ground.ts';
import { poseSurface } from './posed.ts';
import { castShadow } from './shadow.ts';
import type { Surface } from './surfaces.ts';

/** A clip with what it looks like and what to call it. */
export interface Shot {
  preview: PreviewClip;
  surfaces: readonly Surface[];
  title: string;
  /** Where several files are shown side by side. Each has cameras of its own. */
  file?: string;
}

/** A shot with the cameras that it is seen through, whose pictures are as large as every other shot's. */
export interface FramedShot extends Shot {
  cameras: readonly Camera[];
}

/** One moment of a shot, through each camera. */
export function render({ preview, surfaces }: Omit<Shot, 'title'>, time: number, cameras: readonly Camera[]): Canvas[] {
  const reached = preview.reachedAt(time);
  const point = new Vector3();
  const heightAt = (x: number, z: number): number => {
    if (preview.isAloft) return -Infinity;
    point.set(x, 0, z).applyMatrix4(reached);
    return (preview.ground.heightAt(point.x, point.z) ?? Number.NaN) - point.y;
  };
  const world = heldWorld(preview, time);
  const posed = surfaces.map((surface) => poseSurface(surface, world, heightAt));
  const centre = preview.model.bounds.getCenter(new Vector3());
  const shadowAt = preview.isAloft ? undefined : castShadow(posed, centre, preview.model.size);
  return cameras.map((camera) => {
    const canvas = new Canvas(camera.width, camera.height);
    if (shadowAt) drawGround(canvas, preview, { time, centre, heightAt, reached, shadowAt }, camera);
    drawBody(canvas, posed, camera, centre);
    return canvas;
  });
}

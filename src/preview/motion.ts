import type { Clip } from '../core/clip.ts';
import { sampleClip } from '../core/interpolate.ts';
import { mean } from '../math/scalar.ts';
import { UP } from '../math/vector.ts';
import type { ClipAnalysis } from '../metrics/analyse.ts';
import { anchorOf, type Model } from './model.ts';
import { type ShownTravel, STILL } from './travel.ts';

/** A model with no legs has root motion if it ends this far from its start, as a share of its size. */
const LEAST_TRAVEL = 0.05;
/** The sine of half an angle that is as good as a whole turn. */
const WHOLE_TURN = 0.01;

/** The steady travel of which each whole loop is an analysed clip's. A move that turns is a turn about one point. */
function steadyTravelOf({ clip, kind, loop, rootMotion, velocity, speed, turnRate, pivot }: ClipAnalysis): ShownTravel {
  if (!rootMotion) return turnRate ? { velocity, turnRate, pivot } : { velocity };
  if (kind !== 'gait' || loop === 'none' || !turnRate) return { velocity, speed };
  const { move, yaw, trajectory } = rootMotion;
  // After whole turns that point is anywhere, so the middle of the way serves.
  if (Math.abs(yaw) > Math.PI && Math.abs(Math.sin(yaw / 2)) < WHOLE_TURN) {
    return { velocity, speed, turnRate, pivot: [mean(trajectory.x), mean(trajectory.z)] };
  }
  const { translation } = move;
  const centre = UP.clone()
    .cross(translation)
    .divideScalar(Math.tan(yaw / 2))
    .add(translation)
    .divideScalar(2);
  return { velocity: [0, translation.y / clip.duration, 0], speed, turnRate, pivot: [centre.x, centre.z] };
}

/** How a clip gets about: as it declares, as its soles show, or, with no legs to go by, as its middle drifts. */
export function locomotionOf(
  model: Model,
  clip: Clip,
  analysis?: ClipAnalysis,
  slide?: number | null,
): { travel: ShownTravel; rootMotion: boolean; loop: boolean } {
  const { metadata, duration } = clip;
  if (metadata) {
    const winds = analysis?.speed && !metadata.move && (metadata.turnRate || !metadata.loop);
    return {
      travel: winds ? steadyTravelOf(analysis) : metadata,
      rootMotion: metadata.rootMotion,
      loop: metadata.loop,
    };
  }
  if (analysis) {
    const rootMotion = Boolean(analysis.rootMotion);
    // Only a walk goes on from where it ended; a roll or a spin starts afresh.
    const loop = !rootMotion || (analysis.kind === 'gait' && analysis.loop !== 'none');
    // A fall or a lunge ends somewhere else, but has no speed to speak of.
    const isGoing = !rootMotion || analysis.kind === 'gait';
    return { travel: { ...steadyTravelOf(analysis), ...(isGoing ? { slide } : { speed: 0 }) }, rootMotion, loop };
  }
  const [from, to] = [0, duration].map((time) =>
    anchorOf(model, sampleClip(clip, model.character.skeleton.rest, time)),
  );
  const { x, y, z } = to.sub(from);
  const rootMotion = Math.hypot(x, z) > LEAST_TRAVEL * model.size;
  // What ends higher or lower than it began has fallen or risen once, and would sink or fly away if it went on.
  const loop = Math.abs(y) <= LEAST_TRAVEL * model.size;
  if (!rootMotion) return { travel: STILL, rootMotion, loop: true };
  return { travel: { velocity: [x / duration, 0, z / duration] }, rootMotion, loop };
}

import type { Knots } from '../../math/curves.ts';
import { lerp, smoothstep } from '../../math/scalar.ts';
import type { WantedStep } from '../footsteps.ts';
import { curveThrough } from '../gait/step-shape.ts';

/** A step that pushes off as the one before it would, since that one's stance is as long, and changes in the air. */
export function bridged(step: WantedStep, before?: WantedStep): WantedStep {
  if (!before) return step;
  const [old, shape] = [before.shape, step.shape];
  const oldShareAt = (progress: number): number => smoothstep(0.3, 0.7, progress) * smoothstep(1.8, 1.1, progress);
  const knots = (from: Knots, to: Knots): Knots => {
    const [leaving, landing] = [curveThrough(from, old.stanceShare), curveThrough(to, shape.stanceShare)];
    const places = [...new Set([...from, ...to].map(([progress]) => progress))].sort((a, b) => a - b);
    return places.map((at) => [at, lerp(landing(at), leaving(at), oldShareAt(at))]);
  };
  const flex = old.flex && shape.flex ? knots(old.flex, shape.flex) : shape.flex;
  return { ...step, shape: { ...shape, pitch: knots(old.pitch, shape.pitch), flex } };
}

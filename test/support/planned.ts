import { expect } from 'vitest';
import { dress, type Outfit } from '../../fixtures/characters/index.ts';
import { prepare } from '../../src/body/prepare.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import type { MotionOptions } from '../../src/options/motion-options.ts';
import { listRequests } from '../../src/request/list-requests.ts';
import { planClip } from '../../src/request/plan-clip.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';

export async function bodyOf(outfit: Outfit) {
  const { character } = await openAsset((await dress(outfit)).bytes);
  return prepare(character, resolveRigs(character, {})[0].rig);
}

/** The plan of the first clip that the options ask for, and its stride. Nothing is solved. */
export function planned(body, given: MotionOptions = {}) {
  const options = { directions: ['forward'], ...given };
  const [request] = listRequests(body, options, []);
  return {
    ...planClip({ body, options, sourceGaits: [], unkeyed: new Set(), hipsAim: false }, request),
    stride: request.stride,
  };
}

/** The root's level speed from each sample of the clip to the next. */
export const speedsOf = ({ root: { x, z }, timeline: { first, last, interval } }) =>
  Array.from(
    { length: last },
    (_, k) => Math.hypot(x[k + 1 - first] - x[k - first], z[k + 1 - first] - z[k - first]) / interval,
  );

/** `count` steps up along +Z from `from`, a landing, and as many down. */
export function staircase(depth: number, rise: number, count = 6, from = 2) {
  const climbed = (along: number) => Math.max(0, Math.min(count, Math.floor(along / depth) + 1));
  const down = from + count * depth + 2.5;
  return { end: down + count * depth, heightAt: (_, z) => rise * (climbed(z - from) - climbed(z - down)) };
}

export function expectInOrderOnSamples({ steps, timeline }) {
  for (const own of steps) {
    const samples = own.flatMap(({ land, lift }) => [land, lift]).map((time) => time / timeline.interval);
    samples.forEach((sample, i) => {
      if (Math.abs(sample) < 1e6) expect(sample).toBeCloseTo(Math.round(sample), 6);
      if (i) expect(sample).toBeGreaterThan(samples[i - 1] + 0.5);
    });
  }
}

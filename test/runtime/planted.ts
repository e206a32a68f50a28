import { expect } from 'vitest';

/** Holds the figures of an act to a slide in % of the speed, and a sink of 1% of a leg. */
export function expectPlanted({ slide, sink }, name = '', most = 3) {
  expect(slide, `slide in "${name}"`).toBeLessThan(most);
  expect(sink, `sink in "${name}"`).toBeLessThan(1);
}

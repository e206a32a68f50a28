/** A JSON ground, `side` wide and deep, that rises from 0 at its -Z edge to `height` at its +Z edge. */
export const rampJson = (side: number, height: number): string =>
  JSON.stringify({ size: [side, side], heights: [0, height].map((level) => [level, level]) });

import { expect, test } from 'vitest';
import type { Track } from '../../src/core/clip.ts';
import { sampleClip } from '../../src/core/interpolate.ts';
import { playerOf } from '../../src/core/player.ts';
import { createSkeleton, worldMatrices } from '../../src/core/skeleton.ts';
import { placePoint, placePoints } from '../../src/core/skinning.ts';
import { range } from '../../src/math/scalar.ts';
import { Quaternion, Vector3 } from '../../src/math/three.ts';

/** A tree with uneven and mirrored scales, and a clip with every kind of track on some of its channels. */
function scene(seed: number) {
  let drawn = 100 * seed;
  const random = () => Math.abs(Math.sin(++drawn * drawn));
  const signed = () => 2 * random() - 1;
  const vector = () => new Vector3(signed(), signed(), signed());
  const skeleton = createSkeleton(
    range(8, (joint) => ({
      name: '',
      inSkin: true,
      parent: joint ? Math.floor(random() * joint) : -1,
      rest: { translation: vector(), rotation: new Quaternion(...range(4, signed)).normalize(), scale: vector() },
    })),
  );
  const shared = Float32Array.of(0, 0.3, 1);
  const tracks = range(10, (at): Track => {
    const path = (['translation', 'rotation', 'scale'] as const)[at % 3];
    const interpolation = (['LINEAR', 'STEP', 'CUBICSPLINE'] as const)[Math.floor(3 * random())];
    const times = [shared, shared, Float32Array.of(0.5), Float32Array.of(0.2, 0.8)][Math.floor(4 * random())];
    const length = times.length * (path === 'rotation' ? 4 : 3) * (interpolation === 'CUBICSPLINE' ? 3 : 1);
    return {
      joint: Math.floor(8 * random()),
      path,
      interpolation,
      times,
      values: Float32Array.from({ length }, signed),
    };
  });
  const points = range(5, (at) => range(1 + (at % 3), (i) => ({ joint: at + i, weight: random(), local: vector() })));
  return { skeleton, clip: { name: '', duration: 1, tracks }, points };
}

const near = (numbers: number[]) => numbers.map((value) => expect.closeTo(value, 9));

test.each(range(12, (seed) => seed))('playing and skinning agree with three.js’s matrices, seed %d', (seed) => {
  const { skeleton, clip, points } = scene(seed);
  const play = playerOf(skeleton, clip);
  for (const time of [0.6, -1, 0.3, 2, 0.25]) {
    const expected = worldMatrices(skeleton, sampleClip(clip, skeleton.rest, time));
    const world = play(time);
    expect(world.flatMap(({ elements }) => elements)).toEqual(near(expected.flatMap(({ elements }) => elements)));
    expect([...placePoints(points, world)]).toEqual(
      near(points.flatMap((point) => placePoint(point, expected).toArray())),
    );
  }
});

import { range } from '../../math/scalar.ts';
import { PAPER } from '../palette.ts';
import { type Canvas, channelsOf } from './canvas.ts';
import { FRAME_SECONDS, type Loop } from './loop.ts';

/** The last index stands for a pixel that is as it was in the frame before. */
const UNCHANGED = 255;
const PALETTE_FRAMES = 3;
const KEEP_FRAME = 1;

export async function encodePng({ width, height, data }: Canvas): Promise<Uint8Array> {
  const { encode } = await import('fast-png');
  return encode({ width, height, data, channels: 4 });
}

/** One palette serves every frame, so that no colour flickers. */
export async function encodeGif({ frames, draw }: Loop): Promise<Uint8Array> {
  const { GIFEncoder, quantize, nearestColorIndex } = await import('gifenc');
  const samples = range(PALETTE_FRAMES, (sample) => draw(Math.floor((frames * sample) / PALETTE_FRAMES)).data);
  const pixels = new Uint8ClampedArray(PALETTE_FRAMES * samples[0].length);
  for (const [index, sample] of samples.entries()) pixels.set(sample, index * sample.length);
  // gifenc sorts colours into 5-6-5 bins, which would band the ground's soft greys; so these are added at full depth.
  const greys = range(48, (step) =>
    channelsOf(PAPER).map((paper, channel) => Math.round(paper - step * [2.6, 2.35, 1.95][channel])),
  );
  const palette = [...greys, ...quantize(pixels, UNCHANGED - greys.length)];

  const known = new Map<number, number>();
  const indexOf = (data: Uint8ClampedArray, at: number): number => {
    const colour = (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
    let index = known.get(colour);
    if (index === undefined) {
      index = nearestColorIndex(palette, channelsOf(colour));
      known.set(colour, index);
    }
    return index;
  };
  const encoder = GIFEncoder();
  let previous: Uint8Array | undefined;
  for (let frame = 0; frame < frames; frame++) {
    const { width, height, data } = draw(frame);
    const indexes = new Uint8Array(width * height).map((_, pixel) => indexOf(data, 4 * pixel));
    const changes = indexes.map((index, pixel) => (index === previous?.[pixel] ? UNCHANGED : index));
    encoder.writeFrame(changes, width, height, {
      palette: frame ? undefined : range(UNCHANGED + 1, (index) => palette[index] ?? [0, 0, 0]),
      delay: 1000 * FRAME_SECONDS,
      transparent: frame > 0,
      transparentIndex: UNCHANGED,
      dispose: KEEP_FRAME,
    });
    previous = indexes;
  }
  encoder.finish();
  return encoder.bytes();
}

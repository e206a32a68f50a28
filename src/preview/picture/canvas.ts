import { clamp } from '../../math/scalar.ts';
import { PAPER } from '../palette.ts';

export type Pixel = readonly [x: number, y: number];

export const channelsOf = (colour: number): number[] => [colour >> 16, (colour >> 8) & 255, colour & 255];

/** An opaque sRGB picture, four bytes a pixel. Colours are 0xRRGGBB. */
export class Canvas {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.data = new Uint8ClampedArray(4 * width * height);
    const paper = new Uint32Array(Uint8Array.of(...channelsOf(PAPER), 255).buffer);
    new Uint32Array(this.data.buffer).fill(paper[0]);
  }

  /** Lays a colour over a pixel. */
  cover(pixel: number, red: number, green: number, blue: number, opacity: number): void {
    const { data } = this;
    data[4 * pixel] += opacity * (red - data[4 * pixel]);
    data[4 * pixel + 1] += opacity * (green - data[4 * pixel + 1]);
    data[4 * pixel + 2] += opacity * (blue - data[4 * pixel + 2]);
  }

  /** A smooth line with round ends; a dot if they are one point. */
  stroke([x, y]: Pixel, [endX, endY]: Pixel, thickness: number, colour: number): void {
    const [red, green, blue] = channelsOf(colour);
    const [dx, dy, reach] = [endX - x, endY - y, thickness / 2 + 0.5];
    const [right, bottom] = [Math.max(x, endX) + reach, Math.max(y, endY) + reach];
    for (let row = Math.max(0, Math.floor(Math.min(y, endY) - reach)); row < Math.min(this.height, bottom); row++) {
      for (
        let column = Math.max(0, Math.floor(Math.min(x, endX) - reach));
        column < Math.min(this.width, right);
        column++
      ) {
        const [px, py] = [column + 0.5 - x, row + 0.5 - y];
        const along = clamp((px * dx + py * dy) / (dx * dx + dy * dy) || 0, 0, 1);
        const opacity = clamp(reach - Math.hypot(px - along * dx, py - along * dy), 0, 1);
        this.cover(row * this.width + column, red, green, blue, opacity);
      }
    }
  }

  /** `picture` must fit. */
  paste(picture: Canvas, [x, y]: Pixel): void {
    const rowBytes = 4 * picture.width;
    for (let row = 0; row < picture.height; row++) {
      this.data.set(picture.data.subarray(row * rowBytes, (row + 1) * rowBytes), 4 * ((y + row) * this.width + x));
    }
  }
}

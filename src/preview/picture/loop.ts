import { greatest } from '../../math/scalar.ts';
import { INK } from '../palette.ts';
import type { Camera } from './camera.ts';
import { Canvas } from './canvas.ts';
import { textWidth, write } from './lettering.ts';
import { render, type Shot } from './render.ts';

/** GIF counts in hundredths of a second, so this is its nearest to film's rate. */
export const FRAME_SECONDS = 0.04;
/** Pixels. */
const CAPTION = 26;
const CAPTION_SIZE = 10;
const ACROSS = 4;

export interface Loop {
  frames: number;
  /** Frame `frames` would be frame 0 again. */
  draw(frame: number): Canvas;
}

/** All shots side by side. The longest plays once, and each other a whole number of times, sped or slowed to fit. */
export function drawLoop(shots: readonly Shot[], cameras: readonly Camera[]): Loop {
  const seconds = greatest(shots.map(({ take }) => take.duration));
  const frames = Math.max(1, Math.round(seconds / FRAME_SECONDS));
  const [{ width, height }] = cameras;
  const columns = Math.ceil(shots.length / Math.ceil(shots.length / Math.max(1, Math.floor(ACROSS / cameras.length))));
  const tileWidth = cameras.length * width;
  const draw = (frame: number): Canvas => {
    const canvas = new Canvas(columns * tileWidth, Math.ceil(shots.length / columns) * (height + CAPTION));
    for (const [index, shot] of shots.entries()) {
      const { duration } = shot.take;
      const repeats = duration && Math.round(seconds / duration);
      const [left, top] = [(index % columns) * tileWidth, Math.floor(index / columns) * (height + CAPTION)];
      for (const [view, picture] of render(
        shot,
        (duration * ((frame * repeats) % frames)) / frames,
        cameras,
      ).entries()) {
        canvas.paste(picture, [left + view * width, top]);
      }
      const size = Math.min(CAPTION_SIZE, (0.94 * tileWidth) / textWidth(shot.title, 1));
      write(canvas, shot.title, [left + (tileWidth - textWidth(shot.title, size)) / 2, top + height + 5], size, INK);
    }
    return canvas;
  };
  return { frames, draw };
}

import { type LearnOptions, type LearnResult, learn } from '../bake/library/learn.ts';
import { inFile } from '../support/error.ts';
import { convertedIfFbx } from './files/load-asset.ts';
import { type ReadBytes, sideFileReader } from './files/side-paths.ts';

/** Learns from a file on disk, reading it and its side files through `read`. */
export const learnFile = (path: string, read: ReadBytes, options: LearnOptions): Promise<LearnResult> =>
  inFile(path, async () => {
    const bytes = read(path);
    return learn((await convertedIfFbx(path, bytes))?.bytes ?? bytes, {
      ...options,
      readResource: sideFileReader(path, read),
    });
  });

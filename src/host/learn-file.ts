import { type LearnOptions, type LearnResult, learn } from '../bake/library/learn.ts';
import { inFile } from '../support/error.ts';
import { asMotion } from './files/load-asset.ts';
import { type ReadBytes, sideFileReader } from './files/side-paths.ts';

/** Learns from a file on disk, reading it and its side files through `read`. */
export const learnFile = (path: string, read: ReadBytes, options: LearnOptions): Promise<LearnResult> =>
  inFile(path, async () => {
    const { bytes, warnings } = await asMotion(path, read(path));
    const learned = await learn(bytes, { ...options, readResource: sideFileReader(path, read) });
    return { ...learned, warnings: [...warnings, ...learned.warnings] };
  });

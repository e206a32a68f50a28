// Another run's rename can land between a look at a path and the opening of it.
import fs, { renameSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fileHolds } from '../../src/host/files/atomic-write.ts';
import { currentStamp, readFile } from '../../src/host/files/read-file.ts';
import { scratchFolder } from '../support/cli.ts';

function replacedOnOpening(old: string, next: string): string {
  const folder = scratchFolder({ file: old, next });
  const { openSync } = fs;
  const restore = () => {
    fs.openSync = openSync;
    syncBuiltinESMExports();
  };
  onTestFinished(restore);
  fs.openSync = (...args) => {
    restore();
    renameSync(join(folder, 'next'), join(folder, 'file'));
    return openSync(...args);
  };
  syncBuiltinESMExports();
  return join(folder, 'file');
}

test.each(['new', 'much longer than before'])(
  'a file that is replaced by "%s" is read whole, with its stamp',
  (next) => {
    const path = replacedOnOpening('the old', next);
    const { bytes, stamp } = readFile(path);
    expect(Buffer.from(bytes).toString()).toBe(next);
    expect(stamp).toBe(currentStamp(path));
  },
);

test('a file that is replaced by a longer one does not hold the shorter content', () => {
  expect(fileHolds(replacedOnOpening('same', 'same and more'), [Buffer.from('same')])).toBe(false);
});

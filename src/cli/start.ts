// Runs the program's bundle from the bytecode that the build kept, which spares parsing and compiling it each time.
// Under another Node than the build's there is none, and the bundle is compiled as usual.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(__dirname, 'program.cjs');
const bytecode = join(__dirname, `program-${process.version}-${process.platform}-${process.arch}.bytecode`);

// The build leaves only ASCII in the bundle, and this is the quickest way to read that.
const script = new Script(readFileSync(filename, 'latin1'), {
  filename,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});
script.runInThisContext()(require, __filename);

/** For the build, which calls it after a bake, when all that a bake needs has been compiled. */
export const keepBytecode = (): void => writeFileSync(bytecode, script.createCachedData());

import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN, scratchFolder } from '../support/cli.ts';

const SPY = `
  const vm = require('node:vm');
  vm.Script = class extends vm.Script {
    constructor(...args) {
      super(...args);
      console.error('rejected:', this.cachedDataRejected);
    }
  };`;

test.each([
  ['starts from the bytecode that the build kept', [], false],
  ['runs all the same where V8 refuses that bytecode', ['--no-opt'], true],
])('the command %s', (_, flags, rejected) => {
  const cwd = scratchFolder({ 'spy.cjs': SPY });
  const run = spawnSync(process.execPath, [...flags, '-r', './spy.cjs', BIN, '--help'], { cwd, encoding: 'utf8' });
  expect(run.stderr).toBe(`rejected: ${rejected}\n`);
  expect(run.stdout).toContain('Usage: gaitbake');
});

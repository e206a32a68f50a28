// A process that bakes one clip into a file, with a fault on the way: node faulty-save INPUT OUTPUT CLIP [FAULT STEP]
// Each call that changes the disk is a step.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { loadAsset } from '../../src/host/files/load-asset.ts';
import { saveAsset } from '../../src/host/files/save-asset.ts';

const [input, output, name, fault, faultyStep] = process.argv.slice(2);
const NOBODY = 65534;
let step = 0;

for (const call of ['mkdirSync', 'writevSync', 'fsyncSync', 'renameSync']) {
  const real = fs[call];
  fs[call] = (...args) => {
    if (++step !== Number(faultyStep)) return real(...args);
    if (call === 'writevSync') real(args[0], [args[1][0].subarray(0, 5)]);
    if (fault === 'SIGKILL') process.kill(process.pid, fault);
    throw Object.assign(new Error(fault), { code: fault, syscall: call });
  };
}
syncBuiltinESMExports();
// Permissions do not bind root.
if (fault === 'unprivileged' && process.getuid() === 0) process.setuid(NOBODY);

try {
  const loaded = await loadAsset(input);
  const track = {
    joint: 0,
    path: 'scale',
    interpolation: 'STEP',
    times: new Float32Array(1),
    values: new Float32Array(3),
  };
  const chunks = await appendClips(loaded.asset, [{ name, tracks: [track], metadata: { format: 1 } }]);
  // With no note in the cache, which would be one more step, after the save is whole.
  saveAsset(loaded, chunks, { output, isRecorded: true });
} catch (error) {
  console.error(error.message);
  process.exitCode = error.name === 'GaitbakeError' ? 2 : 70;
}

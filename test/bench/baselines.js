// What gaitbake is measured against. Each runs as a process of its own, in plain JavaScript.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [task, input, output] = process.argv.slice(2);

if (task === 'copy') writeFileSync(output, readFileSync(input));
else if (task === 'decode') (await import('fast-png')).decode(readFileSync(input));
else {
  const { NodeIO } = await import('@gltf-transform/core');
  const io = new NodeIO();
  mkdirSync(output, { recursive: true });
  for (const name of readdirSync(input)) await io.write(join(output, name), await io.read(join(input, name)));
}

// Ten times the job against the job: a library's clips, a spine's joints, and a crowd of controllers.
// Each size runs in a process of its own, which gives its processor time and its peak memory.
import { execFileSync } from 'node:child_process';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { bake } from '../../dist/library/index.js';
import { Locomotion } from '../../dist/library/three.js';
import { dress } from '../../fixtures/characters/index.ts';
import { LEGLESS, legless } from '../../fixtures/characters/legless.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { formatTable } from '../../src/cli/output.ts';
import { range } from '../../src/math/scalar.ts';
import { load, way } from '../runtime/play.ts';

/** Each gets ready for a size, and gives the work to be measured. */
const JOBS = {
  async library(clips: number) {
    const person = await buildCharacter('mannequin');
    const { bytes } = await bake(person, { directions: range(clips, (i) => (360 * i) / clips) });
    return () => bake(person, { retarget: bytes });
  },
  async spine(links: number) {
    const { bytes } = await dress({ body: legless({ ...LEGLESS.snake, links }) });
    return () => bake(bytes, { gait: 'slither,idle,turn' });
  },
  async crowd(count: number) {
    const gltf = await load((await bake(await buildCharacter('mannequin'), { pack: 'npc' })).bytes);
    return () => {
      const crowd = range(count, () => new Locomotion({ ...gltf, scene: clone(gltf.scene) }));
      for (let frame = 0; frame < 300; frame++)
        for (const [i, one] of crowd.entries()) one.update(1 / 60, { velocity: way(frame + i, 2) });
    };
  },
};
const SIZES = { library: 20, spine: 24, crowd: 30 };

const [job, size] = process.argv.slice(2);
if (job) {
  const work = await JOBS[job](Number(size));
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify([user + system, process.resourceUsage().maxRSS]));
} else {
  const measure = (name: string, count: number): number[] =>
    JSON.parse(
      execFileSync(process.execPath, [...process.execArgv, process.argv[1], name, `${count}`], { encoding: 'utf8' }),
    );
  const rows = Object.entries(SIZES).map(([name, count]) => {
    const [small, large] = [count, 10 * count].map((each) => measure(name, each));
    return [name, `${10 * count} against ${count}`, ...large.map((value, i) => (value / small[i]).toFixed(1))];
  });
  console.log(formatTable([['job', 'size', 'time', 'memory'], ...rows], [2, 3]));
}

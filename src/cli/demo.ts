import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { bake } from '../bake/library/bake.ts';
import { readGround } from '../bake/read-ground.ts';
import { hillsJson } from '../characters/hills.ts';
import { buildCharacter, type CharacterName, CRAWLER_DEF } from '../characters/index.ts';
import { writeAtomically } from '../host/files/atomic-write.ts';
import { writePreview } from '../host/write-preview.ts';
import type { BakeOptions } from '../options/options.ts';
import { parseDef } from '../rig/formats/def.ts';
import { GaitbakeError } from '../support/error.ts';
import { counted, print, printable, printWarning } from './output.ts';

type Clips = NonNullable<BakeOptions['clips']>;

const forwards = (key: 'gait' | 'style', names: string[]): Clips =>
  Object.fromEntries(names.map((name) => [key === 'gait' ? `${name}_forward` : name, { [key]: name }]));

interface Part {
  clips: Clips;
  /** The clips on its contact sheet. */
  shown: string[];
  /** How it crosses the hills, and how far. Absent for what does not keep to the ground. */
  hills?: { reach: number; gait?: string };
}

const walker = (extras: Clips, reach: number): Part => ({
  clips: { '{name}': { gait: ['walk', 'run', 'idle', 'turn'], directions: 'all' }, ...extras },
  shown: ['walk_forward', 'run_forward', 'hills'],
  hills: { reach },
});
const mover = (...gaits: string[]): Clips => ({
  '{name}': { gait: [...gaits, 'idle', 'turn'], directions: 'forward' },
});

const CAST: Record<CharacterName, Part> = {
  mannequin: walker(forwards('style', ['sneak', 'march', 'heavy', 'limp', 'zombie']), 10),
  quadruped: walker(forwards('gait', ['trot', 'pace', 'gallop']), 6),
  crawler: walker(forwards('gait', ['ripple', 'wave']), 4),
  bird: { clips: mover('fly', 'walk', 'hop'), shown: ['fly_forward', 'walk_forward', 'hop_forward'] },
  fish: { clips: mover('swim'), shown: ['swim_forward', 'swim_turn_left'] },
  snake: { clips: mover('slither'), shown: ['slither_forward', 'hills'], hills: { reach: 3, gait: 'slither' } },
};

/** An S through the hills, in shares of a character's reach. */
const ROUTE = [
  [0, -0.3],
  [0.06, 0],
  [-0.04, 0.35],
  [0.04, 0.7],
];
const SHEET_SIZE = 180;
/** Marks a folder whose files the demo may replace. */
const MARKER = '.gaitbake-demo';

function claim(folder: string): void {
  const names = Object.keys(CAST).flatMap((name) => ['glb', 'html', 'png'].map((kind) => `${name}.${kind}`));
  const taken = [...names, 'hills.json', 'crawler.def'].map((name) => join(folder, name)).find(existsSync);
  if (taken && !existsSync(join(folder, MARKER))) {
    throw new GaitbakeError('the demo would overwrite it', 'Choose another folder.', { file: taken });
  }
  writeAtomically(join(folder, MARKER), []);
}

async function demo(folder: string): Promise<void> {
  claim(folder);
  const hills = Buffer.from(hillsJson());
  writeAtomically(join(folder, 'hills.json'), [hills]);
  writeAtomically(join(folder, 'crawler.def'), [Buffer.from(CRAWLER_DEF)]);
  const terrain = await readGround(hills);
  for (const name of Object.keys(CAST) as CharacterName[]) {
    const { clips, shown, hills: { reach = 0, ...way } = {} } = CAST[name];
    const file = (kind: string): string => join(folder, `${name}.${kind}`);
    const rig = name === 'crawler' ? parseDef(CRAWLER_DEF, { unit: 1 }).rig : undefined;
    const path = ROUTE.map(([x, z]) => [reach * x, reach * z] as const);
    const { bytes, report } = await bake(await buildCharacter(name), {
      rig,
      clips: reach ? { ...clips, hills: { ...way, terrain, path } } : clips,
    });
    writeAtomically(file('glb'), [bytes]);
    for (const warning of report.warnings) printWarning(warning, file('glb'));
    const settings = { rig, terrain: join(folder, 'hills.json') };
    const subjects = [{ path: file('glb'), name: `${name}.glb`, named: true, settings }];
    await writePreview(subjects, file('html'), {}, printWarning);
    // From the side, a fish and a snake hardly seem to bend.
    const view = name === 'fish' || name === 'snake' ? 'three-quarter' : 'side';
    await writePreview(subjects, file('png'), { clip: shown, view: [view], size: SHEET_SIZE }, printWarning);
    print(`${printable(file('glb'))}: ${counted(report.clips.length, 'clip')}, shown in ${name}.html and ${name}.png`);
  }
  print(`Open ${printable(join(folder, 'mannequin.html'))} in a browser.`);
}

export function define(command: Command): void {
  command
    .argument('[dir]', 'Where to write them', 'demo')
    .addHelpText('after', '\nExamples:\n  gaitbake demo\n  gaitbake demo ~/Desktop/gaits')
    .action(demo);
}

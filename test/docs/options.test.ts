// docs/options.md and docs/config.schema.json are made here. `npm run docs` writes them; `npm test` checks them.
import { toJsonSchema } from '@valibot/to-json-schema';
import { expect, test } from 'vitest';
import { CLIP, CONFIG } from '../../src/host/settings/config-schema.ts';
import { entriesOf, flagOf, GROUPS, OPTION_ROWS, OPTIONS, type OptionRow } from '../../src/options/option-table.ts';
import { ALL_GAIT_NAMES } from '../../src/plan/gait/gaits.ts';
import { PARAMETER_GROUPS, PARAMETERS } from '../../src/plan/gait/parameters.ts';
import { BUILT_IN_NAMES } from '../../src/plan/gait/styles.ts';

const INTRODUCTION = `# Options of \`bake\`

<!-- Made by \`npm run docs\` from src/options/option-table.ts and src/plan/gait/parameters.ts. -->

In a [settings file](batches.md#the-settings-file) and in [the library](library.md), an option is its flag in camel case:
\`--root-motion\` is \`rootMotion\`. Lengths are the file's world units, and left and right are the character's own.
Names take any letter case, and \`_\` for \`-\`. A list is written with commas, and repeating its flag adds to it.
`;

/** For each group of parameters, a look and the `--set` that gives it. */
const RECIPES = {
  Pace: ['Short, hurried steps', 'thighAmplitude=15,tempo=1.3'],
  'Legs and feet': ['A bow-legged cowboy', 'stanceWidth=0.2,toeOut=25,crouch=15'],
  Hips: ['A catwalk', 'twistAmplitude=12,pelvisRoll=9,sway=0.04'],
  Trunk: ['An old man', 'stoop=30,chestTwist=0.3'],
  Head: ['Eyes on the ground', 'headPitch=30,headNod=3'],
  Arms: ['A power walk', 'elbowBend=90,armAmplitude=35,fingerCurl=80'],
  'Left arm': [
    'A hand on the hip',
    'leftArmSwing=0,leftArmRaise=-28,leftArmSpread=35,leftArmTwist=70,leftElbowBend=85',
  ],
  'Right arm': ['A lantern held out', 'rightArmSwing=0,rightArmRaise=45,rightElbowBend=50,rightFingerCurl=55'],
  'Tail, ears and wings': ['A happy dog', 'tailSwing=35,tailDroop=-30,followThrough=1.5'],
  'Swimming, flying and slithering': ['A dragon that labours', 'wingStroke=1.3,bodyBob=2,wingTuck=70'],
  'Other directions and turns': ['Cautious steps back and aside', 'backwardStrideScale=0.5,lateralAmplitude=5'],
};

const FILES = `## Style files

\`\`\`json
{ "format": 1, "name": "tired", "extends": "heavy", "set": { "armAmplitude": 5 }, "scale": { "tempo": 0.8 } }
\`\`\`

\`extends\` names a built-in style to start from, \`set\` replaces [parameters](#parameters), and \`scale\` multiplies the
gait's own. Every key is optional. \`name\` fills \`{style}\` in clip names, and defaults to the file's. Format 2 adds
[what \`learn\` saves](manner.md#the-style-file).

## Path files

\`\`\`json
{ "format": 2, "points": [[0, 0], [0.25, 2.5], { "x": -1.5, "z": 4.75, "wait": 2 }] }
\`\`\`

Points are in world space: \`[x, z]\`, \`[x, y, z]\` or \`{ "x": …, "z": … }\`. The list may also stand alone. In CSV, a line
holds x and z; with more columns, a heading must name those two. Spreadsheets' separators and decimal commas are read.
A first line of \`0,1\` gets a warning, since pandas writes that heading: it is a point unless numbers below it end in \`.0\`.

A point that is an object, or a line under a heading, may have a [\`speed\`, \`gait\` and \`wait\`](ground.md#timed-paths); an
empty cell or \`null\` is none. \`y\`, \`id\`, \`index\`, \`name\`, \`label\`, \`note\`, \`remark\` and \`comment\` are passed over, and any
other key or column is a warning. Format 1 is read too. Write 2 in a timed file, so that release 1.0.0 refuses it and
does not ignore the timing.
`;

function table(heading: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
  return `${line(heading)}|${'---|'.repeat(heading.length)}\n${rows.map(line).join('')}`;
}

function optionRow([key, { short, kind, help, fallback = '' }]: [string, OptionRow]): string[] {
  const usage = [short && `-${short},`, flagOf(key), kind.placeholder].filter(Boolean).join(' ');
  return [`\`${usage}\``, help, fallback];
}

test('the option reference is current', async () => {
  const groups = Object.entries(GROUPS).map(([group, title]) => {
    const rows = OPTION_ROWS.filter(([, row]) => row.group === group).map(optionRow);
    const note = group === 'run' ? 'These are flags only; see [Batches and CI](batches.md).\n\n' : '';
    return `## ${title}\n\n${note}${table(['Flag', 'Meaning', 'Default'], rows)}`;
  });
  const parameters = Object.entries(PARAMETER_GROUPS).map(([title, group]) => {
    const rows = Object.entries(group).map(([key, { description, value, min, max, unit }]) => [
      `\`${key}\``,
      description,
      String(value),
      `${min} to ${max} ${unit}`.trim(),
    ]);
    const [look, recipe] = RECIPES[title];
    expect(Object.keys(group)).toEqual(expect.arrayContaining(recipe.match(/[a-z]+/gi)));
    return `### ${title}\n\n${look}: \`--set ${recipe}\`\n\n${table(['Key', 'Meaning', 'Default', 'Range'], rows)}`;
  });
  const note = 'For `--set KEY=VALUE` and for styles. The defaults are those of a natural walk on two legs.';
  const page = [INTRODUCTION, ...groups, `## Parameters\n\n${note}\n`, ...parameters, FILES].join('\n');
  await expect(page).toMatchFileSnapshot('../../docs/options.md');
});

test('the JSON Schema of the settings is current', async () => {
  const schema = toJsonSchema(CONFIG, {
    typeMode: 'output',
    ignoreActions: ['finite'],
    definitions: { ...entriesOf(() => true), clip: CLIP },
  });
  const text = JSON.stringify({ title: 'gaitbake.config.json', ...schema }, null, 2);
  await expect(`${text}\n`).toMatchFileSnapshot('../../docs/config.schema.json');
});

// The table spells these out, so that help and cached runs need not load the solvers.
test('help names every gait and style', () => {
  expect(
    OPTIONS.gait.help
      .replace(/or auto .*/, 'auto')
      .split(', ')
      .sort(),
  ).toEqual([...ALL_GAIT_NAMES].sort());
  expect(OPTIONS.style.help.split(', ')).toEqual(expect.arrayContaining([...BUILT_IN_NAMES]));
});

test('each parameter is in one group', () => {
  expect(Object.values(PARAMETER_GROUPS).flatMap(Object.keys).sort()).toEqual(Object.keys(PARAMETERS).sort());
});

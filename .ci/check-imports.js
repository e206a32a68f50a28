// Checks the rules of docs/architecture.md that the compiler cannot: imports go down the layers and never round
// in a circle, Node's modules stay in the top two layers, and nothing uses Math.pow, whose last bits vary by version.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const LAYERS = [
  ['math', 'styles'],
  ['support'],
  ['core'],
  ['gltf', 'bvh', 'terrain', 'body', 'characters'],
  ['rig', 'metrics'],
  ['plan', 'audit'],
  ['pose'],
  ['solve'],
  ['keys', 'options'],
  ['source', 'graph'],
  ['request', 'export', 'runtime'],
  ['bake', 'diff'],
  ['preview'],
  ['host', 'index.ts'],
  ['cli'],
];
const MAY_USE_NODE = ['host', 'cli'];

const folderOf = (path) => path.split('/')[0];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));

/** By file, the source files that it imports, for types or for values. */
const imports = new Map();

function faultsOf(file) {
  imports.set(file, []);
  const code = readFileSync(`src/${file}`, 'utf8').replace(/\/\*\*[\s\S]*?\*\/|^\s*\/\/.*/gm, '');
  const faults = [];
  if (layerOf(file) < 0) faults.push('is in no layer');
  if (/Math\.pow|\s\*\*=?\s/.test(code)) faults.push('uses Math.pow or **');
  for (const [, name] of code.matchAll(/(?:from|import)\s*\(?'([^']+)'/g)) {
    if (name.startsWith('node:') && !MAY_USE_NODE.includes(folderOf(file))) faults.push(`imports ${name}`);
    if (!name.startsWith('.')) continue;
    const target = posix.join(posix.dirname(file), name);
    imports.get(file).push(target);
    if (target === '../package.json' || folderOf(target) === folderOf(file)) continue;
    if (layerOf(target) < 0 || layerOf(target) >= layerOf(file))
      faults.push(`imports ${target}, which is not below it`);
  }
  return faults.map((fault) => `src/${file} ${fault}`);
}

const searched = new Set();

function circlesFrom(file, path = []) {
  if (path.includes(file)) return [`import circle: ${[...path.slice(path.indexOf(file)), file].join(' > ')}`];
  if (searched.has(file)) return [];
  searched.add(file);
  return (imports.get(file) ?? []).flatMap((target) => circlesFrom(target, [...path, file]));
}

const files = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
const faults = files.flatMap((file) => faultsOf(file.replaceAll('\\', '/')));
faults.push(...[...imports.keys()].flatMap((file) => circlesFrom(file)));
console.log(faults.join('\n') || `Imports go down in all ${files.length} source files.`);
process.exitCode = faults.length ? 1 : 0;

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const read = (path) => readFileSync(path, 'utf8');
const bundledPackages = new Set();

// Most bakes use none of the cast, so each style stays a string until it is read.
const lazyStyles = {
  name: 'lazy-styles',
  setup: ({ onLoad }) =>
    onLoad({ filter: /src[\\/]styles[\\/]\w+\.json$/ }, ({ path }) => {
      const text = JSON.stringify(JSON.stringify(JSON.parse(read(path)).learned));
      return { contents: `export default { get learned() { return JSON.parse(${text}); } };`, loader: 'js' };
    }),
};

async function bundle(options) {
  const result = await build({
    bundle: true,
    format: 'esm',
    target: 'es2023',
    mainFields: ['module', 'main'],
    // Names stay, so that a stack trace in a bug report can be read.
    minifySyntax: true,
    minifyWhitespace: true,
    legalComments: 'none',
    metafile: true,
    ...options,
    plugins: [lazyStyles, ...(options.plugins ?? [])],
  });
  for (const input of Object.values(result.metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs))) {
    const folder = input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
    if (folder) bundledPackages.add(folder);
  }
  return result;
}

/** Keys the cache. The version would not do: installs from git change without it. */
function buildId() {
  const sources = readdirSync('src', { recursive: true }).map((name) => `src/${name}`);
  const files = [...sources.sort(), 'package.json', 'package-lock.json'];
  const hash = createHash('sha256');
  for (const path of files) if (existsSync(path) && statSync(path).isFile()) hash.update(readFileSync(path));
  return hash.digest('hex');
}

/** Code under other terms than its package's, by the source file that starts with its notice. */
const INNER_NOTICES = {
  'jpeg-js': ['lib/decoder.js', 'lib/encoder.js'],
  pako: ['lib/zlib/inflate.js'],
};

/** The first comment in a file that claims a copyright. */
function noticeIn(path) {
  const comments = read(path).match(/\/\*[\s\S]*?\*\/|(?:^\/\/.*\r?\n)+/gm) ?? [];
  const notice = comments.find((comment) => /copyright|\(C\)/i.test(comment));
  if (!notice) throw new Error(`${path} has lost its licence notice.`);
  return notice.trim();
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (!files.length) throw new Error(`${name} is bundled, but has no licence file to ship with it.`);
  const inner = (INNER_NOTICES[name] ?? []).map((file) => `In its ${file}:\n\n${noticeIn(`${folder}/${file}`)}`);
  return [`${name} ${version} (${license})`, ...files.map((file) => read(`${folder}/${file}`).trim()), ...inner].join(
    '\n\n',
  );
}

// These find their WebAssembly or worker files beside their own source, so they are installed instead of bundled.
const external = ['draco3dgltf', 'geotiff', 'piscina'];
// Its quantiser comes from code whose terms are not plainly MIT's (see docs/contributing.md), so we ship no copy.
external.push('gifenc');

// Large libraries that few runs need are files of their own, so that the others do not have to read them.
const seldom = [
  '@gltf-transform/core',
  '@gltf-transform/extensions',
  'fast-png',
  'jpeg-js',
  'meshoptimizer/decoder',
  'pako',
  'papaparse',
  'picomatch',
  'three',
  'three-mesh-bvh',
  'tinyglobby',
  'zstddec',
];
const fileOf = (library) => `${library.replace('@', '').replace('/', '-')}.cjs`;
const apart = {
  name: 'apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
      kind !== 'entry-point' && seldom.includes(path) ? { path: `./${fileOf(path)}`, external: true } : undefined,
    ),
};
// commander loads this, and Node's network code with it, for subcommands that are programs of their own. We have none.
const noSpawning = {
  name: 'no-spawning',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules[\\/]commander[\\/]/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};
// These fill tables as they load, and a plain bake calls neither. So they load on the first call.
const DEFERRED = {
  'jsonc-parser': ['applyEdits', 'modify', 'parse', 'printParseErrorCode', 'stripComments'],
  '@exodus/bytes/encoding-lite.js': ['legacyHookDecode'],
};
const deferred = {
  name: 'deferred',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^.]/ }, ({ path, namespace }) =>
      path in DEFERRED && namespace === 'file' ? { path, namespace: 'deferred' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'deferred' }, ({ path }) => {
      const forward = (name) => `export const ${name} = (...args) => require('${path}').${name}(...args);`;
      return { contents: DEFERRED[path].map(forward).join('\n'), resolveDir: '.' };
    });
  },
};
// CommonJS, which Node starts sooner than modules.
const forCommand = {
  format: 'cjs',
  platform: 'node',
  external,
  plugins: [apart, deferred, noSpawning],
  supported: { 'dynamic-import': false },
  define: { BUILD_ID: JSON.stringify(buildId()), 'import.meta.url': 'bundleUrl' },
  banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
};

rmSync('dist', { recursive: true, force: true });
for (const library of seldom)
  await bundle({ ...forCommand, entryPoints: [library], outfile: `dist/${fileOf(library)}` });
await bundle({ ...forCommand, entryPoints: ['src/cli/program.ts'], outfile: 'dist/program.cjs' });
// As start.ts takes it: one function, in ASCII, which V8 need not decode or copy. esbuild escapes all but regular expressions.
const program = read('dist/program.cjs')
  .replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
  // esbuild names each module's top level after its file, and V8 would make a hidden class for each name.
  .replace(/__esm\(\{"[^"]+"\(/g, '__esm({load(');
writeFileSync('dist/program.cjs', `(function (module, exports, require, __filename) {${program}\n})`);
await bundle({
  format: 'cjs',
  platform: 'node',
  entryPoints: ['src/cli/start.ts'],
  outfile: 'dist/start.cjs',
  define: { PROGRAM_ID: `"${createHash('sha256').update(program).digest('hex').slice(0, 16)}"` },
});
await bundle({
  entryPoints: { index: 'src/index.ts', 'no-draco': 'src/gltf/no-draco.ts' },
  outdir: 'dist/library',
  splitting: true,
  platform: 'neutral',
  // Its build for browsers, which asks for none of Node's streams.
  alias: { papaparse: 'papaparse/papaparse.min.js' },
  // glTF-Transform imports these for its NodeIO, which we do not use and the bundle leaves out.
  external: [...external, 'node:fs', 'node:path'],
});
// The controller shares the game's own three.js, its math classes included.
const gamesThree = {
  name: 'games-three',
  setup: ({ onResolve }) => onResolve({ filter: /^three(\/|$)/ }, () => ({ path: 'three', external: true })),
};
await bundle({ entryPoints: ['src/runtime/index.ts'], outfile: 'dist/library/three.js', plugins: [gamesThree] });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json'], {
  stdio: 'inherit',
});
// No public type mentions three's classes, but files that declare public types import them. Users need not.
// They are `any`, since a declaration may take one apart in its parameters.
const threeClasses = read('src/math/three.ts').matchAll(/^export \{ (\w+) \}/gm);
writeFileSync(
  'dist/types/math/three.d.ts',
  [...threeClasses].map(([, name]) => `export type ${name} = any;\n`).join(''),
);
// The parts of an HTML preview. They are copied into every page, so they keep their licence notices.
await bundle({
  entryPoints: ['main.ts', 'style.css', 'page.html'].map((name) => `src/preview/viewer/${name}`),
  outdir: 'dist/viewer',
  loader: { '.html': 'copy' },
  minify: true,
  legalComments: 'eof',
});
for (const decoder of [
  'draco/gltf/draco_wasm_wrapper.js',
  'draco/gltf/draco_decoder.wasm',
  'basis/basis_transcoder.js',
  'basis/basis_transcoder.wasm',
]) {
  copyFileSync(`node_modules/three/examples/jsm/libs/${decoder}`, `dist/viewer/${basename(decoder)}`);
}
mkdirSync('dist/styles');
for (const name of readdirSync('src/styles').filter((file) => !file.endsWith('.ts')))
  copyFileSync(`src/styles/${name}`, `dist/styles/${name}`);
// three carries those two decoders without their licence, whose text TypeScript's package has.
const decoders =
  'Draco (The Draco Authors) and Basis Universal (Binomial LLC), in viewer/, and the decoder of jpeg-js (Apache-2.0)';
const licences = [
  ...[...bundledPackages].sort().map(licenceOf),
  read('src/styles/CREDITS.md').trim(),
  `${decoders}\n\n${read('node_modules/typescript/LICENSE')}`,
];
writeFileSync('dist/LICENSES.txt', licences.join(`\n\n${'-'.repeat(80)}\n\n`));

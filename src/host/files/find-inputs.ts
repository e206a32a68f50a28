import { dirname, join, relative, resolve, sep } from 'node:path';
import { GaitbakeError } from '../../support/error.ts';
import { ASSET_NAME, FBX_NAME, isAbsent, isFolder, isInside, realPath, statsOf } from './paths.ts';
import { remedyForAbsent } from './read-file.ts';

export interface Input {
  /** Absolute. */
  path: string;
  /** From the deepest folder that holds all the arguments, with forward slashes: its place in an output folder. */
  name: string;
  /** Whether it was named by itself, rather than found by a folder or a glob. */
  named: boolean;
}

interface Found {
  root: string;
  /** From `root`. Absent for a file that was named by itself. */
  pattern?: string;
  paths: string[];
}

const asGlob = (argument: string): string => argument.replaceAll(sep, '/');

/** The folder and the pattern that a folder or a glob stands for. Undefined for a file's path. */
export function patternOf(argument: string): { root: string; pattern: string } | undefined {
  if (isFolder(argument)) return { root: resolve(argument), pattern: '**/*' };
  if (statsOf(argument) || !/[*?[{]/.test(argument)) return undefined;
  const segments = asGlob(argument).split('/');
  // Real folders may have brackets in their names, so the glob starts where the folders stop existing.
  // From the end, since the start of a network path, //server/share, is no folder.
  const depth = Math.max(
    0,
    segments.findLastIndex((_, at) => at > 0 && isFolder(`${segments.slice(0, at).join('/')}/`)),
  );
  const root = resolve(depth ? `${segments.slice(0, depth).join('/')}/` : '.');
  return { root, pattern: segments.slice(depth).join('/') };
}

/** The files that match a pattern and have a `wanted` name, in a fixed order. Paths are absolute. */
export async function filesMatching(root: string, pattern: string, wanted: RegExp): Promise<string[]> {
  const { globSync } = await import('tinyglobby');
  const matches = globSync(pattern, { cwd: root, ignore: '**/node_modules/**', caseSensitiveMatch: false });
  return matches.flatMap((match) => (wanted.test(match) ? resolve(root, match) : [])).sort();
}

async function search(root: string, pattern: string, outDir?: string): Promise<Found> {
  const outputs = outDir && !isInside(realPath(outDir), realPath(root)) ? realPath(outDir) : undefined;
  // An FBX beside a glTF is usually its source, so only a glob that asks for FBX finds any.
  const paths = await filesMatching(root, pattern, FBX_NAME.test(pattern) ? FBX_NAME : ASSET_NAME);
  return { root, pattern, paths: paths.filter((path) => !outputs || !isInside(outputs, realPath(path))) };
}

async function expand(argument: string, outDir?: string): Promise<Found> {
  // As a path it would mean the working folder, and all in it would be baked in place.
  if (!argument) throw new GaitbakeError('an argument is empty', 'Check for a shell variable that is not set.');
  const wanted = patternOf(argument);
  const path = resolve(argument);
  return wanted ? search(wanted.root, wanted.pattern, outDir) : { root: dirname(path), paths: [path] };
}

async function excluder(globs: string[]): Promise<(path: string) => boolean> {
  if (!globs.length) return () => false;
  const { default: picomatch } = await import('picomatch');
  const widened = globs.map((glob) => asGlob(glob).replace(/^!|\/$/g, '')).flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(widened, { nocase: true, dot: true });
  return (path) => matches(asGlob(path)) || matches(asGlob(relative('.', path)));
}

interface SearchOptions {
  outDir?: string;
  mayBeEmpty?: boolean;
}

/** What each argument finds, and the deepest folder that holds them all. */
async function expandAll(
  args: readonly string[],
  { outDir, mayBeEmpty }: SearchOptions,
): Promise<{ groups: Found[]; common: string; isExcluded: (path: string) => boolean }> {
  const isExclusion = (argument: string): boolean => argument.startsWith('!') && !statsOf(argument);
  const isExcluded = await excluder(args.filter(isExclusion));
  const groups: Found[] = [];
  for (const argument of args.filter((argument) => !isExclusion(argument))) {
    const found = await expand(argument, outDir);
    // Part of a path or of a list that the shell split at a space: the rest of the line is not what was meant either.
    if (!found.pattern && args.length > 1 && !ASSET_NAME.test(argument) && !statsOf(argument)) {
      const remedy = `${remedyForAbsent(argument)} A path with spaces needs quotes, and a list commas.`;
      throw new GaitbakeError('it does not exist', remedy, { file: argument });
    }
    if (!found.paths.length && !mayBeEmpty) {
      if (FBX_NAME.test(argument))
        throw new GaitbakeError('no .fbx file is there', 'Check the path.', { file: argument });
      const remedy = "Check the path. FBX files are found by a glob that ends in .fbx, such as 'art/**/*.fbx'.";
      throw new GaitbakeError('no .glb, .gltf or .vrm file is there', remedy, { file: argument });
    }
    groups.push(found);
  }
  if (!groups.length) throw new GaitbakeError('every argument leaves files out', 'Name a file or a folder as well.');
  let common = groups[0].root;
  for (const { root } of groups) while (!isInside(common, root) && dirname(common) !== common) common = dirname(common);
  return { groups, common, isExcluded };
}

const nameIn = (folder: string, path: string): string => asGlob(relative(folder, path)).replace(/^[a-z]:\//i, '');

/**
 * The files that files, folders and globs stand for, in a fixed order; `!glob` leaves some out. Hidden folders,
 * node_modules and `outDir` are not searched. Unless `mayBeEmpty`, an argument that finds nothing is an error.
 */
export async function findInputs(args: readonly string[], options: SearchOptions = {}): Promise<Input[]> {
  const { groups, common, isExcluded } = await expandAll(args, options);
  // In place, a file that is reached twice, or through a link, must not be written by two workers.
  const inputs = new Map<string, Input>();
  for (const { paths, pattern } of groups) {
    for (const path of paths.filter((path) => !isExcluded(path))) {
      const identity = options.outDir ? path : realPath(path);
      const named = !pattern;
      if (named || !inputs.has(identity)) inputs.set(identity, { path, name: nameIn(common, path), named });
    }
  }
  return [...inputs.values()];
}

/**
 * The files in `outDir` that the arguments would have put there, had their inputs been there still. None where the
 * folder holds inputs as well, since its other files may then be someone's originals.
 */
export async function findWithoutInputs(
  args: readonly string[],
  outDir: string,
): Promise<{ path: string; name: string; input: string }[]> {
  const { groups, common, isExcluded } = await expandAll(args, { outDir, mayBeEmpty: true });
  const outputs = realPath(outDir);
  if (groups.some(({ root }) => isInside(outputs, realPath(root)))) return [];
  const inputs = new Set(groups.flatMap(({ paths }) => paths.map(realPath)));
  const found = new Set<string>();
  for (const { root, pattern } of groups) {
    const mirror = join(outDir, nameIn(common, root));
    if (pattern && isFolder(mirror)) for (const path of (await search(mirror, pattern)).paths) found.add(path);
  }
  return [...found]
    .map((path) => ({ path, name: nameIn(outDir, path), input: join(common, nameIn(outDir, path)) }))
    .filter(({ input }) => !isExcluded(input) && isAbsent(input))
    .filter(({ path }) => isInside(outputs, realPath(path)) && !inputs.has(realPath(path)));
}

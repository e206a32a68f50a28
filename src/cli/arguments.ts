/** Two hyphens, or the dash that a word processor makes of them, and a name. */
const LONG_FLAG = /^(?:--|[–—])([a-z][\w-]+)(?==|$)/i;
const ENDS_OPEN = /,$|^[^-].*=$/;

/**
 * The arguments as they were meant. Flag names take any letter case and `_` for `-`, and a value that the shell
 * split at the spaces round a comma or an equals sign (`--directions left, right`, `--set sway = 0`) is one again.
 */
export function tidyArguments(typed: readonly string[]): string[] {
  const args: string[] = [];
  let afterValue = false;
  for (const [index, word] of typed.entries()) {
    if (word === '--') return [...args, ...typed.slice(index)];
    const last = args.at(-1) ?? '';
    if (LONG_FLAG.test(word)) {
      args.push(word.replace(LONG_FLAG, (_, name: string) => `--${name.toLowerCase().replaceAll('_', '-')}`));
      afterValue = word.includes('=');
    } else if (afterValue && !/^-[a-z]/i.test(word) && (ENDS_OPEN.test(last) || /^[,=]/.test(word))) {
      args[args.length - 1] += word;
    } else {
      afterValue = LONG_FLAG.test(last) && !last.includes('=');
      args.push(word);
    }
  }
  return args;
}

import { stripVTControlCharacters, styleText } from 'node:util';
import { explain } from '../host/explain.ts';

/** Exit statuses, as diff(1) has them. A thrown error is `failed`. */
export const EXIT = { fine: 0, different: 1, failed: 2 } as const;

const REPORT_FORMAT = 1;
const MOST_LISTED = 8;

type Colour = 'red' | 'green' | 'yellow' | 'bold' | 'dim';

const opened = new Set<NodeJS.WriteStream>();

/** Readies a stream for writing. Node takes a while to make one, and most runs need no standard error. */
export function open(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  if (opened.has(stream)) return stream;
  opened.add(stream);
  return stream.once('error', (error: NodeJS.ErrnoException) => {
    // Losing the report is no reason to stop baking, and no failure if its reader, such as `head`, has seen enough.
    stream.on('error', () => {});
    if (error.code === 'EPIPE') return;
    process.on('exit', () => {
      process.exitCode = EXIT.failed;
    });
  });
}

export async function flushOutput(): Promise<void> {
  for (const stream of opened) if (stream.writableLength) await new Promise((flushed) => stream.write('', flushed));
}

/** Failing outweighs differing. */
export function setExitStatus({ failed, different }: { failed: boolean; different: boolean }): void {
  process.exitCode = failed ? EXIT.failed : different ? EXIT.different : EXIT.fine;
}

/** Colours text for a terminal. It stays plain in a pipe, and under `NO_COLOR`. */
export function paint(colour: Colour, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(colour, text, { validateStream: false }) : text;
}

/** Spells out control characters, so that a name from a file cannot move the cursor or forge a line. */
export function printable(text: string): string {
  const spell = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, spell);
}

/** A result, on standard output. Pass names from files through `printable` first. */
export function print(text = ''): void {
  process.stdout.write(`${text}\n`);
}

/** The whole result as one JSON document. */
export function printJson(report: object): void {
  print(JSON.stringify({ format: REPORT_FORMAT, ...report }, null, 2));
}

function printAside(label: string, message: string, file?: string): void {
  const lines = message.split('\n').map(printable);
  open(process.stderr).write(`${label}${file ? `${printable(file)}: ` : ''}${lines.join('\n  ')}\n`);
}

/** Progress or advice, on standard error. */
export function printNotice(message: string, file?: string): void {
  printAside('', message, file);
}

export function printWarning(message: string, file?: string): void {
  printAside(paint('yellow', 'warning: ', process.stderr), message, file);
}

export function printFailure(message: string): void {
  printAside(paint('red', 'error: ', process.stderr), message);
}

export const printError = (error: unknown): void => printFailure(explain(error));

/** Lines up rows in columns; those listed in `rightAligned` are for figures. Cells may be painted. */
export function formatTable(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string {
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const pad = (cell: string, column: number): string => {
    const gap = ' '.repeat(widths[column] - widthOf(cell));
    return rightAligned.includes(column) ? gap + cell : cell + gap;
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** Sets lines in under a heading. */
export const indented = (text: string): string => text.replace(/^/gm, '  ');

/** A list of names, cut short where a person would stop reading. */
export function listed(names: readonly string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return names.slice(0, MOST_LISTED).join(', ') + more;
}

/** "1 clip", "4 clips". */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

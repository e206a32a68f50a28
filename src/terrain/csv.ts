import { min, sum } from '../math/scalar.ts';
import { checkCommas, countsFrom, isNumber, type Row, rowsOf, spelt } from '../support/csv.ts';
import { GaitbakeError } from '../support/error.ts';
import { checkGridSize, type Grid } from './grid.ts';
import { checkNotPoints, listsPoints } from './point-list.ts';

/** From this length, a row is unlikely to count up by chance. */
const LONG_ROW = 8;

const countsUp = (cells: string[]): boolean => countsFrom(0, cells) || countsFrom(1, cells);

/** A first row of 0, 1, 2… is a ramp where the next rows carry on from it, and a header where they do not. */
function numbersColumns([first, second, third]: string[][]): boolean {
  if (!third || !countsUp(first)) return false;
  const gap = (a: string[], b: string[]): number =>
    sum(a.map((cell, at) => Math.abs(+spelt(cell) - +spelt(b[at] ?? ''))));
  const standsOut = first.length >= LONG_ROW || second.every((cell) => /[.,]/.test(cell));
  return standsOut && gap(first, second) > 2 * gap(second, third);
}

/** The lines that hold heights, and how many cells before the heights are empty or label the row. */
function findTable(lines: Row[]): { body: Row[]; margin: number } {
  const hasHeights = (line: Row): boolean => line.cells().some(isNumber);
  const body = lines.slice(Math.max(lines.findIndex(hasHeights), 0), lines.findLastIndex(hasHeights) + 1);
  if (body.length < 2) return { body, margin: 0 };
  const [first, second] = body.slice(0, 2).map((line) => line.cells());
  const heading = lines[lines.indexOf(body[0]) - 1];
  const names = heading ? heading.cells() : [];
  if (/^x,(y,z|z,y|[yz],height)$/i.test(names.join())) throw listsPoints();
  const indent = body.every(({ text }) => /^[\s"]*[,;|]|^\t/.test(text))
    ? min(body.map((line) => line.cells().findIndex(Boolean)))
    : 0;
  // pandas and R label the rows under an empty corner, and number the columns unless they have names.
  if (first[indent] === '' && countsUp(first.slice(indent + 1))) return { body: body.slice(1), margin: indent + 1 };
  const isLabelled = names.length === second.length && names[indent] === '';
  return {
    body: numbersColumns(body.slice(0, 3).map((line) => line.cells())) ? body.slice(1) : body,
    margin: isLabelled ? indent + 1 : indent,
  };
}

/** Reads a row of heights from each line, as spreadsheets, NumPy and pandas write them. */
export function readCsvGrid(text: string): Grid {
  const lines = rowsOf(text);
  const { body, margin } = findTable(lines);
  if (!body.length) throw new GaitbakeError('the file holds no heights', 'Write one row of heights to a line.');
  const rowOf = (line: Row): string[] => line.cells().slice(margin);
  const columns = rowOf(body[0]).length;
  if (columns < 2 || (body.length < 2 && !rowOf(body[0]).every(isNumber))) {
    throw new GaitbakeError(
      `line ${body[0].number} is not a row of heights, and the file does not start as JSON does`,
      'Write one row of heights to a line, with commas between them.',
    );
  }
  checkGridSize(columns, body.length);
  const samples = new Float32Array(columns * body.length);
  const withCommas: Row[] = [];
  body.forEach((line, row) => {
    const cells = rowOf(line);
    if (cells.some((cell) => cell.includes(','))) withCommas.push(line);
    cells.forEach((cell, column) => {
      const height = Math.fround(Number(spelt(cell)));
      samples[row * columns + column] = height;
      if (isNumber(cell) ? Number.isFinite(height) : /^nan$/i.test(cell)) return;
      throw new GaitbakeError(
        `line ${line.number}, cell ${margin + column + 1} is ${cell ? `"${cell.slice(0, 40)}"` : 'empty'}`,
        'Give a plain number, or NaN for a hole.',
      );
    });
    if (cells.length === columns) return;
    throw new GaitbakeError(
      `line ${line.number} has ${cells.length} heights, but line ${body[0].number} has ${columns}`,
      'Give every row the same length.',
    );
  });
  checkCommas(withCommas, (line) => line.cells());
  return checkNotPoints({ columns, rows: body.length, samples });
}

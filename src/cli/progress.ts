// A progress library would own the terminal's cursor and redraw on a timer, which a synchronous bake never lets run.
import { open } from './output.ts';

const BAR_WIDTH = 24;
const ERASE_LINE = '\r\x1b[2K';

interface Progress {
  /** Counts one more as done. `report` prints its lines, which stay above the bar. */
  advance: (report: () => void) => void;
  end: () => void;
}

/** A bar on standard error, for more than one file on a terminal. A log gets only the lines of `report`. */
export function startProgress(total: number, stream = total > 1 ? open(process.stderr) : undefined): Progress {
  const terminal = stream?.isTTY && process.env.TERM !== 'dumb' ? stream : undefined;
  let done = 0;
  const erase = (): void => {
    terminal?.write(ERASE_LINE);
  };
  const draw = (): void => {
    const filled = Math.round((BAR_WIDTH * done) / total);
    terminal?.write(`${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${done}/${total}`);
  };
  draw();
  return {
    advance(report) {
      done++;
      erase();
      report();
      draw();
    },
    end: erase,
  };
}

import { wrap } from '../../math/scalar.ts';
import { memoize } from '../../support/memoize.ts';
import type { PageClip } from '../page/data.ts';
import { byId, element, pressOnly } from './dom.ts';
import { type Mode, THREE_QUARTER } from './mode.ts';
import type { Stage } from './stage.ts';
import type { Transport } from './transport.ts';

/** A list that is longer than this has a filter. */
const SHORT_LIST = 10;

/** The clip of one name in each file, where the file has it. */
interface Row {
  first: PageClip;
  clips: (PageClip | undefined)[];
}

const headingOf = ({ first: { gait, move } }: Row): string | undefined => (gait === 'fall' ? 'jump' : (move ?? gait));

/** A name that one file uses twice has two rows. */
function rowsOf(stages: readonly Stage[]): Row[] {
  const byName = new Map<string, Row[]>();
  for (const [file, { data }] of stages.entries()) {
    for (const clip of data.clips) {
      const rows = memoize(byName, clip.name, () => []);
      if (rows.every(({ clips }) => clips[file])) rows.push({ first: clip, clips: [] });
      (rows.find(({ clips }) => !clips[file]) as Row).clips[file] = clip;
    }
  }
  return [...byName.values()].flat();
}

/** The list is one stop for the Tab key. Arrows go through the clips that the filter has left. */
function connectList(buttons: readonly HTMLElement[]): void {
  const filter = byId<HTMLInputElement>('filter');
  const shown = (): HTMLElement[] => buttons.filter(({ hidden }) => !hidden);
  const choose = (button?: HTMLElement): void => {
    button?.focus();
    button?.click();
  };
  filter.hidden = buttons.length <= SHORT_LIST;
  filter.oninput = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const button of buttons) button.hidden = !words.every((word) => button.title.toLowerCase().includes(word));
    byId('no-match').textContent = shown().length ? '' : `No clip matches “${filter.value.trim()}”.`;
  };
  filter.onkeydown = (event) => {
    if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    choose(shown()[0]);
  };
  byId('clips').onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    choose(shown()[wrap(shown().indexOf(event.target as HTMLElement) + step, shown().length)]);
  };
}

/** Plays the files' clips, which are listed under a heading for each gait and each kind of move. */
export function clipsMode(stages: readonly Stage[], transport: Transport): Mode {
  const rows = rowsOf(stages);
  const headings = [...new Set(rows.map(headingOf))].sort((a, b) => Number(!a) - Number(!b));
  const buttons: HTMLElement[] = [];
  let chosen: Row | undefined;
  const enter = (): void => {
    for (const [file, stage] of stages.entries()) stage.play(chosen?.clips[file], stages.length > 1);
  };
  const buttonFor = (row: Row): HTMLElement => {
    const { name, duration } = row.first;
    const note =
      stages.length > 1 ? `${row.clips.filter(Boolean).length}/${stages.length}` : `${duration.toFixed(2)} s`;
    const button = element('button', 'row', element('span', '', name), element('small', '', note));
    button.title = name;
    button.onclick = () => {
      pressOnly(buttons, button);
      for (const other of buttons) other.tabIndex = other === button ? 0 : -1;
      chosen = row;
      enter();
    };
    buttons.push(button);
    return button;
  };
  for (const heading of headings) {
    const listed = rows.filter((row) => headingOf(row) === heading).map(buttonFor);
    byId('clips').append(element('div', 'group', element('h2', '', heading ?? 'In the file'), ...listed));
  }
  connectList(buttons);
  if (buttons.length) buttons[0].click();
  else byId('clips').append(element('h2', '', 'No clips yet'), element('p', 'row', 'Run gaitbake bake on it.'));
  return { bearing: THREE_QUARTER, stages, enter, advance: (seconds) => transport.advance(stages, seconds) };
}

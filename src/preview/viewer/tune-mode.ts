import type { Clip } from '../../core/clip.ts';
import { parseDirections } from '../../plan/gait/directions.ts';
import { PARAMETERS, type ParameterName } from '../../plan/gait/parameters.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { anyOf } from '../../support/suggest.ts';
import type { PageClip, PageData } from '../page/data.ts';
import type { Kit } from '../tune/kit.ts';
import { unpack } from '../tune/pack.ts';
import { Tuner } from '../tune/tuner.ts';
import { byId } from './dom.ts';
import { type Mode, THREE_QUARTER } from './mode.ts';
import { listSliders } from './sliders.ts';
import type { Stage } from './stage.ts';
import type { Transport } from './transport.ts';

/** A fresh loop as the page describes the file's own. */
function describeLoop({ name, duration, metadata }: Clip, index: number, { legs, centre }: PageData): PageClip {
  const { gait, contacts = [], velocity = [0, 0, 0], turnRate, pivot } = metadata ?? {};
  return {
    ...{ index, name, gait, duration, start: 0, loop: true, rootMotion: false },
    travel: { velocity, turnRate, pivot },
    contacts: contacts.map((contact) => ({ ...contact, leg: legs.findIndex((leg) => leg.name === contact.leg) })),
    ground: gait === 'swim' || gait === 'fly' ? 'none' : [0, 0],
    path: [centre, centre],
  };
}

function fill(id: string, labels: readonly string[], chosen: string, onChoose: (select: HTMLSelectElement) => void) {
  const select = byId<HTMLSelectElement>(id);
  select.append(...labels.map((label) => new Option(label, label, false, label === chosen)));
  select.onchange = () => onChoose(select);
}

function save(text: string, name: string): void {
  const href = `data:application/json,${encodeURIComponent(text)}`;
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

/** An error's own remedy speaks of flags, so where sliders are at fault it names those instead. */
const refusalOf = ({ reason, remedy }: GaitbakeError, culprits: string[]): string =>
  `This cannot be baked: ${reason}. ${culprits.length ? `Move ${anyOf(culprits)} back, or press ↺.` : remedy}`;

/** Bakes a loop afresh whenever a slider moves, and plays it: on `stage`, and beside a clip of the file's on `twin`. */
export function tuneMode(stage: Stage, twin: () => Promise<Stage>, transport: Transport, onChange: () => void): Mode {
  const { data } = stage;
  const tuner = new Tuner(unpack<Kit>(JSON.parse(byId('kit').textContent)));
  const note = byId('tune-note');
  let stages = [stage];
  let isSolved = false;
  const edit = (change: () => void): void => {
    change();
    isSolved = false;
    onChange();
  };
  const showValues = listSliders(tuner, edit);

  const solve = (): string[] => {
    const { clip, warnings } = tuner.solve();
    const before = stage.playback;
    stage.play({ ...describeLoop(clip, stage.actor.adopt(clip), data), name: `${clip.name}, tuned` });
    if (before) stage.playback?.takeOver(before);
    return warnings;
  };

  const directions = parseDirections(['all']).map(({ name }) => String(name));
  fill('tune-gait', tuner.gaits, tuner.gait, ({ value }) => edit(() => Object.assign(tuner, { gait: value })));
  fill('tune-direction', directions, tuner.direction, ({ value }) =>
    edit(() => Object.assign(tuner, { direction: value })),
  );
  fill('tune-base', tuner.bases, tuner.base, ({ value }) => edit(() => Object.assign(tuner, { base: value })));
  fill('tune-beside', ['nothing', ...data.clips.map(({ name }) => name)], '', async (select) => {
    const other = await twin();
    const clip = data.clips[select.selectedIndex - 1];
    other.play(clip);
    // The two set off in step.
    if (stage.playback) stage.playback.time = 0;
    stages = clip ? [stage, other] : [stage];
    onChange();
  });
  byId('tune-reset').onclick = () =>
    edit(() => {
      for (const name of Object.keys(PARAMETERS)) tuner.reset(name as ParameterName);
    });
  let saved = tuner.file;
  addEventListener('beforeunload', (event) => {
    if (tuner.file !== saved) event.preventDefault();
  });
  byId('tune-save').onclick = () => {
    saved = tuner.file;
    const name = `${data.title.replace(/^.*\/|\.[^.]*$/g, '')}-style.json`;
    save(saved, name);
    note.textContent = `Give ${name} to gaitbake bake as its --style.`;
  };

  return {
    bearing: THREE_QUARTER,
    get stages() {
      return stages;
    },
    enter() {
      stage.play(undefined);
      isSolved = false;
    },
    // However many changes a frame has brought, it is solved once.
    advance(seconds) {
      if (!isSolved) {
        const outcome = attempt(solve);
        const culprits = outcome instanceof GaitbakeError ? tuner.culprits : [];
        showValues(culprits);
        note.textContent = outcome instanceof GaitbakeError ? refusalOf(outcome, culprits) : outcome.join('\n');
        // What plays is the last walk that could be baked, and its figures are not those of the sliders.
        if (outcome instanceof GaitbakeError) stage.label('Last good motion', []);
        byId<HTMLButtonElement>('tune-save').disabled = outcome instanceof GaitbakeError;
        isSolved = true;
      }
      return transport.advance(stages, seconds);
    },
  };
}

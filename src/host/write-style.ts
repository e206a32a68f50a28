import { applyEdits, modify } from 'jsonc-parser';
import { parseStyle, STYLE_FORMAT, styleText } from '../options/style-file.ts';
import type { Style } from '../plan/gait/styles.ts';
import { attempt, GaitbakeError, inFile } from '../support/error.ts';
import { checkDecoded, decodeText, parseJson } from '../support/text.ts';
import { writeAtomically } from './files/atomic-write.ts';
import { bytesAtStake, notOurs } from './files/own-kind.ts';
import { checkIsNoSource } from './files/paths.ts';

const PLACEHOLDER = 'gaitbake: what was learned';

/** Sets one value, laid out as a new style would have it, and leaves the rest of the text and its comments alone. */
function withValue(text: string, path: (string | number)[], value: unknown): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const formattingOptions = { insertSpaces: true, tabSize: 2, eol };
  const laidOut = styleText(value as Style).trimEnd();
  return applyEdits(text, modify(text, path, PLACEHOLDER, { formattingOptions })).replace(`"${PLACEHOLDER}"`, () =>
    laidOut.replaceAll('\n', eol + '  '.repeat(path.length)),
  );
}

/** The text of a style with the gaits of `style` added, each in the place of an earlier one of its name. */
function withGaits(text: string, earlier: Style, { learned = [] }: Style): string {
  const kept = earlier.learned ?? [];
  const legs = learned[0].feet.length;
  const unlike = kept.find(({ gait, feet }) => feet.length !== legs && !learned.some((one) => one.gait === gait));
  if (unlike) {
    const reason = `its ${unlike.gait} is for ${unlike.feet.length} legs, and this clip has ${legs}`;
    throw new GaitbakeError(reason, 'A style is for one kind of body: choose another name.');
  }
  const added = learned.reduce((edited, one) => {
    const at = kept.findIndex(({ gait }) => gait === one.gait);
    return withValue(edited, ['learned', at], one);
  }, text);
  return withValue(added, ['format'], STYLE_FORMAT);
}

/** Saves what was learned as a new style, or into the one that is there. It writes over nothing else. */
export async function writeStyle(path: string, style: Style, sources: readonly string[]): Promise<void> {
  if (!/\.jsonc?$/i.test(path))
    throw new GaitbakeError('a style is written as JSON', 'Choose a name such as stroll.json.', { file: path });
  checkIsNoSource(path, sources);
  const bytes = bytesAtStake(path);
  const text = await inFile(path, () => {
    if (!bytes) return styleText(style);
    const existing = decodeText(bytes);
    const earlier = attempt(() => parseStyle(parseJson(existing)));
    if (earlier instanceof GaitbakeError) throw notOurs(path, `a style (${earlier.reason})`);
    return withGaits(checkDecoded(existing), earlier, style);
  });
  writeAtomically(path, [Buffer.from(text)]);
}

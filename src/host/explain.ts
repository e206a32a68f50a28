import { GaitbakeError } from '../support/error.ts';
import { SAVE_AS_UTF8, UNDECODED } from '../support/text.ts';
import { shownPath } from './files/paths.ts';

/** An error as one message, about `file` unless it names another. Any error but our own is a bug. */
export function explain(error: unknown, file?: string): string {
  const about = (path: string | undefined): string => (path ? `${shownPath(path)}: ` : '');
  if (error instanceof GaitbakeError) {
    const cause = error.reason.includes(UNDECODED) ? ` ${UNDECODED} stands for what is not UTF-8. ${SAVE_AS_UTF8}` : '';
    return `${about(error.file ?? file)}${error.reason}. ${error.remedy}${cause}`;
  }
  if (process.env.GAITBAKE_DEBUG && error instanceof Error) return `${about(file)}${error.stack}`;
  return `${about(file)}${error}. This is a bug: please report it, with the stack that GAITBAKE_DEBUG=1 shows.`;
}

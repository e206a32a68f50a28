import { devNull, homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The user's own cache folder, so that nothing is left among the assets. */
export function defaultCacheFolder(): string {
  const { GAITBAKE_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (GAITBAKE_CACHE_DIR) return resolve(GAITBAKE_CACHE_DIR);
  const usual = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
  try {
    return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), usual), 'gaitbake');
  } catch {
    // A container may run as a user who has no home. Nothing can be stored here, which only costs time.
    return join(devNull, 'gaitbake');
  }
}

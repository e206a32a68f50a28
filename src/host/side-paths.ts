import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Two letters at least, because `C:` is a drive. */
const NAMES_HOST = /^([a-z][a-z\d+.-]+:|[/\\]{2})/i;

function percentDecoded(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/**
 * The path, from the asset's `folder`, of the file that a URI means; undefined if it names a host.
 * Exporters write backslashes and bare percent signs, and macOS respells accents, so each reading is tried.
 */
export function sidePath(folder: string, uri: string): string | undefined {
  const written = uri.replaceAll('\\', '/');
  const decoded = percentDecoded(written).replaceAll('\\', '/');
  if (NAMES_HOST.test(written) || decoded.startsWith('//')) return undefined;
  const readings = [decoded, written, decoded.normalize('NFC'), decoded.normalize('NFD')];
  return readings.find((path) => existsSync(resolve(folder, path))) ?? decoded;
}

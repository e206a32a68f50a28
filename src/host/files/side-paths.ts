import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

/** Two letters at least, because `C:` is a drive. */
const NAMES_HOST = /^([a-z][a-z\d+.-]+:|[/\\]{2})/i;

export interface SidePath {
  /** The URI as a path: from the asset's folder, unless the URI is absolute. */
  spelt: string;
  /** Absolute. The file need not exist. */
  source: string;
}

function percentDecoded(uri: string): string {
  try {
    // No path can hold a zero byte.
    return decodeURIComponent(uri).replaceAll('\0', '%00');
  } catch {
    return uri;
  }
}

/**
 * The file that a URI in the asset at `path` means; undefined if it names a host. Exporters write backslashes and
 * bare percent signs, macOS respells accents, web tools add queries, and the asset may be a link, so each reading is tried in turn.
 */
export function sidePath(path: string, uri: string): SidePath | undefined {
  const written = uri.replaceAll('\\', '/').replaceAll('\0', '%00');
  const decoded = percentDecoded(written).replaceAll('\\', '/');
  if (NAMES_HOST.test(written) || decoded.startsWith('//')) return undefined;
  const readings = [path, realpathSync(path)].flatMap((asset) =>
    [decoded, written, decoded.normalize('NFC'), decoded.normalize('NFD'), decoded.replace(/(?<=.)[?#].*/, '')].map(
      (spelt) => ({
        spelt,
        source: resolve(dirname(asset), spelt),
      }),
    ),
  );
  return readings.find(({ source }) => existsSync(source)) ?? readings[0];
}

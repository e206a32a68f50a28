import type { Ground } from '../core/ground.ts';
import { GaitbakeError } from '../support/error.ts';
import { decodeText, isJson } from '../support/text.ts';
import type { Grid } from './grid.ts';
import { heightfield } from './heightfield.ts';
import { readJsonGrid } from './json.ts';
import { withUntaggedHoles } from './no-data.ts';
import { checkGroundOptions, type GroundOptions } from './options.ts';
import { readPng } from './png.ts';
import { RAW_WIDTHS, readRaw } from './raw.ts';

export interface HeightmapOptions extends GroundOptions {
  /** The file's name. Only raw files need it: nothing but their extension says what they are. */
  name?: string;
}

const FORMATS = 'Give a PNG, TIFF, .r8, .r16, .r32, .raw, JSON or CSV heightmap, or a glTF mesh.';
/** How files that are easily taken for ground begin. */
const IMPOSTORS: [start: string, what: string, remedy: string][] = [
  ['version https://git-lfs', 'a Git LFS pointer', 'Run "git lfs pull".'],
  ['\xff\xd8\xff', 'a JPEG', 'Export the heights as a 16-bit PNG.'],
  ['v/1\x01', 'an OpenEXR image', 'Export the heights as a 32-bit TIFF or .r32.'],
  ['<', 'a web page or XML', FORMATS],
];

async function readGrid(bytes: Uint8Array, options: HeightmapOptions): Promise<Grid> {
  if (!bytes.length) throw new GaitbakeError('the file is empty', 'Export the heights again.');
  const head = String.fromCharCode(...bytes.subarray(0, 32));
  if (head.startsWith('\x89PNG\r\n\x1a\n')) return readPng(bytes);
  const rawWidths = RAW_WIDTHS.get(options.name?.split('.').at(-1)?.toLowerCase() ?? '');
  // Raw samples can spell any short signature by chance.
  const impostor = IMPOSTORS.find(([start]) => head.startsWith(start) && (!rawWidths || start.length > 8));
  if (impostor) throw new GaitbakeError(`the file is ${impostor[1]}`, impostor[2]);
  if (rawWidths) return readRaw(bytes, rawWidths, options);
  if (['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].includes(head.slice(0, 4))) {
    return (await import('./geotiff.ts')).readTiff(bytes, options);
  }
  const text = decodeText(bytes);
  if (text.includes('\0')) {
    const reason = 'the file is in no format that holds ground, or is UTF-16 with no byte order mark';
    throw new GaitbakeError(reason, `${FORMATS} Save text as UTF-8.`);
  }
  return isJson(text) ? readJsonGrid(text) : (await import('./csv.ts')).readCsvGrid(text);
}

/** Reads a PNG, a TIFF or GeoTIFF, raw samples, JSON or CSV. */
export async function readHeightmap(bytes: Uint8Array, options: HeightmapOptions = {}): Promise<Ground> {
  checkGroundOptions(options);
  return heightfield(withUntaggedHoles(await readGrid(bytes, options)), options);
}

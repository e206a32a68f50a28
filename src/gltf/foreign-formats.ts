import { GaitbakeError } from '../support/error.ts';
import { SAVE_AS_UTF8 } from '../support/text.ts';

const EXPORT = 'Export the character as glTF 2.0 (.glb), from Blender for example.';
const FBX_START = /^(Kaydara FBX|; FBX)/;
const SNIFFED_BYTES = 512;

/** What people have under a glTF name by mistake: how it starts, what it is, and the way on. */
const FORMATS: [start: RegExp, what: string, remedy: string][] = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'Run "git lfs pull" to fetch the file itself.'],
  [FBX_START, 'an FBX file', `${EXPORT} The command does that for a file named *.fbx.`],
  [/^BLENDER/, 'a Blender file', EXPORT],
  [/^(PXR-USDC|#usda)/, 'a USD file', EXPORT],
  [/^<[\s\S]*<COLLADA/, 'a COLLADA file', EXPORT],
  [/^<(!doctype html|html|head|body|!--)/i, 'a web page', 'Download the raw file, not the page that shows it.'],
  [/^PK[^ -~]{2}/, 'a ZIP archive', 'Unpack it first.'],
  [/^[^ -~]\x8b/, 'gzip data', 'Unpack it first.'],
  // Every other byte is a zero, in either order.
  [/^(\xff\xfe|\xfe\xff)?[^ -~]?([\s -~][^\s -\xff]){4}/, 'UTF-16 text', SAVE_AS_UTF8],
  [/^\x89PNG/, 'a PNG image', 'Give the character’s .glb, .gltf or .vrm file.'],
];

const startOf = (bytes: Uint8Array): string =>
  String.fromCharCode(...bytes.subarray(0, SNIFFED_BYTES)).replace(/^(ï»¿)?\s*/, '');

export const isFbx = (bytes: Uint8Array): boolean => FBX_START.test(startOf(bytes));

/** The error for bytes that are recognisably something other than glTF or its data. */
export function foreignFormat(bytes: Uint8Array, subject: string): GaitbakeError | undefined {
  const start = startOf(bytes);
  const match = FORMATS.find(([pattern]) => pattern.test(start));
  return match && new GaitbakeError(`${subject} is ${match[1]}, not glTF`, match[2]);
}

export const notGltf = (): GaitbakeError => new GaitbakeError('it is not a glTF, GLB or VRM file', EXPORT);

export const wrongVersion = (version: string): GaitbakeError =>
  new GaitbakeError(`it is glTF ${version}, and only glTF 2.0 is read`, EXPORT);

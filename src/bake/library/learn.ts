import { atRealHeight, prepare } from '../../body/prepare.ts';
import { isBvh, readBvh } from '../../bvh/read-bvh.ts';
import { asBytes } from '../../gltf/as-bytes.ts';
import { type OpenOptions, openAsset } from '../../gltf/asset.ts';
import { checkOptionsOf, type RigOptions } from '../../options/options.ts';
import { rigsFor } from '../../options/rig-options.ts';
import { STYLE_FORMAT } from '../../options/style-file.ts';
import type { Style } from '../../plan/gait/styles.ts';
import type { LearnedGait } from '../../plan/like/learned.ts';
import { sourceGaitFrom, withDistinctGaits } from '../../source/learn/source-gaits.ts';
import { GaitbakeError } from '../../support/error.ts';

export interface LearnOptions extends RigOptions, OpenOptions {
  /** A forward walk or run, by name or index, or one of each. Default: the file's only clip. */
  clip?: string | readonly string[];
  /** Metres. Default: by the file's units, and for a BVH on two legs, a person's. */
  realHeight?: number;
}

export interface LearnResult {
  /** Plain JSON, to save and to give as the option `style` or `like`, for any character with as many legs. */
  style: Style & { format: number };
  warnings: string[];
}

/** A recording's units may be anything, and what it records on two legs is a person. Metres, to the head's joint. */
const PERSON_HEIGHT = 1.62;

/** A person's feet land half a cycle apart, give or take this share of it. */
const MAX_UNEVEN = 0.12;
const LOPSIDED =
  'one step is much longer than the other. Unless that is a limp, it holds a leap or a change of gait: cut it to its steady part.';

const isLopsided = ({ feet }: LearnedGait): boolean =>
  feet.length === 2 && Math.abs(Math.abs(feet[1].strike - feet[0].strike) - 0.5) > MAX_UNEVEN;

/**
 * Learns the manner of a clip in the bytes of a .glb, .gltf, .vrm or .bvh.
 *
 * @example
 * const { style } = await learn(glb, { clip: 'walk' });
 * const { bytes } = await bake(other, { style, directions: 'all' });
 */
export async function learn(
  source: Uint8Array | ArrayBuffer,
  { readResource, clip = [], ...given }: LearnOptions = {},
): Promise<LearnResult> {
  const options = checkOptionsOf(given, ['rig', 'realHeight']);
  const bytes = asBytes(source);
  const isRecording = isBvh(bytes);
  const character = isRecording
    ? readBvh(bytes, 'recording')
    : (await openAsset(bytes, { readResource, scene: options.scene })).character;
  const names = isRecording ? [] : [clip].flat();
  const count = character.clips?.length ?? 0;
  if (!names.length && count !== 1) {
    const remedy = count ? 'Name one to learn from.' : 'Learn from a file that has a walk or a run.';
    throw new GaitbakeError(`it has ${count || 'no'} clips`, remedy);
  }
  const [{ rig, warnings }] = rigsFor(character, options);
  const height = options.realHeight ?? (isRecording && rig.legs.length === 2 ? PERSON_HEIGHT : undefined);
  const body = atRealHeight(prepare(character, rig), height);
  const sourceGaits = withDistinctGaits(
    (names.length ? names : ['0']).map((name) => sourceGaitFrom(character, body, name)),
  );
  const learned = sourceGaits.map((sourceGait) => sourceGait.learned);
  const doubts = isRecording && learned.some(isLopsided) ? [LOPSIDED] : [];
  return { style: { format: STYLE_FORMAT, learned }, warnings: [...warnings, ...doubts] };
}

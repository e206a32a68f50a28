import { atRealHeight, prepare } from '../../body/prepare.ts';
import { isBvh, readBvh } from '../../bvh/read-bvh.ts';
import type { Character } from '../../core/character.ts';
import { asBytes } from '../../gltf/as-bytes.ts';
import { type OpenOptions, openAsset } from '../../gltf/asset.ts';
import { checkOptionsOf, type RigOptions } from '../../options/options.ts';
import { rigsFor } from '../../options/rig-options.ts';
import { STYLE_FORMAT } from '../../options/style-file.ts';
import type { Style } from '../../plan/gait/styles.ts';
import type { LearnedGait } from '../../plan/like/learned.ts';
import type { DetectedRig } from '../../rig/resolve.ts';
import { meanCycleOf } from '../../source/learn/mean-cycle.ts';
import { forwardGaitOf, sourceGaitFrom, WHAT_IS_LEARNED, withDistinctGaits } from '../../source/learn/source-gaits.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';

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

const noWalk = (): GaitbakeError =>
  new GaitbakeError('the BVH holds no whole cycle of a forward walk or run', WHAT_IS_LEARNED);

/** The rig of a BVH's skeleton. Its faults are not mended as a glTF's are. */
function recordedRigOf(character: Character, options: RigOptions): DetectedRig {
  const rigs = attempt(() => rigsFor(character, options));
  if (!(rigs instanceof GaitbakeError)) return rigs[0];
  if (rigs.code !== 'no-legs') throw rigs;
  throw new GaitbakeError(
    "no legs were found in the BVH's skeleton",
    'Give a recording of a whole body that stands on its feet, or name the joints of its legs with --rig.',
  );
}

function learnRecording(take: Character, options: RigOptions & Pick<LearnOptions, 'realHeight'>): LearnResult {
  const [clip] = (take.clips ?? []).map(({ read }) => read());
  const loop = meanCycleOf(take, recordedRigOf(take, options).rig, clip);
  if (!loop) throw noWalk();
  // Where the zero pose does not stand, the neutral pose comes from the motion, and must not depend on the cut.
  const character = options.stance ? take : { ...take, clips: [{ name: loop.name, isBaked: false, read: () => loop }] };
  const { rig } = recordedRigOf(character, options);
  const height = options.realHeight ?? (rig.legs.length === 2 ? PERSON_HEIGHT : undefined);
  const learned = forwardGaitOf(character, atRealHeight(prepare(character, rig), height), loop)?.learned;
  if (!learned) throw noWalk();
  const warnings = [...(take.warnings ?? []), ...(isLopsided(learned) ? [LOPSIDED] : [])];
  return { style: { format: STYLE_FORMAT, learned: [learned] }, warnings };
}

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
  if (isBvh(bytes)) return learnRecording(readBvh(bytes, 'recording'), options);
  const { character } = await openAsset(bytes, { readResource, scene: options.scene });
  const names = [clip].flat();
  const count = character.clips?.length ?? 0;
  if (!names.length && count !== 1) {
    const remedy = count ? 'Name one to learn from.' : 'Learn from a file that has a walk or a run.';
    throw new GaitbakeError(`it has ${count || 'no'} clips`, remedy);
  }
  const [{ rig, warnings }] = rigsFor(character, options);
  const body = atRealHeight(prepare(character, rig), options.realHeight);
  const sourceGaits = withDistinctGaits(
    (names.length ? names : ['0']).map((name) => sourceGaitFrom(character, body, name)),
  );
  const learned = sourceGaits.map((sourceGait) => sourceGait.learned);
  return { style: { format: STYLE_FORMAT, learned }, warnings };
}

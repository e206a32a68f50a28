import { auditMesh } from '../audit/audit.ts';
import { floorShiftOf, withBestReading } from '../audit/best-reading.ts';
import { type ClipFindings, type Fault, faultsOf } from '../audit/fault.ts';
import { pastLimits } from '../audit/limits.ts';
import { type Clip, type MoveEnd, mayBeOnTerrain } from '../core/clip.ts';
import { strokeNamed } from '../core/footless.ts';
import { movesLegs } from '../core/rig.ts';
import type { Asset } from '../gltf/asset.ts';
import { findClips } from '../gltf/find-clips.ts';
import { listClips, readClip } from '../gltf/read-clips.ts';
import { dig } from '../gltf/schema.ts';
import { asSlither } from '../metrics/belly.ts';
import { type Figure, failuresOf, type Limits } from '../metrics/limits.ts';
import { type ClipFigures, measureClip } from '../metrics/measure.ts';
import { loopAt } from '../metrics/move.ts';
import { type BakeOptions, terrainOf } from '../options/options.ts';
import { rigsFor } from '../options/rig-options.ts';
import type { DetectedRig } from '../rig/resolve.ts';
import { bearingOn } from './audit-clip.ts';

export interface CheckedClip extends Omit<ClipFigures, 'isLocomotion'> {
  name: string;
  /** Only where several characters are checked. */
  character?: string;
  failures: Figure[];
}

export interface CheckReport {
  clips: CheckedClip[];
  /** The names of the clips that are not locomotion. */
  skipped: string[];
  warnings: string[];
  /** What is wrong with the baked clips. Each one's message is among the warnings. */
  faults: Fault[];
}

interface Wanted {
  /** These are measured whatever they show. Default: every locomotion clip. */
  clip?: readonly string[];
  limits: Limits;
}

/** A clip is measured as it was meant, but an engine plays it as it is. This says where the two differ. */
function hitchesOf(clips: readonly CheckedClip[]): string[] {
  const warning = (which: (clip: CheckedClip) => boolean, text: string): string[] => {
    const names = new Set(clips.filter(which).map(({ name }) => `"${name}"`));
    return names.size ? [`${[...names].join(', ')}: ${text}`] : [];
  };
  return [
    ...warning(
      ({ start }) => start > 0,
      'measured from the first key, which is after time 0. A player may wait for it.',
    ),
    ...warning(
      ({ loop }) => loop === 'open',
      'measured with the closing key that the loop lacks. A player may skip a frame.',
    ),
    ...warning(
      ({ stepped }) => stepped,
      'measured with the STEP keys of the legs joined. A player will jump between them.',
    ),
  ];
}

const endsOf = ({ metadata }: Clip): MoveEnd[] => [metadata?.from, metadata?.to].flatMap((end) => end ?? []);

async function loopsJoinedBy(asset: Asset, clips: readonly Clip[]): Promise<Clip[]> {
  const names = new Set(clips.flatMap(endsOf).map(({ clip }) => clip));
  const indexes = listClips(asset).flatMap(({ name }, index) => (names.has(name) ? index : []));
  return Promise.all(indexes.map((index) => readClip(asset, index)));
}

function missingLoopsOf(clips: readonly Clip[], loops: readonly Clip[]): string[] {
  const names = new Set(clips.flatMap(endsOf).flatMap((end) => (loopAt(end, loops) ? [] : `"${end.clip}"`)));
  if (!names.size) return [];
  return [`moves join ${[...names].join(', ')}, which the file lacks as a baked loop. Bake the moves again.`];
}

/** What one reading of a character's rig makes of the clips. */
interface CheckedRig {
  /** Of the clips that were measured. */
  checked: Map<Clip, CheckedClip>;
  audited: ClipFindings[];
  /** The clips that may have failed only for want of the terrain that they were baked on. */
  groundless: string[];
  warnings: string[];
}

function checkRig(
  { character }: Asset,
  options: BakeOptions,
  { rig, warnings }: DetectedRig,
  clips: readonly Clip[],
  { clip: named, limits, owner, loops }: Wanted & { owner?: string; loops: readonly Clip[] },
): CheckedRig {
  const result: CheckedRig = { checked: new Map(), audited: [], groundless: [], warnings };
  for (const clip of clips) {
    const { name, metadata } = clip;
    // An artist's clip is measured by its feet or its belly, and a swim or a flight has neither on the ground.
    const slithers = !metadata && rig.gait === 'slither' && (named || strokeNamed(name) === 'slither');
    if (!rig.legs.length && !metadata && !slithers) continue;
    const shown = slithers ? { ...clip, metadata: asSlither(character, rig, clip) } : clip;
    const ground = terrainOf(options, name);
    const { isLocomotion, ...figures } = measureClip(character, rig, shown, { ground, clips: loops });
    if (!isLocomotion && !named) continue;
    const failures = failuresOf(figures, limits);
    result.checked.set(clip, { name, character: owner, ...figures, failures });
    if (!metadata) continue;
    const findings = auditMesh(character, rig, { clip, ground });
    if (mayBeOnTerrain(metadata) && !ground && failures.length) result.groundless.push(`"${name}"`);
    else findings.push(...pastLimits(figures, limits));
    result.audited.push({ name, findings });
  }
  return { ...result, warnings: bearingOn([...result.checked.keys()], warnings) };
}

/** Measures a file's clips, holds them to the limits, and looks for faults in those that were baked. */
export async function checkAsset(asset: Asset, options: BakeOptions, wanted: Wanted): Promise<CheckReport> {
  const rigs = rigsFor(asset.character, options, 'show');
  const clips: Clip[] = [];
  for (const index of wanted.clip ? findClips(asset, wanted.clip) : listClips(asset).keys())
    clips.push(await readClip(asset, index));
  const loops = await loopsJoinedBy(asset, clips);
  const results = rigs.map((first) => {
    const owner = rigs.length > 1 ? first.name : undefined;
    const own = owner ? clips.filter((clip) => movesLegs(clip, first.rig)) : clips;
    // The bake may have used another reading, which it chose in this same way.
    return withBestReading(
      first,
      (reading) => checkRig(asset, options, reading, own, { ...wanted, owner, loops }),
      floorShiftOf(asset.character),
    );
  });

  const faults = results.flatMap(({ audited }) => faultsOf(asset.character.skeleton, audited));
  const warnings = results.flatMap((each) => each.warnings).concat(faults.map(({ message }) => message));
  const measured = clips.flatMap((clip) => results.flatMap(({ checked }) => checked.get(clip) ?? []));
  warnings.push(...hitchesOf(measured), ...missingLoopsOf(clips, loops));
  const groundless = results.flatMap((result) => result.groundless);
  if (groundless.length) {
    warnings.push(`${groundless.join(', ')} failed on a flat floor. If the bake had --terrain flags, give those too.`);
  }
  const skipped = clips.filter((clip) => !results.some(({ checked }) => checked.has(clip))).map(({ name }) => name);
  // Every baked clip is measured, so what is skipped beside them is an artist's, unless the file went through a tool.
  const isPacked = /gltfpack/i.test(String(dig(asset.json, 'asset', 'generator')));
  if (isPacked ? skipped.length : skipped.length > measured.length && !clips.some(({ metadata }) => metadata)) {
    warnings.push(
      `${skipped.length} of ${clips.length} clips were not measured. If they were baked, a tool such as gltfpack has ` +
        'stripped their metadata: check the file that went into it. Otherwise name the clips with --clip.',
    );
  }
  return {
    clips: measured,
    skipped,
    warnings,
    faults,
  };
}

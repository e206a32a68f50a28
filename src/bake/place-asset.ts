import { type Fault, faultsOf } from '../audit/fault.ts';
import type { Clip } from '../core/clip.ts';
import { clipCalled } from '../core/clip-names.ts';
import type { Ground } from '../core/ground.ts';
import { movesLegs, type PlacementOptions } from '../core/rig.ts';
import { appendClips } from '../gltf/append-clips.ts';
import type { Asset } from '../gltf/asset.ts';
import type { Chunks } from '../gltf/container.ts';
import { clipNames, readClip } from '../gltf/read-clips.ts';
import { measureClip } from '../metrics/measure.ts';
import { type BakeOptions, placementOf, type RigOptions, withoutBlanks } from '../options/options.ts';
import { rigsFor } from '../options/rig-options.ts';
import { replayOtherChannels } from '../source/place/other-channels.ts';
import { placeClip } from '../source/place/place-clip.ts';
import { GaitbakeError } from '../support/error.ts';
import { fillTemplate } from '../support/name-template.ts';
import { auditClip, type ClipReport, refuseIfStrict } from './audit-clip.ts';

const OWN_OPTIONS = ['name', 'speed', 'replace', 'strict', 'rootMotion', 'start', 'cycles', 'path', 'slope'] as const;
/** The options of a bake that count here, as keys and groups of the table. */
export const PLACE_OPTIONS = ['rig', 'placement', 'terrain', ...OWN_OPTIONS] as const;

export interface PlaceOptions
  extends RigOptions,
    Partial<Omit<PlacementOptions, 'weight'>>,
    Pick<BakeOptions, (typeof OWN_OPTIONS)[number] | 'terrain' | 'placementWeight' | 'syncPhase'> {
  /** A clip's name, or else its index. */
  clip: string;
}

export interface PlaceReport {
  source: ClipReport;
  clip: ClipReport;
  warnings: string[];
  faults: Fault[];
}

function nameFor(source: string, template = '{name}_placed'): string {
  const name = fillTemplate(template, { name: source });
  // The next run would have nothing to start from.
  if (name === source)
    throw new GaitbakeError(`the new clip would overwrite its source, "${name}"`, 'Give another --name.');
  return name;
}

/** The file with a placed copy of one of its clips. */
export async function placeAsset(
  asset: Asset,
  given: PlaceOptions,
): Promise<{ chunks: Chunks; clip: Clip; report: PlaceReport }> {
  const options = withoutBlanks(given);
  const { character } = asset;
  const index = clipCalled(clipNames(asset), options.clip);
  const source = await readClip(asset, index);
  const name = nameFor(source.name, options.name);
  const rigs = rigsFor(character, options);
  const moved = rigs.filter(({ rig }) => movesLegs(source, rig));
  if (moved.length > 1) {
    const names = moved.map((detected) => `"${detected.name}"`).join(' or ');
    throw new GaitbakeError(`the clip "${source.name}" moves several characters`, `Give --character ${names}.`);
  }
  const { rig, warnings: doubts } = moved[0] ?? rigs[0];

  const ground = options.terrain;
  const { clip, warnings, playing, start } = placeClip(character, rig, source, {
    ...options,
    name,
    ground,
    placement: placementOf(options),
  });
  clip.otherChannels = await replayOtherChannels(asset, source, playing, start);
  const reportOn = (measured: Clip, on?: Ground): ClipReport => {
    const { duration, speed, slide } = measureClip(character, rig, measured, { ground: on });
    return { name: measured.name, duration, speed, slide };
  };
  const faults = faultsOf(character.skeleton, [
    auditClip(character, rig, clip, { ground, placement: placementOf(options) }),
  ]);
  const report = {
    source: reportOn(source),
    clip: reportOn(clip, ground),
    warnings: [...doubts, ...warnings, ...faults.map(({ message }) => message)],
    faults,
  };
  refuseIfStrict(options, report.warnings);
  return { chunks: await appendClips(asset, [clip], options), clip, report };
}

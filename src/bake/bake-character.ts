import { floorShiftOf, withBestReading } from '../audit/best-reading.ts';
import { type ClipFindings, type Fault, faultsOf } from '../audit/fault.ts';
import { withLooseParts } from '../audit/loose-parts.ts';
import { measureBody } from '../body/body.ts';
import { atRealHeight, prepare } from '../body/prepare.ts';
import type { Character } from '../core/character.ts';
import { type Clip, renameClips } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import { subtree } from '../core/skeleton.ts';
import { rootedRig } from '../export/root-bone.ts';
import { withStoredBody } from '../graph/store-body.ts';
import { type KeyLimits, keyLimitsOf } from '../keys/tolerance.ts';
import { reseeded } from '../math/seeded.ts';
import { engineClipName, engineOf, withEngineDefaults } from '../options/engines.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { type BakeOptions, motionOf, motionsOf, onlyRetargets } from '../options/options.ts';
import { purposeOf, rigsFor } from '../options/rig-options.ts';
import { unkeyedJoints } from '../request/unkeyed.ts';
import type { DetectedRig } from '../rig/resolve.ts';
import type { Library } from '../source/retarget/library.ts';
import { animate } from './animate.ts';
import { auditClip, bearingOn, type ClipReport } from './audit-clip.ts';
import { ownChannelsOf, withChannelsAtRest } from './match-channels.ts';
import { withRetargeted } from './retarget.ts';

export type { ClipReport };

export interface BakeReport {
  clips: ClipReport[];
  warnings: string[];
  /** What is wrong with the clips, in detail. Each one's message is among the warnings. */
  faults: Fault[];
}

export interface BakedClips {
  clips: Clip[];
  /** For each clip, what it was keyed within. */
  limits: KeyLimits[];
  /** Of the characters that the clips are for. */
  rigs: Rig[];
  report: BakeReport;
}

interface AuditedClip extends ClipFindings {
  clip: Clip;
  request: MotionOptions;
  report: ClipReport;
}

/** The clips of one character, by one reading of its rig. */
interface BakedRig {
  rig: Rig;
  audited: AuditedClip[];
  warnings: string[];
}

/** The clips of one set key the same channels. Those that leave other joints unkeyed are meant to differ. */
function blendSetsOf(motions: readonly MotionOptions[]): MotionOptions[][] {
  const keys = new Set(motions.map(({ unkeyed }) => String(unkeyed)));
  return [...keys].map((key) => motions.filter(({ unkeyed }) => String(unkeyed) === key));
}

function bakeRig(
  character: Character,
  detected: DetectedRig,
  sets: MotionOptions[][],
  options: BakeOptions,
  libraries: readonly Library[] = [],
): BakedRig {
  const { rig: rooted, lack } = rootedRig(character, detected.rig, options);
  // An engine that takes the travel off a root bone would leave it on a part that is keyed outside that bone.
  const rig = options.addRoot || engineOf(options).root ? rooted : withLooseParts(character, rooted);
  const warnings = [...detected.warnings];
  // The characters of one file vary from each other too.
  const ownSeed = (motion: MotionOptions): MotionOptions =>
    detected.label ? { ...motion, seed: reseeded(motion.seed ?? 0, detected.label) } : motion;
  const shared = motionOf(withEngineDefaults(options));
  const groups = withRetargeted(character, rig, libraries, shared, (holder) =>
    sets.map((motions) => animate(holder, rig, ...motions.map(ownSeed))),
  );
  const audited = groups.flatMap((made) => {
    warnings.push(...made.warnings);
    if (lack && made.clips.some(({ metadata }) => metadata?.rootMotion)) warnings.push(lack);
    const prefix = detected.label ? `${detected.label}_` : '';
    const labelled = made.clips.map(({ metadata, ...clip }, index) => {
      const { variant } = made.requests[index];
      return { ...clip, metadata: metadata && variant ? { ...metadata, variant } : metadata };
    });
    const body = atRealHeight(prepare(character, rig), shared.realHeight);
    return renameClips(withStoredBody(character, body, labelled), (clip) => prefix + engineClipName(clip, options)).map(
      (clip, index, clips) => {
        const request = made.requests[index];
        return { clip, request, ...auditClip(character, rig, clip, request, clips) };
      },
    );
  });
  return {
    rig,
    audited,
    warnings: bearingOn(
      audited.map(({ clip }) => clip),
      warnings,
    ),
  };
}

/** The reading of a rig that a bake of `motion` settles on. */
export const bakedRigOf = (character: Character, first: DetectedRig, motion: MotionOptions): Rig =>
  withBestReading(first, (reading) => bakeRig(character, reading, [[motion]], {}), floorShiftOf(character)).rig;

/** Each clip with the channels of the file's own clips, but for joints that are left unkeyed or are another's. */
function matchChannels(character: Character, baked: readonly BakedRig[], hasCompany: boolean): Clip[] {
  const channels = ownChannelsOf(
    character,
    baked.flatMap(({ audited }) => audited.map(({ name }) => name)),
  );
  return baked.flatMap(({ rig, audited }) => {
    const tops = [...rig.roots, ...rig.attachments.map(({ joint }) => joint)];
    const own = new Set(tops.flatMap((top) => subtree(character.skeleton, top)));
    return audited.map(({ clip, request }) => {
      const unkeyed = unkeyedJoints(measureBody(character, rig), request.unkeyed);
      const wanted = channels.filter(({ joint }) => !unkeyed.has(joint) && (!hasCompany || own.has(joint)));
      return withChannelsAtRest(character, clip, wanted);
    });
  });
}

/** Every clip that checked options ask for, wherever the character came from and the clips are going. */
export function bakeCharacter(
  character: Character,
  options: BakeOptions,
  libraries: readonly Library[] = [],
): BakedClips {
  const sets = onlyRetargets(options) ? [] : blendSetsOf(motionsOf(withEngineDefaults(options)));
  const rigs = rigsFor(character, options, purposeOf(sets.flat()));
  const baked = rigs.map((first) =>
    withBestReading(first, (reading) => bakeRig(character, reading, sets, options, libraries), floorShiftOf(character)),
  );
  const audited = baked.flatMap((each) => each.audited);
  const faults = baked.flatMap((each) => faultsOf(character.skeleton, each.audited));
  const warnings = new Set([...baked.flatMap((each) => each.warnings), ...faults.map(({ message }) => message)]);
  return {
    clips: options.matchChannels
      ? matchChannels(character, baked, rigs[0].label !== undefined)
      : audited.map(({ clip }) => clip),
    limits: baked.flatMap((each) =>
      each.audited.map(({ request }) => keyLimitsOf(measureBody(character, each.rig), request.tolerance)),
    ),
    rigs: baked.map(({ rig }) => rig),
    report: { clips: audited.map(({ report }) => report), warnings: [...warnings], faults },
  };
}

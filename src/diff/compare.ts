import type { Clip, ClipMetadata, Contact } from '../core/clip.ts';
import { transformOf } from '../core/skeleton.ts';
import { carriedAt } from '../core/travel.ts';
import { degrees, max, sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { canonical } from './canonical.ts';
import type { Contents } from './contents.ts';
import { matchJoints } from './match-joints.ts';
import { type MotionGap, motionGap, phasesOf, sizeOf } from './motion.ts';
import type { ClipEntry, Footwork, Version } from './version.ts';

export interface Tolerances {
  /** World units. Default: a thousandth of the skeleton's size. */
  distance?: number;
  /** Degrees. Default 0.5. */
  angle?: number;
  /** Seconds, for durations and contacts. Default 0.001. */
  time?: number;
}

export const DEFAULT_TOLERANCES = { distanceShare: 0.001, angle: 0.5, time: 0.001 };
/** For what has no unit: scales, morph weights, and speeds against each other. */
const SHARE_TOLERANCE = 0.005;
/** Measured contacts are only as fine as this share of the clip. */
const MEASURED_CONTACT = 0.02;

type Change<Value> = { before: Value; after: Value };

/** Only what is beyond the tolerances is present. */
export interface ClipChange extends Partial<MotionGap> {
  name: string;
  status: 'added' | 'removed' | 'changed';
  duration?: Change<number>;
  speed?: Change<number>;
  contacts?: Change<Contact[]>;
  /** The other keys of `extras.gaitbake` that differ. */
  metadata?: string[];
  /** The animated morph weights and material values that differ. */
  properties?: string[];
}

export interface AssetChanges {
  clips: ClipChange[];
  /** What differs besides animation. */
  other: (keyof Contents | 'rest pose')[];
}

/** The longest that any leg is down in one list and not in the other, in seconds for each of its contacts. */
function contactGap(before: readonly Contact[], after: readonly Contact[]): number {
  const overlap = (a: Contact, b: Contact): number => Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
  const gaps = [...new Set([...before, ...after].map(({ leg }) => leg))].map((name) => {
    const [was, is] = [before, after].map((contacts) => contacts.filter(({ leg }) => leg === name));
    const shared = sum(was.map((a) => sum(is.map((b) => overlap(a, b)))));
    const total = sum([...was, ...is].map(({ start, end }) => end - start));
    return (total - 2 * shared) / Math.max(was.length, is.length);
  });
  return max([0, ...gaps]);
}

function footworkChanges(was: Footwork | undefined, is: Footwork | undefined, seconds: number): Partial<ClipChange> {
  if (!was || !is) return {};
  const changes: Partial<ClipChange> = {};
  if (Math.abs(was.speed - is.speed) > SHARE_TOLERANCE * was.speed)
    changes.speed = { before: was.speed, after: is.speed };
  if (contactGap(was.contacts, is.contacts) > seconds) changes.contacts = { before: was.contacts, after: is.contacts };
  return changes;
}

function metadataChanges(before: ClipMetadata | undefined, after: ClipMetadata | undefined): string[] {
  // Speed, contacts and the trajectory have tolerances of their own, so of the velocity only its direction counts here.
  const [was, is] = [before, after].map((metadata): Record<string, unknown> => {
    if (!metadata) return {};
    const way = new Vector3(...metadata.velocity).normalize().toArray();
    return {
      ...metadata,
      contacts: undefined,
      trajectory: undefined,
      // These repeat what the keys and the skeleton say.
      rootTrajectory: undefined,
      body: undefined,
      velocity: way.map((part) => Math.round(part / SHARE_TOLERANCE)),
    };
  });
  return Object.keys({ ...was, ...is }).filter((key) => canonical(was[key]) !== canonical(is[key]));
}

/** Compared at equal shares of the clips, since the rate of the points is that of the keys. */
function trajectoriesDiffer(
  before: ClipMetadata | undefined,
  after: ClipMetadata | undefined,
  limits: { distance: number; angle: number },
): boolean {
  if (!before?.trajectory || !after?.trajectory) return Boolean(before?.trajectory ?? after?.trajectory);
  return phasesOf([]).some((phase) => {
    const [was, is] = [before, after].map((metadata) => transformOf(carriedAt(metadata, phase, 1)));
    return (
      was.translation.distanceTo(is.translation) > limits.distance ||
      degrees(was.rotation.angleTo(is.rotation)) > limits.angle
    );
  });
}

function propertyChanges(before: ClipEntry, after: ClipEntry): string[] {
  return [...new Set([...before.properties.keys(), ...after.properties.keys()])].filter((name) => {
    const [was, is] = [before.properties.get(name), after.properties.get(name)];
    if (!was || !is) return true;
    const [from, to] = [before.clip.duration, after.clip.duration];
    return phasesOf([
      [was.times, from],
      [is.times, to],
    ]).some((phase) => {
      const [a, b] = [was.valueAt(phase * from), is.valueAt(phase * to)];
      return a.length !== b.length || a.some((value, at) => Math.abs(value - b[at]) > SHARE_TOLERANCE);
    });
  });
}

/** What differs between two versions of a file in what it shows, however each is packed or keyed. */
export function compareVersions(before: Version, after: Version, tolerances: Tolerances = {}): AssetChanges {
  const [from, to] = [before, after].map(({ asset }) => asset.character.skeleton);
  const limits = {
    distance: tolerances.distance ?? DEFAULT_TOLERANCES.distanceShare * sizeOf(before.asset.character),
    angle: tolerances.angle ?? DEFAULT_TOLERANCES.angle,
    scale: SHARE_TOLERANCE,
  };
  const seconds = tolerances.time ?? DEFAULT_TOLERANCES.time;
  const pairs = matchJoints(from, to);
  const beyondLimits = (was: Clip, is: Clip, among: [number, number][]): Partial<MotionGap> => {
    const gap = motionGap({ skeleton: from, clip: was }, { skeleton: to, clip: is }, among);
    return Object.fromEntries(
      Object.entries(gap).filter(([kind, { value }]) => value > limits[kind as keyof MotionGap]),
    );
  };

  const changeOf = (name: string, was: ClipEntry, is: ClipEntry): ClipChange[] => {
    const keyed = new Set(is.clip.tracks.map(({ joint }) => joint));
    const keyedBefore = new Set(was.clip.tracks.map(({ joint }) => joint));
    // A prop that only rides along is no part of the motion, and quantising a mesh moves its node.
    const moving = pairs.filter(
      ([a, b]) => to.joints[b].inSkin || to.joints[b].children.length || keyed.has(b) || keyedBefore.has(a),
    );
    const change: Partial<ClipChange> = beyondLimits(was.clip, is.clip, moving);
    if (Math.abs(was.clip.duration - is.clip.duration) > seconds) {
      change.duration = { before: was.clip.duration, after: is.clip.duration };
    }
    // Measuring is slow, and gives the same where the motion is the same.
    const isDeclared = was.clip.metadata && is.clip.metadata;
    if (isDeclared || Object.keys(change).length) {
      const slack = Math.max(seconds, isDeclared ? 0 : MEASURED_CONTACT * is.clip.duration);
      Object.assign(change, footworkChanges(before.footworkOf(was.clip), after.footworkOf(is.clip), slack));
    }
    const [metadata, properties] = [metadataChanges(was.clip.metadata, is.clip.metadata), propertyChanges(was, is)];
    if (trajectoriesDiffer(was.clip.metadata, is.clip.metadata, limits)) metadata.push('trajectory');
    if (metadata.length) change.metadata = metadata;
    if (properties.length) change.properties = properties;
    return Object.keys(change).length ? [{ name, status: 'changed', ...change }] : [];
  };

  const clips = [...new Set([...before.clips.keys(), ...after.clips.keys()])].flatMap((name): ClipChange[] => {
    const [was, is] = [before.clips.get(name), after.clips.get(name)];
    return was && is ? changeOf(name, was, is) : [{ name, status: is ? 'added' : 'removed' }];
  });
  const other: AssetChanges['other'] = (Object.keys(before.contents) as (keyof Contents)[]).filter(
    (part) => before.contents[part] !== after.contents[part],
  );
  const still: Clip = { name: '', duration: 0, tracks: [] };
  if (Object.keys(beyondLimits(still, still, pairs)).length) other.push('rest pose');
  return { clips, other };
}

import type { Clip } from '../core/clip.ts';
import { playerOf } from '../core/player.ts';
import { type Skeleton, type Transform, transformOf, worldMatrices } from '../core/skeleton.ts';
import { carriedAt } from '../core/travel.ts';
import { degrees, mean, range, significant } from '../math/scalar.ts';
import { type Quaternion, Vector3 } from '../math/three.ts';
import { centroid } from '../math/vector.ts';
import { canonical } from './canonical.ts';
import { DEFAULT_TOLERANCES } from './compare.ts';
import { digestOf } from './digest.ts';
import { labelsOf } from './match-joints.ts';
import { sizeOf } from './motion.ts';
import { timesDown } from './report.ts';
import type { ClipEntry, Version } from './version.ts';

/** Fixed shares of the clip, so that the text does not depend on where the keys are. */
const SAMPLES = 120;

type Round = (length: number) => string;

/** Never "-0". */
const fixed = (value: number, digits: number): string => (Number(value.toFixed(digits)) || 0).toFixed(digits);

/** A turn as its axis times its angle in whole degrees: the same for q and -q. */
function turnText({ x, y, z, w }: Quaternion): string {
  const axis = new Vector3(x, y, z);
  const sign = Math.sign([w, x, y, z].find((part) => Math.abs(part) > 1e-4) ?? 1);
  const turn = axis.clone().setLength(sign * degrees(2 * Math.atan2(axis.length(), Math.abs(w))));
  return turn
    .toArray()
    .map((part) => fixed(part, 0))
    .join(' ');
}

/** A line for each joint that the clip takes from its rest: where it starts, where it is on average, how far it goes. */
function jointLines(skeleton: Skeleton, clip: Clip, round: Round): string[] {
  const play = playerOf(skeleton, clip);
  const labels = labelsOf(skeleton);
  const keyed = new Set(clip.tracks.map(({ joint }) => joint));
  const joints = skeleton.order.filter((joint) => keyed.has(joint) || skeleton.joints[joint].inSkin);
  const poses = range(SAMPLES + 1, (sample) => {
    const world = play((clip.duration * sample) / SAMPLES);
    return joints.map((joint) => transformOf(world[joint]));
  });
  const rest = worldMatrices(skeleton, skeleton.rest);
  const lineOf = (path: readonly Transform[]): string => {
    const [{ translation: position, rotation }] = path;
    const middle = centroid(path.map((at) => at.translation));
    const farthest = Math.max(...path.map((at) => at.translation.distanceTo(position)));
    const widest = Math.max(...path.map((at) => at.rotation.angleTo(rotation)));
    const size = mean(path.map((at) => at.scale.length())) / Math.sqrt(3);
    const [start, average] = [position, middle].map((point) => point.toArray().map(round).join(' '));
    const scale = significant(size);
    const swing = `moves ${round(farthest)}, turns ${fixed(degrees(widest), 0)}°`;
    return `from ${start} turned ${turnText(rotation)}, mean ${average}, ${swing}${scale === 1 ? '' : `, scale ${scale}`}`;
  };
  const lines = joints.flatMap((joint, at) => {
    const line = lineOf(poses.map((pose) => pose[at]));
    return line === lineOf([transformOf(rest[joint])]) ? [] : `${labels[joint]}: ${line}`;
  });
  return lines.sort();
}

/** Where a move in place takes the character, at each quarter of its time. */
function trajectoryLines({ metadata, duration }: Clip, round: Round): string[] {
  if (!metadata?.trajectory) return [];
  const places = range(4, (quarter) => {
    const { translation, rotation } = transformOf(carriedAt(metadata, (duration * (quarter + 1)) / 4, duration));
    return `${round(translation.x)} ${round(translation.z)} turned ${turnText(rotation)}`;
  });
  return [`trajectory ${places.join(', ')}`];
}

function clipLines(version: Version, { clip, properties }: ClipEntry, round: Round): string[] {
  const { contacts = [], trajectory: _, ...declared } = clip.metadata ?? {};
  const speed = clip.metadata && version.footworkOf(clip)?.speed;
  const curves = [...properties].map(([name, { valueAt }]) => {
    const values = range(SAMPLES + 1, (sample) => valueAt((clip.duration * sample) / SAMPLES).map((v) => fixed(v, 2)));
    return `${name}: ${digestOf(values.join())}`;
  });
  return [
    `duration ${fixed(clip.duration, 3)} s`,
    ...(speed === undefined ? [] : [`speed ${round(speed)}`, `metadata ${canonical(declared)}`]),
    ...[...new Set(contacts.map(({ leg }) => leg))].map((leg) => `${leg} is down ${timesDown(contacts, leg)} s`),
    ...trajectoryLines(clip, round),
    ...jointLines(version.asset.character.skeleton, clip, round),
    ...curves.sort(),
  ];
}

/** A file as lines for a line-by-line diff. Each starts with its clip's name, so that it can be read alone. */
export function describeVersion(version: Version): string[] {
  const { skeleton } = version.asset.character;
  const tolerance = DEFAULT_TOLERANCES.distanceShare * sizeOf(version.asset.character);
  const digits = Math.min(Math.max(0, -Math.round(Math.log10(tolerance))), 20);
  const round: Round = (length) => fixed(length, digits);
  const labels = labelsOf(skeleton);
  const rest = worldMatrices(skeleton, skeleton.rest).map((matrix, joint) => {
    const { translation: position, rotation, scale } = transformOf(matrix);
    return `${labels[joint]} ${position.toArray().map(round)} ${turnText(rotation)} ${scale.length().toPrecision(3)}`;
  });
  const contents = { ...version.contents, 'rest pose': digestOf(rest.sort().join()) };
  return [
    ...Object.entries(contents).map(([part, digest]) => `${part} ${digest}`),
    ...[...version.clips]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([name, entry]) => ['', ...clipLines(version, entry, round).map((line) => `${name}  ${line}`)]),
  ];
}

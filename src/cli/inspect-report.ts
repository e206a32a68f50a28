import type { Character } from '../core/character.ts';
import type { Arm } from '../core/rig.ts';
import { positionOf, worldMatrices } from '../core/skeleton.ts';
import { degrees } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import type { DetectedRig } from '../rig/resolve.ts';
import { counted, formatTable, listed, paint, printable } from './output.ts';

interface JointEntry {
  node: number;
  name: string;
  /** Null at the top. */
  parent: number | null;
  /** World position at rest. */
  position: number[];
}

interface ClipEntry {
  name: string;
  /** Seconds. */
  duration: number;
  /** Whether gaitbake made it. */
  baked: boolean;
}

const MOST_INDENT = 40;

const rounded = (value: number): number => Number(value.toFixed(4)) + 0;

/** Every node, each before those that hang from it. */
export function listJoints({ skeleton }: Character): JointEntry[] {
  const world = worldMatrices(skeleton, skeleton.rest);
  const entries: JointEntry[] = [];
  const stack = skeleton.order.filter((node) => skeleton.joints[node].parent < 0).reverse();
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    const { name, parent, children } = skeleton.joints[node];
    entries.push({
      node,
      name,
      parent: parent < 0 ? null : parent,
      position: positionOf(world[node]).toArray().map(rounded),
    });
    for (const child of children.toReversed()) stack.push(child);
  }
  return entries;
}

export function formatJoints(joints: readonly JointEntry[]): string {
  const depths = new Map<number | null, number>();
  const rows = joints.map(({ node, name, parent, position }) => {
    const depth = (depths.get(parent) ?? -1) + 1;
    depths.set(node, depth);
    const label = ' '.repeat(Math.min(depth, MOST_INDENT)) + (printable(name) || '(no name)');
    return [String(node), label, ...position.map((value) => value.toFixed(3))];
  });
  return formatTable([['node', 'joint', 'x', 'y', 'z'].map((title) => paint('bold', title)), ...rows], [0, 2, 3, 4]);
}

function formatDirection({ x, z }: Vector3): string {
  if (x === 0) return z > 0 ? '+Z' : '-Z';
  if (z === 0) return x > 0 ? '+X' : '-X';
  return `${degrees(Math.atan2(x, z)).toFixed(1)}° from +Z towards +X`;
}

export function formatRig({ skeleton }: Character, { name, rig, reasons }: DetectedRig): string {
  const label = (joint: number): string => {
    const own = skeleton.joints[joint].name;
    const isUnique = own && skeleton.joints.filter((other) => other.name === own).length === 1;
    return printable(isUnique ? own : `${own} #${joint}`.trim());
  };
  const chain = (joints: readonly (number | undefined)[]): string =>
    joints.flatMap((joint) => (joint === undefined ? [] : label(joint))).join(' > ');
  const part = (title: string, joint?: number): string => (joint === undefined ? '' : `, ${title} ${label(joint)}`);
  const armRow = (kind: string, { side, shoulder, elbow, wrist, fingers }: Arm): string[] => [
    `${side} ${kind}`,
    chain([shoulder, elbow, wrist]) + (fingers.length ? `, ${counted(fingers.length, 'finger')}` : ''),
  ];
  const attached = rig.attachments.map(({ joint, carrier }) => `${label(joint)} to ${label(carrier)}`);
  const rows = [
    ['gait', rig.gait ?? ''],
    ['faces', formatDirection(rig.forward)],
    ['floor', `y = ${rounded(rig.floor)}`],
    ['root', rig.roots.map(label).join(', ')],
    ['pelvis', label(rig.pelvis)],
    ['spine', chain(rig.spine)],
    ['neck', chain(rig.neck)],
    ['head', chain([rig.head])],
    ...rig.legs.map((leg) => [`${leg.name} leg`, chain(leg.hinges) + part('ankle', leg.ankle) + part('toe', leg.toe)]),
    ...rig.arms.map((arm) => armRow('arm', arm)),
    ...rig.wings.map((wing) => armRow('wing', wing)),
    ...(rig.fins ?? []).map((fin) => armRow('fin', fin)),
    ...rig.tails.map((tail) => ['tail', chain(tail)]),
    ['attached', listed(attached)],
  ];
  const table = formatTable(rows.filter(([, value]) => value).map(([title, value]) => [`  ${title}`, value]));
  const heading = paint('bold', `Character "${printable(name)}": ${counted(rig.legs.length, 'leg')}`);
  return [heading, table, '', ...reasons.map((reason) => `  ${reason}`)].join('\n');
}

export function formatClips(clips: readonly ClipEntry[]): string {
  const rows = clips.map(({ name, duration, baked }) => [
    `  ${printable(name)}`,
    `${duration.toFixed(2)} s`,
    baked ? 'baked' : '',
  ]);
  return `${paint('bold', counted(clips.length, 'clip'))}\n${formatTable(rows, [1])}`.trimEnd();
}

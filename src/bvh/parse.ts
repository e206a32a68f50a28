// three.js's loader adds position channels to offsets, knows one spelling of each word, and keeps an object for each
// joint of each frame. So the format is parsed here.
import { Vector3 } from '../math/three.ts';
import { GaitbakeError } from '../support/error.ts';

interface BvhChannel {
  kind: 'position' | 'rotation' | 'scale';
  /** 0 for X, up to 2 for Z. */
  axis: number;
  /** Where its number stands in each frame. */
  column: number;
}

export interface BvhJoint {
  /** Empty for an end site. */
  name: string;
  /** -1 for a root. A parent comes before its children. */
  parent: number;
  offset: Vector3;
  channels: BvhChannel[];
}

/** A BVH as it is written: in its own axes and unit, with angles in degrees. */
export interface Bvh {
  joints: BvhJoint[];
  /** Seconds. */
  frameTime: number;
  /** How many frames it holds, and how many it says that it does. */
  frames: number;
  declaredFrames: number;
  /** `columns` numbers for each frame. */
  values: Float32Array;
  columns: number;
}

/** With the end sites. A person with fingers has about 70. */
export const MAX_JOINTS = 1000;
/** Seconds: from 10,000 frames a second down to one. */
const [SHORTEST_FRAME, LONGEST_FRAME] = [1e-4, 1];
/** No offset, place or angle is larger in any unit, and products of such numbers stay finite. */
const LARGEST = 1e12;

/** Takes a text apart from its start, and knows the line at which it went wrong. */
class Scanner {
  readonly text: string;
  at = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** The next thing after any space and comments, if it matches a sticky `pattern`. */
  take(pattern: RegExp): RegExpExecArray | null {
    while (this.match(/\s+|(?:#|\/\/).*/y));
    return this.match(pattern);
  }

  match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  expect(pattern: RegExp, what: string): RegExpExecArray {
    const found = this.take(pattern);
    if (found) return found;
    const word = this.match(/\S{1,24}/y);
    throw this.damaged(word ? `has "${word[0]}" where ${what} should be` : `ends where ${what} should be`);
  }

  number(): number {
    return this.toNumber(this.expect(/[-+.,\d][^\s{}]*/y, 'a number')[0]);
  }

  /** The format has no commas, so any is a decimal one. */
  toNumber(word: string): number {
    const value = Number(word.includes(',') ? word.replace(',', '.') : word);
    if (Math.abs(value) < LARGEST) return value;
    throw this.damaged(`has "${word.slice(0, 24)}" where a number should be`);
  }

  damaged(fault: string, at = this.at): GaitbakeError {
    let line = 1;
    for (const _ of this.text.slice(0, at).matchAll(/\r\n?|\n/g)) line++;
    return new GaitbakeError(`the BVH is damaged or cut short: line ${line} ${fault}`, 'Export it again.');
  }
}

function parseHierarchy(scanner: Scanner): Pick<Bvh, 'joints' | 'columns'> {
  const joints: BvhJoint[] = [];
  let [open, columns] = [-1, 0];
  const begin = (name: string): void => {
    if (joints.length === MAX_JOINTS)
      throw new GaitbakeError(`the BVH has over ${MAX_JOINTS} joints`, 'Export one skeleton on its own.');
    scanner.expect(/\{/y, '"{"');
    open = joints.push({ name: name.trim(), parent: open, offset: new Vector3(), channels: [] }) - 1;
  };
  scanner.expect(/HIERARCHY/iy, 'HIERARCHY');
  while (open >= 0 || !joints.length || !scanner.take(/MOTION/iy)) {
    const [word] = (
      open < 0
        ? scanner.expect(/ROOT/iy, joints.length ? 'MOTION' : 'ROOT')
        : scanner.expect(/JOINT|END|OFFSET|CHANNELS|\}/iy, 'JOINT, End Site, OFFSET, CHANNELS or "}"')
    ).map((found) => found.toUpperCase());
    if (word === '}') open = joints[open].parent;
    else if (word === 'OFFSET') joints[open].offset.set(scanner.number(), scanner.number(), scanner.number());
    else if (word === 'CHANNELS') {
      for (let left = Number(scanner.expect(/\d/y, 'a count')[0]); left > 0; left--) {
        const [, axis, kind] = scanner.expect(/([xyz])_?(position|rotation|scale)/iy, 'a channel such as Xrotation');
        const channel = { kind: kind.toLowerCase() as BvhChannel['kind'], axis: 'xyz'.indexOf(axis.toLowerCase()) };
        if (joints[open].channels.push({ ...channel, column: columns++ }) > 9)
          throw scanner.damaged('gives a joint more than 9 channels');
      }
    } else {
      const name = scanner.match(/[^{\r\n]*/y)?.[0] ?? '';
      begin(word === 'END' ? '' : name);
    }
  }
  if (!columns) throw scanner.damaged('starts the motion of a skeleton that has no channels');
  return { joints, columns };
}

/** The frames that are there count, since people cut a take by deleting lines. A line may be wrapped, but not short. */
function parseFrames(scanner: Scanner, columns: number, declaredFrames: number): Float32Array {
  const values = new Float32Array((scanner.text.length - scanner.at + 1) >> 1);
  let count = 0;
  let uneven: { at: number; length: number } | undefined;
  for (let line = scanner.take(/.+/y); line; line = scanner.take(/.+/y)) {
    const before = count;
    for (const [word] of line[0].matchAll(/\S+/g)) values[count++] = scanner.toNumber(word);
    if (count - before !== columns) uneven ??= { at: scanner.at, length: count - before };
  }
  if (uneven && count !== declaredFrames * columns)
    throw scanner.damaged(`has ${uneven.length} numbers for ${columns} channels`, uneven.at);
  if (!count) throw scanner.damaged('ends where the frames should be');
  return values.subarray(0, count);
}

export function parseBvh(text: string): Bvh {
  const scanner = new Scanner(text);
  const { joints, columns } = parseHierarchy(scanner);
  scanner.expect(/Frames[ \t]*:?/iy, '"Frames:"');
  const declaredFrames = scanner.number();
  scanner.expect(/Frame[ \t_]*Time[ \t]*:?/iy, '"Frame Time:"');
  const frameTime = scanner.number();
  if (frameTime < SHORTEST_FRAME || frameTime > LONGEST_FRAME) {
    throw new GaitbakeError(
      `the BVH's Frame Time is ${frameTime}`,
      'Write the seconds from one frame to the next there, such as 0.0333333.',
    );
  }
  const values = parseFrames(scanner, columns, declaredFrames);
  return { joints, frameTime, frames: values.length / columns, declaredFrames, values, columns };
}

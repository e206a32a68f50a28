import { jointLabel, type Skeleton } from '../core/skeleton.ts';

/** What can be wrong with a clip. docs/check.md describes each. */
export type FaultKind =
  'size' | 'still' | 'apart' | 'torn' | 'left-behind' | 'hinge' | 'arms' | 'wings' | 'floor' | 'limits';

/** Something that a person watching the clips would see is wrong. */
export interface Fault {
  kind: FaultKind;
  /** The joints or nodes at fault, the worst first. Empty where it is the whole body. */
  parts: string[];
  /** The clips that show it. */
  clips: string[];
  /** What is seen and what to do about it. It is among the warnings too. */
  message: string;
}

/** A fault as one clip shows it. */
export interface Finding {
  kind: FaultKind;
  joints: number[];
  /** Orders the findings of one kind, in any unit. */
  amount: number;
  /** A clause that names the part: `"tail" goes 12% of the body's height into the floor`. */
  seen: string;
  /** A sentence. */
  remedy: string;
  /** Whether another reading of the rig might mend it. */
  blamesRig?: boolean;
}

export interface ClipFindings {
  /** The clip's. */
  name: string;
  findings: Finding[];
}

export const CORRECT_THE_RIG = 'Look at the rig with "gaitbake inspect", and correct it with --write-rig and --rig.';

export const quoted = (skeleton: Skeleton, joint: number): string => `"${jointLabel(skeleton, joint)}"`;

/** Where a fault is, given the clips that show it with the worst first. */
function whereIn([worst, ...others]: readonly string[]): string {
  const more = others.length > 1 ? `${others.length} other clips` : `"${others[0]}"`;
  return others.length ? `in "${worst}", and likewise in ${more}` : `in "${worst}"`;
}

/** One fault for each kind that any clip shows, in the words of the clip that shows it worst. */
export function faultsOf(skeleton: Skeleton, clips: readonly ClipFindings[]): Fault[] {
  const all = clips.flatMap(({ name, findings }) => findings.map((finding) => ({ ...finding, name })));
  return [...new Set(all.map(({ kind }) => kind))].map((kind) => {
    const found = all.filter((finding) => finding.kind === kind).sort((a, b) => b.amount - a.amount);
    const names = [...new Set(found.map(({ name }) => name))];
    const parts = [...new Set(found.flatMap(({ joints }) => joints))].map((joint) => jointLabel(skeleton, joint));
    return { kind, parts, clips: names, message: `${found[0].seen}, ${whereIn(names)}. ${found[0].remedy}` };
  });
}

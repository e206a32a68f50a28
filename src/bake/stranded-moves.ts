import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import { measureContextOf, percentOfLeg } from '../metrics/context.ts';
import { LIMITS } from '../metrics/limits.ts';
import { joinsOf } from '../metrics/move.ts';

/** Warns of the moves among the clips of earlier bakes, `kept`, that do not meet the loops which have just been baked. */
export function strandedMoveWarnings(
  character: Character,
  rigs: readonly Rig[],
  baked: readonly Clip[],
  kept: readonly string[],
): string[] {
  const stranded = (character.clips ?? []).filter(({ name, read }) => {
    const clip = kept.includes(name) ? read() : undefined;
    const rig = clip?.metadata?.move && rigs.find(({ pelvis }) => clip.tracks.some(({ joint }) => joint === pelvis));
    if (!rig) return false;
    const context = measureContextOf(character, rig);
    const { gap = 0, jolt = 0 } = joinsOf(context, clip, baked) ?? {};
    return percentOfLeg(context, gap) > LIMITS.join.max || percentOfLeg(context, jolt) > LIMITS.jolt.max;
  });
  if (!stranded.length) return [];
  const others = stranded.length > 1 ? ` and ${stranded.length - 1} more` : '';
  return [
    `an earlier bake left moves that do not join the new loops: "${stranded[0].name}"${others}. ` +
      'Bake them again with --pack or --moves, remove them with --prune, or keep both sets with --variant.',
  ];
}

import type { Character } from '../core/character.ts';
import { isRetargeted, PLACED } from '../core/clip.ts';
import { footlessGaitOf } from '../core/footless.ts';
import type { Rig } from '../core/rig.ts';
import { memoize } from '../support/memoize.ts';
import { apartInspector } from './apart.ts';
import { armsInspector } from './arms.ts';
import { type AuditContext, auditContextOf, type Inspector, posesOf, type Trial } from './context.ts';
import type { Finding } from './fault.ts';
import { floorInspector } from './floor.ts';
import { hingesInspector } from './hinges.ts';
import { leftBehindInspector } from './left-behind.ts';
import { tornInspector } from './torn.ts';
import { sizeInspector, stillInspector } from './whole-body.ts';
import { wingsInspector } from './wings.ts';

type InspectorMaker = (context: AuditContext, character: Character) => Inspector;

/** Either of these would cause most other faults, so it is reported alone. */
const WHOLE_BODY = [stillInspector, sizeInspector];
const PARTS = [apartInspector, tornInspector, leftBehindInspector];
/** These know how a body on its feet should look. */
const STANCE = [hingesInspector, armsInspector, wingsInspector, floorInspector];
/** A retargeted clip may lie down, curl up or hold still, as its artist had it. */
const RETARGETED = [floorInspector];

const inspectors = new WeakMap<AuditContext, Map<InspectorMaker, Inspector>>();

/** What is wrong with the mesh in one of our clips. */
export function auditMesh(character: Character, rig: Rig, trial: Trial): Finding[] {
  const context = auditContextOf(character, rig);
  const made = memoize(inspectors, context, () => new Map());
  const poses = posesOf(context, trial.clip);
  const findingsBy = (makers: readonly InspectorMaker[]): Finding[] =>
    makers.flatMap((make) => memoize(made, make, () => make(context, character))(poses, trial) ?? []);
  if (isRetargeted(trial.clip)) return findingsBy(RETARGETED);
  const { gait } = trial.clip.metadata ?? {};
  const gross = findingsBy(WHOLE_BODY);
  // A placed clip has its artist's poses, which are not ours to find fault with.
  if (gross.length || gait === PLACED) return gross.slice(0, 1);
  return findingsBy(rig.legs.length && !footlessGaitOf(gait) ? [...PARTS, ...STANCE] : PARTS);
}

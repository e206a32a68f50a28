import type { Character } from '../core/character.ts';
import { isRetargeted } from '../core/clip.ts';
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

/** Either of these would cause most other faults, so it is reported alone. */
const WHOLE_BODY = [stillInspector, sizeInspector];
const PARTS = [apartInspector, tornInspector, leftBehindInspector];
/** These know how a body on its feet should look. */
const STANCE = [hingesInspector, armsInspector, wingsInspector, floorInspector];

const inspectors = new WeakMap<AuditContext, Inspector[][]>();

/** What is wrong with the mesh in one of our clips. */
export function auditMesh(character: Character, rig: Rig, trial: Trial): Finding[] {
  // A retargeted clip may lie down, curl up or hold still, as its artist had it.
  if (isRetargeted(trial.clip)) return [];
  const context = auditContextOf(character, rig);
  const [whole, parts, stance] = memoize(inspectors, context, () =>
    [WHOLE_BODY, PARTS, rig.legs.length ? STANCE : []].map((makers) => makers.map((make) => make(context, character))),
  );
  const poses = posesOf(context, trial.clip);
  const gross = whole.flatMap((inspect) => inspect(poses, trial) ?? []);
  // A placed clip has its artist's poses, which are not ours to find fault with.
  if (gross.length || trial.clip.metadata?.gait === 'placed') return gross.slice(0, 1);
  return [...parts, ...(footlessGaitOf(trial.clip.metadata?.gait) ? [] : stance)].flatMap(
    (inspect) => inspect(poses, trial) ?? [],
  );
}

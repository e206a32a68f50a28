import { GaitbakeError } from '../support/error.ts';
import type { Candidate } from './candidates/candidates.ts';
import type { Detection } from './detect-anatomy.ts';
import type { SavedRig } from './formats/saved.ts';
import { Detections } from './neutral-pose/choose-pose.ts';
import { notUpright } from './neutral-pose/lying.ts';
import { namedStart, restStart } from './neutral-pose/start-poses.ts';
import { noLegs } from './refusals.ts';
import { isStatue } from './statue.ts';

/** A candidate with its anatomy, or with what stands in the way. */
export interface Examined {
  candidate: Candidate;
  outcome: Detection | GaitbakeError;
  /** Its anatomy in other poses, best first. */
  others(): Iterable<Detection>;
}

export const foundNoLegs = (outcome: Examined['outcome']): boolean =>
  outcome instanceof GaitbakeError && outcome.code === 'no-legs';

/** The joints of a body and two legs with knees and feet. */
const MIN_STANDING_JOINTS = 7;

/** Detects one candidate, from the pose that `stance` names or else from the one in which it stands best. */
export function detectCharacter(candidate: Candidate, saved: SavedRig, stance?: string): Examined {
  const { sample, members, character, hints } = candidate;
  const start = stance ? namedStart(candidate, stance) : undefined;
  const detectWith = (useMesh: boolean) => {
    const detections = new Detections(candidate, saved, useMesh);
    return { detections, outcome: start ? detections.in(start) : detections.best() };
  };
  const bones = members.filter((joint) => character.skeleton.joints[joint].inSkin).length;
  const solids = members.filter((joint) => sample.counts[joint]).length;
  let { detections, outcome } = detectWith(solids > 0);
  // A head, a pair of gloves or a long gown may come on a whole skeleton, whose legs then carry nothing.
  const hasBareLegs = solids < bones / 2 || members.some((joint, at) => hints[at].has('leg') && !sample.counts[joint]);
  if (foundNoLegs(outcome) && solids > 0 && hasBareLegs) {
    const bare = detectWith(false);
    if (!foundNoLegs(bare.outcome)) ({ detections, outcome } = bare);
  }

  const found = outcome instanceof GaitbakeError ? undefined : outcome;
  if (found && !saved.legs?.length && isStatue(candidate, found)) {
    const refusal = noLegs('its joints bend no part of its mesh', 'Weight the mesh to the skeleton, and export again.');
    return { candidate, outcome: refusal, others: () => [] };
  }
  const mayLie = found || (foundNoLegs(outcome) && members.length >= MIN_STANDING_JOINTS);
  const lying = mayLie && notUpright(candidate, detections, found ?? start ?? restStart(character), found);
  // A pose that the user chose is not for us to change.
  return { candidate, outcome: lying || outcome, others: () => (found && !start ? detections.besides(found) : []) };
}

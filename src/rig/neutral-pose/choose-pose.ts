import { attempt, GaitbakeError } from '../../support/error.ts';
import { memoize } from '../../support/memoize.ts';
import { isNamedLeg, jointsOfLeg } from '../anatomy.ts';
import { indexes } from '../body-tree.ts';
import type { Candidate } from '../candidates/candidates.ts';
import { type Detection, detectAnatomy } from '../detect-anatomy.ts';
import type { SavedRig } from '../formats/saved.ts';
import { best } from '../score.ts';
import { isPlainPerson, isTippedInClips, stepsOnArms } from './against-clips.ts';
import { bindPose } from './bind-pose.ts';
import { stridesAtRest, turnedAsSeen } from './heading.ts';
import { levelledRest, levelledStart } from './pitch.ts';
import {
  asymmetryOf,
  isMidStride,
  isNeutral,
  isOffItsFeet,
  isPosed,
  isSlumped,
  isTilted,
  liesFlat,
  stands,
  trails,
  uprightness,
} from './pose-faults.ts';
import { clipStarts, restStart, type StartPose } from './start-poses.ts';

/** A rest pose whose hips are this share of a leg lower or higher than the bind pose's crouches, sits or leaps. */
const CROUCHED = 0.04;

type Outcome = Detection | GaitbakeError;

/** The character as each of its poses shows it. Each is worked out once, and only when it is asked for. */
export class Detections {
  private readonly candidate: Candidate;
  private readonly saved: SavedRig;
  private readonly useMesh: boolean;
  private readonly known = new Map<string, { outcome?: Outcome }>();

  /** With `useMesh` off, every bone counts as part of the body. */
  constructor(candidate: Candidate, saved: SavedRig, useMesh: boolean) {
    this.candidate = candidate;
    this.saved = saved;
    this.useMesh = useMesh;
  }

  in(start: StartPose): Outcome {
    return attempt(() => detectAnatomy(this.candidate, start, this.saved, this.useMesh));
  }

  private found(key: string, make: () => Outcome | undefined): Detection | undefined {
    const { outcome } = memoize(this.known, key, () => ({ outcome: make() }));
    return outcome instanceof GaitbakeError ? undefined : outcome;
  }

  private rest(): Detection | undefined {
    return this.found('rest', () => this.in(restStart(this.candidate.character)));
  }

  /** The bind pose, turned to the heading that users see. `hasFallen` is as for `bindPose`. */
  private bound(hasFallen = false): Detection | undefined {
    return this.found(`bound ${hasFallen}`, () => {
      const source = 'the bind pose, since the rest pose is posed';
      const pose = bindPose(this.candidate, hasFallen);
      const bound = pose && this.in({ pose, source });
      if (!bound || bound instanceof GaitbakeError) return bound;
      if (outranksRest(bound)) return bound;
      const turned = turnedAsSeen(this.candidate, bound, this.rest());
      const again = turned && this.in({ pose: turned, source });
      return !(again instanceof GaitbakeError) && stands(again) ? again : bound;
    });
  }

  private *inClips(most = Infinity): Generator<Detection> {
    let tried = 0;
    for (const start of clipStarts(this.candidate)) {
      if (tried++ >= most) return;
      const detection = this.found(start.source, () => this.in(start));
      if (detection) yield detection;
    }
  }

  /** The better of the rest pose and the bind pose. */
  private modelled(): Detection | undefined {
    let bound = this.bound();
    if (bound && outranksRest(bound)) return bound;
    const rest = this.rest();
    if (!stands(rest) && !stands(bound)) bound = [this.bound(true)].find(stands) ?? bound;
    return rest && bound ? (prefersRest(rest, bound) ? rest : bound) : (rest ?? bound);
  }

  /** A pose from the file's clips, if they walk on more legs than `modelled` has or stand it another way up. */
  private against(modelled: Detection): Detection | undefined {
    if (isPlainPerson(modelled)) return undefined;
    const [hasMore, isTipped] = [stepsOnArms(modelled), isTippedInClips(modelled)];
    if (!hasMore && !isTipped) return undefined;
    // A clip with no telling name may rear up, and so it must not lose legs that stand.
    const isWalk = modelled.body.clips.has('walk', 'run');
    const mayLoseLegs = !stands(modelled) || isWalk;
    const fewest = hasMore ? modelled.legs.length + 1 : mayLoseLegs ? 0 : modelled.legs.length;
    let walking: Detection | undefined;
    for (const other of this.inClips()) {
      if (other.legs.length < fewest) continue;
      if (!isFarFromStanding(other) && !other.belowFeet) return other;
      // The mean of a run has the legs folded, but it is the right way up.
      if (other.isMean && (hasMore || isWalk) && !trails(other)) walking ??= other;
    }
    return walking;
  }

  /** A body that is pitched as a whole, read again on the level. A walk in the file has settled how it stands. */
  private levelled(pitched: Outcome): Detection | undefined {
    if (this.candidate.clips.has('walk', 'run')) return undefined;
    const isRefused = pitched instanceof GaitbakeError;
    if (isRefused ? pitched.code !== 'no-legs' || !this.useMesh : pitched.clip) return undefined;
    const start = isRefused ? levelledRest(this.candidate) : levelledStart(this.candidate, pitched);
    const level = start && this.found(start.source, () => this.in({ pose: start.pose, source: start.source }));
    if (!level || level.legs.length < start.legs || isOffItsFeet(level)) return undefined;
    // Fins can be brought to the floor too.
    if (isRefused) return level.legs.every(({ hinges, ankle }) => hinges[1] && ankle) ? level : undefined;
    // Pairs that were read rightly as they hung are tipped onto their feet with the rest of the neutral pose.
    const [before, after] = [pitched, level].map(({ legs }) => String(indexes(legs.flatMap(jointsOfLeg))));
    return before === after && isTilted(pitched) ? undefined : level;
  }

  /** A pose from a recording whose zero pose is slumped. A stride can be made symmetric, but no back can be made straight. */
  private straighter(modelled: Detection): Detection | undefined {
    const { skins, clips = [] } = this.candidate.character;
    if (skins.length || clips.length !== 1 || !isSlumped(modelled)) return undefined;
    const upright = [...this.inClips()].filter(
      (other) => other.legs.length === 2 && !isSlumped(other) && !isOffItsFeet(other),
    );
    return upright.find(stands) ?? best(upright, (pose) => -asymmetryOf(pose));
  }

  /** The pose to start from. */
  best(): Outcome {
    const found = this.bestInFile();
    return this.levelled(found) ?? found;
  }

  private bestInFile(): Outcome {
    const modelled = this.modelled();
    const played = modelled && (this.against(modelled) ?? this.straighter(modelled));
    if (played) return played;
    if (modelled && !needsClips(modelled)) return modelled;
    const { hints, clips } = this.candidate;
    // Some frame of a legless thing's clips may well hang two limbs down, so something else must speak for legs.
    const isLegged = !!modelled || !this.useMesh || clips.has('walk', 'run');
    const isCredible = (other: Detection): boolean => {
      const { legs } = other;
      if (!modelled) return isPlainPerson(other) || legs.every((leg) => (isLegged && leg.ankle) || isNamedLeg(leg));
      // Of a skeleton that lies, more limbs may reach the floor than it has legs.
      return legs.length >= modelled.legs.length || (!this.useMesh && isOffItsFeet(modelled));
    };
    const usable = modelled && !isFarFromStanding(modelled) ? [modelled] : [];
    // With nothing to speak for legs, only the likeliest pose is tried: a person may lie at rest, and stand in a clip.
    const isHopeful = isLegged || hints.some((own) => own.has('leg'));
    for (const other of this.inClips(isHopeful ? Infinity : 1)) {
      if (!isCredible(other) || isFarFromStanding(other)) continue;
      if (stands(other)) return other;
      usable.push(other);
    }
    return best(usable, (pose) => -asymmetryOf(pose)) ?? modelled ?? (this.known.get('rest')?.outcome as GaitbakeError);
  }

  /** The other poses that show as many legs as `chosen`: the modelled ones, and then those of the clips. */
  *besides(chosen: Detection): Generator<Detection> {
    const isOther = (other?: Detection): other is Detection =>
      other !== chosen && other?.legs.length === chosen.legs.length && (!isOffItsFeet(other) || isOffItsFeet(chosen));
    yield* [this.rest(), this.bound()].filter(isOther);
    for (const other of this.inClips()) if (isOther(other)) yield other;
  }
}

/** Whether a bind pose wins with no need to detect the rest pose, which is only a stride of the same standing body. */
const outranksRest = (bound: Detection): boolean => bound.isSquare && stridesAtRest(bound) && stands(bound);

const isFarFromStanding = (detection: Detection): boolean => isOffItsFeet(detection) || isMidStride(detection);

/** A mild pose is simply made symmetric, with its feet set flat by their mesh. */
const needsClips = (detection: Detection): boolean =>
  isFarFromStanding(detection) || (isPosed(detection) && !detection.body.hasMesh);

function prefersRest(rest: Detection, bound: Detection): boolean {
  if (isOffItsFeet(rest) !== isOffItsFeet(bound) && rest.legs.length === bound.legs.length) return isOffItsFeet(bound);
  if (isPosed(bound)) return !isPosed(rest) || rest.legs.length >= bound.legs.length;
  if (bound.legs.some(liesFlat) && !rest.legs.some(liesFlat)) return true;
  const named = ({ legs }: Detection): number => legs.flatMap(jointsOfLeg).length;
  const isAllLegs = stands(rest) && rest.legs.every(isNamedLeg);
  if (bound.legs.length !== rest.legs.length)
    return (isOffItsFeet(bound) || isAllLegs) && bound.legs.length < rest.legs.length;
  if (named(bound) > named(rest) || isPosed(rest)) return false;
  // Many-legged bodies stand at any height, so a lower rest pose is no crouch.
  const crouches = rest.legs.length <= 4 && Math.abs(uprightness(bound) - uprightness(rest)) > CROUCHED;
  return !crouches && (isNeutral(rest) || !isNeutral(bound));
}

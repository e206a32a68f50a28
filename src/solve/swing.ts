import type { Body } from '../body/body.ts';
import { arch, hermite, loopThrough } from '../math/curves.ts';
import { clamp, lerp, power, smoothstep, square } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { store } from '../math/vector.ts';
import type { SwingCourse, Tilts } from '../plan/motion-plan.ts';
import type { Stance } from '../plan/stances.ts';
import { slotOf } from '../plan/timeline.ts';
import type { FootTrack } from './foot-track.ts';
import { reinIn } from './tucked-paw.ts';

/** A foot's way from one stance to the next. */
export interface Swing {
  /** Its samples, with the last two of the stance before it and the first two of the next, and their slots. */
  samples: number[];
  slots: number[];
  to: Stance;
}

/** In leg lengths: how far a foot may coast on after lift-off, or be thrown past its foothold. A tucked paw goes farther. */
const MAX_COAST = 0.16;
/** The larger this is, the later a foot slows to the ground's speed, and the less it overshoots its foothold. */
const LANDING_POWER = 5;
const THROWN_POWER = 2;
/** The larger this is, the sooner a foot is on an artist's course. */
const JOIN_POWER = 6;
/** The smaller this is, the more of its swing a tucked paw stays up for. */
const TUCK_POWER = 0.8;

const END = new Vector3();

export function swingsOf({ stances, timeline }: FootTrack): Swing[] {
  return stances.flatMap(({ first, last, next }) => {
    if (!next) return [];
    const samples = [Math.max(first, last - 1)];
    for (let sample = last; sample <= next.first; sample++) samples.push(sample);
    samples.push(Math.min(next.last, next.first + 1));
    return { samples, slots: samples.map((sample) => slotOf(timeline, sample)), to: next };
  });
}

/** A value at each end of a swing, and its rates of change there, per whole swing. */
interface Ends {
  from: number;
  leaving: number;
  to: number;
  landing: number;
}

export function endsOf({ slots }: Swing, valueAt: (slot: number) => number): Ends {
  const last = slots.length - 1;
  const from = valueAt(slots[1]);
  const to = valueAt(slots[last - 1]);
  return {
    from,
    leaving: (from - valueAt(slots[0])) * (last - 2),
    to,
    landing: (valueAt(slots[last]) - to) * (last - 2),
  };
}

/** How far a foot is from where an artist had it, along one axis. With no artist, from the origin. */
const departureOf = ({ ends, guide }: FootTrack, slot: number, axis: number): number =>
  ends[3 * slot + axis] - (guide.posed?.ends[3 * slot + axis] ?? 0);

function setDeparture({ ends, guide }: FootTrack, slot: number, axis: number, offset: number): void {
  ends[3 * slot + axis] = offset + (guide.posed?.ends[3 * slot + axis] ?? 0);
}

/** An arch over a swing that is highest at `peak`. */
const skewedArch = (at: number, peak: number): number => arch((at * (1 - peak)) / lerp(peak, 1 - peak, at));

/** Takes a foot `share` of the way to an artist's course, whose own speeds at both ends give way to the stances'. */
function keepToCourse(track: FootTrack, { slots }: Swing, course: SwingCourse, share: number, ends: Ends[]): void {
  const [ahead, up] = [course.ahead, course.up].map(loopThrough);
  const steps = slots.length - 3;
  ends.forEach(({ from, leaving, to, landing }, axis) => {
    const placeAt = (at: number): number => lerp(from, to, at) + (axis === 1 ? up(at) : (to - from) * ahead(at));
    const leavingGap = leaving - steps * (placeAt(1 / steps) - from);
    const landingGap = landing - steps * (to - placeAt(1 - 1 / steps));
    for (let i = 2; i < slots.length - 2; i++) {
      const at = track.swings[slots[i]];
      const joined = leavingGap * at * power(1 - at, JOIN_POWER) + landingGap * (at - 1) * power(at, JOIN_POWER);
      setDeparture(track, slots[i], axis, lerp(departureOf(track, slots[i], axis), placeAt(at) + joined, share));
    }
  });
}

/** Carries a foot from one stance to the next. It leaves and lands with the speed that the stances have. */
export function carryFoot(track: FootTrack, swing: Swing): void {
  const {
    lag = 0,
    overreach = 1,
    tuck = 0,
    tuckAt = 0.5,
    lift,
    flex,
    course,
    onCourse = 0,
  } = swing.to.step.shape ?? {};
  const [x, y, z] = [0, 1, 2].map((axis) => endsOf(swing, (slot) => departureOf(track, slot, axis)));
  const coast = MAX_COAST * track.leg.length + tuck;
  const coasting = Math.sqrt(square(x.leaving) + square(z.leaving)) / (Math.E * coast);
  const throwing = Math.max(
    lerp(LANDING_POWER, THROWN_POWER, overreach),
    flex ? Math.sqrt(square(x.landing) + square(z.landing)) / (Math.E * coast) : 0,
  );
  for (let i = 2; i < swing.slots.length - 2; i++) {
    const slot = swing.slots[i];
    const at = track.swings[slot];
    const leaving = at * power(1 - at, Math.max(2, coasting));
    const landing = (at - 1) * power(at, throwing);
    const arched = skewedArch(at, tuckAt);
    const across = smoothstep(0, 1, at) - lag * arched;
    setDeparture(track, slot, 0, lerp(x.from, x.to, across) + leaving * x.leaving + landing * x.landing);
    setDeparture(
      track,
      slot,
      1,
      hermite(y.from, y.leaving, y.to, y.landing, at) + (tuck && tuck * power(arched, TUCK_POWER)),
    );
    setDeparture(track, slot, 2, lerp(z.from, z.to, across) + leaving * z.leaving + landing * z.landing);
  }
  if (course && onCourse) keepToCourse(track, swing, course, onCourse, [x, y, z]);
  if (tuck || lift) reinIn(track, swing.slots, onCourse);
}

/** A banked body draws its foot up along the lean, and not straight up, or the heel would kick out of the bend. */
export function leanSwing(
  body: Body,
  { leg, guide, ends, swings }: FootTrack,
  { slots, to }: Swing,
  lean: Tilts,
): void {
  for (const slot of slots) {
    if (!swings[slot]) continue;
    const folded = to.step.shape?.flex ? leg.limb.maxSpan - leg.limb.span(guide.shaped?.flexes[slot] ?? 0) : 0;
    const lift = (folded + (to.step.shape?.tuck ?? 0)) * Math.sin(Math.PI * swings[slot]);
    END.fromArray(ends, 3 * slot).addScaledVector(body.left, lift * Math.sin(lean.left[slot]));
    store(ends, 3 * slot, END);
  }
}

/** Before its first stance and after its last, a foot keeps the offset that it has there. */
export function holdAtEnds(track: FootTrack): void {
  const { timeline, stances } = track;
  if (timeline.cyclic && stances.length) return;
  const [from, to] = [stances[0]?.first, stances.at(-1)?.last].map((sample = 0) => sample - timeline.first);
  for (let slot = 0; slot < timeline.count; slot++) {
    const nearest = stances.length ? clamp(slot, from, to) : -1;
    for (let axis = 0; nearest !== slot && axis < 3; axis++)
      setDeparture(track, slot, axis, nearest < 0 ? 0 : departureOf(track, nearest, axis));
  }
}

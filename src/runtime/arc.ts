import { radians, TAU } from '../math/scalar.ts';
import type { BoundState, Gait } from './repertoire.ts';

/** Travel may leave the line of its clips by this much. The warped stride makes up for it. */
export const SLACK = radians(8);
/** Stored velocities are rounded, and so are the bearings that follow from them. */
const SAME_BEARING = 1e-4;

/** The blend of two neighbouring loops that travels exactly along `bearing`, or else the nearest loop. */
export class ArcBlend {
  /** Set before `aim`: radians to the left of the way that the character faces. */
  bearing = 0;
  /** Indexes of the state's loops, and the second one's weight. */
  first = 0;
  second = 0;
  share = 0;
  /** From the bearing of the blend to the one that was asked for. 0 within the arc. */
  miss = 0;
  speed = 0;
  /** Seconds. */
  cycle = 0;

  aim({ loops }: BoundState): this {
    const low = radians(loops[0].bearing);
    const high = radians(loops[loops.length - 1].bearing);
    const wanted = -this.bearing + TAU * Math.round((this.bearing + (low + high) / 2) / TAU);
    const clockwise = Math.min(high, Math.max(low, wanted));
    let at = 0;
    while (at + 1 < loops.length && radians(loops[at + 1].bearing) < clockwise + SAME_BEARING) at++;
    const before = loops[at];
    const past = clockwise - radians(before.bearing);
    this.miss = clockwise - wanted;
    this.first = this.second = at;
    this.share = 0;
    this.speed = before.speed;
    this.cycle = before.cycle;
    if (past < SAME_BEARING) return this;

    // By the law of sines, these many of each stride add up to sin(span) along the bearing.
    const after = loops[++this.second];
    const span = radians(after.bearing - before.bearing);
    const first = Math.sin(span - past) / (before.speed * before.cycle);
    const second = Math.sin(past) / (after.speed * after.cycle);
    this.share = second / (first + second);
    this.cycle += this.share * (after.cycle - before.cycle);
    this.speed = Math.sin(span) / (first + second) / this.cycle;
    return this;
  }

  /** Aims at the best of a gait's arcs, and returns it. `current` is kept while it serves, so a stick held sideways does not flip the hips. */
  choose({ arcs }: Gait, current?: BoundState): BoundState {
    let best = arcs[0];
    let least = Infinity;
    for (let at = 0; at < arcs.length; at++) {
      const isLike = current?.kind === 'travel' && arcs[at].lead.bearing >= 90 === current.lead.bearing >= 90;
      const miss = Math.abs(this.aim(arcs[at]).miss) - (isLike ? SLACK : 0);
      if (miss >= least) continue;
      least = miss;
      best = arcs[at];
    }
    this.aim(best);
    return best;
  }
}

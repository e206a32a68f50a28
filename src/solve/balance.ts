import type { Body } from '../body/body.ts';
import { centreOfMass, type Mass } from '../body/mass.ts';
import type { Posture } from '../core/posture.ts';
import { lookUp } from '../math/curves.ts';
import { range, square, sum } from '../math/scalar.ts';
import { type Constraints, smooth } from '../math/smooth.ts';
import { Vector3 } from '../math/three.ts';
import { store, turnLevel } from '../math/vector.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { slotOf } from '../plan/timeline.ts';
import { toWorld, yawAt } from '../plan/trajectory.ts';
import type { Weight } from '../pose/reference.ts';
import type { FootTrack } from './foot-track.ts';

/**
 * The peak force on the ground against its mean: in a walk, and in a bounce between two flights. People's are about
 * 1.3 and π / 2 over a tenth of a second. These hold for every sample, so they leave room for a heel's strike.
 */
const PEAK_LOAD = { walking: 1.7, bouncing: 1.8 };
/** A leg that has no foot to roll on strikes harder. To spread that would lock its knee. */
const STIFF_LOAD = 2.4;
/** The centre of mass is known once a pass moves it against the hips by less than this share of the body's size. */
const TOLERANCE = 0.008;
/** The hips make up for a level shift in the air over about this share of a cycle on the ground. */
const RECOVERY = 0.5;
/** The most of the root's level acceleration that they make up for, in g. */
const HIDDEN = 0.5;

const [CENTRE, POINT] = [new Vector3(), new Vector3()];

const bendOf = (values: Float64Array, at: number): number =>
  lookUp(values, at - 1) - 2 * lookUp(values, at) + lookUp(values, at + 1);

/**
 * Plans the centre of mass, and has the hips follow. While no foot is down it is a parabola, whatever the limbs do. On
 * the ground the load stays within a person's. Each pass of the solver weighs the body for the next.
 */
export class Balance {
  /** How far the waist moves on the level at each slot, as x, 0, z in root space. */
  readonly shifts: Float64Array;
  /** 1 where no foot is down. */
  readonly flies: Uint8Array;
  private readonly plan: MotionPlan;
  private readonly body: Body;
  private readonly weight: Weight | undefined;
  /** The masses that the legs carry. The others only go with the waist. */
  private readonly legMasses: Mass[];
  private readonly legShare: number;
  /** How far the centre of mass goes for each unit that the waist shifts on the level, while the feet stay. */
  private readonly mobility: number;
  /** Where the centre of mass is, less what this pass moves it by through the waist, as x, y, z in root space. */
  private readonly centres: Float64Array;
  /** What all but the legs add to that. */
  private readonly trunks: Float64Array;
  /** The second difference in the world, as x, y, z: of the centre of mass in the air, and else of the root alone. */
  private readonly carried: Float64Array;
  /** A game's character steers even in the air. This is the part of the root's level bend that the hips cannot hide. */
  private readonly excess: Float64Array;
  /** The most that the ground may bear at each slot, in body weights. */
  private readonly loads: Float64Array;
  /** How far a pass has moved the centre of mass. The reference's, with its straight legs, is not to be trusted. */
  private drift: number;

  constructor(body: Body, plan: MotionPlan, tracks: readonly FootTrack[], weight?: Weight) {
    const { count } = plan.timeline;
    const onLegs = body.legs.flatMap(({ blade, limb, hip, length }) => {
      const carried = body.armature.carriedBy(blade ?? limb.joints[0]);
      const masses = weight?.masses.filter(({ joint }) => carried.has(joint)) ?? [];
      return masses.map((mass) => ({ mass, stays: Math.min(1, mass.centre.distanceTo(hip) / length) }));
    });
    this.body = body;
    this.plan = plan;
    this.weight = weight;
    this.legMasses = onLegs.map(({ mass }) => mass);
    this.mobility = 1 - sum(onLegs.map(({ mass, stays }) => mass.share * stays));
    this.legShare = sum(this.legMasses.map(({ share }) => share));
    this.shifts = new Float64Array(3 * count);
    this.centres = new Float64Array(3 * count);
    this.trunks = new Float64Array(3 * count);
    this.flies = new Uint8Array(count);
    if (plan.gravity > 0) this.findFlights(tracks);
    this.drift = weight && this.flies.includes(1) ? Infinity : 0;
    this.carried = new Float64Array(3 * count);
    this.excess = new Float64Array(3 * count);
    if (plan.gravity) this.followRoot();
    const rolls = tracks.every(({ leg }) => leg.foot && leg.build === 'upright');
    this.loads = this.peakLoads(rolls ? PEAK_LOAD.walking : STIFF_LOAD);
  }

  private findFlights(tracks: readonly FootTrack[]): void {
    const { flies } = this;
    flies.fill(1);
    for (const { swings } of tracks) for (let slot = 0; slot < flies.length; slot++) if (!swings[slot]) flies[slot] = 0;
  }

  private beside(slot: number, samples: number): number {
    const { timeline } = this.plan;
    return slotOf(timeline, timeline.first + slot + samples);
  }

  /** A flight's impulse comes from the contact beside it, within about the time that the body takes to fall its size. */
  private peakLoads(walking: number): Float64Array {
    const { timeline, gravity } = this.plan;
    const { flies } = this;
    const loads = new Float64Array(timeline.count).fill(walking);
    const longest = Math.sqrt((2 * this.body.size) / gravity) / timeline.interval;
    const spanFrom = (slot: number, way: number, most: number): number => {
      let span = 1;
      while (span < most && flies[this.beside(slot, way * span)] === flies[slot]) span++;
      return span;
    };
    for (let slot = 0; slot < flies.length; slot++) {
      for (let way = -1; flies[slot] && way <= 1; way += 2) {
        if (flies[this.beside(slot, way)]) continue;
        const contact = spanFrom(this.beside(slot, way), way, longest);
        const load = PEAK_LOAD.bouncing * (1 + spanFrom(slot, -way, timeline.count) / contact);
        for (let k = 1; k <= contact; k++)
          loads[this.beside(slot, way * k)] = Math.max(load, loads[this.beside(slot, way * k)]);
      }
    }
    return loads;
  }

  private followRoot(): void {
    const { root, timeline, gravity } = this.plan;
    const hidden = HIDDEN * gravity * square(timeline.interval);
    for (let slot = 0; slot < timeline.count; slot++) {
      const at = timeline.first + slot - root.first;
      POINT.set(bendOf(root.x, at), bendOf(root.y, at), bendOf(root.z, at));
      store(this.carried, 3 * slot, POINT);
      if (!this.flies[slot]) continue;
      store(this.excess, 3 * slot, POINT.setY(0).setLength(Math.max(0, POINT.length() - hidden)));
    }
  }

  private followCentres(): void {
    const { root, timeline } = this.plan;
    for (let slot = 0; slot < timeline.count; slot++) {
      if (!this.flies[slot]) continue;
      CENTRE.set(0, 0, 0);
      for (let side = -1; side <= 1; side++) {
        POINT.fromArray(this.centres, 3 * this.beside(slot, side));
        CENTRE.addScaledVector(toWorld(root, timeline.first + slot + side, POINT), side ? 1 : -2);
      }
      store(this.carried, 3 * slot, CENTRE);
    }
  }

  /**
   * What gravity and the load allow the hips' rise, as bounds on its second difference.
   *
   * @param bobs A part of the rise that was asked for, such as a cartoon's bounce. It is kept, however heavy.
   */
  bends(bobs: Float64Array): Pick<Constraints, 'minBends' | 'maxBends'> {
    const { timeline, gravity } = this.plan;
    if (!gravity) return {};
    const { count, interval } = timeline;
    const g = gravity * square(interval);
    const [minBends, maxBends] = range(2, () => new Float64Array(count));
    for (let slot = 0; slot < count; slot++) {
      const carried = this.carried[3 * slot + 1];
      const load = this.loads[slot];
      const bob = bobs[this.beside(slot, -1)] - 2 * bobs[slot] + bobs[this.beside(slot, 1)];
      minBends[slot] = (this.flies[slot] ? -g : g * Math.max(-1, 1 - load) + Math.min(0, bob)) - carried;
      maxBends[slot] = (this.flies[slot] ? -g : g * (load - 1) + Math.max(0, bob)) - carried;
    }
    return { minBends, maxBends };
  }

  /** Begins a pass that has flights: finds the shifts that keep the centre of mass on a straight line, seen from above, through each flight. */
  planShifts(): void {
    const { timeline, root, cycle } = this.plan;
    const { count, first, interval, cyclic } = timeline;
    this.followCentres();
    const [xs, zs] = [0, 2].map((axis) => {
      const [values, weights, minBends, maxBends] = range(4, () => new Float64Array(count));
      this.flies.forEach((isFlying, slot) => {
        weights[slot] = isFlying ? 0.1 : 1;
        minBends[slot] = isFlying
          ? (this.excess[3 * slot + axis] - this.carried[3 * slot + axis]) / this.mobility
          : -Infinity;
        maxBends[slot] = isFlying ? minBends[slot] : Infinity;
      });
      return smooth({ values, weights, minBends, maxBends }, (RECOVERY * cycle) / interval, cyclic);
    });
    for (let slot = 0; slot < count; slot++)
      store(this.shifts, 3 * slot, turnLevel(POINT.set(xs[slot], 0, zs[slot]), -yawAt(root, first + slot)));
  }

  private isNearFlight(slot: number): boolean {
    return this.flies[slot] + this.flies[this.beside(slot, -1)] + this.flies[this.beside(slot, 1)] > 0;
  }

  /** Takes a first guess at the centre of mass from the reference, where a flight needs it. */
  weighReference(posture: Posture, slot: number): void {
    const { weight } = this;
    if (!this.isNearFlight(slot)) return;
    if (weight) {
      for (let i = 0; i < weight.arms.length; i++) weight.arms[i].pose(posture, slot);
      centreOfMass(weight.masses, posture, CENTRE);
    } else posture.positionOf(this.body.waist, CENTRE);
    store(this.centres, 3 * slot, CENTRE);
    store(this.trunks, 3 * slot, CENTRE.sub(centreOfMass(this.legMasses, posture, POINT)));
  }

  /** Notes the centre of mass of a solved posture, whose waist has been moved by `moved`. */
  weigh(posture: Posture, slot: number, moved: Vector3): void {
    if (!this.isNearFlight(slot)) return;
    centreOfMass(this.legMasses, posture, CENTRE).addScaledVector(moved, -this.legShare);
    CENTRE.add(POINT.fromArray(this.trunks, 3 * slot)).addScaledVector(POINT.copy(moved).setY(0), 1 - this.mobility);
    this.drift = Math.max(this.drift, CENTRE.distanceTo(POINT.fromArray(this.centres, 3 * slot)));
    store(this.centres, 3 * slot, CENTRE);
  }

  /** Whether the pass that has just ended found the centre of mass where it was taken to be. */
  endPass(): boolean {
    const isSettled = this.drift < TOLERANCE * this.body.size;
    this.drift = 0;
    return isSettled;
  }
}

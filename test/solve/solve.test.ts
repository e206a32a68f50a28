import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LocalPose } from '../../src/core/local-pose.ts';
import { placePoint } from '../../src/core/skinning.ts';
import { range, tabulate } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { UP } from '../../src/math/vector.ts';
import { placementFor } from '../../src/plan/ground/footing.ts';
import { setUpGround } from '../../src/plan/ground/ground-setup.ts';
import { emptyTrack } from '../../src/plan/manner/manner.ts';
import { openTimeline } from '../../src/plan/timeline.ts';
import { overGround, toWorld } from '../../src/plan/trajectory.ts';
import { shapeFoot } from '../../src/pose/shape-foot.ts';
import { poseTrunks } from '../../src/pose/trunk.ts';
import { solve } from '../../src/solve/solve.ts';
import { bodyOf } from '../support/planned.ts';

const body = await bodyOf({});
const [SAMPLES, GRAVITY, STEP_HEIGHT] = [60, 9.81, 0.06];
const flat = { heightAt: () => 0 };

/** Three cycles straight along +Z, written out by hand and solved. */
function walked({ stride = 1.1, stanceShare = 0.6, cycle = 1, roll = 0.4, terrain = flat }) {
  const timeline = openTimeline(cycle / SAMPLES, 2, 3 * SAMPLES, SAMPLES);
  const ground = setUpGround(body, { ground: terrain }, new Vector3());
  const z = tabulate(timeline.count, (k) => (stride * (timeline.first + k)) / SAMPLES);
  const root = overGround(body, { x: z.map(() => 0), z, yaw: z.map(() => 0) }, timeline, ground, SAMPLES);
  const shape = {
    ...{ stanceShare, vault: 0, hipHeight: 0.95 * body.size, endDip: 0, middleDip: 0, minFlex: 0.15 },
    ...{ stepHeight: STEP_HEIGHT, lag: 0, overreach: 0 },
    pitch: [0, 0.3, 0.6, 1].map((progress, i) => [progress, [roll / 2, 0, 0, -roll][i]]),
  };
  const steps = body.legs.map(({ hip }, leg) =>
    range(6, (n) => {
      const phase = n - 2 + leg / 2;
      const along = stride * (phase + stanceShare / 2);
      const [land, lift] = [phase, phase + stanceShare].map((at) => Math.round(at * SAMPLES) * timeline.interval);
      return { land, lift, place: new Vector3(hip.x, terrain.heightAt(0, along), along), normal: UP, yaw: 0, shape };
    }),
  );
  const manner = emptyTrack(timeline.count);
  const plan = { timeline, root, steps, manner, cycle, gravity: GRAVITY, ground, placement: placementFor(body.size) };
  const guides = body.legs.map((_, i) => shapeFoot(body, i, plan));
  const { poses, feet } = solve(body, plan, { poses: poseTrunks(body, manner), feet: guides });
  const slotOf = (sample) => sample - timeline.first;
  const jointAt = (joint, sample) => toWorld(root, sample, poses.load(slotOf(sample)).positionOf(joint));
  return {
    feet,
    jointAt,
    interval: timeline.interval,
    samples: range(timeline.last, (sample) => sample),
    swingAt: (leg, sample) => feet[leg].swings[slotOf(sample)],
    /** The skinned sole in the world. */
    soleAt(leg, sample) {
      const { sole, soleJoints } = body.legs[leg];
      const { world } = new LocalPose(poses.load(slotOf(sample)), soleJoints).update();
      return sole.map((point) => toWorld(root, sample, placePoint(point, world)));
    },
  };
}

const lowest = (points, terrain = flat) => Math.min(...points.map(({ x, y, z }) => y - terrain.heightAt(x, z)));
const within = (min, max) => fc.double({ min, max, noNaN: true });

test('a standing sole touches the ground without slip, and every foot is reached on a bent knee', () => {
  const walks = fc.record({ stride: within(0.2, 1.3), stanceShare: within(0.55, 0.7), roll: within(0, 0.6) });
  fc.assert(
    fc.property(walks, (walk) => {
      const { feet, samples, swingAt, soleAt, jointAt } = walked(walk);
      body.legs.forEach(({ limb, foot }, leg) => {
        expect(Math.max(...feet[leg].misses)).toBeLessThan(1e-4);
        for (const k of samples.filter((sample) => !swingAt(leg, sample) && !swingAt(leg, sample + 1))) {
          const [now, next] = [soleAt(leg, k), soleAt(leg, k + 1)];
          expect(Math.abs(lowest(now))).toBeLessThan(1e-3);
          const slips = now.flatMap(({ x, y, z }, i) => (y < 0.004 ? Math.hypot(next[i].x - x, next[i].z - z) : []));
          expect(Math.min(...slips)).toBeLessThan(3e-4);
          expect(jointAt(limb.joints[0], k).distanceTo(jointAt(foot.ankle, k))).toBeLessThan(limb.span(0.149));
        }
      });
    }),
    { seed: 1, numRuns: 5 },
  );
});

test('the hips fall freely while no foot is down', () => {
  const { samples, swingAt, jointAt, interval } = walked({ stride: 2, stanceShare: 0.3, cycle: 0.7 });
  const flying = samples.filter((k) => swingAt(0, k) && swingAt(1, k));
  expect(flying.length).toBeGreaterThan(SAMPLES);
  for (const k of flying) {
    const [before, now, after] = [k - 1, k, k + 1].map((sample) => jointAt(body.rig.pelvis, sample).y);
    expect((before - 2 * now + after) / interval / interval / GRAVITY).toBeCloseTo(-1, 1);
  }
});

test('a swing has its height, and clears a log between two footholds', () => {
  const level = walked({});
  const peak = Math.max(...level.samples.map((k) => lowest(level.soleAt(0, k))));
  expect(peak).toBeGreaterThan(0.95 * STEP_HEIGHT);

  const terrain = { heightAt: (_, z) => (Math.abs(z - 1.25) < 0.03 ? 0.15 : 0) };
  const { samples, soleAt } = walked({ terrain });
  for (const leg of [0, 1]) for (const k of samples) expect(lowest(soleAt(leg, k), terrain)).toBeGreaterThan(-1e-3);
});

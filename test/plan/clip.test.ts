import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { measureBody } from '../../src/body/body.ts';
import { range } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { contactsIn } from '../../src/plan/clip/contacts.ts';
import { planArtistClip } from '../../src/plan/clip/plan-clip.ts';
import { placementFor } from '../../src/plan/ground/footing.ts';
import { setUpGround } from '../../src/plan/ground/ground-setup.ts';
import { readSource } from '../../src/source/source.ts';
import { scene } from '../bake/place-scenes.ts';

const { character, rig, sliding } = await scene();
const body = measureBody(character, rig);
const source = readSource(character, body, sliding);
const stride = new Vector3();
source.travelAt(source.samples, stride);
stride.sub(body.centre);

function planOn(ground, plays = 1) {
  const start = new Vector3();
  const where = { start, ground: setUpGround(body, ground, start), placement: placementFor(body.legLength) };
  return planArtistClip(body, source, { last: plays * source.samples }, where);
}

describe("the plan of an artist's loop", () => {
  it('has a step for each foot, and the same again one stride on', () => {
    const { steps, timeline } = planOn({});
    expect(timeline.cyclic).toBe(true);
    for (const [first, next, ...more] of steps) {
      expect([next.land - first.land, more]).toEqual([expect.closeTo(sliding.duration, 6), []]);
      expect(next.place.clone().sub(first.place).distanceTo(stride)).toBeLessThan(1e-6);
    }
  });

  it('has its steps in order, and on the ground, whatever the hills', () => {
    const property = fc.property(fc.integer({ min: -20, max: 20 }), fc.nat(6), (height, phase) => {
      const ground = { heightAt: (x, z) => (height / 100) * Math.sin(z + x / 2 + phase) };
      for (const own of planOn({ ground }, 2).steps) {
        const times = own.flatMap(({ land, lift }) => [land, lift]);
        expect(times).toEqual(times.toSorted((a, b) => a - b));
        for (const { place } of own) expect(Math.abs(place.y - ground.heightAt(place.x, place.z))).toBeLessThan(0.01);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 8 });
  });

  it('steps farther ahead on a climb than on a descent, where the lower foot is the harder to reach', () => {
    const [up, down] = [15, -15].map((slope) => planOn({ slope }).steps[0][0].place.z);
    expect(up).toBeGreaterThan(down + 0.05);
  });
});

it('leaves a walk a foot down, however much of its leeway each contact gives up', () => {
  const property = fc.property(fc.integer({ min: 21, max: 34 }), fc.nat(39), (stance, phase) => {
    const down = [0, 20].map((lag) => range(120, (k) => (k + phase + lag) % 40 < stance));
    const contacts = contactsIn(rig.legs, down).flat();
    const isHeld = (k) => contacts.some(({ latest, soonest }) => latest <= k && k <= soonest);
    expect(range(120, isHeld)).not.toContain(false);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

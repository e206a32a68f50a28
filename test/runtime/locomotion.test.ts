import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';
import { degrees } from '../../src/math/scalar.ts';
import { Locomotion } from '../../src/runtime/index.ts';
import { expectPlanted } from './planted.ts';
import { type Act, load, MINUTE, stage, way } from './play.ts';

const PLAYER = { pack: 'player', gait: ['idle', 'walk', 'run'] };
const mannequin = await buildCharacter('mannequin');
const person = (await bake(mannequin, PLAYER)).bytes;
const dog = (await bake(await buildCharacter('quadruped'), { ...PLAYER, rootMotion: true })).bytes;

const walking = (angle, more = {}): Act => ['walk', 3, (_, { walk }) => ({ velocity: way(angle, walk), ...more })];

/** The degrees by which a critically damped spring trails a stick that turns steadily: 2 / ω of its turning. */
function lagOf({ response, speeds }, [, , inputAt]: Act) {
  const [first, second] = [1, 2].map((time) => inputAt(time, speeds).velocity);
  return first ? ((2 * response) / 3.89) * degrees(first.angleTo(second)) : 0;
}

describe.each([
  ['a person in place', person],
  ['a quadruped with root motion', dog],
])('%s', (_, bytes) => {
  it('plays a minute with planted feet, along the stick, by its moves', async () => {
    const { act, heading, hero } = await stage(bytes);
    const played = MINUTE.flatMap((each) => {
      const figures = act(each);
      expectPlanted(figures, each[0]);
      expect(figures.error, `travel in "${each[0]}"`).toBeLessThan(3 + lagOf(hero, each));
      // A cut between poses that do not match would be several times this.
      expect(figures.jerk, `jerk in "${each[0]}"`).toBeLessThan(12);
      return figures.played;
    });
    const expected = ['walk_start', expect.stringMatching(/^run_jump/), expect.stringMatching(/^run_stop/), 'jump'];
    expect(played).toEqual(expect.arrayContaining([...expected, 'pivot_right_180', 'pivot_right_90']));
    expect(heading()).toBeCloseTo(-100, 0);
  });

  it('walks on a hill, at twice its size', async () => {
    const ground = { heightAt: (x, z) => 0.2 * z + 0.4 * Math.sin(0.4 * x) };
    const { act, hero } = await stage(bytes, { ground, scale: 2 });
    hero.update(1 / 60);
    for (const angle of [0, 70, 160]) {
      expectPlanted(act(walking(angle)), `turning to ${angle}°`);
      const figures = act(walking(angle));
      expectPlanted(figures, `${angle}°`);
      expect(figures.hover).toBeLessThan(1);
      expect(figures.speed).toBeCloseTo(hero.speeds.walk, 1);
    }
    const { x, y, z } = hero.object.position;
    expect(y).toBeCloseTo(ground.heightAt(x, z), 1);
  });
});

it('turns a long body about as it sets off, and jerks its legs little more than a steady run does', async () => {
  const { act } = await stage(dog);
  const running = (angle): Act => ['run', 1.2, (_, { run }) => ({ velocity: way(angle, run) })];
  const jerks = [180, 30, 150, 320].map((angle) => {
    act(['stand', 2, () => ({})]);
    return act(running(angle)).jerk;
  });
  // Paws that land with the speed of the turn make it 1.4 times as much.
  expect(Math.max(...jerks) / act(running(320)).jerk).toBeLessThan(1.25);
});

describe('a person', () => {
  const running = (angle, seconds = 2): Act => ['run', seconds, (_, { run }) => ({ velocity: way(angle, run) })];
  const standing: Act = ['stand', 2, () => ({})];

  it.each([undefined, 0.15, 0.8])('starts and stops in the response %s, with planted feet', async (response) => {
    const { act, hero } = await stage(person, { response });
    expect(Math.abs(hero.response - (response ?? 0.3))).toBeLessThan(0.03);
    const [start, stop] = [running(0), standing].map((each) => act(each));
    const frames = [
      start.speeds.findIndex((speed) => speed > 0.9 * hero.speeds.run),
      stop.speeds.findIndex((speed) => speed < 0.1 * hero.speeds.run),
    ];
    for (const count of frames) expect(Math.abs(count - 60 * hero.response)).toBeLessThan(1.5);
    for (const figures of [start, stop]) expectPlanted(figures);
    // The baked moves suit only their own response.
    expect(start.played.includes('run_start')).toBe(response === undefined);
  });

  it('leans into a start and back from a stop, where no clip does', async () => {
    const { act, nodes, rig } = await stage(person, { keep: (name) => !/start|stop/.test(name) });
    const lean = () =>
      degrees(
        Math.asin(
          nodes[rig.head]
            .getWorldPosition(way(0))
            .sub(nodes[rig.pelvis].getWorldPosition(way(0)))
            .normalize().z,
        ),
      );
    act(running(0, 0.2));
    const starting = lean();
    act(running(0));
    const steady = lean();
    act(['stop', 0.2, () => ({})]);
    expect(starting - steady).toBeGreaterThan(5);
    expect(lean()).toBeLessThan(-5);
  });

  it('cuts a corner and a reversal at any phase, without its shins meeting', async () => {
    const { act, hero } = await stage(person);
    let angle = 0;
    for (const [at, turn] of [90, 180, -90, 180, -120, 150].entries()) {
      act(running(angle, 1.5 + 0.11 * at));
      angle += turn;
      const figures = act(running(angle, 0.8));
      expectPlanted(figures, `${turn}°`);
      expect(figures.played[0]).toMatch(/^run_cut/);
      expect(figures.gap).toBeGreaterThan(4);
      expect(hero.velocity.distanceTo(way(angle, hero.speeds.run))).toBeLessThan(0.1 * hero.speeds.run);
    }
  });

  it.each([
    ['walk', 0],
    ['run', 0],
    ['run', 90],
    ['walk', 180],
  ])('jumps at once from a %s towards %i°, and keeps its speed', async (gait, angle) => {
    const { act, hero } = await stage(person);
    const going = (seconds, jump): Act => [
      'go',
      seconds,
      (time, speeds) => ({ velocity: way(angle, speeds[gait]), facing: way(0), jump: jump && !time }),
    ];
    act(going(2, false));
    const { speeds, hover } = act(going(0.25, true));
    expect(hover).toBeGreaterThan(10);
    expect(Math.min(...speeds, ...act(going(1.5, false)).speeds)).toBeGreaterThan(0.99 * hero.speeds[gait]);
    expect(hero.playing[0].name).toContain(gait);
  });

  it('swings its hips from one twin to the other with its legs apart', async () => {
    const { act } = await stage(person);
    const round = act(['round', 9, (time, { run }) => ({ velocity: way(90 * time, run), facing: way(0) })]);
    expectPlanted(round);
    expect(round.gap).toBeGreaterThan(4);
    expect(round.jerk).toBeLessThan(8);
  });

  it('keeps to one twin while the stick wavers about the side', async () => {
    const { act } = await stage(person);
    const wavering = (about): Act => [
      'waver',
      3,
      (time, { walk }) => ({ velocity: way(about + 5 * Math.sin(9 * time), walk), facing: way(0) }),
    ];
    act(walking(60, { facing: way(0) }));
    expect(act(wavering(90)).played).not.toContain('walk_left_rear');
    act(walking(130, { facing: way(0) }));
    expect(act(wavering(90)).played).not.toContain('walk_left');
  });

  it.each([20, 144])('stays planted at %i frames a second', async (fps) => {
    const { act } = await stage(person);
    for (const each of [walking(0), walking(60), MINUTE[5]]) expectPlanted(act(each, fps), each[0], 4);
  });

  it("falls and lands while the game's physics has it", async () => {
    const { act, hero } = await stage(person);
    expect(act(['up', 1, () => ({ airborne: true, velocity: way(0, 2) })]).played).toEqual(['jump_up', 'fall']);
    expect(hero.velocity.z).toBeCloseTo(2, 1);
    expect(act(['down', 2, () => ({})]).played).toEqual(['land', 'idle']);
  });

  it('steps round a small turn, and leaves no foot behind when it is moved away', async () => {
    const { act, hero, heading } = await stage(person);
    const foot = () => hero.object.worldToLocal(hero.object.getObjectByName('leftFoot').getWorldPosition(way(0)));
    const home = foot();
    expectPlanted(act(['turn', 3, () => ({ facing: way(45) })]));
    expect(heading()).toBeCloseTo(45, 0);
    expect(foot().distanceTo(home)).toBeLessThan(0.06);
    hero.object.position.x += 5;
    hero.update(1 / 60);
    expect(foot().distanceTo(home)).toBeLessThan(0.06);
  });

  it('gets where it is told with any subset of its clips, whatever came before', async () => {
    const names = (await load(person)).animations.map(({ name }) => name);
    const angle = fc.integer({ min: -180, max: 180 });
    const input = fc.record(
      {
        velocity: fc.tuple(angle, fc.double({ min: 0, max: 5, noNaN: true })).map(([to, speed]) => way(to, speed)),
        facing: angle.map((to) => way(to)),
        jump: fc.boolean(),
        airborne: fc.boolean(),
      },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(
      fc.subarray(names),
      fc.array(input, { minLength: 8 }),
      angle,
      async (kept, inputs, last) => {
        const { scene, animations } = await load(person);
        const hero = new Locomotion({
          scene,
          animations: animations.filter(({ name }) => [...kept, 'walk_left'].includes(name)),
        });
        for (const each of inputs) hero.update(0.23, each);
        for (let frame = 0; frame < 10; frame++) hero.update(0.5, { velocity: way(last, 1.2), facing: way(0) });
        expect(hero.velocity.distanceTo(way(last, 1.2))).toBeLessThan(0.05);
        for (let frame = 0; frame < 8; frame++) hero.update(0.5);
        expect(hero.velocity.length()).toBeCloseTo(0);
        scene.updateMatrixWorld();
        scene.traverse(({ matrixWorld }) => expect(matrixWorld.elements.every(Number.isFinite)).toBe(true));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

it('turns into the travel where it has only a forward loop, and stands without an idle', async () => {
  const { act, heading } = await stage(person, { keep: (name) => name === 'walk_forward' });
  expect(act(walking(90, { facing: way(0) })).error).toBeLessThan(3);
  expect(heading()).toBeCloseTo(90, 0);
  act(['stop', 2, () => ({})]);
  const standing = act(['stand', 1, () => ({})]);
  expectPlanted(standing);
  expect(standing.speed).toBe(0);
});

it('crouches only when told to', async () => {
  const { bytes } = await bake(mannequin, { gait: ['idle', 'walk', 'crouch'], directions: ['forward'] });
  const { act } = await stage(bytes);
  const slowly = (gait): Act => ['slowly', 1, (_, { crouch }) => ({ velocity: way(0, crouch), gait })];
  expect(act(slowly(undefined)).played).not.toContain('crouch_forward');
  expect(act(slowly('crouch')).played).toContain('crouch_forward');
  expect(act(['rest', 1, () => ({ gait: 'crouch' })]).played.at(-1)).toBe('crouch_idle');
});

it('names the cause when it has no clips, or no such gait', async () => {
  const { scene, animations } = await load(person);
  expect(() => new Locomotion({ scene, animations: [] })).toThrow(/no loop that gaitbake made/);
  expect(() => new Locomotion({ scene, animations }, { response: 0 })).toThrow(/response cannot be 0/);
  expect(() => new Locomotion({ scene, animations }).update(0.1, { gait: 'trot' })).toThrow(/"trot".*walk, run/s);
});

it.each([
  ['odd axes and no names', { axes: 3, names: 'none' }],
  ['a turned, scaled and shifted armature', { yaw: 90, scale: 40, offset: [90, 0, -30] }],
  ['detached feet', { detachedFeet: true }],
  ['a mirror', { mirror: true }],
  ['no knees', { knees: 'none' }],
  ['a peg leg', { pegLeg: true }],
  ['rigid parts', { mesh: 'rigid' }],
])('finds the legs of a body with %s', async (_, outfit) => {
  const { bytes } = await bake((await dress(outfit)).bytes, { gait: ['idle', 'walk'], rootMotion: true });
  const { act } = await stage(bytes);
  act(walking(0));
  // Without its legs it would slide and sink in both.
  expectPlanted(act(MINUTE[4]), 'steer');
  act(walking(-45, { facing: way(0) }));
  expectPlanted(act(MINUTE[9]), 'half stick');
});

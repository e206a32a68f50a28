// What the file's own clips, names and hierarchy settle where geometry alone would go wrong.
import { describe, expect, it } from 'vitest';
import type { Character } from '../../src/core/character.ts';
import type { Rig } from '../../src/core/rig.ts';
import { positionOf, worldMatrices } from '../../src/core/skeleton.ts';
import { damaged } from '../../src/gltf/schema.ts';
import { range, TAU } from '../../src/math/scalar.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { clipOf, poseOf, stride, withClips } from './acting.ts';
import { HUMAN, LEG, TORSO } from './anatomies.ts';
import { blocks } from './blocks.ts';
import { carries, opened, rigOf } from './invariants.ts';
import { nameless, restingIn } from './mutations.ts';
import { sketch } from './sketch.ts';

type Figure = ReturnType<typeof sketch>;

const legsOf = ({ nameOf }: Figure, { legs }: Rig) =>
  legs.filter(({ side }) => side === 'left').map(({ hinges, ankle }) => [...hinges, ankle].map(nameOf).join(' '));
const armsOf = ({ nameOf }: Figure, { arms }: Rig) =>
  arms.map(({ shoulder, elbow, wrist }) => [shoulder, elbow, wrist].map(nameOf).join(' '));
const placeIn = ({ skeleton }: Character, rig: Rig, joint: number) =>
  positionOf(worldMatrices(skeleton, rig.neutralPose)[joint]);

/** Straight legs with round feet, which look the same from before and behind. */
const PEGS = `: root 0,0,0
  root: hips 0,98,0 14 > spine 0,120,0 13 > top 0,150,0 10 > 0,180,0
  hips: thigh.L 9,93,0 8 > shin.L 9,50,0 6 > 9,0,0`;

/** With a root that has a bind matrix of its own, and so says how the mesh was turned. */
const BOUND_FROM_ROOT = HUMAN.replace('root 0,0,0', 'root 0,1,0');

/** Each group is a pivot, and each cube's origin is somewhere else. */
const BLOCK_FIGURE = `: model 0,0,0
  model: body 0,12,0
  body: cube 0,18,0 box -4,12,-2 4,24,2
  model: head 0,24,0
  head: cube2 0,28,0 box -4,24,-4 4,32,4
  model: arm.L 5,22,0
  arm.L: cube3.L 6,18,0 box 4,12,-2 8,24,2
  model: leg.L 2,12,0
  leg.L: cube4.L 2,11,0 box 0,3,-2 4,12,2
  leg.L: cube5.L 3,2.5,0 box 0,0,-2 4,3,2`;

describe('the clips', () => {
  it('are not read for an ordinary person', () => {
    const { character } = sketch(HUMAN);
    const walk = clipOf(character, 'Walk', stride);
    rigOf(withClips(character, walk));
    expect(walk.reads).toBe(0);
  });

  it.each([1, -1])('show which way a body faces by how its feet lift: %i', (way) => {
    const { character } = sketch(PEGS);
    const walk = clipOf(character, 'Armature|Walk', (phase) => stride(phase, { way }));
    const [{ rig, warnings, reasons }] = resolveRigs(nameless(withClips(character, walk)));
    expect([rig.forward.z, warnings]).toEqual([way, []]);
    expect(reasons[1]).toContain('Armature|Walk');
  });

  it('show which way a body with no knees faces by how it travels', () => {
    const { character } = blocks(BLOCK_FIGURE);
    const walk = clipOf(character, 'walk', (phase) => ({
      ...stride(phase, { thigh: 'leg', shin: '' }),
      'arm.L': [20 * Math.sin(TAU * phase)],
      model: [0, 0, 0, 0, 0, -20 * phase],
    }));
    expect(rigOf(nameless(withClips(character, walk))).forward.z).toBe(-1);
  });

  it('do not count if they are baked, go backwards, or are damaged', () => {
    const { character } = sketch(PEGS);
    // The knees bend forwards whichever way it goes.
    const back = (phase: number) => stride(1 - phase);
    const broken = {
      name: 'run',
      isBaked: false,
      read: () => {
        throw damaged('its keys run backwards');
      },
    };
    const clips = [
      clipOf(character, 'walk', back, true),
      clipOf(character, 'Walk_Backwards', back),
      clipOf(character, 'Hit', back),
      broken,
    ];
    const [{ reasons, warnings }] = resolveRigs(character);
    expect(resolveRigs(withClips(character, ...clips))).toMatchObject([{ reasons, warnings }]);
  });

  it('show that limbs which are held still in a walk are no legs', () => {
    const figure = sketch(`: root 0,0,0
      root: hips 0,60,0 14 > chest 0,62,50 14 > head 0,70,80 10 > 0,70,100
      hips: thigh.L 10,58,0 7 > shin.L 10,32,5 5 > foot.L 10,6,-2 4 > 10,2,12
      chest: claw.L 12,58,50 5 > claw2.L 12,30,46 4 > claw3.L 12,6,52 3 > 12,0,60`);
    const { character } = figure;
    expect(rigOf(character).legs).toHaveLength(4);
    expect(legsOf(figure, rigOf(withClips(character, clipOf(character, 'walk', stride))))).toEqual([
      'thigh.L shin.L foot.L',
    ]);
  });

  it('show that a kneecap which never turns is no hinge', () => {
    const figure = blocks(`: hips 0,100,0 box -15,92,-8 15,150,8
      hips: thigh.L 9,92,0 box 4,56,-5 14,92,5
      thigh.L: plate.L 9,57,7 box 5,46,5 13,58,9
      plate.L: shin.L 9,48,0 box 5,8,-4 13,48,4
      shin.L: foot.L 9,8,0 box 4,0,-5 14,8,18`);
    const { character } = figure;
    expect(legsOf(figure, rigOf(withClips(character, clipOf(character, 'walk', stride))))).toEqual([
      'thigh.L shin.L foot.L',
    ]);
  });

  it('show how a body stands that was modelled sitting', () => {
    const figure = sketch(HUMAN);
    const sitting = poseOf(figure.character, { 'thigh.L': [-85], 'thigh.R': [-85], hips: [0, 0, 0, 0, -80, 0] });
    const idle = clipOf(figure.character, 'Idle', () => ({ 'thigh.L': [0], 'thigh.R': [0], hips: [0] }));
    // With no skin, there is no bind pose to fall back on.
    const character = { ...restingIn(figure.character, sitting), skins: [], clips: [idle] };
    const [{ rig, reasons }] = resolveRigs(character);
    expect(reasons.at(-1)).toContain('the clip "Idle"');
    expect(placeIn(character, rig, rig.pelvis).y).toBeCloseTo(98, 3);
    expect(rig.floor).toBeCloseTo(0, 3);
  });

  it('put a prop in the hand that holds it', () => {
    const { character, node } = sketch(`${HUMAN}\nroot: prop -150,0,60 2 > -150,120,60`);
    const holding = clipOf(character, 'Idle', (phase) => {
      const bob = [0, 0, 0, 0, 10 * Math.sin(TAU * phase), 0];
      return { hips: bob, prop: [0, 0, 0, 228, 100 + bob[4], -62] };
    });
    const rig = rigOf(withClips(character, holding));
    expect(carries(character, rig, node('hand.L'), node('prop'))).toBe(true);
    expect(placeIn(character, rig, node('prop')).toArray().map(Math.round)).toEqual([78, 100, -2]);
  });

  it('leave behind a prop that the body walks away from', () => {
    const { character, node } = sketch(`${HUMAN}\nroot: prop -150,0,60 2 > -150,120,60`);
    const walk = clipOf(character, 'walk', (phase) => ({ ...stride(phase), hips: [0, 0, 0, 0, 0, 150 * phase] }));
    const rig = rigOf(withClips(character, walk));
    expect(carries(character, rig, rig.pelvis, node('prop'))).toBe(false);
  });
});

describe('a skeleton with no mesh', () => {
  it('is one body although its hips are its top node', () => {
    const figure = sketch(HUMAN.replace(': root 0,0,0', '').replace('root: hips', ': hips'));
    const rest = poseOf(figure.character, { ...stride(0.2), 'arm.L': [0, 0, -80], 'arm.R': [0, 0, 80] });
    const character = nameless({ ...restingIn(figure.character, rest), parts: [], skins: [] });
    expect(legsOf(figure, rigOf(character))).toEqual(['thigh.L shin.L foot.L']);
  });

  it.each(range(6, (frame) => frame / 6))('whose rest pose is phase %f of its run stands as it would', (phase) => {
    const figure = sketch(HUMAN);
    const run = (at: number) => ({
      ...stride(at, { swing: 50, bend: 100 }),
      'foot.L': [20 + 20 * Math.cos(TAU * at)],
      'foot.R': [20 - 20 * Math.cos(TAU * at)],
      hips: [0, 15 * Math.sin(TAU * at), 0, 0, -3, 300 * at],
    });
    const bare = { ...restingIn(figure.character, poseOf(figure.character, run(phase))), parts: [], skins: [] };
    const character = withClips(bare, clipOf(figure.character, 'mixamo.com', run));
    for (const variant of [character, nameless(character)]) {
      const rig = rigOf(variant);
      expect(legsOf(figure, rig)).toEqual(['thigh.L shin.L foot.L']);
      expect(rig.forward.toArray()).toEqual([0, 0, 1]);
      const [hip, ankle] = ['thigh.L', 'foot.L'].map((name) => placeIn(character, rig, figure.node(name)));
      expect(hip.y - ankle.y).toBeGreaterThan(80);
      expect(Math.abs(ankle.y - rig.floor - 9)).toBeLessThan(6);
    }
  });
});

describe('a clean hierarchy', () => {
  const DANGLING = `: root 0,0,0
    root: hips 0,98,0 > spine 0,106,0 12 > chest 0,130,0 15 > neck 0,150,-1 5 > head 0,160,1 10 > 0,180,2
    chest: arm.L 18,145,0 5 > forearm.L 20,122,-2 4 > hand.L 18,102,0 3 > pinky.L 15,96,0 1 > 12,91,0
    ${LEG}`;

  it('keeps thighs on a weightless pelvis, although fingers dangle beside them', () => {
    const { character } = sketch(DANGLING);
    for (const variant of [character, nameless(character)])
      expect(
        rigOf(variant).attachments.filter(({ carrier }) => /pinky|hand/.test(character.skeleton.joints[carrier].name)),
      ).toEqual([]);
  });

  it('keeps a jaw on a head that is lowered to a hind foot', () => {
    const { character, node } = sketch(`: root 0,0,0
      root: hips 0,30,-10 10 > chest 0,28,8 10 > head 0,14,24 7 > 0,10,34
      head: jaw 4,3,-6 2 > 2,3,30
      head: ear.L 4,20,24 1 > 6,28,22
      hips: thigh.L 7,28,-10 4 > shin.L 7,15,-7 3 > 6,0,-8
      chest: frontleg.L 7,26,12 4 > frontshin.L 7,14,10 3 > 7,0,12`);
    expect(carries(character, rigOf(character), node('head'), node('jaw'))).toBe(true);
  });

  it('gives loose feet to the shins, and not to the wing tips beside them', () => {
    const { character, node } = sketch(`: root 0,0,0
      root: body 0,50,0 15 > head 0,80,5 8 > 0,95,10
      body: wing.L 12,65,0 3 > wing2.L 30,45,0 3 > 11,6,0
      body: thigh.L 8,45,0 5 > shin.L 8,28,3 3 > 8,11,0
      root: foot.L 9,6,0 3 > 9,2,14`);
    const rig = rigOf(character);
    expect(carries(character, rig, node('shin.L'), node('foot.L'))).toBe(true);
  });

  it('gives a rigid foot under the root to its shin', () => {
    const figure = blocks(`: root 0,0,0
      root: hips 0,100,0 box -15,92,-8 15,150,8
      hips: thigh.L 9,92,0 box 4,50,-5 14,92,5
      thigh.L: shin.L 9,50,2 box 5,8,-4 13,50,4
      root: foot.L 9,8,0 box 4,0,-5 14,8,18`);
    expect(legsOf(figure, rigOf(figure.character))).toEqual(['thigh.L shin.L foot.L']);
  });

  it('keeps the limbs of a block figure apart, and each cube on its group', () => {
    const figure = blocks(BLOCK_FIGURE);
    const { character, node } = figure;
    const walk = clipOf(character, 'walk', (phase) => ({
      ...stride(phase, { thigh: 'leg', shin: '' }),
      ...stride(phase + 0.5, { thigh: 'arm', shin: '' }),
    }));
    for (const variant of [character, nameless(withClips(character, walk))]) {
      const rig = rigOf(variant);
      expect(legsOf(figure, rig)).toEqual(['leg.L -']);
      expect(armsOf(figure, rig)).toEqual(['arm.L - -', 'arm.R - -']);
      expect(carries(character, rig, node('arm.L'), node('leg.L'))).toBe(false);
      expect(rig.attachments.map(({ joint }) => figure.nameOf(joint)).join()).not.toContain('cube');
    }
  });
});

describe('what the file states', () => {
  it('turns a Blockbench figure with square feet to -Z', () => {
    const { character } = blocks(BLOCK_FIGURE);
    const [{ rig, warnings }] = resolveRigs({ ...nameless(character), generator: 'Blockbench 4.9.4 glTF exporter' });
    expect([rig.forward.z, warnings]).toEqual([-1, []]);
  });

  it('takes for the head the joint that carries the jaw', () => {
    const { character, node } = sketch(HUMAN.replace('head 0,160,1 10', 'bone 0,156,0 1 > jaw 0,160,1 10'));
    expect(rigOf(character).head).toBe(node('bone'));
  });

  it('reads sides from names that are run together', () => {
    const { character } = blocks(BLOCK_FIGURE);
    const swapped = (name: string) => name.replace(/^(\w+)\.L$/, 'right$1').replace(/^(\w+)\.R$/, 'left$1');
    for (const joint of character.skeleton.joints) joint.name = swapped(joint.name);
    expect(rigOf(character).forward.z).toBe(-1);
  });

  it('turns a VRM 0 to -Z, even if its feet point the other way', () => {
    const { character, node } = sketch(HUMAN);
    const bones = [
      ['left', 'R'],
      ['right', 'L'],
    ].flatMap(([side, mark]) =>
      Object.entries({ UpperLeg: 'thigh', LowerLeg: 'shin', Foot: 'foot' }).map(
        ([bone, name]) => [side + bone, node(`${name}.${mark}`)] as const,
      ),
    );
    const vrm = { version: 0 as const, bones: new Map([...bones, ['hips', node('hips')]]) };
    expect(rigOf({ ...character, vrm }).forward.z).toBe(-1);
  });

  it.each([0, -45])('takes named legs, and not an unnamed cape that reaches %i', (hem) => {
    const figure = sketch(`${HUMAN}
      chest: bone1.L 10,145,-14 4 > bone2.L 16,95,-42 4 > bone3.L 22,45,-58 4 > 26,${hem},-70`);
    expect(legsOf(figure, rigOf(figure.character))).toEqual(['thigh.L shin.L foot.L']);
  });

  it('takes named arms that rest on the floor for arms', () => {
    const figure = sketch(`: root 0,0,0
      root: hips 0,50,0 14 > chest 0,85,12 18 > head 0,112,22 10 > 0,128,26
      chest: arm.L 24,100,22 7 > forearm.L 34,56,22 6 > hand.L 34,14,30 6 > 34,0,36
      hips: thigh.L 10,48,0 8 > shin.L 11,27,4 6 > foot.L 11,7,-2 5 > 11,3,14`);
    const rig = rigOf(figure.character);
    expect([legsOf(figure, rig), rig.arms.length]).toEqual([['thigh.L shin.L foot.L'], 2]);
  });

  it('stands a hovering insect on all of its named legs', () => {
    const legs = range(3, (pair) => {
      const [y, z] = [80 + 8 * pair, 10 * pair];
      return `body: leg${pair}a.L 5,${y},${z} 2 > leg${pair}b.L 16,${y - 14},${z + 6} 2 > 18,${y - 42},${z + 14}`;
    });
    const { character } = sketch([': body 0,92,10 9 > head 0,104,28 7 > 0,108,42', ...legs].join('\n'));
    const rig = rigOf(character);
    const heights = rig.legs.map(({ hinges }) => placeIn(character, rig, hinges[0]).y);
    expect(heights).toHaveLength(6);
    expect(Math.max(...heights) - Math.min(...heights)).toBeLessThan(3);
  });

  it('lowers the trailing legs of a bird in flight, and warns of the tail below them', () => {
    const figure = sketch(`: body 0,60,0 9 > neck 0,64,20 4 > head 0,70,34 5 > 0,68,48
      body: tail 0,58,-14 4 > tail2 0,40,-50 3 > 0,0,-80
      body: wing.L 8,64,6 3 > wing2.L 40,70,4 3 > 80,72,0
      body: thigh.L 5,54,-2 3 > shin.L 5,48,-14 2 > foot.L 5,46,-27 1 > 5,45,-33`);
    const { character, node } = figure;
    const [{ rig, warnings }] = resolveRigs(character);
    expect([legsOf(figure, rig), rig.forward.z]).toEqual([['thigh.L shin.L foot.L'], 1]);
    const [hip, ankle] = ['thigh.L', 'foot.L'].map((name) => placeIn(character, rig, node(name)));
    expect(hip.y - ankle.y).toBeGreaterThan(25);
    expect(warnings).toEqual([expect.stringMatching(/"tail2".*below the feet.*--stance/)]);
  });

  it.each([90, 180, -90])('keeps a heading that the rest pose turns by %i° from the bind pose', (yaw) => {
    const figure = sketch(BOUND_FROM_ROOT);
    const rest = poseOf(figure.character, { ...stride(0.2), hips: [0, yaw + 8] });
    const { forward } = rigOf(restingIn(figure.character, rest));
    expect(forward.x).toBeCloseTo(Math.sin((TAU * yaw) / 360), 6);
    expect(forward.z).toBeCloseTo(Math.cos((TAU * yaw) / 360), 6);
  });

  it('warns of a body that it stands up from its bind pose, unless its own clips stand it up too', () => {
    const { character } = sketch(HUMAN);
    const lying = restingIn(character, poseOf(character, { hips: [90] }));
    expect(resolveRigs(lying)[0].warnings).toEqual([expect.stringMatching(/lying down in the file, with Z up/)]);
    expect(
      resolveRigs(
        withClips(
          lying,
          clipOf(character, 'Idle', () => ({ hips: [0] })),
        ),
      )[0].warnings,
    ).toEqual([]);
  });

  it('keeps the bind heading where the rest pose is a sideways stance and the walk is not', () => {
    const { character } = sketch(BOUND_FROM_ROOT);
    const rest = poseOf(character, { ...stride(0.2), hips: [0, 85] });
    const walk = clipOf(character, 'walk', (phase) => ({ ...stride(phase), hips: [0] }));
    expect(rigOf(withClips(restingIn(character, rest), walk)).forward.z).toBe(1);
  });
});

describe('legs', () => {
  it('lift the belly of a beetle that lies on it', () => {
    const legs = range(
      3,
      (pair) => `body: leg${pair}a.L 8,12,${15 * pair} 1 > leg${pair}b.L 30,18,${15 * pair} 1 > 55,3,${15 * pair}`,
    );
    const { character, node } = sketch([': body 0,12,-5 12 > head 0,12,40 5 > 0,12,52', ...legs].join('\n'));
    const rig = rigOf(character);
    expect(placeIn(character, rig, node('body')).y - 12 - rig.floor).toBeGreaterThan(3);
  });

  it('that are named so, but are left still, get a warning', () => {
    const { character } = sketch(`: hips 0,60,0 14 > chest 0,62,50 14 > head 0,70,80 10 > 0,70,100
      hips: thigh.L 10,58,0 7 > shin.L 10,32,5 5 > foot.L 10,6,-2 4 > 10,2,12
      chest: frontleg.L 12,58,50 5 > frontshin.L 12,45,46 4 > 12,35,50
      hips: midleg.L 12,58,25 2 > midshin.L 14,53,25 2 > 14,48,25`);
    expect(resolveRigs(character)[0].warnings).toEqual([
      expect.stringMatching(/"midleg.L" is named as a leg.*saved rig/),
    ]);
  });

  it('may be two that straddle, as a walking machine has', () => {
    const figure = sketch(`: hull 0,60,0 20 > cab 0,75,15 12 > 0,80,35
      hull: thigh.L 20,58,0 6 > shin.L 70,72,0 5 > foot.L 84,8,0 5 > 84,3,16`);
    for (const variant of [figure.character, nameless(figure.character)])
      expect(legsOf(figure, rigOf(variant))).toEqual(['thigh.L shin.L foot.L']);
  });

  it.each([
    ['weightless feet under the root', 'root: foot.L 9,4,3 > toe.L 9,2,12', 'foot.L'],
    ['claws on a control', 'root: ik.L 9,3,0 > claw.L 9,3,4 1 > 9,1,12\nik.L: spur.L 9,3,-3 1 > 9,1,-8', 'spur.L'],
    ['claws on a control under the hips', 'hips: ik.L 9,3,0 > claw.L 9,3,4 1 > 9,1,12', 'claw.L'],
  ])('take along %s', (_, more, joint) => {
    const { character, node } = sketch(`${TORSO}\nhips: thigh.L 9,93,0 8 > shin.L 9,50,2 6 > 9,0,0\n${more}`);
    for (const variant of [character, nameless(character)])
      expect(carries(character, rigOf(variant), node('shin.L'), node(joint))).toBe(true);
  });
});

describe('arms', () => {
  const ARMS = ['arm.L forearm.L hand.L', 'arm.R forearm.R hand.R'];

  it('are found on the pelvis', () => {
    const figure = sketch(HUMAN, (name, parent) => (name.startsWith('collar') ? 'hips' : parent));
    for (const variant of [figure.character, nameless(figure.character)])
      expect(armsOf(figure, rigOf(variant))).toEqual(ARMS);
  });

  it('are found where the spine is not', () => {
    const figure = sketch(HUMAN.replaceAll('spine', 'coat'));
    expect(armsOf(figure, rigOf(figure.character))).toEqual(ARMS);
  });

  it('are both found where one hangs elsewhere', () => {
    const figure = sketch(`${HUMAN}\nhead: hat -6,175,0 3 > -9,185,0`, (name, parent) =>
      name === 'collar.R' ? 'hat' : parent,
    );
    for (const variant of [figure.character, nameless(figure.character)])
      expect(armsOf(figure, rigOf(variant))).toEqual(ARMS);
  });

  it('start at the joint that is called the upper arm, whatever the proportions', () => {
    const figure = sketch(`: hips 0,98,0 14 > chest 0,130,0 15 > head 0,160,1 10 > 0,180,2
      chest: clavicle.L 8,146,0 4 > upperarm.L 30,145,0 5 > forearm.L 44,145,-1 4 > hand.L 58,145,0 4 > 80,145,0
      ${LEG}`);
    expect(armsOf(figure, rigOf(figure.character))[0]).toBe('upperarm.L forearm.L hand.L');
  });

  it("take Unreal's hand helpers along", async () => {
    const { character, nodes } = await opened({ convention: 'unreal' });
    const rig = rigOf(character);
    const helpers = character.skeleton.joints.flatMap(({ name }, joint) =>
      /^ik_hand_[lr]$/.test(name) ? { name, joint } : [],
    );
    expect(helpers).toHaveLength(2);
    for (const { name, joint } of helpers)
      expect(carries(character, rig, nodes[name.endsWith('l') ? 'leftHand' : 'rightHand'], joint)).toBe(true);
  });
});

// Kinds of figure that are easy to misread, in centimetres.
import type { Character } from '../../src/core/character.ts';
import { range, TAU } from '../../src/math/scalar.ts';
import { clipOf, type Moves, poseOf, stride, withClips } from './acting.ts';
import { HUMAN, LEG, TORSO } from './anatomies.ts';
import { blocks } from './blocks.ts';
import { nameless, restingIn } from './mutations.ts';
import { sketch } from './sketch.ts';

export type Figure = ReturnType<typeof sketch>;

const changed = (figure: Figure, change: (character: Character) => Character): Figure => ({
  ...figure,
  character: change(figure.character),
});
export const unnamed = (figure: Figure) => changed(figure, nameless);
const acting = (figure: Figure, name: string, moves: (phase: number) => Moves) =>
  changed(figure, (character) => withClips(character, clipOf(character, name, moves)));
const joined = (count: number, line: (at: number) => string) => range(count, line).join('\n');

/** Each link lies along the belt, which runs round a flat loop. */
function tank(upright: boolean) {
  const place = (link: number) => {
    const angle = (TAU * link) / 22;
    return [32 + 30 * Math.max(-1, Math.min(1, 2 * Math.sin(angle))), 140 * Math.cos(angle)];
  };
  const link = (at: number) => {
    const [[y, z], [nextY, nextZ]] = [place(at), place(at + 1)];
    return `hull: Track${at}.L 70,${y + (upright ? 14 : 6)},${z} 6 > 70,${upright ? y - 2 : nextY + 6},${upright ? z : nextZ}`;
  };
  return sketch(`: hull 0,70,-100 40 > 0,70,100\n${joined(22, link)}`);
}

const digit = (name: string, x: number, tip: number) =>
  `palm: ${name}1 ${x},10,0 0.9 > ${name}2 ${1.1 * x},6,0.6 0.8 > ${name}3 ${1.15 * x},${tip + 2.6},0.4 0.7 > ${1.2 * x},${tip},2`;
const hand = () =>
  sketch(`: wrist 0,26,0 3 > palm 0,19,0 4 > 0,11,0
  ${digit('a', 3.2, 1)}\n${digit('b', 1.1, 0)}\n${digit('c', -1.1, 0.2)}\n${digit('d', -3.2, 2)}
  palm: e1 3.5,17,1 1.2 > e2 6,14,2 1 > e3 7,11.5,2 0.8 > 7.5,9,2`);

/** A person's mesh in rigid pieces on `holders`, beside or under a skeleton that is in a skin or not. */
function statue(holders: string[], inSkin: boolean): Figure {
  const figure = sketch(`${HUMAN}\n: plinth 0,0,0\n: stone 0,0,0`);
  const { skeleton, parts, skins } = figure.character;
  const share = 3 * Math.ceil(parts[0].positions.length / 3 / holders.length);
  const pieces = holders.map((holder, at) => ({
    node: figure.node(holder),
    positions: parts[0].positions.slice(at * share, (at + 1) * share),
    bones: parts[0].bones.filter(({ joint }) => joint === figure.node(holder)),
  }));
  const joints = skeleton.joints.map((joint) => ({ ...joint, inSkin }));
  return changed(figure, (all) => ({
    ...all,
    skeleton: { ...skeleton, joints },
    parts: pieces,
    skins: inSkin ? skins : [],
  }));
}

export const NO_CREATURES: Record<string, () => Figure> = {
  'a tank': () => tank(false),
  'a tank with no names': () => unnamed(tank(false)),
  'a tank whose bones point down': () => tank(true),
  'that tank with no names': () => unnamed(tank(true)),
  'a hand': hand,
  'a statue beside plain nodes': () => statue(['stone'], false),
  'a statue in pieces beside a skin': () => statue(['stone', 'plinth'], true),
  'a statue on its root and hips': () => statue(['root', 'hips'], true),
};

const BEAST = `: root 0,0,0
  root: hips 0,52,-28 10 > chest 0,54,14 11 > neck 0,58,30 6 > head 0,66,44 7 > 0,62,62
  hips: tail 0,52,-36 3 > tail2 0,46,-52 2 > 0,38,-66
  hips: thigh.L 7,48,-28 5 > shin.L 7,29,-20 3 > foot.L 7,5,-29 2 > 7,1,-20
  chest: arm.L 7,48,22 4 > forearm.L 7,27,18 3 > hand.L 7,5,22 2 > 7,1,30`;
const trot = (phase: number): Moves => ({
  ...stride(phase, { swing: 20, bend: 30 }),
  ...stride(phase + 0.5, { thigh: 'arm', shin: 'forearm', swing: 20, bend: -30 }),
});
const posed = (figure: Figure, moves: Moves): Figure =>
  changed(figure, (character) => ({ ...restingIn(character, poseOf(character, moves)), skins: [] }));
/** It rests in `moves`, with no bind pose to say otherwise, and its clip undoes them. */
function restsAstray(text: string, moves: Moves, name: string, movesAt: (phase: number) => Moves) {
  const still = Object.fromEntries(Object.keys(moves).map((joint) => [joint, [0]]));
  return posed(
    acting(sketch(text), name, (phase) => ({ ...still, ...movesAt(phase) })),
    moves,
  );
}
const REARED = { hips: [-80], 'thigh.L': [80], 'thigh.R': [80], 'arm.L': [0, 0, 70], 'arm.R': [0, 0, -70] };

const CHICK = `: root 0,0,0
  root: body 0,14,0 13 > head 0,34,2 10 > 0,50,8`;
const BLOCK_PIG = `: pig 0,0,0
  pig: body 0,10,0 box -8,6,-8 8,20,8
  body: snout 0,10,0 box 8,9,-3 10,13,3
  body: eyes 0,10,0 box 8,15,-5 8.2,17,5
  pig: a.L 5,6,5 box 3,0,3 7,6,7
  pig: b.L 5,6,-5 box 3,0,-7 7,6,-3`;
const TEDDY = `: root 0,0,0
  root: body 0,1,0 10 > chest 0,22,0 9 > head 0,34,0 11 > 0,52,2
  chest: arm.L 9,28,0 3 > 22,20,4
  body: leg.L 6,5,4 4 > 8,4,24`;
const beetle = (root: string, claw: (name: string, z: number) => string) =>
  sketch(`: root 0,0,0 ${root}
  root: body 0,14,-12 9 > head 0,14,14 5 > 0,12,26
  ${[12, 0, -12]
    .map(
      (z, at) =>
        `body: hip${at}.L 7,13,${z / 2} 1.5 > knee${at}.L 17,20,${z} 1.2 > 25,7,${1.6 * z}\n${claw(`${at}.L`, z)}`,
    )
    .join('\n')}`);

/** With the count of their legs, the way that they face, and any doubt that is left. */
export const WALKERS: Record<string, [() => Figure, number, number[]?, RegExp?]> = {
  'a beast that is pitched nose down': [() => unnamed(posed(sketch(BEAST), { hips: [20] })), 4],
  'a beast that is pitched nose up a little': [() => unnamed(posed(sketch(BEAST), { hips: [-9] })), 4],
  'a pitched beast with arms, that trots': [() => restsAstray(BEAST, { hips: [-25] }, 'Take 01', trot), 4],
  'a steeply pitched beast that trots': [() => unnamed(restsAstray(BEAST, { hips: [48] }, 'Take 01', trot)), 4],
  'a beast that rests on two legs, and trots': [() => restsAstray(BEAST, REARED, 'Walk', trot), 4],
  'a beast that rests with its forelegs spread, and trots': [
    () => unnamed(restsAstray(BEAST, { 'arm.L': [0, 0, 80], 'arm.R': [0, 0, -80] }, 'Run', trot)),
    4,
  ],
  'a chick with a heel and a toe on its body': [
    () => sketch(`${CHICK}\nbody: foot.L 6,4,2 2 > 6,0,8\nbody: foot2.L 6,4,-1 2 > 6,0,-6`),
    2,
  ],
  'the same with no names': [
    () => unnamed(sketch(`${CHICK}\nbody: foot.L 6,5,2 2 > 6,0,5\nbody: foot2.L 6,5,-1 2 > 6,0,-3`)),
    2,
  ],
  'a chick with a heel and a toe on a stump': [
    () => sketch(`${CHICK}\nbody: leg.L 6,8,0 2 > foot.L 6,7,1 2 > 6,0,7\nleg.L: heel.L 6,7,-1 2 > 6,0,-6`),
    2,
  ],
  'a block pig that faces +X': [() => blocks(BLOCK_PIG), 4, [1, 0, 0]],
  'a block pig with a flat face towards -X': [
    () =>
      blocks(
        BLOCK_PIG.replace('8,9,-3 10,13,3', '-8.1,9,-3 -8,13,3').replace('8,15,-5 8.2,17,5', '-8.1,15,-5 -8,17,5'),
      ),
    4,
    [-1, 0, 0],
  ],
  'a person who rests face down, and idles upright': [
    () => restsAstray(HUMAN, { root: [90] }, 'Idle', (phase) => ({ chest: [2 * Math.sin(TAU * phase)] })),
    2,
  ],
  'the same with arms ahead and no names': [
    () => unnamed(restsAstray(HUMAN, { root: [90], 'arm.L': [0, -50, 0], 'arm.R': [0, 50, 0] }, 'Take 001', stride)),
    2,
  ],
  'a beast that rests on its nose, and trots': [() => restsAstray(BEAST, { root: [90] }, 'Take 001', trot), 4],
  'a doll with tiny legs in tall boots': [
    () => sketch(`${CHICK}\nbody: thigh.L 6,13,0 2 > shin.L 6,11.5,0.2 2 > foot.L 6,10,0 4 > 6,0,5`),
    2,
  ],
  'a ball on stumps with long feet': [() => sketch(`${CHICK}\nbody: leg.L 6,4,0 2 > foot.L 6,2,0 2 > 6,1,12`), 2],
  'a long beast on stumps': [
    () =>
      sketch(`: root 0,0,0\nroot: hips 0,16,-30 12 > chest 0,16,20 12 > head 0,20,40 9 > 0,20,56
      hips: backleg.L 8,5,-28 2 > backfoot.L 8,2,-28 2 > 8,1,-22\nchest: frontleg.L 8,5,24 2 > frontfoot.L 8,2,24 2 > 8,1,30`),
    4,
  ],
  'a bird that rests in flight with its legs tucked': [
    () =>
      sketch(`: root 0,0,0\nroot: body 0,50,-8 8 > chest 0,51,6 8 > head 0,54,18 5 > 0,53,30
      body: tail 0,50,-14 3 > 0,50,-32\nchest: wing.L 6,54,6 3 > wing2.L 26,56,6 3 > 54,56,0
      body: thigh.L 4,45,-4 2 > shin.L 4,42,1 1 > foot.L 4,41,-6 1 > toe.L 4,40,-9 1 > 4,40,-12`),
    2,
  ],
  'a beetle whose claws hang from controls': [
    () => beetle('', (name, z) => `root: ik${name} 25,7,${1.6 * z} > claw${name} 25,7,${1.6 * z} 1 > 30,0,${2 * z}`),
    6,
  ],
  'the same with long claws, on a weighted root': [
    () =>
      beetle(
        '1',
        (name, z) =>
          `root: c${name} 25,7,${1.6 * z} > a${name} 26,5,${1.7 * z} 1 > b${name} 30,1,${2 * z} 1 > 38,0,${2.4 * z}`,
      ),
    6,
  ],
  'the same with controls on the floor, under the body': [
    () => beetle('', (name, z) => `body: c${name} 29,0,${1.9 * z} > a${name} 25,7,${1.6 * z} 1 > 30,0,${2 * z}`),
    6,
  ],
  'a teddy that sits, with no names': [() => unnamed(sketch(TEDDY)), 2],
  'the same with a walk': [
    () =>
      unnamed(
        acting(sketch(TEDDY), 'Walk', (phase) => ({
          body: [0, 0, 0, 0, 18, 0],
          'leg.L': [90 + 25 * Math.sin(TAU * phase)],
          'leg.R': [90 - 25 * Math.sin(TAU * phase)],
        })),
      ),
    2,
    [0, 0, 1],
    /nothing shows which way/,
  ],
  'a mother with a baby in her pouch': [() => mother(), 2],
};

export const mother = () =>
  sketch([
    HUMAN,
    `: joey 0,100,14 4 > top 0,112,14 4 > skull 0,118,15 4 > 0,124,17
    joey: a.L 3,99,14 2 > b.L 3,92,16 1.5 > c.L 3,86,14 1 > 3,85,19`,
  ]);

const RAPTOR = `: root 0,0,0
  root: hips 0,60,-10 12 > chest 0,72,16 13 > neck 0,84,28 5 > neck2 0,104,34 4 > head 0,122,40 6 > 0,122,58
  hips: tail 0,60,-22 6 > tail2 0,54,-50 4 > 0,50,-80
  hips: thigh.L 10,56,-10 6 > shin.L 10,34,2 4 > foot.L 10,6,-10 3 > 10,1,8`;
export const hydra = () =>
  sketch(`${RAPTOR}\nchest: neck.L 9,82,26 5 > neck2.L 22,100,32 4 > head.L 32,116,38 6 > 36,116,56`);
/** Its membrane is on fingers, or with `isPlain` on bones that trail from the arm. */
export const wyvern = (isPlain: boolean) =>
  sketch(`${RAPTOR}\nchest: arm.L 11,80,16 4 > forearm.L 36,96,4 3 > hand.L 62,112,20 3 > 66,112,18
  ${
    isPlain
      ? 'arm.L: a.L 24,88,8 3 > 26,70,-40\nforearm.L: b.L 50,104,10 3 > 56,80,-44\nhand.L: c.L 66,112,18 3 > 96,96,-36'
      : joined(
          3,
          (at) =>
            `hand.L: f${at}.L 66,112,18 2 > g${at}.L ${96 - 14 * at},${108 - 6 * at},${6 - 12 * at} 2 > ${124 - 28 * at},${98 - 14 * at},${-14 - 22 * at}`,
        )
  }`);

export const blockFigure = (end: string) =>
  sketch(`: root 0,0,0
  root: hips 0,60,0 16 > chest 0,85,0 18 > head 0,118,0 18 > 0,150,0
  chest: shoulder.L 4,104,0 3 > arm.L 27,110,0 8 > ${end}
  hips: leg.L 9,58,0 8 > foot.L 9,8,0 8 > 9,2,12`);

export const singer = (hasHair: boolean, hasGuitar: boolean) =>
  sketch(`${HUMAN}
  ${hasHair ? 'head: a.L 12,172,-4 5 > b.L 30,140,-8 8 > c.L 42,100,-10 10 > d.L 48,50,-10 8 > 48,4,-10' : ''}
  ${hasGuitar ? 'spine: box -34,92,20 14 > fret 0,108,20 4 > 58,124,20' : ''}`);

/** Eight chains of two bones round the legs, down to `hem`. */
export const skirted = (hem: number, name = 'skirt') =>
  sketch(
    `${HUMAN}\n${joined(8, (at) => {
      const ring = (radius: number, y: number) =>
        `${1.2 * radius * Math.sin((TAU * (at + 0.5)) / 8)},${y},${radius * Math.cos((TAU * (at + 0.5)) / 8)}`;
      return `hips: ${name}${at}a ${ring(14, 98)} 1 > ${name}${at}b ${ring(19, (98 + hem) / 2)} 1 > ${ring(24, hem)}`;
    })}`,
  );

/** A person whose feet have only `share` of their weight on the leg below the height `under`, and the rest on the hips. */
export function looseSoles(share: number, under: number): Figure {
  const figure = sketch(`${TORSO}\n${LEG}`);
  const [part] = figure.character.parts;
  const hips = part.bones.findIndex(({ joint }) => joint === figure.node('hips'));
  const own = [...part.influences!.bones];
  const shares = own.map((_, vertex) => (part.positions[3 * vertex + 1] < under ? share : 1));
  const influences = {
    perVertex: 2,
    bones: Uint16Array.from(own.flatMap((bone) => [bone, hips])),
    weights: Float32Array.from(shares.flatMap((weight) => [weight, 1 - weight])),
  };
  return changed(figure, (character) => ({ ...character, parts: [{ ...part, influences }] }));
}

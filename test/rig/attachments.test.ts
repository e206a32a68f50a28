// Joints that the file hangs in one place and anatomy in another must stay on the body once it moves.
import { expect, it } from 'vitest';
import { bakeCharacter } from '../../src/bake/bake-character.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { ANATOMIES, HUMAN } from './anatomies.ts';
import { sketch } from './sketch.ts';

/** Where each named joint is, part of the way through a walk that travels. */
function walked(text: string | string[], names: string[], rehang?: Parameters<typeof sketch>[1]) {
  const { character, node } = sketch(text, rehang);
  const [clip] = bakeCharacter(character, { directions: ['forward'], rootMotion: true }).clips;
  const world = playerOf(character.skeleton, clip)(0.7 * clip.duration);
  return names.map((name) => positionOf(world[node(name)]));
}

it('folds a wing that hangs from the root as it folds one on the chest', () => {
  const { text } = ANATOMIES['a dragon'];
  const names = ['wing1.L', 'wing3.L', 'rib1.L'];
  const loose = walked(text, names, (name, parent) => (/^(wing1|rib1)/.test(name) ? 'root' : parent));
  for (const [joint, at] of walked(text, names).entries()) expect(at.distanceTo(loose[joint])).toBeLessThan(0.5);
});

it('keeps the lengths of a tail that the skeleton starts in', () => {
  const { text } = ANATOMIES["a beast that is one chain from the tip of its tail, as Rigify's are"];
  const [tip, middle, base, hips] = walked(text, ['tail3', 'tail2', 'tail1', 'hips']);
  expect(hips.z).toBeGreaterThan(0);
  expect([tip.distanceTo(middle), middle.distanceTo(base), base.distanceTo(hips)].map(Math.round)).toEqual([
    30, 30, 28,
  ]);
});

it('keeps a foot control and a detached foot at the end of the shin', () => {
  const text = `${HUMAN}\nroot: control.L 10,9,-3\nshin.L: shinEnd.L 10,9,-3`;
  const detach = (name: string, parent?: string) => (name.startsWith('foot') ? 'root' : parent);
  const [end, ...followers] = walked(text, ['shinEnd.L', 'foot.L', 'control.L'], detach);
  expect(end.z).toBeGreaterThan(10);
  for (const at of followers) expect(at.distanceTo(end)).toBeLessThan(0.1);
});

it.each([0, 1e-30])('leaves a foot control unkeyed under a node that is %d thick', (thickness) => {
  const { character, node } = sketch(`${HUMAN}\nroot: holder.L 10,60,-60\nholder.L: control.L 10,9,-3`);
  character.skeleton.rest[node('holder.L')].scale.x = thickness;
  const [{ rig }] = resolveRigs(character);
  expect(rig.attachments).toContainEqual({ joint: node('control.L'), carrier: node('foot.L') });
  const [{ tracks }] = bakeCharacter(character, { directions: ['forward'] }).clips;
  expect(tracks.filter(({ joint }) => joint === node('control.L'))).toEqual([]);
});

// What godot.gd does with a character. A step sets its members; with a `speed` it calls update(), or follow() if it `follows`.
// With a `climb`, which is the rise for each unit of travel, it calls update() at the speed of its gait.
// `states` are those that it must pass through. `boxes` are new scenery, at whose origin the character is put.
import { clamp, radians, range } from '../../src/math/scalar.ts';

export const TICK = 1 / 60;
const [NONE, NORTH, EAST, SOUTH, WEST] = [
  [0, 0],
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const step = (seconds, direction, states, rest = {}) => ({
  seconds,
  direction,
  states,
  facing: NONE,
  gait: 'walk',
  ...rest,
});
const strafing = { facing: NORTH };
/** Once round in four seconds. */
const round = { ...strafing, sweep: Math.PI / 2 };

export const PLAYER = [
  step(1, NONE, /^idle$/),
  step(2, NORTH, /walk_start walk$/),
  step(2, NORTH, /run$/, { gait: 'run' }),
  step(2.5, NONE, /run_stop(_half)? idle$/),
  step(2, NONE, /pivot_right_90 idle$/, { facing: EAST }),
  step(3.5, NONE, /pivot_\w+_180 idle$/, { facing: WEST }),
  step(2, NONE, /pivot_right_90 idle$/, strafing),
  step(2, [0.6, -0.8], /walk$/, strafing),
  step(2, EAST, /^walk$/, strafing),
  step(2, [0.6, 0.8], /walk_rear$/, strafing),
  step(2, SOUTH, /^walk_rear$/, strafing),
  step(1, WEST, /crouch(_rear)?$/, { ...strafing, gait: 'crouch' }),
  step(2, [-0.5, 0], /^crouch(_rear)?$/, { ...strafing, gait: 'crouch' }),
  step(1, NONE, /crouch_idle$/, { gait: 'crouch' }),
  step(1, NONE, /idle$/),
  step(3, NONE, /jump_up (fall )?land idle$/, { jump: true }),
  step(2, NORTH, /run_start run$/, { keys: ['W', 'Shift'] }),
  step(2, NORTH, /jump.* run$/, { gait: 'run', jump: true }),
  step(2, EAST, /run$/, { gait: 'run' }),
  step(2, WEST, /cut_\w+_180 run$/, { gait: 'run' }),
];

/** Each takes off or lands, or is `aloft` throughout. */
export const FLIGHT = [
  step(1, NONE, /^idle$/),
  step(4, NORTH, /^fly_take_off fly$/, { name: 'take-off', gait: 'fly', climb: 0.3, aloft: true }),
  step(2, NONE, /hover$/, { name: 'hover', gait: 'fly', climb: 0, aloft: true }),
  step(1.5, EAST, /glide$/, { name: 'glide', gait: 'fly', climb: -0.25, aloft: true }),
  step(1, EAST, /^glide fly$|^fly$/, { name: 'level flight', gait: 'fly', climb: 0, aloft: true }),
  step(10, NONE, /glide fly_land idle$/, { name: 'landing', height: 0, aloft: false }),
  step(2, NORTH, /walk$/),
];

export const FEW = [
  step(2, NORTH, /walk$/),
  step(2, EAST, /^walk$/),
  step(2, SOUTH, /walk/, strafing),
  step(2, NONE, /walk$/),
];

/** Eight stairs go north from z = -1 to a landing. */
const STAIR = { rise: 0.17, tread: 0.28, count: 8 };
const TOP = STAIR.rise * STAIR.count;
const stairs = {
  boxes: range(STAIR.count, (at) => ({
    size: [4, STAIR.rise, 40],
    middle: [0, (at + 0.5) * STAIR.rise, -21 - at * STAIR.tread],
  })),
  // A sole within a centimetre of a riser has not sunk by a stair.
  heightAt: (z) => STAIR.rise * clamp(Math.ceil((-1.01 - z) / STAIR.tread), 0, STAIR.count),
};
const SLOPE = radians(20);
const ramp = {
  boxes: [{ size: [4, 1, 16], middle: [0, -Math.cos(SLOPE) / 2, -1 - Math.sin(SLOPE) / 2], tilt: SLOPE }],
  heightAt: (z) => Math.max(0, (-1 - z) * Math.tan(SLOPE)),
};
const wall = { boxes: [{ size: [40, 3, 1], middle: [0, 1.5, -2.5] }] };
const platform = { boxes: [{ size: [20, 0.1, 20], middle: [0, 0.05, 0], velocity: 1 }], heightAt: () => 0.1, drift: 1 };
const level = { boxes: [] };

/** For a person's size. */
export const PERSON = [
  step(2, NONE, /idle$/, { ...strafing, ...level }),
  step(2, NORTH, /(run|sprint)$/, { name: 'start', speed: 5, answers: [0, 5] }),
  step(2, NORTH, /jump.* (run|sprint)$/, { name: 'jump', speed: 5, jump: true }),
  step(2, NONE, /idle$/, { name: 'stop', speed: 0, answers: [5, 0] }),
  step(2, EAST, /jump/, { name: 'steering in the air', speed: 2, jump: true, steers: true }),
  step(2, NONE, /idle$/, strafing),
  step(4, NORTH, /walk$/, { name: 'up stairs', ...stairs, speed: 1.2, height: TOP }),
  step(5, SOUTH, /^[^f]*walk$/, { name: 'down stairs', speed: 1.2, height: 0 }),
  step(2, NONE, /idle$/, strafing),
  step(1.5, NORTH, /(run|sprint)$/, { name: 'up stairs at 5 m/s', ...stairs, speed: 5, height: TOP }),
  step(2, NONE, /idle$/),
  step(4, NORTH, /walk$/, { name: 'up a ramp', ...ramp, speed: 1.3 }),
  step(2, SOUTH, /walk$/, { name: 'down a ramp', speed: 1.3 }),
  step(2, NONE, /idle$/, strafing),
  step(3, NORTH, /idle$/, { name: 'into a wall', ...wall, speed: 3, blocked: true }),
  step(1, NONE, /^idle$/, { boxes: [] }),
  step(2, NONE, /^idle$/, { name: 'on a platform', ...platform, height: 0.1 }),
  step(1, NONE, /idle$/, level),
  step(2, NORTH, /run$/, { name: 'following', speed: 3.5, follows: true }),
  step(1, NORTH, /^run$/, { name: 'a teleport', speed: 3.5, follows: true, teleport: 30 }),
  step(2, NONE, /idle$/, { name: 'following to a stand', speed: 0, follows: true }),
  step(8, NORTH, /walk_rear walk/, { name: 'the stick round at a walk', ...round }),
  step(8, NORTH, /run_rear run/, { name: 'the stick round at a run', ...round, gait: 'run' }),
  step(4, NORTH, /run_rear run/, { name: 'and back round', ...round, sweep: -round.sweep, gait: 'run' }),
  step(2, NONE, /idle$/),
  step(2, NORTH, /armed_walk$/, { name: 'armed', variant: 'armed', play: ['fall', { mask: 'upper-body' }] }),
  step(1, NONE, /armed_idle$/, { variant: 'armed' }),
];

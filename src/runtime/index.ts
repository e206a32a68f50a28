export type { PlayedAction, PlayOptions } from './action.ts';
export type { FollowInput, LocomotionInput, LocomotionOptions, PlayingClip } from './input.ts';
export { Locomotion } from './locomotion.ts';

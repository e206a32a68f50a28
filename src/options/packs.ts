/** Whole sets of clips, as defaults for other options. */
export const PACKS = {
  player: {
    gait: ['idle', 'walk', 'run', 'sprint', 'crouch'],
    directions: 'all',
    strafe: 'cross',
    moves: 'all',
    response: 'quick',
  },
  npc: { gait: ['idle', 'walk', 'run'], directions: 'forward', strafe: 'cross', moves: ['start', 'stop', 'pivot'] },
} as const;

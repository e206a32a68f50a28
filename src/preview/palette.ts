// Colours that the pictures and the page share, in sRGB as 0xRRGGBB.

export const PAPER = 0xf6f7f9;
export const INK = 0x273142;
export const FAINT_INK = 0x76808f;
export const RULE = 0xd9dde4;

/** Left legs are warm and right legs cool, from the front pair back. */
const LEG_COLOURS = [0xe8590c, 0x1c7ed6, 0xe0a100, 0x0ca678, 0xd6336c, 0x7048e8, 0x9c6644, 0x15aabf];

export const legColour = (leg: number): number => LEG_COLOURS[leg % LEG_COLOURS.length];

import { clamp } from '../../math/scalar.ts';
import { CAST } from '../../styles/cast.ts';
import { pickName } from '../../support/suggest.ts';
import type { LearnedGait } from '../like/learned.ts';
import {
  checkedParameters,
  DEFAULT_PARAMETERS,
  type GaitParameters,
  namedParameters,
  PARAMETERS,
} from './parameters.ts';

/** A way of moving, as changes to the gait's parameters. */
export interface Style {
  name?: string;
  /** A built-in style to start from. */
  extends?: string;
  /** Values that replace the gait's own. */
  set?: Readonly<Record<string, number>>;
  /** Factors on the gait's own values. */
  scale?: Readonly<Record<string, number>>;
  /** An artist's gaits, as `learn` gives them. `set` and `scale` apply on top. */
  learned?: readonly LearnedGait[];
}

const STYLES: Readonly<Record<string, { set?: Partial<GaitParameters>; scale?: Partial<GaitParameters> }>> = {
  natural: {},
  sneak: {
    scale: { froude: 0.6, tempo: 0.8, stanceShare: 1.06, armAmplitude: 0.4, toeAmplitude: 0.7 },
    set: {
      crouch: 42,
      stoop: 34,
      heelStrike: -0.6,
      stepHeight: 0.1,
      swingLead: 0.15,
      armRaise: 12,
      elbowBend: 85,
      wristDrop: 45,
    },
  },
  march: {
    scale: {
      thighAmplitude: 0.85,
      armAmplitude: 3,
      toeAmplitude: 0.6,
      twistAmplitude: 0.5,
      sway: 0.6,
      pelvisRoll: 0.4,
      forwardLean: 0,
      shoulderRoll: 0.4,
      trunkPitch: 0.5,
      headSway: 0.3,
      surge: 0,
      stagger: 0,
      glance: 0,
    },
    set: {
      stepHeight: 0.34,
      swingLead: 0.42,
      heelStrike: 0.3,
      stoop: -3,
      headPitch: -5,
      armRaise: 10,
      elbowBend: 4,
      fingerCurl: 70,
    },
  },
  heavy: {
    scale: {
      froude: 0.7,
      tempo: 0.85,
      stanceShare: 1.06,
      sway: 3,
      hipBob: 1.7,
      twistAmplitude: 1.6,
      trunkPitch: 1.6,
      headNod: 1.5,
      toeAmplitude: 0.7,
    },
    set: {
      crouch: 14,
      stanceWidth: 0.2,
      toeOut: 18,
      stoop: 12,
      chestRoll: 5,
      armSpread: 16,
      elbowBend: 28,
      fingerCurl: 60,
    },
  },
  limp: {
    scale: { froude: 0.45, armAmplitude: 0.7, sway: 1.5 },
    set: { limp: 1, stoop: 10, headPitch: 10, stanceWidth: 0.05, elbowBend: 22 },
  },
  zombie: {
    scale: { froude: 0.25, tempo: 0.85, kneeAmplitude: 0.6, toeAmplitude: 0.6, sway: 2.2, armAmplitude: 0.35 },
    set: {
      limp: -0.45,
      crouch: 8,
      stoop: 14,
      toeOut: -8,
      stanceWidth: 0.1,
      heelStrike: 0.2,
      chestRoll: 4,
      chestTwist: -1.5,
      headRoll: 20,
      headPitch: 10,
      armRaise: 78,
      elbowBend: 10,
      wristDrop: 40,
    },
  },
};

/** The styles that are parameters alone, and so suit any body. */
export const STYLE_NAMES: readonly string[] = Object.keys(STYLES);

/** Those, and the cast that was learned from people. */
const BUILT_IN: Readonly<Record<string, Style>> = { ...STYLES, ...CAST };
export const BUILT_IN_NAMES: readonly string[] = Object.keys(BUILT_IN);

/** The built-in styles that suit a body. */
export const styleNamesFor = (legs: number): readonly string[] => (legs === 2 ? BUILT_IN_NAMES : STYLE_NAMES);

/** The parameters that the built-in styles multiply: speeds and swings, which each gait has its own of. */
export const SCALED_PARAMETERS: ReadonlySet<string> = new Set(
  Object.values(STYLES).flatMap(({ scale = {} }) => Object.keys(scale)),
);

/** The name of a style, for clip names. */
export const styleName = (style: string | Style = 'natural'): string =>
  typeof style === 'string' ? pickName(style, BUILT_IN_NAMES, 'style') : (style.name ?? 'custom');

export function applyStyle(parameters: GaitParameters, style: string | Style = 'natural'): GaitParameters {
  const { extends: parent, set, scale }: Style = typeof style === 'string' ? BUILT_IN[styleName(style)] : style;
  const styled = { ...(parent === undefined ? parameters : applyStyle(parameters, parent)), ...checkedParameters(set) };
  for (const [name, factor] of namedParameters(scale)) {
    styled[name] = clamp(styled[name] * factor, PARAMETERS[name].min, PARAMETERS[name].max);
  }
  return styled;
}

/** The gaits that a style has learned, and any others that the one which it extends has. */
export function learnedGaitsOf(style: string | Style = 'natural'): readonly LearnedGait[] {
  const { extends: parent, learned = [] } = typeof style === 'string' ? BUILT_IN[styleName(style)] : style;
  const inherited = parent === undefined ? [] : learnedGaitsOf(parent);
  return [...learned, ...inherited.filter(({ gait }) => !learned.some((own) => own.gait === gait))];
}

/** Refuses a style that `applyStyle` would, without waiting for a character to apply it to. */
export function checkStyle(style: Style): void {
  applyStyle(DEFAULT_PARAMETERS, style);
}

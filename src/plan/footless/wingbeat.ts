import type { SpreadWing } from '../../body/wing-spread.ts';
import { pulse } from '../../math/curves.ts';
import { lerp, radians, smoothstep, TAU } from '../../math/scalar.ts';
import type { WingTurn } from './stroke.ts';

/** A wave that runs out along a wing. Angles are radians, and phase 0 is the top of the stroke at the shoulder. */
export interface Wingbeat {
  /** The middle of the stroke, and how far it goes either way. */
  raise: number;
  amplitude: number;
  /** Beats by which the tip trails the shoulder. */
  lag: number;
  /** How far the tip's leading edge dips on the way down, and rises on the way up. */
  twist: number;
  /** How far the hand is swept back on the way up. */
  tuck: number;
  /** How far the wing swings forwards on the way down, and back on the way up. */
  row: number;
}

/** Radians by which a beat falls behind on the way down, so that the downstroke takes 55% of it. */
const DWELL = 0.16;
/** Where the wrist is along a wing, and the share of the hand's sweep by which the arm before it closes. */
const [WRIST, ARM_SHARE] = [0.42, 0.3];
/** The shoulder swings through this share of the stroke, and the tip as much more. */
const AT_SHOULDER = 0.9;
/** A hand that is swept back hangs by this share of the angle too. */
const DROOP = 0.3;

/** A phase as an angle that turns more slowly on the way down. */
const angleAt = (phase: number): number => TAU * phase - DWELL * (1 - Math.cos(TAU * phase));

export function wingTurns({ bones }: SpreadWing, beat: Wingbeat, phase: number): WingTurn[] {
  return bones.map(({ from, to }, i) => {
    const along = (from + to) / 2;
    // Each joint gives a little, however short its bone is.
    const own = phase - (beat.lag * (along + (i + 0.5) / bones.length)) / 2;
    const angle = angleAt(own);
    const hand = bones.length > 1 ? smoothstep(WRIST - 0.12, WRIST + 0.12, along) : 0;
    const tuck = beat.tuck * pulse(phase - beat.lag * WRIST, 0.76, 0.3);
    // The upper arm goes back and the forearm forwards, so that the wrist comes in and stays abreast.
    const arm = bones.length > 2 ? ARM_SHARE * lerp(1, -1, smoothstep(0.15, 0.3, along)) : 0;
    return {
      raise:
        beat.raise + beat.amplitude * lerp(AT_SHOULDER, 2 - AT_SHOULDER, along) * Math.cos(angle) - DROOP * hand * tuck,
      sweep: lerp(arm, 1, hand) * tuck + beat.row * Math.cos(angle - radians(20)),
      twist: -beat.twist * (bones.length > 1 ? along : 1) * Math.sin(angle),
    };
  });
}

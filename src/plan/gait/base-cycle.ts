import { delayed, fitHarmonics, type Harmonics } from '../../math/harmonics.ts';
import { radians, range } from '../../math/scalar.ts';
import { memoize } from '../../support/memoize.ts';
import { solveGaitCycle } from './cycle.ts';
import { isRun } from './gaits.ts';
import type { Stride } from './stride.ts';

/** What `solveGaitCycle` gives the body above the legs, in radians and with the signs of a manner's channels. */
interface BaseCycle {
  /** Of the left arm. */
  armSwing: Harmonics;
  hipsYaw: Harmonics;
}

/** Its curves above the legs are single waves, which this many samples give exactly. */
const SAMPLES = 4;
/** Shares of a cycle by which people's come later than the solver's. A runner's turn back as the foot leaves. */
const LAGS = { walk: { armSwing: 0.043, hipsYaw: 0.049 }, run: { armSwing: -0.115, hipsYaw: -0.175 } };
/** The swing grows with the stride up to these efforts. */
const MAX_EFFORT = { arms: 1.8, hips: 1.5 };

function solveBaseCycle({ parameters, travel, pace, stanceShare }: Stride): BaseCycle {
  const options = {
    forward: travel.forward,
    lateral: travel.lateral,
    armAmplitude: parameters.armAmplitude * Math.min(pace.effort, MAX_EFFORT.arms),
    twistAmplitude: parameters.twistAmplitude * Math.min(pace.effort, MAX_EFFORT.hips),
  };
  const poses = range(SAMPLES, (k) => solveGaitCycle(k / SAMPLES, options));
  const curveOf = (angles: number[], lag: number): Harmonics => delayed(fitHarmonics(angles.map(radians), 1), lag);
  const lags = LAGS[isRun(stanceShare) ? 'run' : 'walk'];
  return {
    armSwing: curveOf(
      poses.map(({ left }) => left.arm),
      lags.armSwing,
    ),
    hipsYaw: curveOf(
      poses.map(({ hipTwist }) => -hipTwist),
      lags.hipsYaw,
    ),
  };
}

const solved = new WeakMap<Stride, BaseCycle>();

/** The gait solver's cycle for a stride's direction, as broad as its effort makes it. */
export const baseCycleOf = (stride: Stride): BaseCycle => memoize(solved, stride, () => solveBaseCycle(stride));

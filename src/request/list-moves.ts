import type { PreparedBody } from '../body/prepare.ts';
import type { MoveKind } from '../core/clip.ts';
import { radians, significant } from '../math/scalar.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { isRun } from '../plan/gait/gaits.ts';
import { type GaitPlan, standingStride } from '../plan/gait/stride.ts';
import { planChange } from '../plan/moves/change.ts';
import { planFall, planJump } from '../plan/moves/jump.ts';
import { type Change, pacingOf } from '../plan/moves/pacing.ts';
import { timeScaleOf } from '../plan/moves/transition.ts';
import { type ClipRequest, type Join, type MoveRequest, nameOf } from './clip-request.ts';

/** What moves are made from. */
interface MoveLoops {
  idle: ClipRequest;
  /** The forward loop of each gait that starts and stops, from the slowest to the fastest. */
  forwards: readonly ClipRequest[];
  /** The gait that turns on the spot. */
  turn: GaitPlan;
}

/** Seconds in which a person-sized character in a game reaches 90% of a new velocity. */
const QUICK = 0.3;

const TURNS = [90, 180].flatMap((degrees) => [
  { side: 'left', degrees, angle: radians(degrees) },
  { side: 'right', degrees, angle: -radians(degrees) },
]);

/** The seconds in which a body is to reach 90% of a new velocity, if that was asked. */
export const responseOf = (body: PreparedBody, { response }: MotionOptions): number | undefined =>
  response === 'quick' ? significant(QUICK * timeScaleOf(body), 2) : response;

/** The one-shot clips of one kind, and for a jump the loop in the air. */
export function listMoves(
  body: PreparedBody,
  kind: MoveKind,
  { idle, forwards, turn }: MoveLoops,
  options: MotionOptions,
): ClipRequest[] {
  const response = responseOf(body, options);
  const at = (loop: ClipRequest, phase = 0): Join => ({ loop, stride: loop.stride, phase });
  const move = (
    gait: string,
    suffix: string | undefined,
    from: Join,
    to: Join,
    plan: MoveRequest['plan'],
  ): ClipRequest => ({
    name: nameOf(options, gait, suffix),
    gait,
    stride: (from.stride === idle.stride ? to : from).stride,
    move: { kind, from, to, plan },
  });
  const standing = idle.stride;
  const spot = standingStride(turn);
  const changeOf = (from: Join, to: Join, angle: number): Change => ({
    from,
    to,
    spot,
    turn: angle,
    // A frog is still between its leaps already, and can start or stop no sooner.
    response: from.stride.gait.sits || to.stride.gait.sits ? undefined : response,
  });
  const change = (gait: string, suffix: string, from: Join, to: Join, angle = 0): ClipRequest =>
    move(gait, suffix, from, to, (leaves, reaches, scene) => planChange(body, changeOf(leaves, reaches, angle), scene));
  const shift = (from: ClipRequest, to: ClipRequest): ClipRequest =>
    change(from.gait, `to_${to.gait}`, at(from), at(to));
  // An artist's walk may have short stances too, and is no run for that.
  const runs = forwards.filter(
    ({ stride }) => isRun(stride.stanceShare) && stride.gait.name !== 'walk' && !stride.gait.hops,
  );
  switch (kind) {
    case 'start':
      return forwards.map((loop) => change(loop.gait, 'start', at(idle), at(loop)));
    case 'stop':
      return forwards.flatMap((loop) => [
        change(loop.gait, 'stop', at(loop), at(idle)),
        // Half way through its cycle a hopper is in the air, and has no other foot to stop on.
        ...(loop.stride.gait.hops ? [] : [change(loop.gait, 'stop_half', at(loop, 0.5), at(idle))]),
      ]);
    case 'shift':
      // A frog sits between its leaps, and takes up another gait from there.
      return forwards
        .filter(({ stride }) => !stride.gait.sits)
        .flatMap((faster, i, all) => (i ? [shift(all[i - 1], faster), shift(faster, all[i - 1])] : []));
    case 'cut':
      // A cut begins as the inside foot lands, so that the outside one takes the push. A slow reversal may need the other.
      return runs.flatMap((loop) =>
        TURNS.map(({ side, degrees, angle }) => {
          const misstep = (join: Join): number => Math.abs(pacingOf(body, changeOf(join, join, angle)).misstep);
          const [inside, outside] = (side === 'left' ? [0, 0.5] : [0.5, 0]).map((phase) => at(loop, phase));
          const join = misstep(outside) < misstep(inside) ? outside : inside;
          return { ...change(loop.gait, `cut_${side}_${degrees}`, join, join, angle), direction: side };
        }),
      );
    case 'pivot':
      return TURNS.map(({ side, degrees, angle }) => ({
        ...change('pivot', `${side}_${degrees}`, at(idle), at(idle), angle),
        direction: side,
      }));
    case 'jump': {
      const fall: ClipRequest = {
        name: nameOf(options, 'fall'),
        gait: 'fall',
        stride: standing,
        plan: (scene) => planFall(body, standing, scene),
      };
      const plan: MoveRequest['plan'] = (leaves, reaches, scene) => {
        const [from, to] = [leaves, reaches].map((join) => (join.loop === fall ? undefined : join));
        return planJump(body, { idle: standing, from, to, height: options.jumpHeight, response }, scene);
      };
      const jump = (gait: string, suffix: string | undefined, from: Join, to: Join): ClipRequest =>
        move(gait, suffix, from, to, plan);
      return [
        jump('jump', undefined, at(idle), at(idle)),
        ...runs.flatMap((loop) => [
          jump(loop.gait, 'jump', at(loop), at(loop)),
          // A jump that answers a button cannot wait for the other foot.
          ...(response && body.legs.length === 2 ? [jump(loop.gait, 'jump_half', at(loop, 0.5), at(loop, 0.5))] : []),
          jump(loop.gait, 'land', at(fall), at(loop)),
        ]),
        jump('jump', 'up', at(idle), at(fall)),
        fall,
        jump('land', undefined, at(fall), at(idle)),
      ];
    }
  }
}

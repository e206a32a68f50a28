import type { PreparedBody } from '../body/prepare.ts';
import { Poses } from '../core/poses.ts';
import { max, min } from '../math/scalar.ts';
import type { MannerTrack } from '../plan/manner/manner.ts';
import type { PosedPlan } from '../plan/motion-plan.ts';
import { armLayer, fingerLayer, thumbLayer } from './arms.ts';
import { clearArms } from './clear-arms.ts';
import { detailsOf } from './details.ts';
import { followThrough } from './follow-through.ts';
import { framesOf, slotAt } from './frames.ts';
import type { Layer } from './layer.ts';
import { skirtLayer } from './skirt.ts';
import { tailLayer } from './tail.ts';
import { trunkJoints } from './trunk.ts';
import { twistLayer } from './twist.ts';
import { wingLayer } from './wings.ts';

/** The joints that bear no weight. */
export interface Layers {
  /** Those that move, on each whole frame of the timeline. */
  poses: Poses;
  /** Those that keep one bend throughout, which the posture holds. */
  held: number[];
}

const isSteady = ({ driver }: Layer): boolean => driver !== undefined && max(driver) - min(driver) < 1e-9;

/** The parts that a manner's named channels pose. */
export const layersOf = (body: PreparedBody, manner: MannerTrack): Layer[] => [
  ...body.arms.flatMap((arm) => [armLayer(body, arm, manner), fingerLayer(arm, manner), thumbLayer(arm, manner)]),
  ...body.wings.map((wing) => wingLayer(wing, manner)),
  ...body.tails.map((tail) => tailLayer(body, tail, manner)),
  ...(body.skirt ? [skirtLayer(body, body.skirt)] : []),
  ...body.twists.map((bone) => twistLayer(body, bone)),
];

/**
 * Poses the arms, fingers, wings, tails, twist bones and chains over a solved body.
 *
 * @param given Joints that an artist has posed. They stay as the posture has them, but for what trails.
 */
export function poseLayers(
  body: PreparedBody,
  plan: PosedPlan,
  solved: Poses,
  given: ReadonlySet<number> = new Set(),
): Layers {
  const isOurs = ({ joints }: Pick<Layer, 'joints'>): boolean => !joints.some((joint) => given.has(joint));
  // An artist's own joints are left as they were made, but for arms that another gait, such as a crouch, would ground.
  const isArtists = plan.manner.details !== undefined;
  const bare = framesOf(plan, solved);
  const hanging = body.arms.filter(
    (arm) => !(isArtists && plan.layers.keepsArms) && arm.hangs && isOurs(armLayer(body, arm, plan.manner)),
  );
  const manner = clearArms(body, bare, hanging, plan.manner, plan.layers.armSpread);
  const layers = layersOf(body, manner).filter(isOurs);
  const chains = isArtists ? [] : body.chains;
  const inTrunk = trunkJoints(body);
  const details = detailsOf(manner, (joint) => !inTrunk.has(joint) && !given.has(joint));
  const steady = isArtists ? [] : layers.filter(isSteady);
  const moving = layers.filter((layer) => !steady.includes(layer));
  const jointsOf = (some: readonly Pick<Layer, 'joints'>[]): number[] => some.flatMap(({ joints }) => joints);
  for (const layer of steady) layer.pose(solved.posture, 0);

  const poses = new Poses(solved.posture, jointsOf([...moving, ...chains, details]), bare.count);
  for (let frame = 0; frame < poses.count; frame++) {
    const posture = bare.load(frame);
    details.clear(posture);
    for (let i = 0; i < moving.length; i++) moving[i].pose(posture, slotAt(bare, frame));
    details.add(posture, slotAt(bare, frame));
    poses.save(frame);
  }
  followThrough(body, framesOf(plan, solved, poses), chains, plan.layers.followThrough);
  return { poses, held: [...jointsOf(steady), ...given] };
}

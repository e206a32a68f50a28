import type { BodyLeg } from '../../body/leg.ts';
import { Limb } from '../../body/limb.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { SourceGait } from './source-gaits.ts';

/** The body with each knee bent the way that its own clip bends it. A leg that is modelled straight does not show that. */
export function bentAsTaught(body: PreparedBody, sourceGaits: readonly SourceGait[]): PreparedBody {
  const study = sourceGaits.find((sourceGait) => sourceGait.study)?.study;
  if (!study) return body;
  const taught = (leg: BodyLeg, i: number): BodyLeg => {
    const { joints, hinges, bones } = leg.limb;
    const axis = study.feet[i].guide.posed?.axes[0];
    if (leg.build !== 'bent' || !hinges.length || !axis || axis.dot(hinges[0].axis) > 0) return leg;
    const points = [...joints.map((joint) => body.armature.origins[joint]), leg.end];
    return { ...leg, limb: new Limb(joints, points, bones[0].clone().cross(axis)) };
  };
  return { ...body, legs: body.legs.map(taught) };
}

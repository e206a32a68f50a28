import type { PreparedBody } from '../body/prepare.ts';
import { Vector3 } from '../math/three.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { waypointOf } from '../options/path-points.ts';
import type { Scene } from '../plan/cycles.ts';
import { placementFor } from '../plan/ground/footing.ts';
import { setUpGround } from '../plan/ground/ground-setup.ts';

/** Where a clip happens. `home` is where it starts unless the options say. */
export function sceneOf(body: PreparedBody, options: MotionOptions, home: Vector3 = body.centre): Scene {
  const { x, z } = waypointOf(options.start ?? options.path?.[0] ?? home);
  const start = new Vector3(x, 0, z);
  const placement = placementFor(body.legLength, body.rig.placement, options.placement);
  return { start, ground: setUpGround(body, options, start), placement };
}

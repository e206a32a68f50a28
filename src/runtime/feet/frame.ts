import { Matrix4, Vector3 } from 'three';

/** How the body has moved over its feet in one step of time. All is in model space, and is filled in anew each time. */
export class Frame {
  seconds = 0;
  /** From the last frame's model space to this one's. */
  readonly carried = new Matrix4();
  /** The sum of the character's rises so far, teleports and platforms apart. */
  altitude = 0;
  /** Its velocity, and the radians a second at which it turns left. */
  readonly velocity = new Vector3();
  spin = 0;
  /** The velocity that would keep the clips' feet still, and the seconds of clip that pass in a second. */
  readonly clipVelocity = new Vector3();
  rate = 1;
  /** The velocity that it has, and the radians that it has turned, beyond what its clips do. */
  readonly drift = new Vector3();
  steered = 0;
  /** How far from their places in the clips the feet should land, to be where the body will come to rest. */
  readonly shift = new Vector3();
  /** And how far a foot on the ground is moved against the lean. One that is lifted is nearer to the hips, and moves less. */
  readonly brace = new Vector3();
  /** Whether other clips have just taken over; whether no clip will lift a foot; whether no foot may be held. */
  isSwitched = false;
  stands = false;
  isAirborne = false;
  /** Whether water or air bears the body, so that its legs have nothing to do with the ground. */
  isAfloat = false;
  /** Whether the clips are straight loops, whose planted feet do not turn. */
  isStriding = false;
  /** How many times as long as usual the last switch should take. */
  slowness = 1;
}

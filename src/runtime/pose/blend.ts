import { range } from '../../math/scalar.ts';
import type { BoundClip } from './bound-clip.ts';

/** One clip's share of a pose. */
export class Layer {
  clip!: BoundClip;
  /** Seconds into the clip. */
  time = 0;
  weight = 0;
  /** Its share in when the feet are down and how high they lift. */
  footing = 0;
}

/** Two directions and a turn, over the four poses that stand in for a missing idle. */
const MOST_LAYERS = 7;

/** The clips of one frame, whose weights add up to 1. Its layers are used again in the next. */
export class Blend {
  readonly layers = range(MOST_LAYERS, () => new Layer());
  count = 0;
  /** How far the whole body is lowered from them, where physics gives a jump its height. */
  drop = 0;

  /** The next layer, to fill in. */
  add(clip: BoundClip): Layer {
    const layer = this.layers[this.count++];
    layer.clip = clip;
    return layer;
  }
}

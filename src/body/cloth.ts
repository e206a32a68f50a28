import type { Skeleton } from '../core/skeleton.ts';
import { wordsOf } from '../support/text.ts';

const CLOTH = ['cape', 'cloak', 'scarf', 'hair', 'hat'];

/** Whether a node is a separate mesh of cloth, with no joints to drape by. The floor hides it, and nobody lies on top of it. */
export const isStiffCloth = ({ name, inSkin, children }: Skeleton['joints'][number]): boolean =>
  !inSkin && !children.length && wordsOf(name).some((word) => CLOTH.includes(word));

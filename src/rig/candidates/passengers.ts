import { Box3 } from '../../math/three.ts';
import { GaitbakeError } from '../../support/error.ts';
import { jointsOfTrunk } from '../anatomy.ts';
import type { BodyTree } from '../body-tree.ts';
import type { Detection } from '../detect-anatomy.ts';
import type { Examined } from '../detect-character.ts';
import { best } from '../score.ts';

/** A passenger is smaller than this share of its bearer, and this share of a leg off the ground. */
const SMALLER = 0.6;
const CARRIED = 0.15;
/** It touches the bearer's trunk, to within this share of its own size. */
const TOUCHING = 0.25;

/** The joint of `bearer`'s trunk that a smaller body rides on, as a baby in a pouch or a parrot on a shoulder does. */
function seatOf(bearer: Detection, { size, bottom, joints }: BodyTree): number | undefined {
  if (size > SMALLER * bearer.body.size || bottom - bearer.body.bottom < CARRIED * bearer.legLength) return undefined;
  const points = joints.flatMap(({ solid, at }) => (solid ? at : []));
  const seat = best(jointsOfTrunk(bearer), ({ vertexSamples }) => {
    const box = new Box3().setFromPoints(vertexSamples);
    const gaps = points.map((point) => box.distanceToPoint(point));
    return gaps.some((gap) => gap < TOUCHING * size) ? -gaps.reduce((a, b) => a + b) : -Infinity;
  });
  return seat?.index;
}

/** The one character that carries all the others, with their skeletons hung from it, if there is one. */
export function withPassengers(found: readonly Examined[]): Examined | undefined {
  const detections = found.flatMap(({ outcome }) => (outcome instanceof GaitbakeError ? [] : outcome));
  const bearer = best(detections, ({ body }) => body.size);
  if (!bearer || detections.length < Math.max(2, found.length)) return undefined;
  const riders = detections
    .filter((other) => other !== bearer)
    .map(({ body }) => ({
      carrier: seatOf(bearer, body),
      tops: body.joints.filter(
        ({ index, parent }) => !bearer.body.byIndex.has(index) && (!parent || bearer.body.byIndex.has(parent.index)),
      ),
    }));
  if (riders.some(({ carrier }) => carrier === undefined)) return undefined;
  const seats = riders.flatMap(({ carrier = -1, tops }) => tops.map(({ index }) => ({ joint: index, carrier })));
  const loaded = (detection: Detection): Detection => ({
    ...detection,
    attachments: [...detection.attachments, ...seats],
  });
  const { candidate, others } = found[detections.indexOf(bearer)];
  return {
    candidate,
    outcome: loaded(bearer),
    *others() {
      for (const other of others()) yield loaded(other);
    },
  };
}

// Written out, since `gaitbake/three` goes into games and carries no schema library.
import { GRAPH_FORMAT, type StoredBody } from '../core/stored-body.ts';

type Test = (value: unknown) => boolean;

const isNumber: Test = (value) => Number.isFinite(value);
const isPositive: Test = (value) => isNumber(value) && (value as number) > 0;
const listOf =
  (isItem: Test, least = 0): Test =>
  (value) =>
    Array.isArray(value) && value.length >= least && value.every(isItem);
const isVector = listOf(isNumber, 3);
const isRef: Test = (value) => typeof value === 'string' || listOf(Number.isInteger)(value);

/** Whether a clip's metadata holds a whole body of the format that we read. Other tools edit and cut extras. */
export function isStoredBody(value: unknown): value is StoredBody {
  const { format, size, gravity, forward, centre, nodes, pelvis, legs, masks, nameless = [] } = Object(value);
  if (format !== GRAPH_FORMAT || !listOf(isRef)(nodes)) return false;
  const isNode: Test = (at) => Number.isInteger(at) && (at as number) in nodes;
  const isSolePoint: Test = (flat) =>
    listOf(isNumber, 5)(flat) &&
    (flat as number[]).every((part, at, { length }) => length % 5 === 0 && (at % 5 || isNode(part)));
  const isLeg: Test = (leg) => {
    const { name, joints, axes, foot, end, sole } = Object(leg);
    return (
      typeof name === 'string' &&
      listOf(isNode, 1)(joints) &&
      listOf(isVector)(axes) &&
      axes.length === Math.max(1, joints.length - 1) &&
      (foot === undefined || isNode(foot)) &&
      isVector(end) &&
      listOf(isSolePoint, 1)(sole)
    );
  };
  return (
    [size, gravity].every(isPositive) &&
    isNumber(forward) &&
    isVector(centre) &&
    isNode(pelvis) &&
    listOf(isLeg)(legs) &&
    masks === Object(masks) &&
    [nameless, ...Object.values(masks)].every(listOf(isNode))
  );
}

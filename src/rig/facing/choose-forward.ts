import type { Character } from '../../core/character.ts';
import { lerp, radians, sum } from '../../math/scalar.ts';
import { Matrix4, Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import { GaitbakeError } from '../../support/error.ts';
import { type FoundLeg, hipsOf } from '../anatomy.ts';
import { type BodyTree, positions } from '../body-tree.ts';
import { alongOf, type Plane } from '../geometry.ts';
import { LOPSIDED } from '../legs/tied-planes.ts';
import { best } from '../score.ts';
import { facingClues, SHAPE_CLUE } from './facing-clues.ts';

/** Facing is squared up to an axis that lies within this of it; a pose turns the hips much further. */
const SNAP = { neutral: radians(3), posed: radians(30) };
/** Legs that miss each other's mirror images by this share of their length get the whole of `SNAP.posed`. */
const FULLY_POSED = 0.1;

/** Clues that add up to less than this say nothing. It takes more to overturn glTF's convention. */
const MIN_EVIDENCE = { open: 0.4, againstConvention: 0.8 };

/** Unit vectors that differ by less than this are the same. */
const SAME_AXIS = 1e-3;

const SET_FORWARD = '"forward" in a saved rig sets it';

/** Which way along the plane the body looks. `frames` are the nodes that it stands in, outermost first. */
export function chooseForward(
  body: BodyTree,
  legs: readonly FoundLeg[],
  plane: Plane,
  frames: readonly Matrix4[],
  character: Character,
): { forward: Vector3; reason: string; warning?: string } {
  const axis = alongOf(plane);
  const fronts = [...frames, new Matrix4()].map((frame) => new Vector3(0, 0, 1).transformDirection(frame).dot(axis));
  const convention = Math.sign(fronts.find((front) => Math.abs(front) > Math.cos(SNAP.posed)) ?? 0);
  const clues = facingClues(body, legs, plane, character);
  const total = sum(clues.map(({ vote }) => vote));
  if (Math.abs(total) >= MIN_EVIDENCE[total * convention < 0 ? 'againstConvention' : 'open']) {
    const telling = clues.filter(({ vote }) => vote * Math.sign(total) > MIN_EVIDENCE.open / clues.length);
    const isGuess = total * convention < 0 && telling.every(({ source }) => source === SHAPE_CLUE);
    return {
      ...(isGuess && {
        warning: `only ${SHAPE_CLUE} shows which way the character faces, and that is not along its +Z; ${SET_FORWARD}`,
      }),
      forward: axis.multiplyScalar(Math.sign(total)),
      reason: `from ${telling.map(({ source }) => source).join(', ')}`,
    };
  }
  const doubt = 'nothing shows which way the character faces';
  const detail = convention || !body.hasMesh ? 0 : between(centroid(positions(hipsOf(legs))), body.middle()).dot(axis);
  if (Math.abs(detail) > LOPSIDED * body.size) {
    return {
      forward: axis.multiplyScalar(Math.sign(detail)),
      reason: 'towards the side of its mesh that has more detail',
      warning: `only its mesh shows which way the character faces, so the side with more detail is taken for its face; ${SET_FORWARD}`,
    };
  }
  if (!convention)
    throw new GaitbakeError(
      doubt,
      'Give "forward" in a saved rig, such as { "forward": [1, 0, 0] }, and pass it with --rig.',
    );
  return {
    forward: axis.multiplyScalar(convention),
    reason: "along its +Z, by glTF's convention alone",
    warning: `${doubt}, so its +Z is assumed; ${SET_FORWARD}`,
  };
}

/** The level axes of a node that stands square, whichever of its axes is up. */
export function levelAxes(matrix: Matrix4): Vector3[] {
  const axes = [0, 1, 2].map((column) => new Vector3().setFromMatrixColumn(matrix, column).normalize());
  const level = axes.filter(({ y }) => Math.abs(y) < SAME_AXIS);
  return level.length === 2 ? level.map((axis) => axis.setY(0).normalize()) : [];
}

/** The axis that `forward` all but lies along, of the world or of one of the `frames` that the character stands in. */
export function nearestAxis(forward: Vector3, frames: readonly Matrix4[], asymmetry: number): Vector3 | undefined {
  const world = [new Vector3(0, 0, 1), new Vector3(0, 0, -1), new Vector3(1, 0, 0), new Vector3(-1, 0, 0)];
  const own = frames.flatMap(levelAxes).flatMap((axis) => [axis, axis.clone().negate()]);
  const turned = own.filter((axis) => world.every((other) => other.distanceTo(axis) > SAME_AXIS));
  // A posed character in a turned frame may look along a world axis by chance.
  const tolerance = lerp(SNAP.neutral, SNAP.posed, Math.min(1, asymmetry / FULLY_POSED));
  const axes = asymmetry > FULLY_POSED / 2 && turned.length ? turned : [...world, ...turned];
  const nearest = best(axes, (axis) => axis.dot(forward));
  return nearest && nearest.angleTo(forward) < tolerance ? nearest : undefined;
}

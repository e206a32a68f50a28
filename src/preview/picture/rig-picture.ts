import { Armature } from '../../core/armature.ts';
import { ownedVertices } from '../../core/owners.ts';
import { type Arm, legJoints, type Rig } from '../../core/rig.ts';
import { jointLabel } from '../../core/skeleton.ts';
import { linearColour } from '../../math/colour.ts';
import { lerp, max, sum } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { leftOf } from '../../math/vector.ts';
import type { Model } from '../model.ts';
import { FAINT_INK, INK, legColour, PAPER } from '../palette.ts';
import { stillClip } from '../preview-clip.ts';
import { type Camera, frameClips } from './camera.ts';
import { Canvas, type Pixel } from './canvas.ts';
import { textWidth, write } from './lettering.ts';
import { render } from './render.ts';
import type { Surface } from './surfaces.ts';

/** Pixels. */
const SIZE = 480;
const MARGIN = 16;
const LINE = 22;
const TEXT_SIZE = 11;
const NAME_COLUMN = 130;
const MOST_FINS = 6;
const CLAY = 0.72;
/** How much of its leg's colour a vertex takes; the bones on top need the rest to stand out. */
const TINT = 0.6;

const footJoints = (leg: Rig['legs'][number]): number[] => [
  ...legJoints(leg),
  ...(leg.toe === undefined ? [] : [leg.toe]),
];

/** What is coloured and listed: the legs, or where there are none the head, the wings and the largest fins. */
function partsOf({ legs, head, wings, fins = [] }: Rig): { name: string; joints: number[] }[] {
  if (legs.length) return legs.map((leg) => ({ name: leg.name, joints: footJoints(leg) }));
  const limbs = (kind: string, arms: readonly Arm[]): { name: string; joints: number[] }[] =>
    arms.map(({ side, shoulder, elbow, wrist }) => ({
      name: `${side} ${kind}`,
      joints: [shoulder, elbow ?? [], wrist ?? []].flat(),
    }));
  const named = head === undefined ? [] : [{ name: 'head', joints: [head] }];
  return [...named, ...limbs('wing', wings), ...limbs('fin', fins.slice(0, MOST_FINS))];
}

/** The surfaces in plain clay, but for whatever each part carries. */
function tinted(surfaces: readonly Surface[], rig: Rig, armature: Armature): Surface[] {
  const colourOf = new Map<number, number[]>();
  for (const [index, { joints }] of partsOf(rig).entries()) {
    const colour = linearColour(legColour(index)).map((channel) => lerp(CLAY, channel, TINT));
    for (const joint of armature.carriedBy(joints[0])) colourOf.set(joint, colour);
  }
  return surfaces.map((surface) => {
    const colours = surface.colours.map(() => CLAY);
    for (const [owner, vertices] of ownedVertices(surface.part)) {
      const colour = colourOf.get(owner);
      if (colour) for (const vertex of vertices) colours.set(colour, 3 * vertex);
    }
    return { ...surface, map: undefined, colours };
  });
}

function drawJoints(
  canvas: Canvas,
  camera: Camera,
  { forward, floor, size }: Model,
  rig: Rig,
  { origins }: Armature,
): void {
  const pixelOf = (point: Vector3): Pixel => {
    const { x, y } = point.clone().applyMatrix4(camera.projection);
    return [x, y];
  };
  const line = (points: readonly Vector3[], thickness: number, colour: number): void => {
    for (let at = 1; at < points.length; at++)
      canvas.stroke(pixelOf(points[at - 1]), pixelOf(points[at]), thickness, colour);
  };
  const chain = (joints: readonly (number | undefined)[], thickness: number, colour: number): void => {
    const points = joints.flatMap((joint) => (joint === undefined ? [] : origins[joint]));
    line(points, thickness, colour);
    for (const point of points) {
      line([point, point], 2.6 * thickness, colour);
      line([point, point], thickness, PAPER);
    }
  };
  const ahead = (along: number, aside = 0): Vector3 =>
    origins[rig.pelvis]
      .clone()
      .setY(floor)
      .addScaledVector(forward, along * size)
      .addScaledVector(leftOf(forward), aside * size);
  line([ahead(0), ahead(0.3)], 2, FAINT_INK);
  line([ahead(0.25, 0.04), ahead(0.3), ahead(0.25, -0.04)], 2, FAINT_INK);
  chain([rig.pelvis, ...rig.spine, ...rig.neck, rig.head], 2, INK);
  for (const { shoulder, elbow, wrist } of [...rig.arms, ...rig.wings]) chain([shoulder, elbow, wrist], 2, FAINT_INK);
  for (const tail of rig.tails) chain(tail, 2, FAINT_INK);
  for (const [index, { joints }] of partsOf(rig).entries()) chain(joints, 4, legColour(index));
}

function drawRig(model: Model, rig: Rig, surfaces: readonly Surface[]): Canvas {
  const { skeleton } = model.character;
  const armature = new Armature(skeleton, rig.neutralPose, rig.attachments);
  const preview = stillClip(model);
  const cameras = frameClips([preview], ['front', 'side', 'three-quarter'], SIZE);
  const [{ width, height }] = cameras;
  const canvas = new Canvas(cameras.length * width, height + LINE * partsOf(rig).length + MARGIN);
  for (const [view, picture] of render({ preview, surfaces: tinted(surfaces, rig, armature) }, 0, cameras).entries()) {
    drawJoints(picture, cameras[view], model, rig, armature);
    canvas.paste(picture, [view * width, 0]);
  }
  for (const [index, part] of partsOf(rig).entries()) {
    const joints = part.joints.map((joint) => jointLabel(skeleton, joint)).join(', ');
    const size = Math.min(TEXT_SIZE, (canvas.width - NAME_COLUMN - MARGIN) / textWidth(joints, 1));
    write(canvas, part.name, [MARGIN, height + LINE * index], TEXT_SIZE, legColour(index));
    write(canvas, joints, [NAME_COLUMN, height + LINE * index], size, INK);
  }
  return canvas;
}

/** Each model's neutral pose from three sides, with its legs coloured on the mesh and an arrow for its facing. */
export function drawRigs(models: readonly Model[], surfaces: readonly Surface[]): Canvas {
  const pictures = models.flatMap((model) => (model.rig ? drawRig(model, model.rig, surfaces) : []));
  const canvas = new Canvas(max(pictures.map(({ width }) => width)), sum(pictures.map(({ height }) => height)));
  let top = 0;
  for (const picture of pictures) {
    canvas.paste(picture, [0, top]);
    top += picture.height;
  }
  return canvas;
}

// Characters from a few lines of text, for anatomies that the fixtures do not dress.
import type { Character } from '../../src/core/character.ts';
import { createSkeleton } from '../../src/core/skeleton.ts';
import { range, TAU } from '../../src/math/scalar.ts';
import { Matrix4, Quaternion, Vector3 } from '../../src/math/three.ts';

interface Stroke {
  name: string;
  parent?: string;
  from: Vector3;
  to?: Vector3;
  radius: number;
}

const point = (text: string) => new Vector3(...text.split(',').map(Number));
const right = (name: string) => name.replace('.L', '.R');

function parseLine(line: string): Stroke[] {
  const [parent, stops] = line.split(':').map((part) => part.trim());
  const words = stops.split('>').map((stop) => stop.trim().split(/\s+/));
  const strokes = words
    .filter((stop) => stop.length > 1)
    .map(([name, at, radius = '0'], index) => ({
      name,
      parent: index ? words[index - 1][0] : parent || undefined,
      from: point(at),
      to: words[index + 1] && point(words[index + 1][1] ?? words[index + 1][0]),
      radius: Number(radius),
    }));
  const flip = new Vector3(-1, 1, 1);
  const twins = strokes
    .filter(({ name }) => name.includes('.L'))
    .map(({ name, parent, from, to, radius }) => ({
      name: right(name),
      parent: parent && right(parent),
      from: from.clone().multiply(flip),
      to: to?.clone().multiply(flip),
      radius,
    }));
  return [...strokes, ...twins];
}

/** Rings round a bone, flattened where they would pass under the floor. */
function tube({ from, to = from, radius, name }: Stroke): Vector3[] {
  if (!radius) return [];
  const axis = to === from ? new Vector3(0, 1, 0) : to.clone().sub(from).normalize();
  const side = new Vector3(name.includes('.R') ? -1 : 1, 0.01, 0.02).projectOnPlane(axis).setLength(radius);
  return range(32, (index) => {
    const vertex = from.clone().lerp(to, (index >> 3) / 3);
    vertex.add(side.clone().applyAxisAngle(axis, (TAU * index) / 8));
    return vertex.setY(Math.max(Math.min(0, to.y), vertex.y));
  });
}

/**
 * A line is `parent: name x,y,z radius > name x,y,z radius > x,y,z`: a chain of joints in world space, and where the
 * last one's flesh ends. A joint with no radius has no weights. A name with `.L` in it gets a twin with `.R`.
 * Each text is a skin of its own, and `rehang` gives a joint another parent.
 */
export function sketch(
  texts: string | string[],
  rehang: (name: string, parent?: string) => string | undefined = (_, parent) => parent,
) {
  const skins = [texts].flat().map((text) =>
    text
      .split('\n')
      .filter((line) => line.trim())
      .flatMap(parseLine),
  );
  const strokes = skins.flat();
  const node = (name?: string) => strokes.findIndex((stroke) => stroke.name === name);
  // Skins may use the same names, and then each means its own.
  const nodeIn = (skin: Stroke[], name?: string) => {
    const own = skin.find((stroke) => stroke.name === name);
    return own ? strokes.indexOf(own) : node(name);
  };
  const skeleton = createSkeleton(
    strokes.map((stroke) => {
      const { name, parent, from } = stroke;
      const above = nodeIn(skins.find((skin) => skin.includes(stroke))!, rehang(name, parent));
      const translation = from.clone().sub(strokes[above]?.from ?? new Vector3());
      return {
        name,
        parent: above,
        inSkin: true,
        rest: { translation, rotation: new Quaternion(), scale: new Vector3(1, 1, 1) },
      };
    }),
  );
  const parts = skins.map((skin) => {
    const tubes = skin.map(tube);
    const owners = tubes.flatMap((vertices, bone) => vertices.map(() => bone));
    return {
      node: 0,
      positions: new Float32Array(tubes.flat().flatMap((vertex) => vertex.toArray())),
      bones: skin.map(({ name, from }) => ({
        joint: nodeIn(skin, name),
        inverseBind: new Matrix4().makeTranslation(from.clone().negate()),
      })),
      influences: { perVertex: 1, bones: new Uint16Array(owners), weights: new Float32Array(owners.length).fill(1) },
    };
  });
  const sceneRoots = skeleton.order.filter((joint) => skeleton.joints[joint].parent < 0);
  const character: Character = { skeleton, sceneRoots, parts, skins: parts.map(({ bones }) => bones) };
  return { character, node, nameOf: (joint?: number) => (joint === undefined ? '-' : strokes[joint].name) };
}

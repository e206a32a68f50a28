// Plays a character in three.js and watches its skinned soles, which it finds by the bake's rig and not the controller's.
import { Line3, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { measureBody, pivotOf } from '../../src/body/body.ts';
import { placePoints } from '../../src/core/skinning.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { degrees, max, mean, min, radians, range } from '../../src/math/scalar.ts';
import { measureContextOf } from '../../src/metrics/context.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { Locomotion } from '../../src/runtime/index.ts';

/** The level direction that is `angle` degrees to the left of +Z. */
export const way = (angle: number, length = 1) =>
  new Vector3(Math.sin(radians(angle)), 0, Math.cos(radians(angle))).multiplyScalar(length);

export async function load(bytes: Uint8Array, loader = new GLTFLoader()) {
  loader.register(() => ({ name: 'no textures', loadTexture: () => Promise.resolve(null) }));
  const gltf = await loader.parseAsync(new Uint8Array(bytes).buffer, '');
  return { ...gltf, nodes: await gltf.parser.getDependencies('node') };
}

/** Each act lasts some seconds, and gives the input at each time within it: to `follow` if it has a position, or a `step` to call. */
export type Act = [name: string, seconds: number, input: (time: number, speeds: Record<string, number>) => object];

const fastest = (speeds) => speeds.run ?? speeds.walk;
export const MINUTE: Act[] = [
  ['stand', 2, () => ({})],
  ['start', 4, (_, { walk }) => ({ velocity: way(0, walk) })],
  ['run', 5, (_, speeds) => ({ velocity: way(0, fastest(speeds)) })],
  ['running jump', 4, (time, speeds) => ({ velocity: way(0, fastest(speeds)), jump: time < 0.05 })],
  ['steer', 4, (time, speeds) => ({ velocity: way(45 * time, fastest(speeds)) })],
  ['stop', 4, () => ({})],
  ['pivot', 3, () => ({ facing: way(0) })],
  ['jump', 3, (time) => ({ jump: time < 0.05 })],
  ['strafe round', 12, (time, { walk }) => ({ velocity: way(30 * time, walk), facing: way(0) })],
  ['half stick', 4, (_, { walk }) => ({ velocity: way(-45, walk / 2), facing: way(0) })],
  ['run round', 8, (time, speeds) => ({ velocity: way(-45 - 45 * time, fastest(speeds)), facing: way(0) })],
  ['halt', 2, () => ({})],
  ['turn', 5, () => ({ facing: way(-100) })],
];

/** Seconds that a character is given to take up a new direction. */
const REACTION = 1;

export async function stage(bytes: Uint8Array, { keep = (_name: string) => true, scale = 1, ...options } = {}) {
  const { character } = await openAsset(bytes);
  const [{ rig }] = resolveRigs(character, {});
  const context = measureContextOf(character, rig);
  const centre = pivotOf(measureBody(character, rig));
  const { scene, animations, nodes } = await load(bytes);
  scene.scale.setScalar(scale);
  scene.rotation.y = -Math.atan2(rig.forward.x, rig.forward.z);
  const hero = new Locomotion({ scene, animations: animations.filter(({ name }) => keep(name)) }, options);
  const [legLength, touch] = [scale * context.legLength, scale * context.touch];
  const world = nodes.map(({ matrixWorld }) => matrixWorld);
  /** A toe or a heel may graze a riser, by 2% of a leg. */
  function heightOf(points, at) {
    const groundAt = (along) =>
      hero.ground?.heightAt(points[at], points[at + 2] + along * legLength) ?? scale * rig.floor;
    const height = points[at + 1] - groundAt(0);
    const beside =
      height < -touch ? Math.max(...[-0.02, 0.02].map((along) => points[at + 1] - groundAt(along))) : height;
    return beside - height > 0.05 * legLength ? beside : height;
  }
  const soles = () => {
    scene.updateMatrixWorld(true);
    return context.soles.map((sole) => placePoints(sole, world));
  };
  const places = () =>
    [rig.pelvis, ...rig.legs.flatMap(({ hinges }) => hinges)].map((joint) =>
      nodes[joint].getWorldPosition(new Vector3()),
    );

  const shins = rig.legs.map(({ hinges, ankle }) => [hinges.at(-1), ankle ?? hinges.at(-1)]);
  const shinGap = () => {
    const [left, right] = shins.map(
      (ends) => new Line3(...ends.map((joint) => nodes[joint].getWorldPosition(new Vector3()))),
    );
    return Math.sqrt(left.distanceSqToLine3(right));
  };

  /**
   * Jolt is the hips' greatest rise or fall in a frame, and gap the nearest that two shins come, in % of a leg.
   * Slide is the mean speed of each touching foot's stillest point, in % of the speed, or of a leg a second if that is
   * more. Sink and hover, of the lowest foot, are in % of a leg, the error of travel in degrees, and jerk is the sharpest change in the velocity of a
   * hip or a knee from frame to frame, in legs a second.
   */
  function act([, seconds, inputAt]: Act, fps = 60) {
    const [slips, speeds, depths, errors, jerks, played] = [[], [], [0], [0], [0], new Set<string>()];
    const [hovers, jolts, gaps] = [[], [0], []];
    let before = soles();
    const trail = [places()];
    for (let frame = 0; frame < seconds * fps; frame++) {
      const input = inputAt(frame / fps, hero.speeds);
      const from = centre.clone().applyMatrix4(scene.matrix);
      if (input.step) input.step(1 / fps);
      else if (input.position) hero.follow(1 / fps, input);
      else hero.update(1 / fps, input);
      const now = soles();
      const moved = centre.clone().applyMatrix4(scene.matrix).sub(from).setY(0);
      speeds.push(moved.length() * fps);
      if (input.velocity && frame > REACTION * fps) errors.push(degrees(moved.angleTo(input.velocity)));
      now.forEach((points, leg) => {
        const own = [];
        for (let at = 0; at < points.length; at += 3) {
          depths.push(-heightOf(points, at));
          if (heightOf(points, at) < touch && heightOf(before[leg], at) < touch)
            own.push(fps * Math.hypot(points[at] - before[leg][at], points[at + 2] - before[leg][at + 2]));
        }
        if (own.length) slips.push(min(own));
      });
      before = now;
      hovers.push(min(now.flatMap((points) => range(points.length / 3, (i) => heightOf(points, 3 * i)))));
      const [last, second, third] = [places(), ...trail];
      trail.unshift(last);
      jolts.push(Math.abs(last[0].y - second[0].y));
      if (shins.length === 2) gaps.push(shinGap());
      if (third)
        jerks.push(
          ...last.map((place, i) => fps * place.clone().add(third[i]).addScaledVector(second[i], -2).length()),
        );
      for (const { name, weight } of hero.playing) if (weight > 0.3) played.add(name);
    }
    return {
      slide: (100 * mean(slips)) / Math.max(mean(speeds), legLength),
      sink: (100 * max(depths)) / legLength,
      hover: (100 * max(hovers)) / legLength,
      error: max(errors),
      jerk: max(jerks) / legLength,
      jolt: (100 * max(jolts)) / legLength,
      gap: (100 * min(gaps)) / legLength,
      speeds,
      speed: speeds.at(-1),
      played: [...played],
    };
  }
  const heading = () => {
    const { x, z } = rig.forward.clone().applyQuaternion(scene.quaternion);
    return degrees(Math.atan2(x, z));
  };
  return { hero, act, heading, legLength, nodes, rig };
}

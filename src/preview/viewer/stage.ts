import { Color, DirectionalLight, Fog, PerspectiveCamera, Scene, type Texture, Vector3 } from 'three';
import { UP } from '../../math/vector.ts';
import type { PageClip, PageData } from '../page/data.ts';
import { TRACED_NOTE, travelFigures } from '../travel.ts';
import { Actor } from './actor.ts';
import { Bones } from './bones.ts';
import { element } from './dom.ts';
import { Floor } from './floor.ts';
import { Footprints } from './footprints.ts';
import type { Loaded } from './load.ts';
import { type Moment, Playback } from './playback.ts';

/** Grey enough for a white character to show against it. */
const BACKDROP = 0xdae0e9;
/** Lengths are shares of the character's size. */
const SHADOW_REACH = 1.2;
const SUN = { bearing: 1, rise: 2 };
const HAZE = { near: 0.8, far: 6 };

/** Where a camera is and looks, from the middle of a character that faces +Z, in lengths of `size`. */
interface View {
  eye: Vector3;
  target: Vector3;
  size: number;
  /** World units by which both are raised. */
  lift: number;
}

/** One character with its own ground, light and caption, under a camera that follows it. */
export class Stage {
  readonly data: PageData;
  readonly loaded: Loaded;
  readonly actor: Actor;
  readonly floor: Floor;
  readonly footprints: Footprints;
  readonly bones: Bones;
  readonly scene = new Scene();
  readonly caption = element('div', 'caption');
  playback?: Playback;
  readonly #camera = new PerspectiveCamera(30);
  readonly #sun = new DirectionalLight(0xffffff, 1.9);
  readonly #fog = new Fog(BACKDROP);
  readonly #focus = new Vector3();

  constructor(data: PageData, loaded: Loaded, environment: Texture) {
    this.data = data;
    this.loaded = loaded;
    this.actor = new Actor(loaded);
    this.floor = new Floor(data);
    this.footprints = new Footprints(data, loaded.nodes);
    this.bones = new Bones(data, loaded.nodes);
    const background = new Color(BACKDROP);
    Object.assign(this.scene, { background, fog: this.#fog, environment, environmentIntensity: 0.55 });

    const { shadow } = this.#sun;
    const [reach, near, far] = [SHADOW_REACH, 1, 6].map((share) => share * data.size);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near, far });
    shadow.mapSize.set(1024, 1024);
    shadow.radius = 3;
    this.#sun.castShadow = true;
    this.scene.add(this.#sun, this.#sun.target, loaded.carrier, this.floor, this.footprints, this.bones);
  }

  /** Of its middle above its floor. */
  get height(): number {
    return this.data.centre[1] - this.data.floor;
  }

  label(title: string, figures: readonly string[]): void {
    this.caption.replaceChildren(element('strong', '', title), element('span', '', figures.join(' · ')));
  }

  /** Plays a clip, or with none stands as the file has it. Of several files, each goes by its name. */
  play(clip: PageClip | undefined, isOneOfSeveral = false): void {
    const { title, terrains } = this.data;
    this.floor.lay(clip);
    this.playback = clip && new Playback(clip, this.actor, this.footprints, this.floor.ground);
    if (!clip) {
      this.actor.pose();
      if (isOneOfSeveral) this.label(title, ['no such clip']);
      return;
    }
    const figures = travelFigures(clip.travel);
    const ground = terrains[clip.terrain ?? -1]?.isTraced ? [TRACED_NOTE] : [];
    if (isOneOfSeveral) this.label(title, [`${clip.duration.toFixed(2)} s`, ...figures, ...ground]);
    else this.label(clip.name, [...figures, clip.rootMotion ? 'root motion' : 'in place', ...ground]);
  }

  /** Sets the scene round a character that has been posed, by default by its own playback. */
  update({ focus, prints }: Moment = this.playback?.show() ?? { focus: new Vector3(...this.data.centre), prints: [] }) {
    this.#focus.copy(focus);
    if (this.bones.visible) this.bones.update();
    this.footprints.show(prints);
    this.floor.follow(focus);
  }

  aim({ eye, target, size, lift }: View, aspect: number, zoom: number): PerspectiveCamera {
    const [camera, focus] = [this.#camera, this.#focus];
    const [x, , z] = this.data.forward;
    const inWorld = (point: Vector3): Vector3 =>
      point.clone().applyAxisAngle(UP, Math.atan2(x, z)).multiplyScalar(size).add(focus).addScaledVector(UP, lift);
    Object.assign(camera, { aspect, zoom, near: 0.05 * size, far: 100 * size }).updateProjectionMatrix();
    camera.position.copy(inWorld(eye));
    camera.lookAt(inWorld(target));

    // The light keeps its place beside the camera, so that no side of the character is ever in the dark.
    const sunward = camera.position.clone().sub(focus).setY(0).normalize().applyAxisAngle(UP, SUN.bearing);
    this.#sun.position.copy(focus).addScaledVector(sunward.setY(SUN.rise).normalize(), 3 * this.data.size);
    this.#sun.target.position.copy(focus);
    const distance = camera.position.distanceTo(focus);
    this.#fog.near = distance + HAZE.near * size;
    this.#fog.far = distance + HAZE.far * size;
    return camera;
  }
}

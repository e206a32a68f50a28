import { NeutralToneMapping, PerspectiveCamera, PMREMGenerator, type Texture, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { range } from '../../math/scalar.ts';
import { UP } from '../../math/vector.ts';
import { framedSizes } from '../scale.ts';
import { byId } from './dom.ts';
import type { Stage } from './stage.ts';

/** In the character's sizes. */
const DISTANCE = 2.7;
/** Radians. */
const EYE_RISE = 0.26;
/** The narrowest cell, as width over height, that shows a character at full size. A crowd's may be narrower. */
const ROOMY = { alone: 1, together: 0.75 };

/** The renderer, which draws stages side by side, and the one orbit that all their cameras follow. */
export class Studio {
  readonly renderer: WebGLRenderer;
  readonly environment: Texture;
  /** Looks at a character of size 1 at the origin, which faces +Z. */
  readonly #camera = new PerspectiveCamera(30);
  readonly #controls: OrbitControls;
  #stages: readonly Stage[] = [];
  #columns = 1;

  /** `onChange` is called when the camera moves or the window is resized. */
  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.renderer.setScissorTest(true);
    this.environment = new PMREMGenerator(this.renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, {
      size: 64,
    }).texture;

    this.#controls = new OrbitControls(this.#camera, canvas);
    Object.assign(this.#controls, { minDistance: 0.4, maxDistance: 14, maxPolarAngle: 0.52 * Math.PI });
    this.#controls.addEventListener('change', onChange);
    new ResizeObserver(() => {
      this.renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      this.show(this.#stages);
      onChange();
    }).observe(canvas);
  }

  /** Lays stages out in the grid that shows their characters largest. */
  show(stages: readonly Stage[]): void {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    const sizeWith = (columns: number): number =>
      Math.min(clientWidth / columns / ROOMY.together, clientHeight / Math.ceil(stages.length / columns));
    this.#stages = stages;
    this.#columns = range(stages.length, (at) => at + 1).reduce((a, b) => (sizeWith(b) > sizeWith(a) ? b : a), 1);
    byId('cells').style.setProperty('--columns', `${this.#columns}`);
    byId('cells').replaceChildren(...stages.map(({ caption }) => caption));
  }

  /** Puts the camera `bearing` radians round from the character's front towards its left, and `rise` above the level. */
  lookFrom(bearing: number, rise = EYE_RISE, distance = DISTANCE): void {
    this.#controls.target.set(0, 0, 0);
    this.#camera.position.setFromSphericalCoords(distance, Math.PI / 2 - rise, bearing);
    this.#controls.update();
  }

  /** Where the camera is now, as `lookFrom` counts. */
  get bearing(): number {
    const { x, z } = this.#camera.position.clone().sub(this.#controls.target);
    return Math.atan2(x, z);
  }

  /** Swings the camera round the character: anticlockwise from above, and upwards. */
  orbit(angle: number, rise = 0): void {
    for (const point of [this.#camera.position, this.#controls.target]) point.applyAxisAngle(UP, angle);
    this.#controls.rotateUp(rise);
  }

  zoom(factor: number): void {
    this.#controls.dollyIn(1 / factor);
  }

  draw(): void {
    const { renderer } = this;
    const stages = this.#stages;
    const { clientWidth, clientHeight } = renderer.domElement;
    const [width, height] = [clientWidth / this.#columns, clientHeight / Math.ceil(stages.length / this.#columns)];
    const sizes = framedSizes(stages.map(({ data }) => data.size));
    const zoom = Math.min(1, width / height / (stages.length > 1 ? ROOMY.together : ROOMY.alone));
    for (const [at, stage] of stages.entries()) {
      const [x, y] = [width * (at % this.#columns), clientHeight - height * (Math.floor(at / this.#columns) + 1)];
      renderer.setViewport(x, y, width, height);
      renderer.setScissor(x, y, width, height);
      const peers = stages.filter((_, other) => sizes[other] === sizes[at]);
      // Those of one scale have their floors at one level.
      const lift = Math.max(...peers.map(({ height }) => height)) - stage.height;
      const view = { eye: this.#camera.position, target: this.#controls.target, size: sizes[at], lift };
      renderer.render(stage.scene, stage.aim(view, width / height, zoom));
    }
  }
}

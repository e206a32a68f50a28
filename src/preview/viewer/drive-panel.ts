import { Vector2 } from 'three';
import { byId, element, isPressed, press, pressOnly } from './dom.ts';
import type { Drive, DriveInput } from './drive.ts';

/** The stick is at full tilt this far out, as a share of its width. */
const THROW = 0.32;

function chooseAmong(buttons: readonly HTMLElement[]): void {
  for (const button of buttons) button.onclick = () => pressOnly(buttons, button);
}

/** The keys, the stick and the buttons on the screen, and the settings; and the read-out of the blend. */
export class DrivePanel {
  #gaits: readonly string[] = [];
  #buttons: HTMLElement[] = [];
  /** By their codes, so that the keys lie the same on every layout. */
  readonly #held = new Set<string>();
  /** Those pressed since the last frame, which count for one frame even if they are up again. */
  readonly #tapped = new Set<string>();
  readonly #pad = [...byId('pad').children] as HTMLElement[];
  readonly #response = byId<HTMLInputElement>('response');
  #stick?: Vector2;

  constructor() {
    const hold = (code = ''): void => {
      for (const keys of [this.#held, this.#tapped]) keys.add(code);
    };
    addEventListener('keydown', ({ code, ctrlKey, metaKey, target }) => {
      // A slider takes the arrows, and a button that has the focus takes Space.
      const isTaken = (target as Element).matches(code === 'Space' ? 'button' : 'input') && /^(Space|Arrow)/.test(code);
      if (!ctrlKey && !metaKey && !isTaken) hold(code);
    });
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => this.#held.clear());
    for (const button of this.#pad) {
      const { key = '' } = button.dataset;
      button.onpointerdown = () => hold(key);
      for (const event of ['pointerup', 'pointerleave']) button.addEventListener(event, () => this.#held.delete(key));
      button.oncontextmenu = (event) => event.preventDefault();
    }
    chooseAmong([...byId('facings').children] as HTMLElement[]);

    const stick = byId('stick');
    const tilt = ({ clientX, clientY, pointerId }: PointerEvent): void => {
      if (!stick.hasPointerCapture(pointerId)) return;
      const { x, y, width } = stick.getBoundingClientRect();
      this.#stick = new Vector2(clientX - x - width / 2, y + width / 2 - clientY).divideScalar(THROW * width);
    };
    stick.onpointerdown = (event) => {
      stick.setPointerCapture(event.pointerId);
      tilt(event);
    };
    stick.onpointermove = tilt;
    stick.addEventListener('lostpointercapture', () => {
      this.#stick = undefined;
    });
  }

  offer({ gaits, response }: Drive): void {
    this.#tapped.clear();
    if (this.#gaits.length) return;
    this.#gaits = gaits;
    this.#buttons = gaits.map((gait) => element('button', '', gait));
    chooseAmong(this.#buttons);
    pressOnly(this.#buttons, this.#buttons[Math.max(0, gaits.indexOf('walk'))]);
    byId('gaits').replaceChildren(...this.#buttons);
    this.#response.max = `${Math.max(Number(this.#response.max), 2 * response)}`;
    this.#response.valueAsNumber = response;
  }

  /** What is asked for in this frame, with the camera looking along `heading`. */
  input(heading: number): DriveInput {
    const down = new Set([...this.#held, ...this.#tapped]);
    this.#tapped.clear();
    for (const button of this.#pad) press(button, down.has(button.dataset.key ?? ''));
    const held = (...codes: string[]): number => Number(codes.some((code) => down.has(code)));
    const keys = new Vector2(
      held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft'),
      held('KeyW', 'ArrowUp') - held('KeyS', 'ArrowDown'),
    );
    return {
      heading,
      move: (this.#stick ?? keys).clampLength(0, 1),
      turn: held('KeyQ') - held('KeyE'),
      gait: this.#gaits[this.#buttons.findIndex(isPressed)],
      hurries: Boolean(held('ShiftLeft', 'ShiftRight')),
      jump: Boolean(held('KeyJ', 'Space')),
      strafes: isPressed(byId('face-camera')),
      response: this.#response.valueAsNumber,
    };
  }

  show({ playing }: Drive, { move, response }: DriveInput): void {
    byId('knob').style.cssText = `--x: ${move.x}; --y: ${move.y}`;
    byId('response-time').textContent = `${response.toFixed(2)} s`;
    const rows = playing.map(([name, weight]) => {
      const share = `${Math.round(100 * weight)}%`;
      const row = element('div', 'row', element('span', '', name), element('small', '', share));
      row.style.setProperty('--share', share);
      return row;
    });
    byId('weights').replaceChildren(...rows);
  }
}

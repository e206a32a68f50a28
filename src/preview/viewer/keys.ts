import { byId } from './dom.ts';
import type { Studio } from './studio.ts';

/** For each press: radians, and a factor. */
const SWING = Math.PI / 24;
const ZOOM = 1.15;

/** The keys of the camera and of playback. `home` puts the camera where the mode starts it. */
export function connectKeys(studio: Studio, home: () => void): void {
  const camera: Record<string, () => void> = {
    '+': () => studio.zoom(ZOOM),
    '=': () => studio.zoom(ZOOM),
    '-': () => studio.zoom(1 / ZOOM),
    // As on Blender's number pad.
    1: () => studio.lookFrom(0, 0),
    3: () => studio.lookFrom(-Math.PI / 2, 0),
    7: () => studio.lookFrom(Math.PI, 0.49 * Math.PI),
    0: home,
  };
  const arrows: Record<string, () => void> = {
    ArrowLeft: () => studio.orbit(-SWING),
    ArrowRight: () => studio.orbit(SWING),
    ArrowUp: () => studio.orbit(0, SWING),
    ArrowDown: () => studio.orbit(0, -SWING),
  };
  const playback: Record<string, () => void> = {
    ',': () => byId('step-back').click(),
    '.': () => byId('step-on').click(),
  };

  addEventListener('keydown', (event) => {
    const target = event.target as Element;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches('input:not([type=range])')) return;
    const isPlayer = document.body.dataset.mode !== 'drive';
    const keys: typeof camera = {
      ...camera,
      ...(isPlayer && playback),
      ...(isPlayer && !target.matches('input, select') && arrows),
      // A clip is chosen by Enter or the arrows, which leaves Space to pause it.
      ...(isPlayer && !target.matches('button:not(nav *), summary') && { ' ': () => byId('play').click() }),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
  // What the mouse has worked would keep the focus, and take the next Space or arrow for itself.
  let isByPointer = false;
  addEventListener('pointerdown', () => (isByPointer = true));
  addEventListener('keydown', () => (isByPointer = false));
  const release = (selector: string) => (event: Event) => {
    if (isByPointer) (event.target as Element).closest<HTMLElement>(selector)?.blur();
  };
  addEventListener('click', release('button:not(nav *), summary'));
  addEventListener('change', release('select, #response'));
}

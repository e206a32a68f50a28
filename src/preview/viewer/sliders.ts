import { clamp, significant } from '../../math/scalar.ts';
import { FOOTLESS_GROUP, PARAMETER_GROUPS, PARAMETERS, type ParameterName } from '../../plan/gait/parameters.ts';
import type { Tuner } from '../tune/tuner.ts';
import { byId, element } from './dom.ts';

/** A slider whose top is more than this many times its foot, as that of the speed is, goes by ratios. */
const WIDE_RANGE = 15;
/** The groups that are open at first. */
const OPEN_GROUPS = 2;

const input = (attributes: Record<string, string | boolean>): HTMLInputElement =>
  Object.assign(document.createElement('input'), attributes);

/** A parameter's name, its number, its slider, and a button that undoes a change. `show` brings them up to date. */
function sliderFor(name: ParameterName, tuner: Tuner, edit: (change: () => void) => void) {
  const { min, max, unit, description } = PARAMETERS[name];
  const [along, back] = min > 0 && max > WIDE_RANGE * min && !unit ? [Math.log, Math.exp] : [Number, Number];
  const disabled = tuner.fixed.has(name);
  const [from, to] = [along(min), along(max)];
  const slider = input({ type: 'range', min: `${from}`, max: `${to}`, step: 'any', ariaLabel: name, disabled });
  const number = input({ type: 'number', min: `${min}`, max: `${max}`, step: 'any', ariaLabel: name, disabled, name });
  const undo = Object.assign(element('button', '', '↺'), { ariaLabel: `Reset ${name}`, title: 'Reset' });
  const row = element('div', 'slider', element('span', '', name), undo, number, slider);
  row.title = disabled ? 'The settings fix this, and win over a style' : description + (unit && ` (${unit})`);

  const decimals = Math.max(0, 3 - Math.ceil(Math.log10(max - min)));
  const change = (value: number): void => edit(() => tuner.change(name, clamp(value, min, max)));
  slider.oninput = () => {
    const value = back(slider.valueAsNumber);
    change(along === Number ? Number(value.toFixed(decimals)) : significant(value));
  };
  // A blank puts back the number that there was.
  number.onchange = () => (Number.isFinite(number.valueAsNumber) ? change(number.valueAsNumber) : edit(() => {}));
  undo.onclick = () => edit(() => tuner.reset(name));

  const show = (value: number, isAtFault: boolean): void => {
    row.classList.toggle('at-fault', isAtFault);
    slider.ariaInvalid = String(isAtFault);
    slider.valueAsNumber = along(value);
    slider.ariaValueText = number.value = `${significant(value)}`;
    undo.hidden = !tuner.isChanged(name);
  };
  return { name, row, show };
}

/** Lists a slider for each parameter, by group. Each makes its change through `edit`. The result shows the values, and marks those at fault. */
export function listSliders(tuner: Tuner, edit: (change: () => void) => void): (culprits: readonly string[]) => void {
  const groups = Object.entries(PARAMETER_GROUPS).map(([title, group], at) => {
    const own = (Object.keys(group) as ParameterName[]).map((name) => sliderFor(name, tuner, edit));
    const details = element('details', '', element('summary', '', title), ...own.map(({ row }) => row));
    byId('sliders').append(Object.assign(details, { open: at < OPEN_GROUPS || title === FOOTLESS_GROUP }));
    return { details, own };
  });
  return (culprits) => {
    const { values } = tuner;
    for (const { details, own } of groups) {
      for (const { name, row, show } of own) {
        show(values[name], culprits.includes(name));
        row.hidden = !tuner.uses(name);
      }
      details.hidden = own.every(({ row }) => row.hidden);
    }
  };
}

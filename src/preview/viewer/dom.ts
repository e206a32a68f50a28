export const byId = <Element extends HTMLElement>(id: string): Element => document.getElementById(id) as Element;

/** A new element. Strings become text nodes, so a name from the file is never read as markup. */
export function element(tag: string, className = '', ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export const isPressed = (button: Element): boolean => button.ariaPressed === 'true';

export function press(button: Element, pressed: boolean): void {
  button.ariaPressed = String(pressed);
}

/** Presses one of a group of buttons and releases the rest. */
export function pressOnly(group: readonly Element[], chosen: Element): void {
  for (const button of group) press(button, button === chosen);
}

// Builds elements. A string always becomes a text node.

export type Child = Node | string | null | undefined | false;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

/** Replaces what a part of the page holds, and hides it if that is nothing. */
export function fill(id: string, ...children: Child[]): void {
  const part = find(id, HTMLElement);
  part.replaceChildren(...present(children));
  part.hidden = !part.hasChildNodes();
}

export function find<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

export function button(label: string, className: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, label);
}

/** Tells a screen reader, without moving the focus. */
export function announce(text: string): void {
  const status = find("status", HTMLElement);
  if (status.textContent !== text) status.textContent = text;
}

/** Keeps the field that is being typed in where it is, whatever appears above it. */
export function holdingFocusStill(change: () => void): void {
  const field = document.querySelector(".field :focus");
  const before = field?.getBoundingClientRect().top ?? 0;
  change();
  if (field?.isConnected) scrollBy(0, field.getBoundingClientRect().top - before);
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

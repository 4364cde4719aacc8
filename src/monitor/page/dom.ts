import type { Standing } from "../../render/standing.js";

type Attributes = Readonly<Record<string, string | number | undefined>>;
type Content = Node | string | false | undefined;

/** An element of index.html. */
export function byId<Type extends Element = HTMLElement>(id: string): Type {
  return document.querySelector(`#${id}`) as Type;
}

/** Makes an element. Strings become text nodes, so that a user's text stays text. */
export function html(tag: string, attributes: Attributes = {}, ...content: Content[]): HTMLElement {
  return fill(document.createElement(tag), attributes, content);
}

export function svg(tag: string, attributes: Attributes = {}, ...content: Content[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

function fill<Type extends Element>(element: Type, attributes: Attributes, content: readonly Content[]): Type {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const part of content) if (part) element.append(part);
  return element;
}

/** One thing at each end of a line. */
export function row(left: HTMLElement, right: HTMLElement): HTMLElement {
  return html("div", { class: "row" }, left, right);
}

/** The attribute that gives an element the colour of a standing. */
export function tone(standing: Standing): Attributes {
  return { "data-tone": standing };
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Such a key is the browser's, as Alt-Left is. */
export function hasModifier({ altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return altKey || ctrlKey || metaKey;
}

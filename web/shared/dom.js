// Builds elements. Strings become text nodes and never markup, so a name or a comment stays text.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {(Node | string)[]} Children */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Children} children
 */
export function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) node.append(child);
  return node;
}

/** @type {(tag: string, attributes?: Attributes, children?: Children) => HTMLElement} */
export const html = (tag, attributes = {}, children = []) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, children?: Children) => SVGElement} */
export const svg = (tag, attributes = {}, children = []) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(children: Children, action: () => unknown, attributes?: Attributes) => HTMLElement} */
export const button = (children, action, attributes = {}) =>
  Object.assign(html("button", { type: "button", ...attributes }, children), { onclick: () => void action() });

/** @param {string} id One that the page has. */
export const element = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id That of an input, a select, a text area or a button. */
export const control = id => /** @type {HTMLInputElement} */ (element(id));

/** @type {(headings: string[], rows: (string | number)[][]) => HTMLElement} */
export function table(headings, rows) {
  /** @type {(tag: string, cells: (string | number)[]) => HTMLElement} */
  const row = (tag, cells) => html("tr", {}, cells.map(cell => html(cell === "" ? "td" : tag, {}, [String(cell)])));
  return html("table", {}, [row("th", headings), ...rows.map(cells => row("td", cells))]);
}

/**
 * Calls the action of a key, unless it is meant for a field, a dialog or the browser.
 * @param {Record<string, () => unknown>} actions
 */
export function onKeys(actions) {
  document.addEventListener("keydown", event => {
    const field = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    const isTaken = field instanceof HTMLInputElement && field.dataset.steps !== undefined
      ? field.value !== "" || event.key.length === 1
      : field;
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

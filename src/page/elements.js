/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {(Node | string)[]} Children */

/**
 * Strings among the children become text nodes, never markup.
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Children} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) node.append(child);
  return node;
}

/** @type {(tag: string, attributes?: Attributes, children?: Children) => HTMLElement} */
const html = (tag, attributes = {}, children = []) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, children?: Children) => SVGElement} */
const svg = (tag, attributes = {}, children = []) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id One that the page has. */
const element = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(headings: string[], rows: (string | number)[][]) => HTMLElement} */
function table(headings, rows) {
  /** @type {(tag: string, cells: (string | number)[]) => HTMLElement} */
  const row = (tag, cells) => html("tr", {}, cells.map(cell => html(tag, {}, [String(cell)])));
  return html("table", {}, [row("th", headings), ...rows.map(cells => row("td", cells))]);
}

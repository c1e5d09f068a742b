// Strings among the children become text nodes, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) node.append(child);
  return node;
}
const html = (tag, attributes = {}, children = []) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, children = []) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const element = id => document.getElementById(id);

function table(headings, rows) {
  const row = (tag, cells) => html("tr", {}, cells.map(cell => html(tag, {}, [String(cell)])));
  return html("table", {}, [row("th", headings), ...rows.map(cells => row("td", cells))]);
}

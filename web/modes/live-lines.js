// The engine's lines for the position on show, with their arrows and the score bar.

import { button, control, element, html } from "../shared/dom.js";
import { Latest, ask } from "../app/engine.js";
import { remember } from "../app/workspace.js";
/** @import { Viewer } from "../shared/viewer.js" */

const [USUAL_MILLISECONDS, DEEPER_MILLISECONDS] = [20_000, 600_000];
/** No more than this fit in a row. */
const PLIES_SHOWN = 12;

export class LiveLines {
  #searching = new Latest();
  /** @type {Lines["lines"]} */
  #lines = [];

  /**
   * @param {Viewer} viewer
   * @param {(steps: Step[]) => void} onChoice
   */
  constructor(viewer, onChoice) {
    this.viewer = viewer;
    this.onChoice = onChoice;
    for (const id of ["engine-on", "line-count"]) {
      remember(control(id));
      element(id).onchange = () => viewer.go(viewer.node);
    }
    element("deeper").onclick = () => this.start(DEEPER_MILLISECONDS);
  }

  async start(milliseconds = USUAL_MILLISECONDS) {
    const [signal, { tree, node }] = [this.#searching.start(), this.viewer];
    // The old lines stay for the moment, since rows that come and go would shake the panel.
    this.#lines = [];
    element("lines").classList.add("stale");
    element("deeper").hidden = true;
    if (!control("engine-on").checked) return this.#show({ depth: 0, speed: 0, lines: [] });
    const question = { place: tree.place(node), lines: Number(control("line-count").value), milliseconds };
    this.#show(await ask(tree.game, "analyse", question, { signal, onProgress: news => this.#show(news) }));
    element("deeper").hidden = !this.#lines.length;
  }

  stop() {
    this.#searching.stop();
    element("deeper").hidden = !this.#lines.length;
  }

  playBest() {
    this.#choose(0, 0);
  }

  /** @type {(rank: number, index: number) => void} */
  #choose(rank, index) {
    if (this.#lines[rank]) this.onChoice(this.#lines[rank].steps.slice(0, index + 1));
  }

  /** @param {Lines} news */
  #show({ depth, speed, lines }) {
    this.#lines = lines;
    const [rows, isOn] = [element("lines"), control("engine-on").checked];
    element("score").textContent = lines[0]?.score.text ?? "";
    const thousands = Math.round(speed / 1000).toLocaleString("en");
    element("depth").textContent = lines.length ? `Depth ${depth}, ${thousands}k nodes/s` : isOn ? "" : "The engine is off.";
    while (rows.children.length > lines.length) rows.lastChild?.remove();
    lines.forEach((line, rank) => this.#fillRow(rows.children[rank] ?? rows.appendChild(this.#newRow(rank)), line));
    rows.classList.remove("stale");
    this.viewer.showScore(lines[0]?.score ?? null);
    this.viewer.board.showArrows(lines.map(({ steps }, rank) => ({ path: steps[0].path, kind: rank ? "other" : "best" })));
  }

  /** @param {number} rank A row's buttons last, so that news takes neither a click nor the focus from them. */
  #newRow(rank) {
    const moves = Array.from({ length: PLIES_SHOWN }, (_, index) =>
      button([], () => this.#choose(rank, index), { class: "move", tabindex: index ? -1 : 0 }));
    return html("div", { class: "line" }, [html("b"), ...moves]);
  }

  /** @type {(row: Element, line: Lines["lines"][number]) => void} */
  #fillRow(row, { score, steps }) {
    const [[heading, ...moves], { tree, node }] = [row.children, this.viewer];
    heading.textContent = score.text;
    moves.forEach((move, index) => {
      move.toggleAttribute("hidden", index >= steps.length);
      if (steps[index]) move.textContent = tree.label({ name: steps[index].name, ply: node.ply + index + 1 }, index === 0);
    });
  }
}

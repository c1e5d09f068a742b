// White's winning chances along a game. A click or a drag goes to that move.

import { fill, html, svg } from "./dom.js";

const HEIGHT = 100;

export class Graph {
  element = html("div", { class: "graph" });
  #cursor = svg("line", { class: "cursor", y2: "100%" });
  #plies = 1;

  /** @param {(ply: number) => void} onChoice */
  constructor(onChoice) {
    this.element.onpointerdown = this.element.onpointermove = event => {
      const { left, width } = this.element.getBoundingClientRect();
      if (event.buttons) onChoice(Math.round((event.clientX - left) / width * this.#plies));
    };
  }

  /**
   * @param {number[]} chances Before the first ply, and after each.
   * @param {{ ply: number, mark: Mark }[]} marks
   */
  draw(chances, marks = []) {
    this.#plies = Math.max(1, chances.length - 1);
    const points = [[0, HEIGHT], ...chances.map((chance, ply) => [ply, HEIGHT * (1 - chance)]), [this.#plies, HEIGHT]];
    const area = svg("svg", { viewBox: `0 0 ${this.#plies} ${HEIGHT}`, preserveAspectRatio: "none" },
      [svg("polygon", { points: points.join(" ") })]);
    const dots = marks.map(({ ply, mark }) =>
      svg("circle", { class: mark, cx: this.#x(ply), cy: `${Math.max(6, Math.min(94, 100 * (1 - chances[ply])))}%`, r: 4 }));
    const level = svg("line", { class: "level", x2: "100%", y1: "50%", y2: "50%" });
    this.element.replaceChildren(
      svg("svg", { role: "img", "aria-label": "White's winning chances, move by move" }, [area, level, this.#cursor, ...dots]));
  }

  /** @param {number} ply */
  select(ply) {
    fill(this.#cursor, { x1: this.#x(ply), x2: this.#x(ply) });
  }

  /** @param {number} ply */
  #x = ply => `${100 * ply / this.#plies}%`;
}

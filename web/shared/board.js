// Draws a position of either game. It knows no rules, and takes no input.

import { html, svg } from "./dom.js";
import { capitalised, cellName, isDark, pieceName } from "./games.js";
import { drawPiece } from "./pieces.js";

/** @typedef {{ path: number[], kind: "best" | "other" | "bad" }} Arrow */

const CELLS = [...Array(64).keys()];
const MILLISECONDS_PER_LEAP = 150;

export class Board {
  /** @type {Game} */
  game = "chess";
  /** @type {Colour} The side at the bottom. */
  near = "white";
  #drawn = "";
  #cells = "";
  /** @type {Map<number, SVGElement>} */
  #pieces = new Map();
  #layers = {
    squares: svg("g"), highlights: svg("g"), hints: svg("g"), labels: svg("g", { class: "labels" }),
    pieces: svg("g"), arrows: svg("g"), badge: svg("g"),
  };
  picture = svg("svg", { viewBox: "0 0 800 800", role: "img" }, Object.values(this.#layers));
  element = html("div", { class: "board" }, [this.picture]);

  /**
   * @param {Position} position
   * @param {number[]} path Of the last move.
   * @param {string} [before] The cells before that move. It is animated if those are on show.
   */
  show(position, path = [], before) {
    this.#drawSquares();
    const slides = before === this.#cells && path.length > 0;
    this.showCells(position.cells);
    if (slides) this.#slide(path);
    const check = position.check === null ? [] : [this.shape("check", position.check, 47)];
    this.#layers.highlights.replaceChildren(...path.map(cell => this.shape("last", cell)), ...check);
    const pieces = CELLS.filter(cell => position.cells[cell] !== ".")
      .map(cell => `${pieceName(this.game, position.cells[cell])} ${cellName(this.game, cell)}`);
    this.picture.setAttribute("aria-label", `${capitalised(position.turn)} to move: ${pieces.join(", ")}`);
    this.showArrows([]);
    this.#layers.badge.replaceChildren();
  }

  /** @param {string} cells */
  showCells(cells) {
    if (cells === this.#cells) return;
    this.#cells = cells;
    this.#pieces = new Map(CELLS.filter(cell => cells[cell] !== ".").map(cell => {
      const piece = drawPiece(this.game, cells[cell]);
      piece.style.translate = this.#offset(cell);
      return [cell, piece];
    }));
    this.#layers.pieces.replaceChildren(...this.#pieces.values());
  }

  /** @param {SVGElement[]} shapes They lie under the pieces. */
  showHints(shapes) {
    this.#layers.hints.replaceChildren(...shapes);
  }

  /** @param {Arrow[]} arrows */
  showArrows(arrows) {
    this.#layers.arrows.replaceChildren(...arrows.filter(({ path }) => path.length).map(arrow => this.#arrow(arrow)));
  }

  /** @type {(cell: number, kind: string, text: string) => void} */
  showBadge(cell, kind, text) {
    const [left, top] = this.#corner(cell);
    const [x, y] = [Math.min(left + 90, 779), Math.max(top + 10, 21)];
    this.#layers.badge.replaceChildren(
      svg("g", { class: `badge ${kind}` }, [svg("circle", { cx: x, cy: y, r: 20 }), svg("text", { x, y: y + 8 }, [text])]));
  }

  /**
   * A cell's square, or a circle in its middle.
   * @param {string} kind
   * @param {number} cell
   * @param {number} [radius]
   */
  shape(kind, cell, radius) {
    const [x, y] = this.#corner(cell);
    return radius
      ? svg("circle", { class: kind, cx: x + 50, cy: y + 50, r: radius })
      : svg("rect", { class: kind, x, y, width: 100, height: 100 });
  }

  /** @param {PointerEvent} event */
  cellAt(event) {
    const [column, row] = this.#pointOf(event).map(units => Math.floor(units / 100));
    return [column, row].every(index => index >= 0 && index < 8) ? this.#turned(8 * row + column) : null;
  }

  /**
   * Holds a cell's piece under the pointer, or without one puts it back.
   * @param {number} cell
   * @param {PointerEvent} [event]
   */
  lift(cell, event) {
    const piece = this.#pieces.get(cell);
    if (!piece) return;
    if (piece.nextSibling) this.#layers.pieces.append(piece);
    piece.style.translate = event ? this.#pointOf(event).map(units => `${units - 50}px`).join(" ") : this.#offset(cell);
  }

  /** @param {PointerEvent} event */
  #pointOf(event) {
    const { left, top, width } = this.picture.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top].map(pixels => 800 * pixels / width);
  }

  /** @param {number} cell */
  #turned = cell => this.near === "white" ? cell : 63 - cell;

  /** @param {number} cell */
  #corner = cell => [100 * (this.#turned(cell) & 7), 100 * (this.#turned(cell) >> 3)];

  /** @param {number} cell */
  #offset = cell => this.#corner(cell).map(units => `${units}px`).join(" ");

  #drawSquares() {
    if (this.#drawn === this.game + this.near) return;
    [this.#drawn, this.#cells] = [this.game + this.near, ""];
    Object.assign(this.element.dataset, { game: this.game, near: this.near });
    this.#layers.squares.replaceChildren(...CELLS.map(cell => this.shape(isDark(cell) ? "dark" : "light", cell)));
    this.#layers.labels.replaceChildren(...CELLS.flatMap(cell => this.#labels(cell)));
  }

  /** @param {number} cell */
  #labels(cell) {
    const [[x, y], name] = [this.#corner(cell), cellName(this.game, cell)];
    /** @type {(text: string, right: number, down: number) => SVGElement[]} */
    const label = (text, right, down) =>
      [svg("text", { x: x + right, y: y + down, class: isDark(cell) ? "on-dark" : "on-light" }, [text])];
    if (this.game === "checkers") return name ? label(name, 3, 17) : [];
    return [...x === 0 ? label(name[1], 3, 17) : [], ...y === 700 ? label(name[0], 86, 95) : []];
  }

  /** @param {number[]} path */
  #slide(path) {
    const piece = this.#pieces.get(path[path.length - 1]);
    if (!piece || matchMedia("(prefers-reduced-motion)").matches) return;
    this.#layers.pieces.append(piece);
    const duration = MILLISECONDS_PER_LEAP * (path.length - 1);
    piece.animate(path.map(cell => ({ translate: this.#offset(cell), easing: "ease-out" })), duration);
  }

  /** @param {Arrow} arrow */
  #arrow({ path, kind }) {
    const points = path.map(cell => this.#corner(cell).map(units => units + 50));
    const [[fromX, fromY], [x, y]] = points.slice(-2);
    const [angle, width] = [Math.atan2(y - fromY, x - fromX), kind === "other" ? 10 : 16];
    const head = 2.2 * width;
    points[points.length - 1] = [x - head * Math.cos(angle), y - head * Math.sin(angle)];
    const transform = `translate(${x} ${y}) rotate(${angle * 180 / Math.PI})`;
    return svg("g", { class: `arrow ${kind}` }, [
      svg("polyline", { points: points.join(" "), "stroke-width": width }),
      svg("path", { d: `M0 0l${-head - 1} ${-1.5 * width}v${3 * width}z`, transform }),
    ]);
  }
}

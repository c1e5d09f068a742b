// Turns clicks, taps and drags on the board into one of the legal moves that it is offered.

import { button, html } from "../shared/dom.js";
import { pieceName } from "../shared/games.js";
import { pieceIcon } from "../shared/pieces.js";
/** @import { Board } from "../shared/board.js" */

/** @typedef {{ cells: number[], step: Step }} Route The cells to visit for a move. */

/** @param {number[]} cells */
const last = cells => cells[cells.length - 1];

/** @type {(from: number, to: number) => boolean} In checkers. */
const isJump = (from, to) => Math.abs((from >> 3) - (to >> 3)) === 2;

export class MoveInput {
  /** @type {((cell: number) => void) | null} While this is set, it gets the clicks and there are no moves. */
  onCell = null;
  /** @type {Route[]} */
  #routes = [];
  /** @type {number[]} The piece that is chosen, and the jumps that it has made so far. */
  #path = [];
  #cells = "";
  /** @type {{ cell: number, wasChosen: boolean } | null} */
  #drag = null;
  #promotion = html("div", { class: "promotion", role: "group", "aria-label": "Promote to" });

  /**
   * @param {Board} board
   * @param {(step: Step) => void} onMove
   */
  constructor(board, onMove) {
    this.board = board;
    this.onMove = onMove;
    const { picture } = board;
    picture.onpointerdown = event => event.button === 0 && this.#press(event);
    picture.onpointermove = event => this.#drag && board.lift(this.#drag.cell, event);
    picture.onpointerup = event => this.#release(board.cellAt(event));
    picture.onpointercancel = () => this.#release(null);
    this.#promotion.onclick = event => event.target === this.#promotion && this.#choose([]);
    addEventListener("keydown", event => event.key === "Escape" && this.#choose([]));
  }

  /**
   * @param {string} cells
   * @param {Step[]} steps
   */
  offer(cells, steps) {
    this.#cells = cells;
    this.#routes = steps.flatMap(step => {
      const ontoRook = step.rook === undefined || step.rook === last(step.path) ? [] : [[step.path[0], step.rook]];
      return [step.path, ...ontoRook].map(cells => ({ cells, step }));
    });
    this.#release(null);
    this.#choose([]);
    this.board.element.dataset.moves = String(steps.length);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const cell = this.board.cellAt(event);
    if (cell === null) return;
    if (this.onCell) return this.onCell(cell);
    const wasChosen = cell === last(this.#path);
    if (!wasChosen && this.#advance(cell)) return;
    if (!wasChosen) this.#choose(this.#routesFrom([cell]).length ? [cell] : []);
    if (!this.#path.length) return;
    this.#drag = { cell, wasChosen };
    this.board.picture.setPointerCapture(event.pointerId);
  }

  /** @param {number | null} cell */
  #release(cell) {
    const drag = this.#drag;
    if (!drag) return;
    this.#drag = null;
    this.board.lift(drag.cell);
    if (cell === drag.cell && drag.wasChosen) this.#choose([]);
    else if (cell !== null && cell !== drag.cell) this.#advance(cell, true);
  }

  /** @param {number[]} path */
  #routesFrom(path) {
    return this.#routes.filter(({ cells }) => path.every((cell, index) => cells[index] === cell));
  }

  /** @param {number} cell The next of a route, or the end of the only route that ends there. */
  #advance(cell, isDropped = false) {
    if (!this.#path.length) return false;
    const path = [...this.#path, cell];
    const onward = this.#routesFrom(path);
    const ending = this.#routesFrom(this.#path).filter(({ cells }) => last(cells) === cell);
    if (onward.some(({ cells }) => cells.length > path.length)) this.#choose(path);
    else if (onward.length > 1) this.#askPromotion(onward.map(({ step }) => step));
    else if (onward.length || ending.length === 1) this.#play((onward[0] ?? ending[0]).step, isDropped);
    else return false;
    return true;
  }

  /** @type {(step: Step, isDropped: boolean) => void} */
  #play(step, isDropped) {
    this.#choose([]);
    // A piece that the user has carried there need not slide there too.
    if (isDropped || step.path.length > 2) this.board.showCells(step.position.cells);
    this.onMove(step);
  }

  /** @param {Step[]} steps */
  #askPromotion(steps) {
    const letterOf = (/** @type {Step} */ step) => step.position.cells[last(step.path)];
    const rank = (/** @type {Step} */ step) => "qnrb".indexOf(letterOf(step).toLowerCase());
    const choices = steps.toSorted((a, b) => rank(a) - rank(b)).map(step => button(
      [pieceIcon("chess", letterOf(step))], () => this.#play(step, false),
      { "aria-label": pieceName("chess", letterOf(step)) }));
    // The tap that asked for the choice must be over, or its click would land on one.
    this.#promotion.replaceChildren(...choices);
    this.#promotion.inert = true;
    this.board.element.append(this.#promotion);
    setTimeout(() => this.#promotion.inert = false, 250);
  }

  /** @param {number[]} path */
  #choose(path) {
    this.#path = path;
    this.#promotion.remove();
    if (this.onCell) return this.board.showHints([]);
    const cells = [...this.#cells];
    for (const [index, to] of path.slice(1).entries()) {
      const from = path[index];
      [cells[to], cells[from], cells[(from + to) / 2]] = [cells[from], ".", "."];
    }
    this.board.showCells(cells.join(""));
    this.board.showHints(path.length ? this.#targets(cells) : this.#compelled());
  }

  /** @param {string[]} cells */
  #targets(cells) {
    const targets = new Set(this.#routesFrom(this.#path).map(route => route.cells[this.#path.length]));
    return [
      ...this.#path.map(cell => this.board.shape("selected", cell)),
      ...[...targets].map(cell => cells[cell] === "." ? this.board.shape("target", cell, 15) : this.board.shape("capture", cell, 45)),
    ];
  }

  /** The pieces that have to capture. */
  #compelled() {
    const jumps = this.#routes.filter(({ cells }) => this.board.game === "checkers" && isJump(cells[0], cells[1]));
    return [...new Set(jumps.map(({ cells }) => cells[0]))].map(cell => this.board.shape("compelled", cell));
  }
}

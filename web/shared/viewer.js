// A board with its players, its moves and the buttons that step through them. The page lays the parts out.

import { Board } from "./board.js";
import { button, fill, html, onKeys, svg } from "./dom.js";
import { capitalised, opposite } from "./games.js";
import { MARK_SYMBOLS, MoveList } from "./move-list.js";
import { GameTree, lineFrom } from "./tree.js";

/** @type {(label: string, d: string, action: () => void) => HTMLElement} */
const iconButton = (label, d, action) =>
  button([svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, [svg("path", { d })])], action,
    { "aria-label": label, title: label });

const playerRow = () => {
  const [name, clock] = [html("span", { class: "name" }), html("span", { class: "clock" })];
  return { name, clock, element: html("div", { class: "player" }, [name, clock]) };
};

export class Viewer {
  tree = GameTree.at("chess", { cells: ".".repeat(64), turn: "white", check: null });
  node = this.tree.root;
  board = new Board();
  moves = new MoveList(node => this.go(node));
  /** Called whenever a node is shown. */
  onChange = () => {};
  #players = { near: playerRow(), far: playerRow() };
  #bar = html("div", { class: "score-bar", "aria-hidden": "true" });
  #announcer = html("div", { class: "unseen", role: "status" });

  table = html("div", { class: "table" },
    [this.#players.far.element, this.board.element, this.#bar, this.#players.near.element, this.#announcer]);

  #actions = {
    Home: () => this.go(this.tree.root),
    ArrowLeft: () => this.go(this.node.parent),
    ArrowRight: () => this.go(this.node.children[0]),
    End: () => this.go(lineFrom(this.node).at(-1)),
    f: () => this.turn(opposite(this.board.near)),
  };

  navigation = html("div", { class: "navigation" }, [
    iconButton("First move (Home)", "M6 5v14M18 5l-8 7 8 7", this.#actions.Home),
    iconButton("Back (←)", "M15 5l-8 7 8 7", this.#actions.ArrowLeft),
    iconButton("Forward (→)", "M9 5l8 7-8 7", this.#actions.ArrowRight),
    iconButton("Last move (End)", "M18 5v14M6 5l8 7-8 7", this.#actions.End),
    iconButton("Flip the board (f)", "M8 19V5L4 9M16 5v14l4-4", this.#actions.f),
  ]);

  constructor() {
    onKeys(this.#actions);
  }

  /**
   * @param {GameTree} tree
   * @param {TreeNode} node
   */
  load(tree, node = tree.root, near = this.board.near) {
    Object.assign(this.board, { game: tree.game, near });
    if (tree !== this.tree) for (const remarks of [this.moves.marks, this.moves.notes]) remarks.clear();
    this.tree = tree;
    this.moves.draw(tree);
    this.go(node);
  }

  /** @param {TreeNode | null | undefined} node */
  go(node) {
    if (!node) return;
    this.node = node;
    this.board.show(node.position, node.path, node.parent?.position.cells);
    const mark = this.moves.marks.get(node);
    if (mark) this.board.showBadge(node.path[node.path.length - 1], mark, MARK_SYMBOLS[mark]);
    this.#showPlayer(this.#players.near, this.board.near);
    this.#showPlayer(this.#players.far, opposite(this.board.near));
    this.moves.select(node);
    this.#announcer.textContent = node.parent ? this.tree.label(node) : "";
    this.onChange();
  }

  /** @param {Colour} near */
  turn(near) {
    this.board.near = near;
    this.go(this.node);
  }

  /** @param {number} step 1 for the next alternative to the move on show, or -1 for the one before. */
  switchVariation(step) {
    const siblings = this.node.parent?.children ?? [];
    this.go(siblings[siblings.indexOf(this.node) + step]);
  }

  /** @param {Evaluation | null} score Without one, the bar is hidden. */
  showScore(score) {
    this.#bar.dataset.near = score ? this.board.near : "";
    if (score) this.#bar.style.setProperty("--white", `${100 * score.chances}%`);
  }

  /** @param {Colour} colour */
  clockOf(colour) {
    return this.#players[colour === this.board.near ? "near" : "far"].clock;
  }

  /** @type {(row: ReturnType<typeof playerRow>, colour: Colour) => void} */
  #showPlayer(row, colour) {
    const [name, rating] = [this.tree.tag(colour), this.tree.tag(colour + "elo")].map(tag => tag.replace(/^[?-]$/, ""));
    row.name.textContent = (name || capitalised(colour)) + (rating && ` (${rating})`);
    fill(row.element, { class: `player ${colour} ${this.node.position.turn === colour ? "to-move" : ""}` });
  }
}

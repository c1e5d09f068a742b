// A game with its variations.

import { COLOURS } from "./games.js";

/** @type {(parent: TreeNode | null, step: Step & Partial<Annotations>) => TreeNode} */
function makeNode(parent, { move, name, path, position, glyphs = [], before = [], comments = [] }) {
  return { move, name, path, position, glyphs, before, comments, parent, children: [], ply: parent ? parent.ply + 1 : 0 };
}

/** @param {TreeNode} node The nodes from the first move to this one. */
export function pathTo(node) {
  const path = [];
  for (; node.parent; node = node.parent) path.push(node);
  return path.reverse();
}

/** @param {TreeNode} node It and the main line after it. */
export function lineFrom(node) {
  const line = [node];
  while (node.children.length) line.push(node = node.children[0]);
  return line;
}

/**
 * Plays a move, which becomes a variation if another is there already.
 * @param {TreeNode} parent
 * @param {Step} step
 */
export function extend(parent, step) {
  const child = parent.children.find(({ move }) => move === step.move) ?? makeNode(parent, step);
  if (!parent.children.includes(child)) parent.children.push(child);
  return child;
}

/**
 * A line that can be stepped through from `parent`, but is no part of the game.
 * @param {TreeNode} parent
 * @param {Step[]} steps
 */
export function sideLine(parent, [first, ...rest]) {
  if (!first) return [];
  const head = makeNode(parent, first);
  rest.reduce(extend, head);
  return lineFrom(head);
}

export class GameTree {
  /**
   * @param {Game} game
   * @param {Tree} tree
   */
  constructor(game, { nodes, ...heading }) {
    this.game = game;
    this.heading = heading;
    /** @type {TreeNode[]} */
    const linked = [];
    for (const node of nodes) {
      const parent = linked[node.parent] ?? null;
      linked.push(makeNode(parent, node));
      parent?.children.push(linked[linked.length - 1]);
    }
    this.root = linked[0];
  }

  /** @type {(game: Game, position: Position, heading?: Partial<Tree>) => GameTree} With no moves yet. */
  static at(game, position, heading = {}) {
    const root = { move: "", name: "", path: [], position, parent: 0, glyphs: [], before: [], comments: [] };
    const start = { fen: position.fen ?? "", chess960: false };
    return new GameTree(game, { tags: [], start, number: 1, result: null, ...heading, nodes: [root] });
  }

  get mainLine() {
    return lineFrom(this.root);
  }

  get end() {
    return this.mainLine.at(-1) ?? this.root;
  }

  /** @param {string} name */
  tag(name) {
    return this.heading.tags.find(([own]) => own.toLowerCase() === name)?.[1] ?? "";
  }

  /** @type {(node: TreeNode) => Place} */
  place(node) {
    return { start: this.heading.start, moves: pathTo(node).map(({ move }) => move) };
  }

  /** @param {number} ply Counts the move in question. */
  numberOf(ply) {
    const index = ply - 1 + COLOURS[this.game].indexOf(this.root.position.turn);
    return { number: this.heading.number + (index >> 1), isSecond: index % 2 === 1 };
  }

  /**
   * A move with its number. The second player's has one only where it starts a line.
   * @param {{ name: string, ply: number }} node
   */
  label({ name, ply }, startsLine = true) {
    const { number, isSecond } = this.numberOf(ply);
    return isSecond ? (startsLine ? `${number}…\u00a0${name}` : name) : `${number}.\u00a0${name}`;
  }

  /** @returns {Tree} */
  flattened() {
    const nodes = [], waiting = [{ node: this.root, parent: 0 }];
    for (const { node: { move, name, path, position, glyphs, before, comments, children }, parent } of waiting) {
      waiting.push(...children.map(node => ({ node, parent: nodes.length })));
      nodes.push({ move, name, path, position, glyphs, before, comments, parent });
    }
    return { ...this.heading, nodes };
  }
}

// Shows a review beside a viewer: the graph, the marks, and for each mark the better line and the refutation.

import { button, html, table } from "./dom.js";
import { COLOURS, capitalised, known } from "./games.js";
import { Graph } from "./graph.js";
import { MARK_SYMBOLS } from "./move-list.js";
import { sideLine } from "./tree.js";
/** @import { Viewer } from "./viewer.js" */

/** @typedef {{ node: TreeNode, mark: Mark, better: TreeNode[], refutation: TreeNode[] }} Remark */

export const SUMMARY_HEADINGS = ["Accuracy", ...Object.values(MARK_SYMBOLS)];

/** @param {number | null} accuracy */
export const percentage = accuracy => accuracy === null ? "–" : `${accuracy.toFixed(1)}%`;

export class ReviewPanel {
  /** @type {TreeNode[]} */
  #line = [];
  /** @type {Evaluation[]} */
  #scores = [];
  /** @type {Remark[]} */
  #remarks = [];
  /** @type {Remark | undefined} */
  #explained;
  /** @type {Map<TreeNode, HTMLElement>} */
  #buttons = new Map();
  #graph = new Graph(ply => this.viewer.go(this.#line[ply]));
  #explanation = html("div", { class: "explanation" });
  #players = html("div", { class: "summary" });
  element = html("div", { class: "review" }, [this.#graph.element, this.#explanation, this.#players]);

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /** @param {Review} review That of the viewer's game. */
  load({ scores, marks, players }) {
    const { tree, moves } = this.viewer;
    const line = this.#line = tree.mainLine;
    this.#scores = scores;
    this.#remarks = marks.map(({ ply, mark, better, refutation }) =>
      ({ node: line[ply], mark, better: sideLine(line[ply - 1], better), refutation: sideLine(line[ply], refutation) }));
    moves.marks = new Map(this.#remarks.map(({ node, mark }) => [node, mark]));
    moves.notes = new Map(line.map((node, ply) => [node, scores[ply].text]));
    moves.draw(tree);
    this.#graph.draw(scores.map(({ chances }) => chances), marks);
    const name = (/** @type {Colour} */ colour) => known(tree.tag(colour)) || capitalised(colour);
    this.#players.replaceChildren(table(["Player", ...SUMMARY_HEADINGS],
      players.map(({ accuracy, marks }, side) => [name(COLOURS[tree.game][side]), percentage(accuracy), ...marks])));
    this.#explain(undefined);
  }

  /** @param {1 | -1} direction Past the last mark it goes round to the first. */
  goToMark(direction) {
    const ply = (this.#explained?.node ?? this.viewer.node).ply;
    const remarks = direction > 0 ? this.#remarks : this.#remarks.toReversed();
    this.viewer.go((remarks.find(({ node }) => direction * (node.ply - ply) > 0) ?? remarks[0])?.node);
  }

  /** Follows the viewer to its node. */
  update() {
    const { node, board } = this.viewer;
    const remark = this.#remarks.find(it => [it.node, ...it.better, ...it.refutation].includes(node));
    if (remark !== this.#explained) this.#explain(remark);
    for (const [own, shown] of this.#buttons) shown.ariaCurrent = own === node ? "true" : null;
    const ply = Math.min((remark?.node ?? node).ply, this.#scores.length - 1);
    this.#graph.select(ply);
    this.viewer.showScore(this.#scores[remark?.better.includes(node) ? ply - 1 : ply]);
    if (remark?.node !== node) return;
    board.showArrows([
      { path: remark.better[0]?.path ?? [], kind: "best" },
      { path: remark.refutation[0]?.path ?? [], kind: "bad" },
    ]);
  }

  /** @param {Remark | undefined} remark */
  #explain(remark) {
    this.#explained = remark;
    this.#buttons.clear();
    if (!remark) {
      const advice = this.#remarks.length ? "Choose a marked move to see what was better." : "No move was marked.";
      return this.#explanation.replaceChildren(html("p", { class: "note" }, [advice]));
    }
    const { node, mark, better, refutation } = remark;
    const change = [node.ply - 1, node.ply].map(ply => this.#scores[ply].text).join(" → ");
    this.#explanation.replaceChildren(
      html("p", {}, [html("b", { class: mark }, [capitalised(mark) + ": "]), this.#move(node, true), ` (${change})`]),
      ...this.#row("Better", better), ...this.#row("Refutation", refutation));
  }

  /** @type {(title: string, line: TreeNode[]) => HTMLElement[]} */
  #row(title, line) {
    const moves = line.map((node, index) => this.#move(node, index === 0));
    return line.length ? [html("p", { role: "group", "aria-label": title }, [html("b", {}, [title + ": "]), ...moves])] : [];
  }

  /** @type {(node: TreeNode, isFirst: boolean) => HTMLElement} */
  #move(node, isFirst) {
    const attributes = { class: "move", tabindex: isFirst ? 0 : -1 };
    const move = button([this.viewer.tree.label(node, isFirst)], () => this.viewer.go(node), attributes);
    this.#buttons.set(node, move);
    return move;
  }
}

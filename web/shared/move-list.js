// A game's moves: the main line in two columns, with comments and variations between its rows.

import { button, html } from "./dom.js";
import { resultText } from "./games.js";
import { lineFrom } from "./tree.js";
/** @import { GameTree } from "./tree.js" */

/** @type {Record<number, string>} */
const GLYPHS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: " □", 10: " =", 13: " ∞",
  14: " +=", 15: " =+", 16: " ±", 17: " ∓", 18: " +−", 19: " −+",
};
/** @type {Record<Mark, string>} */
export const MARK_SYMBOLS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
/** A command such as `[%clk 0:05:00]` is for programs. */
export const COMMAND = /\[%[^\]]*\]/g;

/** @param {string[]} comments */
export const prose = comments => comments.join(" ").replace(COMMAND, "").trim();

export class MoveList {
  element = html("div", { class: "moves", role: "group", "aria-label": "Moves", tabindex: 0 });
  /** @type {Map<TreeNode, Mark>} */
  marks = new Map();
  /** @type {Map<TreeNode, string>} Shown small beside a move of the main line. */
  notes = new Map();
  /** @type {Map<TreeNode, HTMLElement>} */
  #buttons = new Map();

  /** @param {(node: TreeNode) => void} onChoice */
  constructor(onChoice) {
    this.onChoice = onChoice;
    new ResizeObserver(() => this.#reveal(this.element.querySelector("[aria-current]"))).observe(this.element);
  }

  /** @param {GameTree} tree */
  draw(tree) {
    this.#buttons.clear();
    const rows = document.createDocumentFragment();
    let startsRow = true;
    for (const node of tree.mainLine) {
      const { number, isSecond } = tree.numberOf(node.ply);
      if (node.parent) {
        if (startsRow || !isSecond) rows.append(html("span", { class: "number" }, [String(number)]));
        if (startsRow && isSecond) rows.append(html("span", { class: "gap" }, ["…"]));
        rows.append(this.#move(node, node.name));
      }
      const aside = [...this.#comment([...node.before, ...node.comments]), ...this.#variations(tree, node)];
      if (aside.length) rows.append(html("div", { class: "aside" }, aside));
      startsRow = !node.parent || aside.length > 0;
    }
    if (tree.heading.result) rows.append(html("div", { class: "result" }, [resultText(tree.heading.result)]));
    this.element.replaceChildren(rows);
  }

  /** @param {TreeNode} node */
  select(node) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const chosen = this.#buttons.get(node);
    chosen?.setAttribute("aria-current", "true");
    if (node.parent) this.#reveal(chosen);
    else this.element.scrollTop = 0;
  }

  /** @param {Element | null | undefined} move `scrollIntoView` would take the board off a small screen. */
  #reveal(move) {
    if (!(move instanceof HTMLElement)) return;
    const { scrollTop, clientHeight } = this.element;
    const isInView = move.offsetTop >= scrollTop && move.offsetTop + 2 * move.offsetHeight <= scrollTop + clientHeight;
    if (!isInView) this.element.scrollTop = move.offsetTop - (clientHeight - move.offsetHeight) / 2;
  }

  /** @type {(node: TreeNode, label: string) => HTMLElement} */
  #move(node, label) {
    const [mark, note] = [this.marks.get(node), this.notes.get(node)];
    const glyphs = mark ? MARK_SYMBOLS[mark] : node.glyphs.map(glyph => GLYPHS[glyph] ?? ` $${glyph}`).join("");
    const children = [label + glyphs, ...note ? [html("small", {}, [note])] : []];
    const move = button(children, () => this.onChoice(node), { class: `move ${mark ?? ""}`, tabindex: -1 });
    this.#buttons.set(node, move);
    return move;
  }

  /** @param {string[]} comments */
  #comment(comments) {
    return prose(comments) ? [html("span", { class: "comment" }, [prose(comments)])] : [];
  }

  /** @type {(tree: GameTree, node: TreeNode) => HTMLElement[]} The alternatives to a move. */
  #variations(tree, node) {
    const [main, ...others] = node.parent?.children ?? [];
    if (main !== node) return [];
    return others.map(first => html("div", { class: "variation" }, lineFrom(first).flatMap(next => [
      ...this.#comment(next.before), this.#move(next, tree.label(next, next === first)),
      ...this.#comment(next.comments), ...this.#variations(tree, next),
    ])));
  }
}

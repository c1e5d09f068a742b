// A report's games: a menu of them over the board. The address ends in #GAME.PLY, and follows the position.

import { element, html, onKeys } from "../shared/dom.js";
import { COLOURS, known, opposite, resultText } from "../shared/games.js";
import { GameTree, extend } from "../shared/tree.js";
import { Viewer } from "../shared/viewer.js";

export const reportViewer = new Viewer();

/** @type {(position: Position, changes: Change[]) => (Step & { comments: string[] })[]} */
export const expand = (position, changes) => changes.map(([name, path, changed, check, comment]) => {
  const cells = [...position.cells];
  for (const change of changed.match(/.../g) ?? []) cells[Number(change.slice(0, 2))] = change[2];
  position = { cells: cells.join(""), turn: opposite(position.turn), check };
  return { move: name, name, path, position, comments: [comment] };
});

/** @param {Replay} replay */
function treeOf({ game, start, tags, number, result, comment, plies }) {
  const tree = GameTree.at(game, start, { tags, number, result });
  tree.root.comments = [comment];
  expand(start, plies).reduce(extend, tree.root);
  return tree;
}

/** @type {(replay: Replay, index: number) => string} */
function titleOf({ game, tags, result }, index) {
  const tag = (/** @type {string} */ name) => known(tags.find(([own]) => own.toLowerCase() === name)?.[1] ?? "");
  const players = COLOURS[game].map(colour => tag(colour) || "?").join(" – ");
  return [`${index + 1}. ${players}`, resultText(result), tag("event"), tag("date")].filter(Boolean).join(" · ");
}

/**
 * Fills the element `games`.
 * @param {Replay[]} replays
 * @param {HTMLElement[]} panel What stands over the moves.
 * @param {{ onLoad: (index: number) => void, onStep: (viewer: Viewer) => void }} listener
 */
export function browseGames(replays, panel, { onLoad, onStep }) {
  const viewer = reportViewer;
  const options = replays.map((replay, index) => html("option", {}, [titleOf(replay, index)]));
  const menu = /** @type {HTMLSelectElement} */ (html("select", { id: "list", "aria-label": "Game" }, options));
  const keys = html("p", { class: "note" }, ["Step with ← and →, and change game with ↑ and ↓ while the board is in view."]);
  const side = html("div", { class: "side" }, [viewer.navigation, ...panel, viewer.moves.element]);
  element("games").append(menu, html("div", { class: "viewer" }, [viewer.table, side]), keys);

  /** @type {(index: number, ply?: number) => void} */
  function choose(index, ply = 0) {
    menu.selectedIndex = Math.max(0, Math.min(index, replays.length - 1));
    const tree = treeOf(replays[menu.selectedIndex]);
    viewer.onChange = () => {};
    viewer.load(tree, tree.root, tree.game === viewer.tree.game ? undefined : COLOURS[tree.game][0]);
    onLoad(menu.selectedIndex);
    viewer.onChange = follow;
    viewer.go(tree.mainLine[ply] ?? tree.end);
  }

  /** A line off the game has the address of the position that it leaves from. */
  function follow() {
    let { node } = viewer;
    const line = viewer.tree.mainLine;
    while (line[node.ply] !== node && node.parent) node = node.parent;
    history.replaceState(null, "", `#${menu.selectedIndex + 1}.${node.ply}`);
    onStep(viewer);
  }

  function obeyAddress() {
    const [game, ply] = location.hash.slice(1).split(".").map(text => parseInt(text) || 0);
    choose(game - 1, ply);
  }

  /** @param {number} step Elsewhere on a long page, the key scrolls it. */
  function changeGame(step) {
    const { top, bottom } = viewer.board.element.getBoundingClientRect();
    if (top >= 0 && bottom <= innerHeight) choose(menu.selectedIndex + step);
    else scrollBy(0, 40 * step);
  }

  menu.onchange = () => choose(menu.selectedIndex);
  onKeys({ ArrowUp: () => changeGame(-1), ArrowDown: () => changeGame(1) });
  addEventListener("hashchange", obeyAddress);
  if (location.hash) menu.scrollIntoView();
  obeyAddress();
}

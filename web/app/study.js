// The game that Analyse and Review share: one for chess and one for checkers.

import { COLOURS } from "../shared/games.js";
import { GameTree } from "../shared/tree.js";
import { Latest, ask } from "./engine.js";
import { keep } from "./library.js";
import { viewer } from "./stage.js";
import { newId } from "./storage.js";
import { saveWorkspace, workspace } from "./workspace.js";
/** @import { Study } from "./workspace.js" */

const opening = new Latest();

export const study = () => workspace.study[workspace.game];

/** @type {(game: Game, tree: Tree, id?: string, near?: Colour) => Study} */
const newStudy = (game, tree, id = newId(), near = COLOURS[game][0]) => ({ id, tree, moves: [], near });

/**
 * @param {{ game: Game, text: string }} entry
 * @param {string} [id] Under which it joins "My games" once it is edited.
 */
export async function openStudy({ game, text }, id, near = workspace.study[game]?.near) {
  const tree = await ask(game, "read", { text }, { signal: opening.start() });
  workspace.study[game] = newStudy(game, tree, id, near);
}

/** @type {(game: Game, start: Start, near?: Colour) => Promise<void>} */
export const openPosition = (game, { fen, chess960 }, near) =>
  openStudy({ game, text: `[FEN "${fen}"]\n${chess960 ? '[Variant "Chess960"]' : ""}\n*` }, undefined, near);

/** @param {AbortSignal} signal */
export async function showStudy(signal) {
  const { game } = workspace;
  if (!study()) {
    // A game of the user's may be on its way, and a blank one must neither call it off nor replace it.
    const blank = await ask(game, "read", { text: "" }, { signal });
    workspace.study[game] ??= newStudy(game, blank);
  }
  signal.throwIfAborted();
  const kept = /** @type {Study} */ (study());
  const tree = new GameTree(game, kept.tree);
  const node = kept.moves.reduce((node, move) => node.children.find(child => child.move === move) ?? node, tree.root);
  viewer.load(tree, node, kept.near);
}

export function saveCursor() {
  Object.assign(study() ?? {}, { moves: viewer.tree.place(viewer.node).moves, near: viewer.board.near });
  saveWorkspace();
}

/** The game on show, as PGN or PDN. */
export const writeStudy = () => ask(viewer.tree.game, "write", { tree: viewer.tree.flattened() });

/** The workspace has an edit at once, and "My games" when the engine has written it out. */
export async function saveEdit() {
  const kept = study();
  if (!kept) return;
  const tree = kept.tree = viewer.tree.flattened();
  saveWorkspace();
  const entry = await ask(viewer.tree.game, "write", { tree });
  if (kept.tree === tree) await keep(kept.id, entry);
}

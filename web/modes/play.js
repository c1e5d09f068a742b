// Play: a game against the engine or a second person.

import { control, element } from "../shared/dom.js";
import { COLOURS, capitalised, opposite, resultText } from "../shared/games.js";
import { prose } from "../shared/move-list.js";
import { GameTree, extend } from "../shared/tree.js";
import { Latest, ask, isConnected } from "../app/engine.js";
import { forget, keep, library } from "../app/library.js";
import { confirmed, tell } from "../app/messages.js";
import { modes, offerMoves, showMode, viewer, withdrawMoves } from "../app/stage.js";
import { newId } from "../app/storage.js";
import { openStudy } from "../app/study.js";
import { saveWorkspace, workspace } from "../app/workspace.js";
import { Clocks } from "./clocks.js";
import { askTerms, firstTerms } from "./new-game.js";

const acting = new Latest();
const clocks = new Clocks(viewer, tick);
/** @type {PlayState | null} None while a game is being loaded. */
let state = null;
/** The page has shown a move that the engine has not yet recorded. */
let isMoving = false;

const kept = () => workspace.play[workspace.game];
const isOver = () => Boolean(state?.entry.result);
const isEnginesTurn = () => state?.engine === viewer.tree.end.position.turn;
const mayMove = () => state !== null && !isOver() && !isEnginesTurn() && !isMoving;

/** @param {PlayAction} action */
async function act(action) {
  const game = kept();
  if (!game || game.end) return;
  const signal = acting.start();
  const spent = state ? clocks.spent : game.spent;
  show(await ask(workspace.game, "play", { text: game.text, spent, action }, { signal }));
}

/** @type {(news: PlayState, id?: string) => void} */
function show(news, id = kept()?.id ?? "") {
  const { game, text, result } = news.entry;
  const isFirst = !state;
  [state, isMoving] = [news, false];
  const tree = new GameTree(game, news.tree);
  if (text !== kept()?.text && (tree.end.ply > 0 || result)) keep(id, news.entry, !result);
  else if (tree.end.ply === 0 && !result && library.entries.has(id)) forget(id);
  workspace.play[game] = { id, text, spent: 0, end: result ? news : undefined };
  saveWorkspace();
  clocks.set(game, news.clocks, result ? null : tree.end.position.turn);
  viewer.load(tree, tree.end, !isFirst ? undefined : news.engine ? opposite(news.engine) : COLOURS[game][0]);
  if (news.hint) viewer.board.showArrows([{ path: news.hint.path, kind: "best" }]);
  element("play-status").textContent = status(news);
  if (!result && isEnginesTurn()) moveForEngine();
}

/** It fails where a network cannot be downloaded. */
const moveForEngine = () => act("engineMove").catch(error => {
  if (error.name !== "AbortError" && isConnected) element("play-status").textContent = "diarch cannot move. Press Play to try again.";
  throw error;
});

/** @param {PlayState} news */
function status({ entry, engine, hint, declined }) {
  const { end } = viewer.tree;
  if (entry.result) return `${prose(end.comments.slice(-1))}: ${resultText(entry.result)}`;
  if (hint) return `Try ${hint.name}.`;
  if (declined) return "diarch declines the draw. Your move.";
  if (isEnginesTurn()) return "diarch is thinking…";
  return engine ? "Your move." : `${capitalised(end.position.turn)} to move.`;
}

/** Keeps the time that has been spent, and has the engine call a flag that is down. */
function tick() {
  const game = kept();
  if (!isConnected) return clocks.pause();
  if (!game || !mayMove()) return;
  game.spent = clocks.spent;
  saveWorkspace();
  if (clocks.hasFallen) act("wait");
}

/** @param {Questions["newGame"][0]} terms */
async function begin(terms) {
  const news = await ask(workspace.game, "newGame", terms);
  if (workspace.mode !== "play" || workspace.game !== news.entry.game) return;
  acting.stop();
  state = null;
  show(news, newId());
}

/** @param {Start | null} position One that the game may start from. */
export async function newGame(position) {
  const terms = await askTerms(workspace.game, position);
  if (!terms) return;
  tell("");
  if (workspace.mode !== "play") await showMode("play");
  await begin(terms);
}

modes.play = {
  async enter(signal) {
    state = null;
    signal.onabort = () => {
      acting.stop();
      clocks.hide();
    };
    const game = kept();
    if (game?.end) show(game.end);
    else await (game ? act("wait") : begin(firstTerms()));
  },

  update() {
    clocks.draw();
    for (const id of ["hint", "undo", "draw", "resign"]) element(id).hidden = isOver();
    for (const id of ["hint", "draw"]) control(id).disabled = !mayMove();
    element("to-review").hidden = !isOver();
    if (mayMove() && viewer.node === viewer.tree.end) offerMoves();
  },

  async play(step) {
    isMoving = true;
    withdrawMoves();
    viewer.load(viewer.tree, extend(viewer.node, step));
    await act({ move: step.move });
  },
};

element("new-game").onclick = () => newGame(null);
element("hint").onclick = () => act("hint");
element("undo").onclick = () => act("undo").catch(error => {
  if (error.name !== "AbortError" && isEnginesTurn()) moveForEngine();
  throw error;
});
element("resign").onclick = async () => await confirmed("Resign this game?") && act("resign");

element("draw").onclick = async () => {
  const other = opposite(viewer.tree.end.position.turn);
  if (state?.engine || await confirmed(`Does ${viewer.tree.tag(other)} accept a draw?`)) await act("offerDraw");
};

element("to-review").onclick = async () => {
  if (state) await openStudy(library.entries.get(kept()?.id ?? "") ?? state.entry, kept()?.id, viewer.board.near);
  await showMode("review");
  element("review-game").click();
};

// The board that all the modes share, and which of them has it.

import { control, element, onKeys } from "../shared/dom.js";
import { Viewer } from "../shared/viewer.js";
import { Latest, ask, isConnected } from "./engine.js";
import { Refusal, tell } from "./messages.js";
import { MoveInput } from "./move-input.js";
import { saveWorkspace, workspace } from "./workspace.js";
/** @import { ModeName } from "./workspace.js" */

/**
 * @typedef {object} Mode
 * @property {(signal: AbortSignal) => Promise<void>} enter The signal says when the mode is left.
 * @property {() => void} update The viewer shows another node.
 * @property {(step: Step) => unknown} [play] The user has made a move.
 * @property {(text: string) => void} [type] Takes what is typed, in place of a move.
 */

/** @type {Partial<Record<ModeName, Mode>>} */
export const modes = {};
export const viewer = new Viewer();
export const input = new MoveInput(viewer.board, play);

const [visit, legalMoves] = [new Latest(), new Latest()];
/** @type {Promise<Moves | null>} A typed move waits for this, which is set while the user may move. */
let offered = Promise.resolve(null);

/**
 * @param {ModeName} name
 * @param {Game} game
 */
export async function showMode(name, game = workspace.game) {
  const signal = visit.start();
  Object.assign(workspace, { mode: name, game });
  saveWorkspace();
  for (const part of document.querySelectorAll("body *:is([data-modes], [data-to-mode], [data-to-game])")) {
    const { modes, toMode, toGame } = /** @type {HTMLElement} */ (part).dataset;
    if (modes) part.toggleAttribute("hidden", !modes.split(" ").includes(name));
    else part.ariaPressed = String(toMode === (name === "setUp" ? "analyse" : name) || toGame === game);
  }
  control("typed").placeholder = name === "setUp" ? "Type a square" : "Type a move";
  input.onCell = null;
  withdrawMoves();
  viewer.showScore(null);
  await modes[name]?.enter(signal);
  dispatchEvent(new Event("modechange"));
}

/** Lets the user move in the position on show. */
export function offerMoves() {
  const { tree, node } = viewer;
  const asked = ask(tree.game, "moves", { place: tree.place(node) }, { signal: legalMoves.start() }).then(moves => {
    input.offer(node.position.cells, moves.steps);
    return moves;
  });
  return offered = asked;
}

export function withdrawMoves() {
  legalMoves.stop();
  offered = Promise.resolve(null);
  input.offer(viewer.node.position.cells, []);
}

/** @param {Step} step */
function play(step) {
  if (isConnected) tell("");
  modes[workspace.mode]?.play?.(step);
}

/** @param {string} text */
async function type(text) {
  const mode = modes[workspace.mode];
  if (mode?.type) return mode.type(text);
  const { tree, node } = viewer;
  const moves = await offered;
  if (!moves) throw new Refusal("No move can be made here now.");
  const step = moves.steps.find(({ name }) => name === text) ?? await ask(tree.game, "parse", { place: tree.place(node), text });
  if (node === viewer.node) play(step);
}

element("table").append(viewer.table);
element("steps").append(viewer.navigation);
element("move-list").append(viewer.moves.element);

viewer.onChange = () => {
  withdrawMoves();
  modes[workspace.mode]?.update();
};

element("typing").onsubmit = event => {
  event.preventDefault();
  const text = control("typed").value.trim();
  control("typed").value = "";
  if (text) type(text);
};

onKeys({
  "/": () => element("typed").focus(),
  ArrowUp: () => viewer.switchVariation(-1),
  ArrowDown: () => viewer.switchVariation(1),
});

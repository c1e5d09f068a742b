// Setting up a position, piece by piece.

import { button, control, element } from "../shared/dom.js";
import { cellName, pieceName } from "../shared/games.js";
import { pieceIcon } from "../shared/pieces.js";
import { GameTree } from "../shared/tree.js";
import { ask } from "../app/engine.js";
import { Refusal, tell } from "../app/messages.js";
import { input, modes, showMode, viewer } from "../app/stage.js";
import { openPosition } from "../app/study.js";
import { workspace } from "../app/workspace.js";

const LETTERS = { chess: "KQRBNPkqrbnp", checkers: "wWbB" };

let chosenLetter = "";

const turn = () => /** @type {Colour} */ (control("set-up-turn").value);

/** @param {string} cells */
const showCells = cells => viewer.load(GameTree.at(workspace.game, { cells, turn: turn(), check: null }));

/** @param {number} cell */
function putDown(cell) {
  if (!cellName(workspace.game, cell)) return;
  const cells = [...viewer.node.position.cells];
  showCells(cells.with(cell, cells[cell] === chosenLetter ? "." : chosenLetter).join(""));
}

/** @param {string} letter */
function chooseLetter(letter) {
  chosenLetter = letter;
  [...element("palette").children].forEach((choice, index) =>
    choice.ariaPressed = String(LETTERS[workspace.game][index] === letter));
}

/** @param {Position} position */
function showPosition(position) {
  control("set-up-turn").value = position.turn;
  showCells(position.cells);
}

/** @param {AbortSignal} [signal] */
const usualStart = async signal => (await ask(workspace.game, "read", { text: "" }, { signal })).nodes[0].position;

modes.setUp = {
  async enter(signal) {
    const { game } = workspace;
    element("palette").replaceChildren(...[...LETTERS[game]].map(letter =>
      button([pieceIcon(game, letter)], () => chooseLetter(letter), { "aria-label": pieceName(game, letter) })));
    chooseLetter(LETTERS[game][0]);
    element("castling").hidden = game !== "chess";
    input.onCell = putDown;
    showPosition(viewer.tree.game === game ? viewer.node.position : await usualStart(signal));
  },

  update() {},

  type(text) {
    const names = Array.from({ length: 64 }, (_, cell) => cellName(workspace.game, cell));
    const words = text.toLowerCase().split(/[\s,]+/).filter(Boolean);
    const wrong = words.find(word => !names.includes(word));
    if (wrong) throw new Refusal(`'${wrong}' is not a square.`);
    for (const word of words) putDown(names.indexOf(word));
  },
};

element("set-up-turn").onchange = () => showCells(viewer.node.position.cells);
element("set-up-clear").onclick = () => showCells(".".repeat(64));
element("set-up-start").onclick = async () => showPosition(await usualStart());
element("set-up-cancel").onclick = () => showMode("analyse");

element("set-up-done").onclick = async () => {
  const { game } = workspace;
  const castling = [...element("castling").querySelectorAll("input")].map(box => box.checked ? box.value : "").join("");
  const start = await ask(game, "setUp", { cells: viewer.node.position.cells, whiteToMove: turn() === "white", castling });
  tell("");
  await openPosition(game, start, viewer.board.near);
  await showMode("analyse");
};

// Practise: the user finds the moves, and the engine judges them and defends.

import { control, element, html } from "../shared/dom.js";
import { capitalised } from "../shared/games.js";
import { GameTree, extend, sideLine } from "../shared/tree.js";
import { Latest, ask } from "../app/engine.js";
import { modes, offerMoves, showMode, viewer } from "../app/stage.js";
import { newId } from "../app/storage.js";
import { saveWorkspace, workspace } from "../app/workspace.js";
import { choosePuzzle, drawPuzzles, keyOf, nextPuzzle, ownPuzzles, puzzleFile, recordAttempt } from "./puzzle-list.js";

/** How long a move stays before it is answered or taken back. */
const [REPLY_MILLISECONDS, WRONG_MILLISECONDS] = [350, 1200];

const judging = new Latest();
/** @type {Exercise | null} */
let exercise = null;
/** @type {TreeNode | null} Where the user is to move. None while the engine is judging, and at the end. */
let turn = null;
/** No puzzle is on show, so one may be as soon as the file has come far enough. */
let isWaiting = false;

const attempt = () => /** @type {NonNullable<typeof workspace.puzzle>} */ (workspace.puzzle);

/** @type {(text: string, kind?: string) => void} */
const say = (text, kind = "") => element("task").replaceChildren(html("span", { class: kind }, [text]));

/** @type {(milliseconds: number, signal: AbortSignal) => Promise<void>} */
async function pause(milliseconds, signal) {
  await new Promise(resolve => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** @type {(place: Place, game: Game, signal: AbortSignal) => Promise<GameTree>} From one move before. */
async function leadIn({ start, moves }, game, signal) {
  const place = { start, moves: moves.slice(0, -1) };
  const { position, steps } = await ask(game, "moves", { place }, { signal });
  const fen = position.fen ?? "";
  const tree = GameTree.at(game, position, { start: { ...start, fen }, number: Number(fen.split(" ")[5] ?? 1) });
  const text = moves.at(-1);
  if (text) extend(tree.root, steps.find(({ move }) => move === text) ?? await ask(game, "parse", { place, text }, { signal }));
  return tree;
}

async function showPuzzle() {
  const signal = judging.start();
  const resumed = ownPuzzles().find(it => keyOf(it) === workspace.puzzle?.key);
  exercise = resumed ?? (workspace.puzzle && puzzleFile.isLoading ? null : nextPuzzle(null));
  [turn, isWaiting] = [null, !exercise];
  element("puzzle-name").textContent = exercise?.id ?? "";
  if (!exercise) return showNoPuzzle(signal);
  if (!resumed) workspace.puzzle = { key: keyOf(exercise), played: [], hasMissed: false };
  saveWorkspace();
  drawPuzzles();
  const tree = await leadIn(exercise.place, exercise.game, signal);
  turn = attempt().played.reduce(extend, tree.end);
  viewer.load(tree, turn, turn.position.turn);
  const task = exercise.mate ? `win in ${exercise.mate}` : exercise.win ? "find the win" : "find the best move";
  say(`${capitalised(turn.position.turn)} to move: ${task}.`);
}

/** @param {AbortSignal} signal */
async function showNoPuzzle(signal) {
  drawPuzzles();
  say(ownPuzzles().length ? "All are solved. Choose one from the list to try it again." :
    `No ${workspace.game} puzzles are open. Open a file of them, or review some games and practise the mistakes.`);
  viewer.load(new GameTree(workspace.game, await ask(workspace.game, "read", { text: "" }, { signal })));
}

/** @type {(move: string | null, signal: AbortSignal) => Promise<Questions["practise"][1]>} */
const judge = (move, signal) => ask(workspace.game, "practise", {
  exercise: /** @type {Exercise} */ (exercise), played: attempt().played.map(step => step.move), attempt: move,
}, { signal });

function miss() {
  attempt().hasMissed = true;
  saveWorkspace();
  if (exercise) recordAttempt(exercise, false);
}

/** The next visit to this puzzle starts it afresh. */
function finish() {
  attempt().played = [];
  saveWorkspace();
}

/** @type {(node: TreeNode, refutation: Step[], signal: AbortSignal) => Promise<void>} */
async function takeBack(node, [reply], signal) {
  miss();
  say(`${node.name} is not it${reply ? `: ${reply.name} answers it` : ""}. Try again.`, "blunder");
  viewer.board.showBadge(node.path[node.path.length - 1], "blunder", "×");
  viewer.board.showArrows([{ path: reply?.path ?? [], kind: "bad" }]);
  await pause(WRONG_MILLISECONDS, signal);
  viewer.go(turn = node.parent);
}

modes.practise = {
  enter(signal) {
    signal.onabort = () => judging.stop();
    return showPuzzle();
  },

  update() {
    control("show-answer").disabled = !turn;
    control("to-analysis").disabled = control("next-puzzle").disabled = !exercise;
    if (viewer.node === turn) offerMoves();
  },

  async play(step) {
    const [signal, from] = [judging.start(), viewer.node];
    const [tried] = sideLine(from, [step]);
    turn = null;
    viewer.go(tried);
    say("Checking…");
    const { verdict, steps } = await judge(step.move, signal);
    if (verdict === "wrong") return takeBack(tried, steps, signal);
    const node = extend(from, step);
    viewer.load(viewer.tree, node);
    viewer.board.showBadge(step.path[step.path.length - 1], "good", "!");
    if (verdict === "solved") {
      say(attempt().hasMissed ? "That is it. This one will come back." : "Solved.", "good");
      if (exercise) recordAttempt(exercise, !attempt().hasMissed);
      return finish();
    }
    attempt().played.push(step, steps[0]);
    saveWorkspace();
    await pause(REPLY_MILLISECONDS, signal);
    viewer.load(viewer.tree, turn = extend(node, steps[0]));
    say("Right. Go on.", "good");
  },
};

puzzleFile.onChange = () => {
  if (workspace.mode !== "practise") return;
  if (isWaiting || exercise && !puzzleFile.items.includes(exercise)) showPuzzle();
  else drawPuzzles();
};

element("show-answer").onclick = async () => {
  const from = turn;
  if (!from) return;
  turn = null;
  viewer.go(from);
  miss();
  const { steps } = await judge(null, judging.start());
  steps.reduce(extend, from);
  viewer.load(viewer.tree, from);
  viewer.board.showArrows([{ path: steps[0].path, kind: "best" }]);
  say(`The answer is ${steps[0].name}.`);
  finish();
};

element("next-puzzle").onclick = () => {
  const next = nextPuzzle(exercise);
  workspace.puzzle = null;
  return next ? choosePuzzle(next) : showPuzzle();
};

element("to-analysis").onclick = () => {
  const { tree, node, board } = viewer;
  workspace.study[tree.game] = { id: newId(), tree: tree.flattened(), moves: tree.place(node).moves, near: board.near };
  return showMode("analyse");
};

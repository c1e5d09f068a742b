// Analyse: a tree of variations with comments, beside the engine's lines and the verdicts of the tables.

import { button, control, element, html, onKeys } from "../shared/dom.js";
import { COMMAND, prose } from "../shared/move-list.js";
import { extend, lineFrom, pathTo } from "../shared/tree.js";
import { Latest, ask } from "../app/engine.js";
import { download } from "../app/library.js";
import { confirmed } from "../app/messages.js";
import { modes, offerMoves, showMode, viewer } from "../app/stage.js";
import { saveCursor, saveEdit, showStudy, writeStudy } from "../app/study.js";
import { workspace } from "../app/workspace.js";
import { LiveLines } from "./live-lines.js";
import { newGame } from "./play.js";

const PROOF_MILLISECONDS = 10_000;
/** From `!` to `?!`. A move has one of these at most. */
const isMoveGlyph = (/** @type {number} */ glyph) => glyph >= 1 && glyph <= 6;

const live = new LiveLines(viewer, playLine);
const proving = new Latest();

/** @param {Step[]} steps They join the tree. `shown` counts those that are played on the board. */
export function playLine(steps, shown = steps.length) {
  let isNew = false, node = viewer.node;
  const nodes = steps.map(step => {
    isNew ||= !node.children.some(({ move }) => move === step.move);
    return node = extend(node, step);
  });
  if (isNew) finishEdit(nodes[shown - 1]);
  else viewer.go(nodes[shown - 1]);
}

/** @param {TreeNode} node The one to show once the tree has been changed. */
function finishEdit(node) {
  viewer.load(viewer.tree, node);
  saveEdit();
}

/** @param {Moves} moves */
function showVerdicts({ steps, notes, ending }) {
  element("finding").textContent = ending;
  element("verdicts").replaceChildren(...notes.flatMap(([move, note]) => steps.filter(step => step.move === move).map(step =>
    button([html("b", {}, [step.name]), " ", html("span", { class: note.split(/\W/)[0] }, [note])],
      () => playLine([step]), { class: "move" }))));
}

/** @param {boolean} mate */
async function prove(mate) {
  const { tree, node } = viewer;
  live.stop();
  element("finding").textContent = mate ? "Looking for a forced win…" : "Proving…";
  const question = { place: tree.place(node), mate, milliseconds: PROOF_MILLISECONDS };
  const { text, steps } = await ask(tree.game, "prove", question, { signal: proving.start() }).catch(error => {
    if (error.name !== "AbortError") element("finding").textContent = "";
    throw error;
  });
  const moves = steps.map(({ name }, index) =>
    button([tree.label({ name, ply: node.ply + index + 1 }, index === 0)], () => playLine(steps, index + 1), { class: "move" }));
  element("finding").replaceChildren(html("b", {}, [text + " "]), ...moves);
  if (steps.length) viewer.board.showArrows([{ path: steps[0].path, kind: "best" }]);
}

modes.analyse = {
  enter(signal) {
    signal.onabort = () => [live, proving].forEach(work => work.stop());
    return showStudy(signal);
  },

  update() {
    const { node } = viewer;
    proving.stop();
    live.start();
    offerMoves().then(showVerdicts);
    for (const id of ["finding", "verdicts"]) element(id).replaceChildren();
    control("comment").value = prose(node.comments);
    control("glyph").value = String(node.glyphs.find(isMoveGlyph) ?? 0);
    control("fen").value = node.position.fen ?? "";
    control("glyph").disabled = control("delete").disabled = !node.parent;
    control("promote").disabled = pathTo(node).every(each => each.parent?.children[0] === each);
    saveCursor();
  },

  play: step => playLine([step]),
};

element("comment").oninput = () => {
  const { node, tree, moves } = viewer;
  const commands = node.comments.join(" ").match(COMMAND) ?? [];
  node.comments = [commands.join(" "), control("comment").value.trim()].filter(Boolean);
  moves.draw(tree);
  moves.select(node);
  saveEdit();
};

element("glyph").onchange = () => {
  const { node } = viewer;
  node.glyphs = [Number(control("glyph").value), ...node.glyphs.filter(glyph => !isMoveGlyph(glyph))].filter(Boolean);
  finishEdit(node);
};

element("promote").onclick = () => {
  for (const node of pathTo(viewer.node)) node.parent?.children.sort((a, b) => Number(b === node) - Number(a === node));
  finishEdit(viewer.node);
};

element("delete").onclick = async () => {
  const { node, node: { parent }, tree } = viewer;
  const isSlight = lineFrom(node).length === 1 && !prose(node.comments);
  if (!parent || !isSlight && !await confirmed(`Delete ${tree.label(node)} and all that follows it?`)) return;
  parent.children = parent.children.filter(child => child !== node);
  finishEdit(parent);
};

element("find-mate").onclick = () => prove(true);
element("prove").onclick = () => prove(false);
element("set-up").onclick = () => showMode("setUp");
element("save").onclick = async () => download([await writeStudy()]);
element("play-from").onclick = () => newGame({ ...viewer.tree.heading.start, fen: viewer.node.position.fen ?? "" });
element("fen").onfocus = () => control("fen").select();
onKeys({ b: () => workspace.mode === "analyse" && live.playBest() });

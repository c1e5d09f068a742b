// Review: the marks of the game on show, and the work on a whole list.

import { control, counted, element, onKeys } from "../shared/dom.js";
import { ReviewPanel } from "../shared/review-panel.js";
import { Latest } from "../app/engine.js";
import { gameFile, listedGames, listeners } from "../app/game-list.js";
import { edited } from "../app/library.js";
import { modes, offerMoves, showMode, viewer } from "../app/stage.js";
import { saveCursor, showStudy, writeStudy } from "../app/study.js";
import { remember, workspace } from "../app/workspace.js";
import { playLine } from "./analyse.js";
import { showSummary } from "./player-summary.js";
import { Reviewer, reviews } from "./reviews.js";

const panel = new ReviewPanel(viewer);
const loading = new Latest();
const reviewer = new Reviewer(finished => {
  if (workspace.mode !== "review") return;
  if (finished && finished.key === entry?.key) loadReview();
  if (finished) showSummary(entry);
  showControls();
});
/** @type {Entry | null} The game on show. */
let entry = null;
let isReviewed = false;

async function loadReview() {
  const signal = loading.start();
  const review = entry && await reviews.get(entry.key);
  signal.throwIfAborted();
  isReviewed = Boolean(review);
  if (review) panel.load(review);
  showControls();
  viewer.go(viewer.node);
}

function statusText() {
  const { progress } = reviewer;
  if (progress?.games === 1) return "Reviewing the game…";
  if (progress) return `Reviewed ${progress.done} of ${counted(progress.games, "game")}…`;
  if (isReviewed) return "";
  return viewer.tree.end.parent ? "This game has no review yet." : "Open a game, or choose one from the list.";
}

function showControls() {
  const { progress } = reviewer;
  const text = statusText();
  if (element("review-status").textContent !== text) element("review-status").textContent = text;
  element("progress").setAttribute("value", String(progress?.share ?? 0));
  const shown = {
    "review-progress": text, "progress": progress, "review-stop": progress, "review-all": !progress,
    "review-game": !progress && !isReviewed, "previous-mistake": isReviewed, "next-mistake": isReviewed,
  };
  for (const [id, isShown] of Object.entries(shown)) element(id).hidden = !isShown;
  panel.element.hidden = !isReviewed;
  control("review-game").disabled = isReviewed || !entry || !viewer.tree.end.parent;
}

modes.review = {
  async enter(signal) {
    [entry, isReviewed] = [null, false];
    control("review-game").disabled = true;
    signal.onabort = () => loading.stop();
    await showStudy(signal);
    const written = await writeStudy();
    signal.throwIfAborted();
    entry = written;
    await loadReview();
  },

  update() {
    if (isReviewed) panel.update();
    saveCursor();
    offerMoves();
  },

  /** A move of the user's own is a question for the engine. A side line that led to it goes along. */
  async play(step) {
    const steps = [step];
    for (let node = viewer.node; node.parent; node = node.parent) steps.unshift(node);
    await showMode("analyse");
    viewer.node = viewer.tree.root;
    playLine(steps);
  },
};

/** @param {Entry[]} entries */
const review = entries => reviewer.review(entries, Number(control("review-time").value));

element("review-panel").append(panel.element);
remember(control("review-time"));
listeners.push(() => {
  control("review-all").disabled = gameFile.isLoading || !listedGames().length;
  if (workspace.mode === "review") showSummary(entry);
});
element("review-game").onclick = () => entry && review([entry]);
element("review-all").onclick = () => review(listedGames().map(edited));
element("review-stop").onclick = () => reviewer.stop();
element("previous-mistake").onclick = () => panel.goToMark(-1);
element("next-mistake").onclick = () => panel.goToMark(1);
onKeys({ n: () => workspace.mode === "review" && isReviewed && panel.goToMark(1) });

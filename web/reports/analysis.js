// The report of `diarch analyse`.

import { button, html, onKeys } from "../shared/dom.js";
import { ReviewPanel } from "../shared/review-panel.js";
import { browseGames, expand, reportViewer } from "./game-browser.js";

const reviewPanel = new ReviewPanel(reportViewer);

/** @param {number} index */
function loadReview(index) {
  const [{ review }, line] = [reviewedGames[index], reportViewer.tree.mainLine];
  const marks = review.marks.map(({ ply, mark, better, refutation }) =>
    ({ ply, mark, better: expand(line[ply - 1].position, better), refutation: expand(line[ply].position, refutation) }));
  reviewPanel.load({ ...review, marks });
}

if (reviewedGames.length) {
  const mistakes = html("div", { class: "mistakes" },
    [button(["Previous"], () => reviewPanel.goToMark(-1)), button(["Next mistake"], () => reviewPanel.goToMark(1))]);
  browseGames(reviewedGames.map(({ replay }) => replay), [mistakes, reviewPanel.element],
    { onLoad: loadReview, onStep: () => reviewPanel.update() });
  onKeys({ n: () => reviewPanel.goToMark(1) });
}

// The report of a match.

import { element, html, table } from "../shared/dom.js";
import { Graph } from "../shared/graph.js";
import { SERIES_COLOURS, chart } from "./chart.js";
import { browseGames, reportViewer } from "./game-browser.js";
/** @import { Children } from "../shared/dom.js" */
/** @import { Point } from "./chart.js" */

/** A match runner's comment starts with the mover's score and the depth: `+0.31/14` or `-M6/20`. */
const SCORE = /^([+-]?)(M?)([\d.]+)\/\d/;

const { results, endings, crosstable, history: progress, terms, steepness } = match;
const { players, sprt } = results;
const isDuel = players.length === 2;
/** @type {(value: Figure, digits: number) => string} */
const fixed = (value, digits) => value == null ? "–" : value.toFixed(digits);
/** @type {(value: Figure, margin: Figure) => string} */
const withMargin = (value, margin) => fixed(value, 1) + (margin == null ? "" : " ± " + fixed(margin, 1));
/** @type {(part: number, whole: number) => string} */
const share = (part, whole) => whole ? fixed(100 * part / whole, 1) + "%" : "–";
/** @param {Player} player */
const played = player => player.wins + player.draws + player.losses;

function showSummary() {
  const title = isDuel ? `${players[0].name} vs ${players[1].name}` : `Tournament of ${players.length}`;
  document.title = document.getElementsByTagName("h1")[0].textContent = title;
  const facts = [`${results.games} games`];
  if (isDuel && players[0].los != null) facts.push(`LOS ${share(players[0].los, 1)}`);
  if (isDuel && players[0].pentanomial) facts.push(`pairs by points, 0 to 2: ${players[0].pentanomial.join(", ")}`);
  if (sprt) facts.push(`LLR ${fixed(sprt.llr, 2)} (${fixed(sprt.lower, 2)}, ${fixed(sprt.upper, 2)}), ${sprt.accepted ? sprt.accepted + " accepted" : "undecided"}`);
  element("verdict").textContent = facts.join(" · ");

  /** @param {Player} player */
  const rating = player => player.elo ?? 1e6 * (player.wins - player.losses);
  element("players").append(table(
    ["Player", "Games", "Won", "Drawn", "Lost", "Score", "Elo", "Depth", "Nodes/s", "s/move"],
    (isDuel ? players : [...players].sort((a, b) => rating(b) - rating(a))).map(player => [
      player.name, played(player), player.wins, player.draws, player.losses,
      share(player.wins + player.draws / 2, played(player)), withMargin(player.elo, player.elo_margin),
      fixed(player.depth, 1), player.nps?.toLocaleString("en") ?? "–", fixed(player.seconds_per_move, 3),
    ])));
  element("endings").append(table(
    ["Ending", "Games", "Share"], endings.map(([name, count]) => [name, count, share(count, results.games)])));
  const clocks = new Set(matchGames.flatMap(({ tags }) => tags.flatMap(([name, value]) => name === "TimeControl" ? [value] : [])));
  clocks.delete("-");
  if (clocks.size) terms.unshift(["Clock", [...clocks].join(", ")]);
  element("terms").hidden = !terms.length;
  element("terms").append(html("dl", {}, terms.flatMap(([name, value]) => [html("dt", {}, [name]), html("dd", {}, [value])])));
  const names = crosstable.map((_, index) => players[index].name);
  /** @param {number[] | null} counts */
  const cell = counts => counts ? `+${counts[2]} =${counts[1]} −${counts[0]}` : "";
  element("crosstable").append(table(["", ...names], crosstable.map((row, index) => [names[index], ...row.map(cell)])));
}

function showCharts() {
  /** @type {(title: string, ...content: Children) => void} */
  const section = (title, ...content) => element("charts").append(html("section", {}, [html("h2", {}, [title]), ...content]));
  const charted = players.slice(0, isDuel ? 1 : progress[progress.length - 1].estimates.length);
  /** @type {Point[][]} */
  const series = charted.map((_, index) => progress.flatMap(({ games, estimates: { [index]: estimate } }) =>
    estimate?.elo == null ? [] : [[games, estimate.elo, isDuel ? estimate.elo_margin : null]]));
  const legend = charted.map(({ name }, index) =>
    html("span", {}, [html("span", { style: `color: ${SERIES_COLOURS[index]}`, "aria-hidden": "true" }, ["● "]), name]));
  section(isDuel ? "Elo, with its 95% interval" : "Elo, fitted to all the games", chart("Elo", series, []), html("div", { class: "legend" }, legend));
  if (sprt) section("LLR", chart("LLR", [progress.map(({ games, llr }) => [games, llr ?? 0])], [sprt.lower, sprt.upper]));
}

/** White's winning chances after each ply. A move without a score keeps those of the one before. */
function chancesOfGame() {
  const { game, mainLine } = reportViewer.tree;
  let chances = 0.5;
  return mainLine.map(({ comments, position }) => {
    const [, sign, mate, value] = comments[0]?.match(SCORE) ?? [];
    const hundredths = (mate ? Infinity : 100 * Number(value)) * ((sign === "-") === (position.turn === "white") ? 1 : -1);
    return chances = value ? 1 / (1 + Math.exp(-steepness[game] * hundredths)) : chances;
  });
}

/** A runner comments on every move, so the comments go beside the moves and the graph. */
function showGames() {
  element("shown").textContent = matchGames.length < results.games ? `The first ${matchGames.length} games are shown.` : "";
  const graph = new Graph(ply => reportViewer.go(reportViewer.tree.mainLine[ply]));
  const comment = html("p", { class: "explanation note" });
  /** @type {Map<TreeNode, string>} */
  let comments = new Map();
  /** @type {number[]} */
  let chances = [];
  browseGames(matchGames, [graph.element, comment], {
    onLoad() {
      const { tree, moves } = reportViewer;
      graph.draw(chances = chancesOfGame());
      comments = new Map(tree.mainLine.map(node => [node, node.comments.splice(0).join(" ")]));
      moves.notes = new Map([...comments].map(([node, text]) => [node, SCORE.test(text) ? text.split("/")[0] : ""]));
      moves.draw(tree);
    },
    onStep({ node }) {
      graph.select(node.ply);
      reportViewer.showScore({ text: "", chances: chances[node.ply] });
      comment.textContent = comments.get(node) ?? "";
    },
  });
}

showSummary();
showCharts();
if (matchGames.length) showGames();

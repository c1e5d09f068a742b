/** @typedef {number | null} Figure It is null until there are games enough. */
/** @typedef {{ elo: Figure, elo_margin: Figure, los: Figure }} Estimate */
/**
 * @typedef {Estimate & {
 *   name: string, wins: number, draws: number, losses: number, pentanomial: number[] | null,
 *   depth: Figure, nps: Figure, seconds_per_move: Figure,
 * }} Player
 */
/** @typedef {{ llr: number, lower: number, upper: number, accepted: string | null }} Sprt */
/**
 * A match, as mod.rs writes it.
 * @typedef {object} Match
 * @property {{ games: number, players: Player[], sprt: Sprt | null }} results
 * @property {[name: string, count: number][]} endings
 * @property {(number[] | null)[][]} crosstable Losses, draws and wins.
 * @property {{ games: number, estimates: Estimate[], llr: Figure }[]} history
 */

const { results, endings, crosstable, history: progress } = data;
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
  if (sprt) facts.push(`LLR ${fixed(sprt.llr, 2)}, ${sprt.accepted ? sprt.accepted + " accepted" : "undecided"}`);
  element("verdict").textContent = facts.join(" · ");

  /** @param {Player} player */
  const score = player => (player.wins + player.draws / 2) / (played(player) || 1);
  element("players").append(table(
    ["Player", "Games", "Won", "Drawn", "Lost", "Score", "Elo", "Depth", "Nodes/s", "s/move"],
    (isDuel ? players : [...players].sort((a, b) => score(b) - score(a))).map(player => [
      player.name, played(player), player.wins, player.draws, player.losses,
      share(player.wins + player.draws / 2, played(player)), withMargin(player.elo, player.elo_margin),
      fixed(player.depth, 1), player.nps?.toLocaleString("en") ?? "–", fixed(player.seconds_per_move, 3),
    ])));
  element("endings").append(table(
    ["Ending", "Games", "Share"], endings.map(([name, count]) => [name, count, share(count, results.games)])));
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
  const legend = charted.map(({ name }, index) => html("span", { style: `color: ${SERIES_COLOURS[index]}` }, ["● " + name]));
  section(isDuel ? "Elo, with its 95% interval" : "Elo against the field", chart(series, []), html("div", { class: "legend" }, legend));
  if (sprt) section("LLR", chart([progress.map(({ games, llr }) => [games, llr ?? 0])], [sprt.lower, sprt.upper]));
}

function showGames() {
  const which = games.length < results.games ? `The first ${games.length} games are shown. ` : "";
  element("shown").textContent = which + "Step with ← and →, and change game with ↑ and ↓.";
  const load = gameViewer(element("viewer"));
  gameList(games, (index, ply) => load(games[index], ply));
}

showSummary();
showCharts();
if (games.length) showGames();

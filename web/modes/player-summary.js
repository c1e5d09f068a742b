// One player's figures over all the reviewed games of the list, and the puzzles that their mistakes make.

import { control, element, html, table } from "../shared/dom.js";
import { COLOURS, capitalised, known } from "../shared/games.js";
import { SUMMARY_HEADINGS, percentage } from "../shared/review-panel.js";
import { GameTree } from "../shared/tree.js";
import { Latest, ask } from "../app/engine.js";
import { gameFile, listedGames } from "../app/game-list.js";
import { edited } from "../app/library.js";
import { Refusal } from "../app/messages.js";
import { remember, workspace } from "../app/workspace.js";
import { puzzleFile } from "./puzzle-list.js";
import { reviewedKeys, reviews } from "./reviews.js";

/** @typedef {{ entry: Entry, side: number, review: Review }} Appearance */

const summing = new Latest();
/** @type {Map<string, Appearance[]>} By player. */
let appearances = new Map();

/** @param {Appearance} appearance */
const nameOf = ({ entry, side }) => known(entry.players[side]) || capitalised(COLOURS[entry.game][side]);

/** @param {Entry | null} shown It counts even if it is not in the list. */
function gamesToSum(shown) {
  // Part of a file would give wrong figures, and may put another player first.
  if (gameFile.isLoading) return [];
  const listed = listedGames().map(edited);
  return shown && !listed.some(({ key }) => key === shown.key) ? [...listed, shown] : listed;
}

/** @param {Entry | null} shown The game on show. */
export async function showSummary(shown) {
  const signal = summing.start();
  const [entries, keys] = [gamesToSum(shown), await reviewedKeys()];
  signal.throwIfAborted();
  const found = await Promise.all(entries.filter(({ key }) => keys.has(key)).map(async entry => {
    const review = await reviews.get(entry.key);
    return review ? [0, 1].map(side => ({ entry, side, review })) : [];
  }));
  signal.throwIfAborted();
  appearances = new Map([...Map.groupBy(found.flat(), nameOf)].sort(([, a], [, b]) => b.length - a.length));
  element("player").replaceChildren(...[...appearances.keys()].map(value => html("option", { value }, [value])));
  const chosenName = String(workspace.settings.player ?? "");
  if (appearances.has(chosenName)) control("player").value = chosenName;
  showFigures();
}

function showFigures() {
  const own = (appearances.get(control("player").value) ?? []).map(({ review, side }) => review.players[side]);
  const sum = (/** @type {number[]} */ values) => values.reduce((total, value) => total + value, 0);
  const accuracies = own.flatMap(({ accuracy }) => accuracy ?? []);
  const marks = [0, 1, 2].map(index => sum(own.map(({ marks }) => marks[index])));
  const row = [own.length, percentage(accuracies.length ? sum(accuracies) / accuracies.length : null), ...marks];
  element("player-summary").replaceChildren(...own.length ? [table(["Games", ...SUMMARY_HEADINGS], [row])] : []);
  control("player").disabled = control("practise-mistakes").disabled = !own.length;
}

/** @type {(appearance: Appearance) => Promise<Exercise[]>} Each mistake and blunder. */
async function mistakesOf({ entry: { game, text, players }, side, review }) {
  const tree = new GameTree(game, await ask(game, "read", { text }));
  const line = tree.mainLine;
  return review.marks
    .filter(({ ply, mark }) => mark !== "inaccuracy" && line[ply - 1].position.turn === COLOURS[game][side])
    .map(({ ply, better }) => ({
      id: `${players.join(" – ")}, where ${tree.label(line[ply])} was played`,
      game, place: tree.place(line[ply - 1]),
      best: better.slice(0, 1).map(({ move }) => move), avoid: [line[ply].move], line: [], mate: null,
    }));
}

remember(control("player"));
element("player").onchange = showFigures;

element("practise-mistakes").onclick = async () => {
  const name = control("player").value;
  const exercises = (await Promise.all((appearances.get(name) ?? []).map(mistakesOf))).flat();
  if (!exercises.length) throw new Refusal(`${name} made no mistake or blunder in these games.`);
  await puzzleFile.upload(`The mistakes of ${name}`, exercises);
};

// The list beside the board: a file's games or the user's own, with a search.

import { button, control, counted, element, html } from "../shared/dom.js";
import { known, resultText } from "../shared/games.js";
import { OpenList } from "./open-list.js";
import { download, edited, forget, idOf, library } from "./library.js";
import { confirmed, tell } from "./messages.js";
import { showMode } from "./stage.js";
import { newId } from "./storage.js";
import { openStudy, study } from "./study.js";
import { workspace } from "./workspace.js";

const PAGE_ROWS = 100;

/** @type {OpenList<Entry>} */
export const gameFile = new OpenList("games", "My games", entry => {
  [control("search").value, rowsShown] = ["", PAGE_ROWS];
  return openEntry(entry);
});
/** @type {WeakMap<Entry, string>} */
const searchTexts = new WeakMap();
let rowsShown = PAGE_ROWS, isDrawDue = false;
/** @type {(() => void)[]} Each is called when the list has changed. */
export const listeners = [];

/** @param {string} text Without case or accents. */
const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Entry} entry */
function searchText(entry) {
  const text = searchTexts.get(entry) ?? plain([...entry.players, entry.event, entry.date, entry.result].join(" "));
  searchTexts.set(entry, text);
  return text;
}

/** @returns {Entry[]} Those that have every word of the search. */
export function listedGames() {
  const own = () => [...library.entries.values()].filter(({ game }) => game === workspace.game).sort((a, b) => b.time - a.time);
  const entries = gameFile.source ? gameFile.items : own();
  const words = plain(control("search").value).split(/\s+/).filter(Boolean);
  return words.length ? entries.filter(entry => words.every(word => searchText(entry).includes(word))) : entries;
}

/** @param {Entry | KeptEntry} entry */
async function openEntry(entry) {
  if ("isInPlay" in entry && entry.isInPlay && workspace.mode === "play") {
    if (workspace.play[entry.game]?.id !== entry.id) workspace.play[entry.game] = { id: entry.id, text: entry.text, spent: 0 };
    return showMode("play", entry.game);
  }
  // Notes on a game that is still being played go to a copy, which its next move does not replace.
  await openStudy(edited(entry), "isInPlay" in entry && entry.isInPlay ? newId() : idOf(entry));
  await showMode(workspace.mode === "review" ? "review" : "analyse", entry.game);
}

/** @param {Entry} entry */
function row(entry) {
  const [id, title] = [idOf(entry), entry.players.map(name => known(name) || "?").join(" – ")];
  const wasEdited = gameFile.source && library.entries.has(id) ? "edited" : "";
  const facts = [entry.result && resultText(entry.result), wasEdited, known(entry.date), known(entry.event)].filter(Boolean);
  const open = button([html("span", {}, [title === "? – ?" ? "Analysis" : title]), html("small", {}, [facts.join(" · ")])],
    () => openEntry(entry), { "data-id": id });
  if (id === (workspace.mode === "play" ? workspace.play[workspace.game] : study())?.id) open.ariaCurrent = "true";
  const remove = async () => await confirmed(`Delete the game ${title}?`) && forget(id);
  return html("li", {}, [open, ...gameFile.source ? [] : [button(["×"], remove, { "aria-label": `Delete ${title}` })]]);
}

function draw() {
  isDrawDue = false;
  const [entries, list] = [listedGames(), element("entries")];
  element("games-count").textContent = counted(entries.length, "game") + (gameFile.isLoading ? " so far" : "");
  element("save-all").hidden = !entries.length || gameFile.isLoading;
  const showMore = () => {
    rowsShown += PAGE_ROWS;
    draw();
  };
  const more = entries.length > rowsShown ? [html("li", {}, [button(["Show more"], showMore)])] : [];
  const focused = [...list.children].findIndex(item => item.contains(document.activeElement));
  list.replaceChildren(...entries.slice(0, rowsShown).map(row), ...more);
  list.children[focused]?.querySelector("button")?.focus({ preventScroll: true });
  for (const listener of listeners) listener();
}

/** A file's games arrive faster than they are worth drawing. */
export function redrawGames() {
  if (!isDrawDue) setTimeout(draw, gameFile.isLoading ? 200 : 0);
  isDrawDue = true;
}

gameFile.onChange = library.onChange = redrawGames;
addEventListener("modechange", redrawGames);

element("search").oninput = () => {
  rowsShown = PAGE_ROWS;
  redrawGames();
};

element("save-all").onclick = () => {
  download(listedGames().map(edited));
  if (gameFile.unreadable) tell(`The saved file lacks the ${counted(gameFile.unreadable, "game")} that could not be read.`);
};

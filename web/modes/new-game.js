// The dialog that sets the terms of a game.

import { control, element, html } from "../shared/dom.js";
import { COLOURS } from "../shared/games.js";
import { closeDialog, showDialog } from "../app/messages.js";
import { remember } from "../app/workspace.js";

const [USUAL_LEVEL, FULL_STRENGTH] = [6, 20];
const RANDOM_OPENINGS = { chess: "Chess960", checkers: "A three-move ballot" };

/** As PGN writes it. */
function today() {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map(part => String(part).padStart(2, "0")).join(".");
}

/** @returns {Questions["newGame"][0]} For the game that is there before anybody has asked for one. */
export const firstTerms = () =>
  ({ seats: [control("own-name").value, USUAL_LEVEL], clock: null, start: null, random: false, date: today() });

/**
 * @param {Game} game
 * @param {Start | null} position
 * @returns {Promise<Questions["newGame"][0] | null>}
 */
export async function askTerms(game, position) {
  const openings = { ...position && { position: "This position" }, usual: "The usual position", random: RANDOM_OPENINGS[game] };
  element("opening").replaceChildren(...Object.entries(openings).map(([value, name]) => html("option", { value }, [name])));
  if (await showDialog("new-game-dialog") !== "start") return null;
  const [opponent, colour, opening] = ["opponent", "own-colour", "opening"].map(id => control(id).value);
  const seats = [control("own-name").value, opponent === "person" ? control("other-name").value : Number(opponent)];
  const movesFirst = colour === "random" ? Math.random() < 0.5 : colour === COLOURS[game][0];
  return {
    seats: movesFirst ? seats : seats.reverse(),
    clock: control("clock").value.trim() || null,
    start: opening === "position" ? position : null,
    random: opening === "random",
    date: today(),
  };
}

for (let value = 0; value <= FULL_STRENGTH; value++) {
  const remark = value === 0 ? " (a beginner)" : value === FULL_STRENGTH ? " (full strength)" : "";
  element("opponent").append(html("option", { value }, [`diarch, level ${value}${remark}`]));
}
control("opponent").value = String(USUAL_LEVEL);
for (const id of ["own-name", "own-colour", "opponent", "other-name", "clock"]) remember(control(id));

const showOtherName = () => element("other-name-row").hidden = control("opponent").value !== "person";
showOtherName();
element("opponent").onchange = showOtherName;
element("new-game-cancel").onclick = () => closeDialog("new-game-dialog");

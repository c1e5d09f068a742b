// The puzzles that are open, how each has gone, and which comes next.

import { button, counted, element, html } from "../shared/dom.js";
import { OpenList } from "../app/open-list.js";
import { showMode } from "../app/stage.js";
import { Store } from "../app/storage.js";
import { workspace } from "../app/workspace.js";

/** @typedef {{ key: string, isSolved: boolean, time: number }} Attempt The latest at a puzzle. */

/** A missed puzzle comes back after so many others. */
const PUZZLES_BETWEEN = 3;
const ROWS_AROUND = 50;

/** @type {Store<Attempt>} */
const store = new Store("attempts");
const attempts = new Map((await store.all()).map(attempt => [attempt.key, attempt]));
/** @type {WeakMap<Exercise, string>} */
const keys = new WeakMap();

/** @type {OpenList<Exercise>} */
export const puzzleFile = new OpenList("puzzles", "No puzzles", first => {
  workspace.puzzle = null;
  return showMode("practise", first.game);
});

/** @param {Exercise} exercise The same position is the same puzzle, in whichever file. */
export function keyOf(exercise) {
  const key = keys.get(exercise) ?? [exercise.place.start.fen, ...exercise.place.moves].join(" ");
  keys.set(exercise, key);
  return key;
}

/** @param {Exercise} exercise */
const attemptAt = exercise => attempts.get(keyOf(exercise));

export const ownPuzzles = () => puzzleFile.items.filter(({ game }) => game === workspace.game);

/** @type {(exercise: Exercise, isSolved: boolean) => Promise<unknown>} */
export function recordAttempt(exercise, isSolved) {
  const attempt = { key: keyOf(exercise), isSolved, time: Date.now() };
  attempts.set(attempt.key, attempt);
  drawPuzzles();
  return store.put(attempt.key, attempt);
}

/** @param {Exercise | null} current */
export function nextPuzzle(current) {
  const puzzles = ownPuzzles();
  const after = current ? puzzles.indexOf(current) + 1 : 0;
  const fresh = [...puzzles.slice(after), ...puzzles.slice(0, after)].find(it => it !== current && !attemptAt(it));
  const tried = puzzles.filter(attemptAt).sort((a, b) => Number(attemptAt(a)?.time) - Number(attemptAt(b)?.time));
  const isMissed = (/** @type {Exercise} */ exercise) => !attemptAt(exercise)?.isSolved;
  const due = tried.slice(0, -PUZZLES_BETWEEN).find(it => it !== current && isMissed(it));
  return due ?? fresh ?? tried.find(it => it !== current && isMissed(it)) ?? (current && isMissed(current) ? current : null);
}

/** @param {Exercise} exercise */
export function choosePuzzle(exercise) {
  workspace.puzzle = { key: keyOf(exercise), played: [], hasMissed: false };
  return showMode("practise", exercise.game);
}

export function drawPuzzles() {
  const [puzzles, list] = [ownPuzzles(), element("puzzles")];
  const [solved, missed] = [true, false].map(wanted => puzzles.filter(it => attemptAt(it)?.isSolved === wanted).length);
  element("tally").textContent = `${counted(puzzles.length, "puzzle")}: ${solved} solved, ${missed} to repeat`;
  const current = puzzles.findIndex(it => keyOf(it) === workspace.puzzle?.key);
  const first = Math.max(0, current - ROWS_AROUND);
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...puzzles.slice(first, first + 2 * ROWS_AROUND).map((exercise, index) => {
    const attempt = attemptAt(exercise);
    const facts = `${first + index + 1}${attempt ? attempt.isSolved ? " · solved" : " · to repeat" : ""}`;
    const row = button([html("span", {}, [exercise.id]), html("small", {}, [facts])], () => choosePuzzle(exercise));
    return html("li", {}, [Object.assign(row, { ariaCurrent: first + index === current ? "true" : null })]);
  }));
  const chosen = list.children[current - first]?.querySelector("button");
  if (hadFocus) chosen?.focus({ preventScroll: true });
  list.scrollTop = (chosen?.offsetTop ?? 0) - list.clientHeight / 2;
}

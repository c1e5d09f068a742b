// What one tab has open. A tab holds a lock on its workspace, so that no two share one, and a new tab takes
// up the latest that is free.

import { Store, newId } from "./storage.js";

/** @typedef {"play" | "analyse" | "review" | "practise" | "setUp"} ModeName */
/** @typedef {{ name: string, isUpload: boolean }} Source A file of the command line's, or the tab's upload. */
/** @typedef {{ id: string, tree: Tree, moves: string[], near: Colour }} Study */
/**
 * @typedef {object} Workspace
 * @property {string} id
 * @property {number} time When it was last saved.
 * @property {string} launch The address that it was last opened at, which differs for each run of the server.
 * @property {ModeName} mode
 * @property {Game} game
 * @property {Partial<Record<Game, { id: string, text: string, spent: number, end?: PlayState }>>} play
 * @property {Partial<Record<Game, Study>>} study
 * @property {Partial<Record<"games" | "puzzles", Source>>} sources
 * @property {{ key: string, played: Step[], hasMissed: boolean } | null} puzzle
 * @property {Record<string, string | boolean>} settings By the id of their control.
 */

/** After a reload, the page that was there may take a moment to let go. */
const RELOAD_MILLISECONDS = 1000;

/** @type {Store<Workspace>} */
const workspaces = new Store("workspaces");

/** A tab whose engine has stopped leaves its workspace to the one that the next run opens. */
const abandoned = new Promise(resolve => addEventListener("enginestop", resolve));
let isAbandoned = false;
abandoned.then(() => isAbandoned = true);

/** @type {(id: string, options: LockOptions) => Promise<boolean>} */
const claim = (id, options) => new Promise(resolve => {
  // A site on plain HTTP has no locks, so there a tab takes up only its own workspace.
  if (!navigator.locks) return resolve(!options.ifAvailable);
  navigator.locks.request(id, options, lock => {
    resolve(lock !== null);
    return lock && abandoned;
  }).catch(() => resolve(false));
});

/** @returns {Promise<Workspace>} */
async function takeUp() {
  const kept = (await workspaces.all()).sort((a, b) => b.time - a.time);
  const own = kept.find(({ id }) => id === sessionStorage.getItem("workspace"));
  if (own && await claim(own.id, { signal: AbortSignal.timeout(RELOAD_MILLISECONDS) })) return own;
  for (const other of kept) if (await claim(other.id, { ifAvailable: true })) return other;
  const id = newId();
  await claim(id, {});
  const settings = kept[0]?.settings ?? {};
  return { id, time: 0, launch: "", mode: "play", game: "chess", play: {}, study: {}, sources: {}, puzzle: null, settings };
}

export const workspace = await takeUp();
sessionStorage.setItem("workspace", workspace.id);

export function saveWorkspace() {
  if (isAbandoned) return;
  workspace.time = Date.now();
  workspaces.put(workspace.id, workspace);
}

/** @param {HTMLInputElement} control It gets the value that it had last time, and keeps any new one. */
export function remember(control) {
  const property = control.type === "checkbox" ? "checked" : "value";
  if (control.id in workspace.settings) Object.assign(control, { [property]: workspace.settings[control.id] });
  control.addEventListener("change", () => {
    workspace.settings[control.id] = control[property];
    saveWorkspace();
  });
}

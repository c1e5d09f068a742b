// "My games": every game that was played or annotated here.

import { html } from "../shared/dom.js";
import { Store } from "./storage.js";

/** @type {Store<KeptEntry>} */
const store = new Store("games");
const otherTabs = new BroadcastChannel("library");

export const library = {
  /** @type {Map<string, KeptEntry>} */
  entries: new Map((await store.all()).map(entry => [entry.id, entry])),
  onChange: () => {},
};

/** @type {(id: string, entry?: KeptEntry) => void} */
function note(id, entry) {
  if (entry) library.entries.set(id, entry);
  else library.entries.delete(id);
  library.onChange();
}

otherTabs.onmessage = ({ data }) => note(data.id, data.entry);

/** @type {(id: string, entry: Entry, isInPlay?: boolean) => Promise<void>} */
export async function keep(id, entry, isInPlay = false) {
  const kept = { ...entry, id, time: Date.now(), isInPlay };
  note(id, kept);
  otherTabs.postMessage({ id, entry: kept });
  await store.put(id, kept);
}

/** @param {string} id */
export async function forget(id) {
  note(id);
  otherTabs.postMessage({ id });
  await store.delete(id);
}

/** @param {Entry | KeptEntry} entry Where the user's edits of it are kept. Its file is never written to. */
export const idOf = entry =>
  "id" in entry ? entry.id : JSON.stringify([entry.key, entry.players, entry.event, entry.date, entry.text.length]);

/** @type {(entry: Entry) => Entry} With the user's edits, if there are any. */
export const edited = entry => library.entries.get(idOf(entry)) ?? entry;

/** @param {Entry[]} entries They become a download: one file for each of the two games. */
export function download(entries) {
  for (const [game, own] of Map.groupBy(entries, ({ game }) => game)) {
    const names = own.length === 1 ? own[0].players.filter(name => name !== "?").join(" - ") : "games";
    const href = URL.createObjectURL(new Blob(own.map(({ text }) => text)));
    html("a", { href, download: `${names || "analysis"}.${game === "chess" ? "pgn" : "pdn"}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

// What the browser keeps for the board, in IndexedDB.

import { tell } from "./messages.js";

/** A change to what any store holds needs a new version, and an upgrade from this one. */
const VERSION = 1;
const STORES = /** @type {const} */ (["workspaces", "games", "uploads", "reviews", "attempts"]);

/** @type {IDBDatabase | null} */
const database = await new Promise((resolve, reject) => {
  const opening = indexedDB.open("diarch", VERSION);
  opening.onupgradeneeded = () => STORES.forEach(name => opening.result.createObjectStore(name));
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = event => {
    event.preventDefault();
    reject(opening.error);
  };
}).catch(error => {
  const cause = error.name === "VersionError" ? "a later diarch has stored its games here" : error.message;
  tell(`Nothing will be kept when this tab closes: ${cause}.`);
  return null;
});

/** Unlike `randomUUID`, this works on a site that is served over plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @template T */
export class Store {
  /** @type {Map<string, T> | null} Stands in for a database that cannot be opened. */
  #memory = database ? null : new Map();

  /** @param {typeof STORES[number]} name */
  constructor(name) {
    this.name = name;
  }

  /** @type {(key: string) => Promise<T | undefined>} */
  get = async key => this.#memory?.get(key) ?? this.#run("readonly", store => store.get(key));

  /** @type {() => Promise<T[]>} */
  all = async () => this.#memory ? [...this.#memory.values()] : this.#run("readonly", store => store.getAll());

  /** @type {() => Promise<string[]>} */
  keys = async () => this.#memory ? [...this.#memory.keys()] : this.#run("readonly", store => store.getAllKeys());

  /** @type {(key: string, value: T) => Promise<unknown>} */
  put = async (key, value) => this.#memory?.set(key, value) ?? this.#run("readwrite", store => store.put(value, key));

  /** @type {(key: string) => Promise<unknown>} */
  delete = async key => this.#memory?.delete(key) ?? this.#run("readwrite", store => store.delete(key));

  /** @type {(mode: IDBTransactionMode, action: (store: IDBObjectStore) => IDBRequest) => Promise<any>} */
  async #run(mode, action) {
    if (!database) return undefined;
    const transaction = database.transaction(this.name, mode);
    const request = action(transaction.objectStore(this.name));
    // Without this, a tab that closes now would drop the transaction.
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(new Error(`The browser's storage failed: ${transaction.error?.message}`));
    });
  }
}

// Makes reviews, and keeps them under their games' moves.

import { Latest, ask, host } from "../app/engine.js";
import { Store } from "../app/storage.js";

/** @type {Store<Review>} */
export const reviews = new Store("reviews");

export const reviewedKeys = async () => new Set(await reviews.keys());

export class Reviewer {
  /** @type {{ done: number, games: number, share: number } | null} While it is at work. */
  progress = null;
  #working = new Latest();

  /** @param {(finished?: Entry) => void} onNews */
  constructor(onNews) {
    this.onNews = onNews;
  }

  /**
   * One game gets every thread, and several get one each. Those that have a review already keep it.
   * @param {Entry[]} entries
   * @param {number} milliseconds For each position.
   */
  async review(entries, milliseconds) {
    const signal = this.#working.start();
    const progress = this.progress = { done: 0, games: entries.length, share: 0 };
    const workers = Math.min(host.threads, entries.length);
    const waiting = entries.values();
    const work = async () => {
      for (const entry of waiting) {
        let ownShare = 0;
        const onProgress = (/** @type {number} */ share) => {
          progress.share += (share - ownShare) / entries.length;
          ownShare = share;
          this.onNews();
        };
        const isNew = !await reviews.get(entry.key);
        if (isNew) {
          const question = { text: entry.text, milliseconds, threads: Math.floor(host.threads / workers) };
          await reviews.put(entry.key, await ask(entry.game, "review", question, { signal, onProgress }));
        }
        signal.throwIfAborted();
        progress.done++;
        onProgress(1);
        if (isNew) this.onNews(entry);
      }
    };
    this.onNews();
    await Promise.all(Array.from({ length: workers }, work)).finally(() => this.progress === progress && this.stop());
  }

  stop() {
    this.#working.stop();
    this.progress = null;
    this.onNews();
  }
}

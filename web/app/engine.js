// Requests to the engine, as promises.

import { Refusal, tell } from "./messages.js";
import { connect } from "./socket.js";

/** @typedef {{ signal?: AbortSignal, onProgress?: (news: any) => void, upload?: Blob }} RequestOptions */

/** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void } & RequestOptions>} */
const pending = new Map();
let lastId = 0;
export let isConnected = true;
let whyStopped = "";

const send = await connect(receive, advice => {
  [isConnected, whyStopped] = [false, advice];
  tell(whyStopped);
  dispatchEvent(new Event("enginestop"));
  for (const { reject } of pending.values()) reject(new Refusal(whyStopped));
});

/** @type {{ threads: number, files: string[], uploadLimit: number }} */
export const host = await request({ type: "hello" });

/** @param {string} text */
function receive(text) {
  const reply = JSON.parse(text);
  const waiting = pending.get(reply.id);
  if ("progress" in reply) return waiting?.onProgress?.(reply.progress);
  pending.delete(reply.id);
  if ("error" in reply) waiting?.reject(new Refusal(reply.error));
  else waiting?.resolve(reply.result);
}

/**
 * @param {object} message
 * @param {RequestOptions} options
 * @returns {Promise<any>}
 */
export async function request(message, { signal, onProgress, upload } = {}) {
  const id = ++lastId;
  // Half of a surrogate pair is no UTF-8.
  const line = JSON.stringify({ id, ...message }, (_, value) => typeof value === "string" ? value.toWellFormed() : value);
  const bytes = upload && await new Blob([line, "\n", upload]).arrayBuffer();
  signal?.throwIfAborted();
  if (!isConnected) throw new Refusal(whyStopped);
  send(bytes ?? line);
  signal?.addEventListener("abort", () => {
    pending.get(id)?.reject(signal.reason);
    if (pending.delete(id) && isConnected) send(JSON.stringify({ cancel: id }));
  });
  return new Promise((resolve, reject) => pending.set(id, { resolve, reject, onProgress }));
}

/**
 * @template {keyof Questions} Type
 * @param {Game} game
 * @param {Type} type
 * @param {Questions[Type][0]} details
 * @param {RequestOptions} [options]
 * @returns {Promise<Questions[Type][1]>}
 */
export const ask = (game, type, details, options) => request({ type: game, question: { type, ...details } }, options);

/** Work of which only the latest matters: to start is to call off what went before. */
export class Latest {
  #controller = new AbortController();

  start() {
    this.stop();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  stop() {
    this.#controller.abort();
  }
}

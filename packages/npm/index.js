// Starts diarch in a worker, in a browser or in Node. index.d.ts describes it.

import { startThread } from "./thread.js";

/** Each game's ping, and the reply to it. */
const PINGS = { chess: ["isready", "readyok"], checkers: ["ping", "pong"] };

/**
 * @param {string} name
 * @param {(data: any) => void} onMessage
 * @param {(error: Error) => void} onError
 * @returns {{ postMessage(line: string): void, terminate(): unknown }}
 */
function startWorker(name, onMessage, onError) {
  if (typeof Worker === "undefined") return startThread(name).on("message", onMessage).on("error", onError);
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module", name });
  worker.onmessage = event => onMessage(event.data);
  worker.onerror = event => {
    event.preventDefault();
    worker.terminate();
    onError(new Error(event.message?.replace(/^(Uncaught )?Error: /, "") ?? "cannot load worker.js"));
  };
  return worker;
}

/** @type {typeof import("./index.d.ts").start} */
export const start = (game, onLine, onError = error => { throw error; }) => new Promise((resolve, reject) => {
  if (!Object.hasOwn(PINGS, game)) throw new TypeError(`the game is "chess" or "checkers", not ${JSON.stringify(game)}`);
  const [ping, pong] = PINGS[game];
  let isReady = false;
  const worker = startWorker(game, line => {
    if (isReady) return onLine(line);
    isReady = line === pong;
    if (isReady) resolve({ send: line => worker.postMessage(line), terminate: () => void worker.terminate() });
  }, error => isReady ? onError(error) : reject(error));
  worker.postMessage(ping);
});

// diarch in a worker, a line in each message, and null at the end of the input. The worker's name picks the program,
// which is chess without one.

import { Program } from "./runtime.js";

const node = globalThis.process?.getBuiltinModule?.("node:worker_threads");
/** @type {Pick<MessagePort, "postMessage" | "onmessage" | "close">} */
const port = /** @type {any} */ (node?.parentPort ?? globalThis);
const name = (node?.parentPort ? node.workerData : self.name) || "chess";

const program = new Program(name, text => text.split("\n").forEach(line => port.postMessage(line)), (game, download) => {
  if (name !== "board") return;
  const end = () => port.postMessage({ downloading: null });
  port.postMessage({ downloading: game });
  download.then(end, end);
});

port.onmessage = ({ data }) => data === null ? program.endInput() : program.send(data instanceof ArrayBuffer ? data : String(data));

program.ended.then(() => port.close(), error => {
  if (name !== "board") port.postMessage(`${name === "chess" ? "info string" : "error"} ${error.message.replaceAll("\n", " ")}`);
  // Only an error that is thrown outside a promise reaches the worker's owner.
  setTimeout(() => {
    throw error;
  });
});

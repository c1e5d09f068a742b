// On the static site this takes the place of app/socket.js: the engine is WebAssembly, in a worker.

import { element } from "../shared/dom.js";

/** @type {typeof import("../app/socket.js").connect} */
export async function connect(onMessage, onClose) {
  element("in-browser").hidden = false;
  const worker = new Worker(new URL("engine/worker.js", document.baseURI), { type: "module", name: "board" });
  worker.onmessage = ({ data }) => {
    if (typeof data === "string") return onMessage(data);
    element("download").textContent = data.downloading ? `Downloading the ${data.downloading} network…` : "";
  };
  worker.onerror = event => {
    event.preventDefault();
    worker.terminate();
    const cause = event.message?.replace(/^(Uncaught )?Error: /, "") ?? "cannot load worker.js";
    onClose(`diarch has stopped: ${cause}. Your games are kept: reload the page to go on.`);
  };
  return message => worker.postMessage(message);
}

// The module and the networks. They are packed with gzip, since not every static host packs what it sends.

/** Spelled out, so that a bundler finds them. */
const FILES = {
  module: new URL("./diarch.wasm.gz", import.meta.url),
  chess: new URL("./chess.nnue.gz", import.meta.url),
  checkers: new URL("./checkers.nnue.gz", import.meta.url),
};

/** @param {URL} url */
async function read(url) {
  if (url.protocol === "file:") return new Uint8Array(await process.getBuiltinModule("node:fs/promises").readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answers ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function unpack(bytes) {
  // Some hosts declare the packing, and then the browser has undone it already.
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer().catch(() => {
    throw new Error("it is damaged or cut short");
  }));
}

/** @param {keyof typeof FILES} name */
export const download = name => read(FILES[name]).then(unpack).catch(error => {
  throw new Error(`cannot read ${FILES[name].pathname.split("/").at(-1)}: ${error.message}`);
});

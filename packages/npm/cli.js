#!/usr/bin/env node
// The `diarch` command: a protocol on standard input and output, or `bench`.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { startThread } from "./thread.js";

const HELP = `A chess and English checkers engine, in WebAssembly.

Usage: diarch                   Speak UCI
       diarch checkers          Speak the checkers text protocol
       diarch bench [--game G]  Search a fixed set of positions, and print the node count and the speed

The other commands, such as solve, analyse, board and match, need the native program: pip install diarch`;
const BAD_INPUT = 2;

/** @param {string} text */
const print = text => void process.stdout.write(text + "\n");

function main() {
  const { values: { game, help, version }, positionals: [command, ...rest] } = parseArgs({
    options: { game: { type: "string" }, help: { type: "boolean", short: "h" }, version: { type: "boolean", short: "V" } },
    allowPositionals: true,
    strict: [undefined, "checkers", "bench"].includes(process.argv[2]),
  });
  if (help || command === "help") return print(HELP);
  if (version) return print(`diarch ${JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8")).version}`);
  const words = process.argv.slice(2).join(" ");
  if (command === "bench" && !rest.length) {
    if (![undefined, "chess", "checkers"].includes(/** @type {string} */ (game))) throw new Error("--game is chess or checkers");
    return once(startThread(`bench ${game ?? "chess"}`).on("message", print), "exit");
  }
  if (words && words !== "checkers") throw new Error(`this package cannot do '${words}'\n\n${HELP}`);
  return speak(words || "chess");
}

/** @param {string} game */
function speak(game) {
  if (process.stdin.isTTY && game === "chess") console.error("diarch is waiting for UCI commands; `diarch --help` shows what else it does.");
  const thread = startThread(game).on("message", print);
  createInterface({ input: process.stdin }).on("line", line => thread.postMessage(line)).on("close", () => thread.postMessage(null));
  return once(thread, "exit").finally(() => process.stdin.destroy());
}

// An engine that cannot be heard has no reason to go on.
process.stdout.on("error", (/** @type {NodeJS.ErrnoException} */ error) => process.exit(error.code === "EPIPE" ? 0 : BAD_INPUT));

try {
  await main();
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}`);
  process.exitCode = BAD_INPUT;
}

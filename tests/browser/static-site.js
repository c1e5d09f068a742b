// The site that scripts/release.py has left in DIARCH_DIST, on a host that only hands out files.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { browserTest } from "./harness.js";
import { GAMES } from "./support.js";

const SITE = join(process.env.DIARCH_DIST ?? "target/dist", "site");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The site is in a folder of the host. `sent` has the size of each file asked for, and `broken` ones are cut short. */
const siteTest = (name, body) => browserTest(`static site: ${name}`, async profile => {
  const [sent, broken] = [new Map(), new Set()];
  const server = createServer(async (request, response) => {
    const file = request.url.split("?")[0].replace("/games/", "") || "index.html";
    const bytes = await readFile(join(SITE, file)).catch(() => null);
    if (!bytes) return response.writeHead(404).end();
    sent.set(file, bytes.length);
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" });
    response.end(broken.has(file) ? bytes.subarray(0, 1000) : bytes);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    await body(page => profile.open(`http://127.0.0.1:${server.address().port}/games/${page}`), sent, broken, profile);
  } finally {
    server.close().closeAllConnections();
  }
});

for (const [game, other, move] of [["checkers", "chess", "11-15"], ["chess", "checkers", "e4"]]) {
  siteTest(`a game of ${game}, and a review, with that game's network alone`, async (open, sent) => {
    const tab = await open(`?game=${game}`);
    await tab.sees("#in-browser", "need the installed program");
    await tab.type(move);
    await tab.sees(".moves > .move:nth-of-type(2)");
    await tab.press("Resign");
    await tab.press("Yes");
    await tab.sees("#play-status", "resigns");

    await tab.paste(GAMES[game].text);
    await tab.sees(".line");
    await tab.press("Review");
    await tab.page.click("#review-game");
    await tab.sees(".review .summary", GAMES[game].loser);
    assert.ok(sent.has(`engine/${game}.nnue.gz`) && !sent.has(`engine/${other}.nnue.gz`));
    if (game === "checkers") assert.ok([...sent.values()].reduce((sum, size) => sum + size) < 5e6);
  });
}

siteTest("a network that fails to load is named, and can be tried again", async (open, sent, broken) => {
  broken.add("engine/checkers.nnue.gz");
  const tab = await open("?game=checkers");
  await tab.type("11-15");
  await tab.sees("#message", "checkers.nnue.gz: it is damaged or cut short");
  broken.clear();
  await tab.press("Play");
  await tab.sees(".moves > .move:nth-of-type(2)");
});

siteTest("a module that fails to load is named", async (open, sent, broken, { faults }) => {
  broken.add("engine/diarch.wasm.gz");
  const tab = await open("");
  await tab.sees("#message", "diarch.wasm.gz: it is damaged or cut short");
  // The page's modules wait for the engine, so the console hears of it too.
  while (!faults.length) await tab.page.waitForTimeout(20);
  assert.match(faults.pop(), /diarch\.wasm\.gz/);
});

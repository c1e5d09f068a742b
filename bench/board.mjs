// Times the board in Chromium. Linux only, after `npm ci --prefix .ci`:
//
//     DIARCH=target/release/diarch node bench/board.mjs CHESS_GAMES.pgn CHECKERS_GAMES.pdn
//
// For each file it prints the time from a move to the first engine line, and what it costs to open GAMES
// (10,000 unless set) of its games and ten times as many, repeated as often as that takes.

import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { launch, newProfile, saved, serve } from "../tests/browser/support.js";

const MOVES = 30;
const GAMES = Number(process.env.GAMES ?? 10_000);
const TICKS_PER_SECOND = 100;

/** @param {number} pid */
function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/**
 * Runs in the page: from the key that plays a typed move to the frame that shows the new position's line.
 * @param {string} move
 * @returns {Promise<number>}
 */
function timeMove(move) {
  const [lines, field] = [document.querySelector("#lines"), document.querySelector("#typed")];
  const start = performance.now();
  return new Promise(resolve => {
    const observer = new MutationObserver(changes => {
      if (lines.classList.contains("stale") || !changes.some(({ oldValue }) => oldValue === "stale")) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - start));
    });
    observer.observe(lines, { attributeFilter: ["class"], attributeOldValue: true });
    field.value = move;
    field.form.requestSubmit();
  });
}

/** @type {(file: string, measure: (tab: any, server: any) => Promise<string>) => Promise<void>} */
async function report(file, measure) {
  const [server, profile] = [await serve(file), await newProfile(browser)];
  profile.context.setDefaultTimeout(0);
  console.log(await measure(await profile.open(server.address), server));
  await Promise.all([profile.context.close(), server.stop()]);
}

const browser = await launch();
for (const file of process.argv.slice(2)) {
  const games = readFileSync(file, "latin1").split(/(?=\[Event )/).filter(game => game.startsWith("[Event "));
  const repeated = (/** @type {number} */ count) =>
    saved(`${count}${extname(file)}`, Array.from({ length: count }, (_, index) => games[index % games.length] + "\n").join(""));

  await report(repeated(1), async tab => {
    await tab.sees(".line");
    const times = [];
    for (const move of (await tab.moves()).slice(0, MOVES)) {
      await tab.page.waitForTimeout(300);
      times.push(await tab.page.evaluate(timeMove, move));
    }
    const [median, most] = [times.sort((a, b) => a - b)[times.length >> 1], times.at(-1)].map(Math.round);
    return `${file}\n  a move to the first line: median ${median} ms, at most ${most} ms, over ${times.length} moves`;
  });

  for (const count of [GAMES, 10 * GAMES]) {
    await report(repeated(count), async (tab, server) => {
      const now = async () => (await tab.page.evaluate("performance.now()") / 1000).toFixed(2);
      await tab.page.waitForFunction(() => document.querySelector(".moves .move"));
      const first = await now();
      await tab.page.uncheck("#engine-on");
      await tab.sees("#games-count", /games$/);
      return `  ${await tab.text("#games-count")}: the first after ${first} s, all after ${await now()} s, ` +
        `with ${cpuSeconds(server.pid)} s of the server's CPU time`;
    });
  }
}
await browser.close();

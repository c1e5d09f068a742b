// Starts diarch and Chromium, and works the page as a person would. DIARCH is the program's path.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";

const require = createRequire(new URL("../../.ci/", import.meta.url));
const DIARCH = resolve(process.env.DIARCH ?? "target/debug/diarch");
const PATIENCE = 60_000;

export const SCREENS = { wide: { width: 1366, height: 768 }, narrow: { width: 390, height: 844 } };

/** A game of each kind with one plain blunder, and what the review should say of it. */
export const GAMES = {
  chess: {
    file: "games.pgn",
    text: '[Event "Club <b>night</b>"]\n[Date "2024.03.01"]\n[White "Ann"]\n[Black "Zoë </script>"]\n[Result "1-0"]\n\n' +
      "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n",
    loser: "Zoë </script>", blunder: "Nf6", ply: 6, refutation: "Qxf7#",
  },
  checkers: {
    file: "games.pdn",
    text: '[Event "Club <b>night</b>"]\n[Date "2024.03.01"]\n[Black "Zoë </script>"]\n[White "Ann"]\n[Result "0-1"]\n\n' +
      "1. 11-16 23-18 2. 16-20 24-19 3. 8-11 19-15 4. 10x19 18-14 5. 9x18 22x8 *\n\n",
    loser: "Zoë </script>", blunder: "8-11", ply: 5, refutation: "19-15",
  },
};

export const folder = mkdtempSync(join(tmpdir(), "diarch-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export const run = (...words) => execFileSync(DIARCH, words, { cwd: folder, stdio: "pipe", encoding: "utf8" });

export async function serve(...words) {
  const port = words.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(DIARCH, ["board", "--no-open", ...port, ...words], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => child.kill());
  const [address] = await once(createInterface(child.stdout), "line");
  return { address, pid: child.pid, stop: () => child.kill() && once(child, "exit") };
}

/** CHROMIUM is the browser's path, unless it is on PATH. */
export const launch = () => require("playwright-core").chromium.launch({
  executablePath: process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map(it => join(it, "chromium")).find(existsSync),
});

/** A user's browser. Its `faults` are errors on the console, and requests to any address but the page's own. */
export async function newProfile(browser, options = {}) {
  const context = await browser.newContext({ viewport: SCREENS.wide, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE);
  const faults = [];
  async function open(address) {
    const page = await context.newPage();
    const isOwn = url => url.startsWith("blob:") || url === address || new URL(url).host === (new URL(address).host || null);
    page.on("console", message => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", error => faults.push(error.stack));
    page.on("request", request => isOwn(request.url()) || faults.push(request.url()));
    page.on("websocket", socket => isOwn(socket.url()) || faults.push(socket.url()));
    await page.goto(address);
    return new Tab(page);
  }
  return { context, faults, open };
}

export class Tab {
  constructor(page) {
    this.page = page;
  }

  button = name => this.page.getByRole("button", { name, exact: true });
  press = name => this.button(name).click();
  sees = (selector, hasText) => this.page.locator(selector, { hasText }).first().waitFor();
  text = selector => this.page.locator(selector).first().textContent();
  moves = () => this.page.locator(".moves > .move").allTextContents();
  mayMove = () => this.sees(".board[data-moves]:not([data-moves='0'])");
  hasPiece = piece => this.sees(`.board > svg:is([aria-label*="${piece},"], [aria-label$="${piece}"])`);

  async type(...moves) {
    for (const move of moves) {
      await this.mayMove();
      await this.page.fill("#typed", move);
      const before = await this.page.getAttribute(".board > svg", "aria-label");
      await this.page.press("#typed", "Enter");
      await this.sees(`.board > svg:not([aria-label="${before}"])`);
    }
  }

  /** The middle of a square, by its name in either game. */
  async point(square) {
    const number = Number(square) - 1;
    const cell = Number.isNaN(number) ? 8 * (8 - square[1]) + "abcdefgh".indexOf(square[0]) : 2 * number + 1 - (number >> 2) % 2;
    const shown = await this.page.getAttribute(".board", "data-near") === "white" ? cell : 63 - cell;
    const { x, y, width } = await this.page.locator(".board > svg").boundingBox();
    return [x + width * (shown % 8 + 0.5) / 8, y + width * ((shown >> 3) + 0.5) / 8];
  }

  async click(...squares) {
    for (const square of squares) await this.page.mouse.click(...await this.point(square));
  }

  async tap(...squares) {
    for (const square of squares) await this.page.touchscreen.tap(...await this.point(square));
  }

  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...await this.point(from));
    await mouse.down();
    await mouse.move(...await this.point(to), { steps: 2 });
    await mouse.up();
  }

  async paste(text) {
    await this.press("Open…");
    await this.page.fill("#pasted", text);
    await this.press("Open the text");
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await download.path(), "utf8").replace(/\s+/g, " ");
  }

  async assertAccessible() {
    if (!await this.page.evaluate("'axe' in window")) await this.page.evaluate(require("axe-core").source);
    const { violations } = await this.page.evaluate("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
  }

  async assertOnFirstScreen(selector) {
    const outside = await this.page.locator(selector).evaluateAll(parts => parts.filter(part => {
      const { top, left, right, bottom } = part.getBoundingClientRect();
      return Math.min(top + scrollY, left) < 0 || right > innerWidth || bottom + scrollY > innerHeight;
    }).map(part => part.outerHTML.slice(0, 80)));
    assert.deepEqual(outside, []);
    assert.ok(await this.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "it scrolls sideways");
  }
}

import assert from "node:assert/strict";
import { browserTest } from "./harness.js";
import { GAMES, saved, serve } from "./support.js";

/** The page is back before its file of games is, as with a long file. The function that it gives lets the file come. */
async function reloadWithFileHeldBack(page) {
  await page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    const released = new Promise(resolve => globalThis.releaseFile = resolve);
    WebSocket.prototype.send = async function (message) {
      if (JSON.parse(message).type === "open") await released;
      send.call(this, message);
    };
  });
  await page.reload();
  return () => page.evaluate("releaseFile()");
}

for (const [game, { file, text, loser, blunder, refutation }] of Object.entries(GAMES)) {
  browserTest(`${game}: a file is reviewed, and its player's mistakes are practised`, async profile => {
    const second = `[White "${loser}"]\n[Black "Bo"]\n\n${game === "chess" ? "1. d4 d5" : "1. 9-14 22-18"} *\n`;
    const own = await serve(saved(file, text + second));
    profile.context.on("close", own.stop);
    const tab = await profile.open(own.address);
    await tab.sees(".player", loser);
    await tab.press("Review");
    await tab.page.selectOption("#review-time", "50");
    await tab.press("Review all");
    await tab.sees("#player-summary td:first-child", "2");
    assert.equal(await tab.page.inputValue("#player"), loser);

    await tab.sees(".graph circle.blunder");
    await tab.page.locator(".moves .blunder", { hasText: blunder }).click();
    await tab.sees(".badge.blunder");
    await tab.sees("[aria-label=Refutation] .move", refutation);
    const better = tab.page.locator("[aria-label=Better] .move");
    const best = (await better.first().textContent()).split("\u00a0")[1];
    await better.first().click();
    await tab.page.keyboard.press("ArrowRight");
    assert.equal(await better.nth(1).getAttribute("aria-current"), "true");
    await tab.page.selectOption("#player", "Bo");
    await tab.sees("#player-summary td:first-child", "1");
    const readFile = await reloadWithFileHeldBack(tab.page);
    await tab.press("Next mistake");
    await tab.sees(".explanation [aria-label=Better]");
    await tab.sees("#games-count", "0 games so far");
    assert.ok(await tab.button("Practise the mistakes").isDisabled());
    await readFile();
    await tab.sees("#player-summary td:first-child", "1");
    assert.equal(await tab.page.inputValue("#player"), "Bo");

    await tab.page.selectOption("#player", loser);
    await tab.press("Practise the mistakes");
    await tab.page.locator("#puzzles button", { hasText: `${blunder} was played` }).click();
    await tab.sees("#puzzle-name", blunder);
    await tab.type(blunder);
    await tab.sees("#task", `${blunder} is not it`);
    await tab.type(best);
    await tab.sees("#task .good");
  });
}

import assert from "node:assert/strict";
import { browserTest, start } from "./harness.js";

async function newGame(tab, { clock = "", ...choices }) {
  await tab.press("New game");
  for (const [id, value] of Object.entries(choices)) await tab.page.selectOption(`#${id}`, value);
  await tab.page.fill("#clock", clock);
  await tab.press("Start the game");
}

for (const [game, from, to] of [["chess", "e2", "e4"], ["checkers", "11", "15"]]) {
  browserTest(`${game}: a game against the engine leads to its review`, async profile => {
    const tab = await start(profile, game, "Play");
    await tab.mayMove();
    await tab.drag(from, to);
    await tab.sees(".moves > .move:nth-of-type(2)");
    await tab.press("Undo");
    await tab.page.locator(".moves > .move").first().waitFor({ state: "detached" });
    await tab.press("Hint");
    await tab.sees(".arrow.best");
    await tab.type((await tab.text("#play-status")).match(/Try (.*)\./)[1]);
    await tab.sees(".moves > .move:nth-of-type(2)");
    await tab.press("Draw");
    await tab.sees("#play-status", "declines");
    await tab.press("Resign");
    await tab.press("Yes");
    await tab.sees("#play-status", game === "chess" ? "White resigns: 0-1" : "Black resigns: 0-1");
    await tab.page.reload();
    await tab.press("Review this game");
    await tab.sees(".review .summary", "diarch level 6");
  });
}

browserTest("chess: two people play to mate, and a flag falls", async profile => {
  const tab = await start(profile, "chess", "Play");
  await newGame(tab, { opponent: "person", clock: "5:00+3" });
  await tab.sees(".clock.running", "5:0");
  await tab.page.fill("#typed", "e5");
  await tab.page.press("#typed", "Enter");
  await tab.sees("#message", "e5 is not legal");
  await tab.type("f3", "e5", "g4", "Qh4");
  await tab.sees("#play-status", "Black mates: 0-1");
  await tab.sees(".board .check");
  await newGame(tab, { clock: "0.3" });
  await tab.sees("#play-status", "White loses on time");
  await newGame(tab, { clock: "soon" });
  await tab.sees("#message", "'soon' is not a time");
});

browserTest("checkers: a ballot is drawn, and two people agree to a draw", async profile => {
  const tab = await start(profile, "checkers", "Play");
  await newGame(tab, { opponent: "person", opening: "random" });
  await tab.sees("#play-status", "White to move");
  assert.equal((await tab.moves()).length, 3);
  await tab.press("Draw");
  await tab.press("Yes");
  await tab.sees("#play-status", "Draw by agreement");
});

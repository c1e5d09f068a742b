import assert from "node:assert/strict";
import { browserTest, server, start } from "./harness.js";
import { GAMES, SCREENS } from "./support.js";

const BOARD_AND_CONTROLS = "header button, .board, .player, #controls :is(button, input)";

for (const [size, viewport] of Object.entries(SCREENS)) {
  for (const [colorScheme, game] of [["light", "chess"], ["dark", "checkers"]]) {
    browserTest(`${size} and ${colorScheme}: every mode fits, takes taps and passes axe`, async profile => {
      const tab = await start(profile, game, "Play");
      async function check() {
        await tab.assertOnFirstScreen(BOARD_AND_CONTROLS);
        await tab.assertAccessible();
      }
      await tab.mayMove();
      await tab.tap(...game === "chess" ? ["e2", "e4"] : ["11", "15"]);
      await tab.sees(".moves > .move:nth-of-type(2)");
      await check();
      await tab.paste(GAMES[game].text);
      await tab.sees(".line");
      await tab.page.locator("#engine-on").tap();
      await check();
      await tab.button("Review").tap();
      await tab.page.selectOption("#review-time", "50");
      await tab.button("Review game").tap();
      await tab.button("Next mistake").tap();
      await check();
      await tab.page.selectOption("#player", GAMES[game].loser);
      await tab.button("Practise the mistakes").tap();
      await tab.sees("#task", "to move");
      await check();
    }, { viewport, colorScheme, hasTouch: true });
  }
}

browserTest("a game is set up, played and analysed by keyboard alone", async profile => {
  const tab = await profile.open(server.address);
  const { keyboard } = tab.page;
  async function use(selector) {
    for (let presses = 0; !await tab.page.locator(`${selector}:focus`).count(); presses++) {
      assert.ok(presses < 60, `Tab never reaches ${selector}`);
      await keyboard.press("Tab");
    }
    await keyboard.press("Enter");
  }
  await tab.mayMove();
  await use("#new-game");
  await tab.assertAccessible();
  await use("[value=start]");
  await tab.mayMove();
  await use("[data-to-mode=analyse]");
  await tab.sees(".line");
  await keyboard.type("/Nf3\n");
  await tab.hasPiece("white knight f3");
  await tab.sees("#lines:not(.stale) .line");
  await use("#lines .move");
  await tab.sees(".moves > .move:nth-of-type(2)");
  await keyboard.press("Home");
  await tab.hasPiece("white knight g1");
  await use("#set-up");
  await keyboard.type("/e1 e3\n");
  await tab.assertAccessible();
  await use("#set-up-done");
  await tab.sees(".line");
  assert.match(await tab.page.inputValue("#fen"), /4K3\/PPPPPPPP\/RNBQ1BNR w kq/);
});

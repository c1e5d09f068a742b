// One browser and one server for all the tests, and a new profile for each.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, newProfile, serve } from "./support.js";

const browser = await launch();
export const server = await serve("--threads", "1");
after(() => Promise.all([browser.close(), server.stop()]));

/** It fails on any error on the console, and any request to another address. */
export const browserTest = (name, body, options) => test(name, async () => {
  const profile = await newProfile(browser, options);
  try {
    await body(profile);
  } finally {
    await profile.context.close();
    assert.deepEqual(profile.faults, []);
  }
});

/** A tab on the shared server, in one mode of one game. */
export async function start(profile, game, mode) {
  const tab = await profile.open(server.address);
  await tab.mayMove();
  if (game === "checkers") await tab.press("Checkers");
  await tab.sees(`.board[data-game=${game}]`);
  await tab.press(mode);
  if (mode === "Analyse") await tab.sees(".line");
  return tab;
}

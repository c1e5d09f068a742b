import assert from "node:assert/strict";
import { browserTest, server, start } from "./harness.js";
import { serve } from "./support.js";

browserTest("a game outlasts a reload, its tab and its server", async profile => {
  let own = await serve("--game", "checkers");
  profile.context.on("close", () => own.stop());
  let tab = await profile.open(own.address);
  await tab.type("11-15");
  await tab.sees(".moves > .move:nth-of-type(2)");
  const moves = await tab.moves();
  await tab.page.reload();
  await tab.mayMove();
  assert.deepEqual(await tab.moves(), moves);
  await own.stop();
  await tab.sees("#message", "diarch has stopped");
  own = await serve("--port", new URL(own.address).port);
  tab = await profile.open(own.address);
  await tab.mayMove();
  await tab.page.close();
  tab = await profile.open(own.address);
  await tab.mayMove();
  assert.deepEqual(await tab.moves(), moves);
  await tab.sees("#entries", "Player – diarch level 6");
  assert.deepEqual(await tab.page.evaluate("indexedDB.databases()"), [{ name: "diarch", version: 1 }]);
});

browserTest("two tabs each keep their own game and their own engine", async profile => {
  const tabs = [await start(profile, "chess", "Analyse"), await start(profile, "chess", "Analyse")];
  await tabs[0].type("e4");
  await tabs[1].type("d4", "d5");
  await tabs[0].sees("#lines:not(.stale) .move", /^1…/);
  await tabs[1].sees("#lines:not(.stale) .move", /^2\./);
  for (const tab of tabs) {
    await tab.page.reload();
    await tab.mayMove();
  }
  assert.deepEqual(await Promise.all(tabs.map(tab => tab.moves())), [["e4"], ["d4", "d5"]]);
});

browserTest("what a later version has stored is left alone", async profile => {
  // A page of the same origin. With no icon of its own, the browser would ask the server for one, and be refused.
  const later = new URL("later", server.address).href;
  await profile.context.route(later, route => route.fulfill({ contentType: "text/html", body: "<link rel=icon href=data:,>" }));
  const { page } = await profile.open(later);
  await page.evaluate("new Promise(done => indexedDB.open('diarch', 2).onsuccess = event => done(event.target.result.close()))");
  const tab = await profile.open(server.address);
  await tab.sees("#message", "a later diarch");
  await tab.type("e4");
});

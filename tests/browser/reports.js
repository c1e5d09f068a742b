import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { browserTest } from "./harness.js";
import { GAMES, SCREENS, folder, run, saved } from "./support.js";

const addressOf = name => pathToFileURL(join(folder, name)).href;

for (const [game, { file, text, loser, blunder, ply, refutation }] of Object.entries(GAMES)) {
  const screen = game === "chess" ? { colorScheme: "dark" } : { viewport: SCREENS.narrow };

  browserTest(`${game}: the report of an analysis has lines, and its address follows`, async profile => {
    run("analyse", saved(file, text + text), "--nodes", "5000", "--report", "analysis.html");
    const tab = await profile.open(addressOf("analysis.html"));
    assert.match(await tab.text("#list option"), /Club <b>night<\/b> · 2024.03.01/);
    await tab.sees(".player", loser);
    await tab.assertOnFirstScreen(".board, .navigation");
    await tab.page.selectOption("#list", { index: 1 });
    await tab.page.locator(".moves .blunder", { hasText: blunder }).click();
    assert.equal(new URL(tab.page.url()).hash, `#2.${ply}`);
    await tab.page.reload();
    await tab.sees(".arrow.bad");
    await tab.assertAccessible();
    await tab.page.locator("[aria-label=Refutation] .move", { hasText: refutation }).first().click();
    await tab.hasPiece(game === "chess" ? "white queen f7" : "white man 15");
  }, screen);

  browserTest(`${game}: the report of a match has its terms, and a graph for each game`, async profile => {
    const book = saved(`book-${file}`, game === "chess" ? "1. e4 e5 *\n" : "1. 11-15 23-19 *\n");
    const option = game === "chess" ? "Hash=1" : "hashsize=1";
    const flags = `-engine name=A nodes=300 -engine name=B nodes=20 -each tc=600+1 option.${option} -rounds 1 -maxmoves 20`;
    run("match", "--game", game, ...flags.split(" "), "-openings", `file=${book}`, "-sprt", "elo0=0", "elo1=5",
      "alpha=0.05", "beta=0.1", "-report", "match.html");
    const tab = await profile.open(addressOf("match.html"));
    const terms = await tab.text("#terms");
    for (const term of ["600+1", option, `book-${file}`, "elo0 0, elo1 5, alpha 0.05, beta 0.1"]) assert.ok(terms.includes(term), terms);
    const points = (await tab.page.getAttribute(".graph polygon", "points")).split(" ");
    assert.ok(new Set(points.map(point => point.split(",")[1])).size > 5, "the graph is flat");
    await tab.page.click(".graph");
    assert.match(tab.page.url(), /#1\.[1-9]\d*$/);
    await tab.assertAccessible();
  }, screen);
}

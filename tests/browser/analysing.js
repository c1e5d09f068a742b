import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { browserTest, start } from "./harness.js";
import { GAMES, saved, serve } from "./support.js";

const ANNOTATED = {
  chess: { moves: "1. e4 $1 {Best <i>by</i> test} (1. d4 d5) 1... e5 *", other: "c4", written: "(1. c4 $5 {Mine})" },
  checkers: { moves: "1. 11-15 $1 {Best <i>by</i> test} (1. 9-14 22-18) 23-19 *", other: "11-16", written: "(1. 11-16 $5 {Mine})" },
};

for (const [game, { moves, other, written }] of Object.entries(ANNOTATED)) {
  browserTest(`${game}: a game is annotated, and saved with all that it had`, async profile => {
    const tab = await start(profile, game, "Analyse");
    await tab.paste(`[Coach "Kim"]\n\n${moves}`);
    await tab.sees(".comment", "Best <i>by</i> test");
    await tab.sees(".arrow.best");
    await tab.type(other);
    await tab.page.selectOption("#glyph", "!?");
    await tab.page.fill("#comment", "Mine");
    const text = await tab.download("Save");
    for (const part of ['[Coach "Kim"]', moves.replace(/\).*/, ")"), written]) assert.ok(text.includes(part), text);
    await tab.press("Promote");
    await tab.page.locator("#lines:not(.stale) .line .move").nth(1).click();
    await tab.sees(".moves > .move:nth-of-type(3)");
    assert.equal((await tab.moves())[0], `${other}!?`);
  });
}

browserTest("chess: promotion, castling in Chess960, a mate and a bad FEN", async profile => {
  const tab = await start(profile, "chess", "Analyse");
  await tab.paste("7k/P7/8/8/8/8/8/1R3KR1 w GB - 0 1");
  await tab.hasPiece("white pawn a7");
  await tab.mayMove();
  await tab.click("a7");
  assert.equal(await tab.page.locator(".board .target").count(), 1);
  await tab.click("a8");
  await tab.press("white knight");
  await tab.type("Kh7");
  await tab.mayMove();
  await tab.drag("f1", "b1");
  await tab.hasPiece("white king c1");
  assert.deepEqual(await tab.moves(), ["a8=N", "Kh7", "O-O-O"]);
  await tab.paste("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1");
  await tab.hasPiece("white rook a2");
  await tab.press("Find mate");
  await tab.sees("#finding", "White wins in 2, proven.");
  await tab.paste("7k/9/8/8/8/8/8/K7 w");
  await tab.sees("#message", "Pasted text:1: ");
});

browserTest("checkers: a set-up, compulsory jumps a step at a time, the tables and a proof", async profile => {
  const tab = await start(profile, "checkers", "Analyse");
  await tab.sees("#verdicts", "ballots");
  await tab.press("Set up");
  await tab.press("Clear");
  await tab.press("Done");
  await tab.sees("#message", /\w/);
  await tab.click("14", "23");
  await tab.press("black man");
  await tab.click("9", "1");
  await tab.press("Done");
  await tab.sees("#verdicts .win");
  await tab.press("Prove");
  await tab.sees("#finding", /Black wins.*, proven/);
  assert.equal(await tab.page.locator(".board .compelled").count(), 1);
  await tab.click("9", "18");
  assert.equal(await tab.page.locator(".board .piece").count(), 3);
  assert.deepEqual(await tab.moves(), []);
  await tab.click("27");
  await tab.sees("#finding", "White has no move");
});

browserTest("chess: a Polyglot book's moves are shown with their shares", async profile => {
  // The start position's key, with e2e4 at weight 3 and d2d4 at weight 1.
  const book = Buffer.from("463b96181691fc9c031c000300000000463b96181691fc9c02db000100000000", "hex");
  const own = await serve("--book", saved("book.bin", book), "--threads", "1");
  const tab = await profile.open(own.address).finally(() => profile.context.on("close", own.stop));
  await tab.mayMove();
  await tab.press("Analyse");
  await tab.press("e4 book, 75%");
  await tab.hasPiece("white pawn e4");
});

browserTest("a long file is searched, its faults are named, and one past the limit is refused", async profile => {
  const tab = await start(profile, "chess", "Analyse");
  const many = Array.from({ length: 2000 }, (_, index) => `[White "Player ${index}"]\n\n1. d4 *\n\n`).join("");
  const latin = Buffer.from(many + "1. e4 e4 *\n\n" + GAMES.chess.text, "latin1");
  await tab.page.setInputFiles("#file", saved("long.pgn", latin));
  await tab.sees("#games-count", /^2,001 games$/);
  await tab.sees("#games-complaints", "long.pgn:8001: 'e4' is illegal");
  await tab.page.fill("#search", "zoe 2024");
  await tab.sees("#games-count", /^1 game$/);
  await tab.page.click("#entries button");
  await tab.sees(".player", "Zoë </script>");
  const huge = saved("huge.pgn", "");
  truncateSync(huge, (64 << 20) + 1);
  await tab.page.setInputFiles("#file", huge);
  await tab.sees("#message", "larger than the 64 MiB");
});

browserTest("a pasted game is not lost when Analyse is pressed while it is being read", async profile => {
  const tab = await start(profile, "chess", "Play");
  // The menu gains the text's name just before the engine is asked for its first game.
  await tab.page.locator("#games-source").evaluate(menu => {
    const { MutationObserver, document } = menu.ownerDocument.defaultView;
    new MutationObserver((_, observer) => {
      observer.disconnect();
      document.querySelector("[data-to-mode=analyse]").click();
    }).observe(menu, { childList: true });
  });
  await tab.paste(GAMES.chess.text);
  await tab.sees(".moves > .move", "Qxf7#");
});

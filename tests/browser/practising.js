import { browserTest, start } from "./harness.js";
import { saved } from "./support.js";

const MATES = '7k/8/8/8/8/8/R7/1R4K1 w - - bm Ra7; dm 2; id "ladder";\n6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#; id "back rank";\n';
const SHOT = '[Event "shot"]\n[FEN "W:W18,19,21,22,25-32:B1-7,9-12,20"]\n\n1. 19-15 *\n';

browserTest("chess: an equal move is accepted, and a missed puzzle comes back", async profile => {
  const tab = await start(profile, "chess", "Play");
  await tab.page.setInputFiles("#file", saved("mates.epd", MATES));
  await tab.sees("#task", "White to move: win in 2");
  await tab.type("Ra3");
  await tab.sees("#task", "Ra3 is not it");
  await tab.press("Show the answer");
  await tab.sees("#task", "The answer is Ra7");
  await tab.press("Next puzzle");
  await tab.sees("#puzzle-name", "back rank");
  await tab.hasPiece("white rook a1");
  await tab.type("Ra8");
  await tab.sees("#tally", "1 solved, 1 to repeat");
  await tab.press("Next puzzle");
  await tab.hasPiece("white rook a2");
  await tab.type("Rb7");
  await tab.hasPiece("black king g8");
  await tab.page.reload();
  await tab.hasPiece("black king g8");
  await tab.type("Ra8");
  await tab.sees("#tally", "2 solved, 0 to repeat");
});

browserTest("checkers: the page plays the defence to a shot", async profile => {
  const tab = await start(profile, "checkers", "Practise");
  await tab.page.setInputFiles("#file", saved("shot.pdn", SHOT));
  await tab.sees("#puzzle-name", "shot");
  await tab.hasPiece("black man 20");
  await tab.type("21-17");
  await tab.sees("#task", "21-17 is not it");
  await tab.type("19-15");
  await tab.sees(".moves .move", "10x19");
  await tab.type("18-14");
  await tab.sees(".moves .move", "9x18");
  await tab.press("Show the answer");
  await tab.sees("#task", "The answer is 22x8");
});

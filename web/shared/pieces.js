// The pieces, each drawn in a square of 100 units. board.css colours them.

import { svg } from "./dom.js";
import { colourOf } from "./games.js";

/** @type {(x: number, y: number, radius: number) => string} */
const circle = (x, y, radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;

const BASE = "M26 89h48q3 0 3-3v-2q0-7-8-7H31q-8 0-8 7v2q0 3 3 3z";

/** @type {Record<string, { shapes: string[], details: string }>} The shapes go from back to front. */
const CHESS_SHAPES = {
  p: {
    shapes: [
      "M34 78q9-9 10-26h12q1 17 10 26z", circle(50, 34, 12.5), "M39 45h22a4 4 0 0 1 0 8H39a4 4 0 0 1 0-8z",
      "M30 89h40q3 0 3-3v-2q0-7-8-7H35q-8 0-8 7v2q0 3 3 3z",
    ],
    details: "",
  },
  r: {
    shapes: ["M31 78l4-38h30l4 38z", "M27 16h11v9h7v-9h10v9h7v-9h11v18l-7 7H34l-7-7z", BASE],
    details: "M37 41h26M34 77h32",
  },
  n: {
    shapes: [
      "M31 78c0-13 15-17 18-31-4 5-9 5-13 8-3 3-4 7-9 6-6-1-11-5-10-11 3-7 9-13 13-21 1-3 3-5 6-7l-1-11 11 8c21 0 33 21 27 59z",
      BASE,
    ],
    details: `${circle(37, 34, 1.2)}M23 51l1-1M53 27c11 5 15 21 13 42M34 77h32`,
  },
  b: {
    shapes: [
      "M35 78q8-5 8-14h14q0 9 8 14z", "M50 19c-10 8-19 18-19 28 0 6 3 11 8 14h22c5-3 8-8 8-14 0-10-9-20-19-28z",
      circle(50, 15, 5), "M37 59h26a3.5 3.5 0 0 1 0 7H37a3.5 3.5 0 0 1 0-7z", BASE,
    ],
    details: "M58 33l-9 14M39 59h22M34 77h32",
  },
  q: {
    shapes: [
      "M31 78l-3-14-12-32 18 20-2-31 13 28 5-33 5 33 13-28-2 31 18-20-12 32-3 14z",
      ...[[15, 30], [32, 19], [50, 14], [68, 19], [85, 30]].map(([x, y]) => circle(x, y, 4.5)), BASE,
    ],
    details: "M33 66q17-5 34 0M34 77h32",
  },
  k: {
    shapes: [
      "M47 7h6v6h6v6h-6v10h-6V19h-6v-6h6z", "M50 56c-6-8-10-14-10-20a10 9 0 0 1 20 0c0 6-4 12-10 20z",
      "M31 78l-1-10c-5-5-15-11-15-21 0-15 25-17 35 6 10-23 35-21 35-6 0 10-10 16-15 21l-1 10z", BASE,
    ],
    details: "M50 54v10M34 67q16-5 32 0M34 77h32",
  },
};

/** @param {string} letter */
function chessPiece(letter) {
  const { shapes, details } = CHESS_SHAPES[letter.toLowerCase()];
  return [...shapes.map(d => svg("path", { d })), svg("path", { d: details, class: "detail" })];
}

/** @param {string} letter A king is two men, one on the other, with a crown. */
function checkersPiece(letter) {
  const levels = letter < "a" ? [57, 43] : [47];
  const top = levels[levels.length - 1];
  const discs = levels.flatMap(cy => [
    svg("path", { class: "rim", d: `M17 ${cy}v8a35 29 0 0 0 70 0v-8z` }),
    svg("ellipse", { cx: 52, cy, rx: 35, ry: 29 }),
  ]);
  const emblem = letter < "a"
    ? [svg("path", { class: "crown", d: `M37 ${top + 12}l-5-22 12 9 8-14 8 14 12-9-5 22z` })]
    : [25, 15].map(rx => svg("ellipse", { class: "ring", cx: 52, cy: top, rx, ry: 0.82 * rx }));
  return [...discs, ...emblem];
}

/** @type {(game: Game, letter: string) => SVGElement} */
export const drawPiece = (game, letter) =>
  svg("g", { class: `piece ${colourOf(game, letter)}` }, game === "chess" ? chessPiece(letter) : checkersPiece(letter));

/** @type {(game: Game, letter: string) => SVGElement} For a button. */
export const pieceIcon = (game, letter) =>
  svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, [drawPiece(game, letter)]);

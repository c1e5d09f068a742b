// What the page knows of the two games: their names for things, and no rules.

/** @type {Record<Game, Colour[]>} By side: the first to move comes first. */
export const COLOURS = { chess: ["white", "black"], checkers: ["black", "white"] };

/** @type {Record<string, string>} */
const CHESS_PIECES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/** @param {string} word */
export const capitalised = word => word[0].toUpperCase() + word.slice(1);

/** @type {(colour: Colour) => Colour} */
export const opposite = colour => colour === "white" ? "black" : "white";

/** @param {number} cell */
export const isDark = cell => ((cell >> 3) + cell) % 2 === 1;

/** @type {(game: Game, cell: number) => string} A light square of checkers has none. */
export const cellName = (game, cell) =>
  game === "chess" ? "abcdefgh"[cell & 7] + (8 - (cell >> 3)) : isDark(cell) ? String((cell >> 1) + 1) : "";

/** @type {(game: Game, letter: string) => Colour} */
export const colourOf = (game, letter) =>
  (game === "chess" ? letter < "a" : letter.toLowerCase() === "w") ? "white" : "black";

/** @type {(game: Game, letter: string) => string} */
export const pieceName = (game, letter) =>
  `${colourOf(game, letter)} ${game === "chess" ? CHESS_PIECES[letter.toLowerCase()] : letter < "a" ? "king" : "man"}`;

/** @param {string | null} result */
export const resultText = result => result === "1/2-1/2" ? "½-½" : result ?? "*";

/** @param {string} tag Without the question marks that stand for what is not known. */
export const known = tag => tag.replace(/(^|\.)\?+/g, "");

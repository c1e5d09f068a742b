// What the engine's messages hold. The Rust types of the same names are in engines/core/src/board.

type Game = "chess" | "checkers";
type Colour = "white" | "black";
type Mark = "inaccuracy" | "mistake" | "blunder";

/** Cells are counted as White sees the board: row by row, from 0 at the top left. */
interface Position { fen?: string; cells: string; turn: Colour; check: number | null }
interface Step { move: string; name: string; path: number[]; rook?: number; position: Position }
interface Start { fen: string; chess960: boolean }
interface Place { start: Start; moves: string[] }
/** For White. */
interface Evaluation { text: string; chances: number }

interface Annotations { glyphs: number[]; before: string[]; comments: string[] }
interface Tree {
  tags: [string, string][];
  start: Start;
  number: number;
  result: string | null;
  nodes: (Step & Annotations & { parent: number })[];
}
/** A node of a tree as the page links it up. The first child is the main line. */
interface TreeNode extends Step, Annotations { parent: TreeNode | null; children: TreeNode[]; ply: number }

interface Entry {
  game: Game;
  /** Alike for games with the same moves. */
  key: string;
  players: [string, string];
  result: string | null;
  event: string;
  date: string;
  text: string;
}
/** One of "My games". */
interface KeptEntry extends Entry { id: string; time: number; isInPlay?: boolean }

interface Moves { position: Position; steps: Step[]; ending: string | null; notes: [move: string, note: string][] }
interface Lines { depth: number; speed: number; lines: { score: Evaluation; steps: Step[] }[] }
interface PlayState {
  entry: Entry;
  tree: Tree;
  engine: Colour | null;
  clocks: (number | null)[];
  hint?: Step | null;
  declined?: boolean;
}
interface Review<Line = Step[]> {
  scores: Evaluation[];
  /** `ply` counts the marked move. */
  marks: { ply: number; mark: Mark; better: Line; refutation: Line }[];
  players: { accuracy: number | null; marks: number[] }[];
}
interface Exercise {
  id: string;
  game: Game;
  place: Place;
  best: string[];
  avoid: string[];
  line: string[];
  mate: number | null;
  win?: boolean;
}

/** Each question about a game: what it takes, and what it gives. */
interface Questions {
  read: [{ text: string }, Tree];
  write: [{ tree: Tree }, Entry];
  setUp: [{ cells: string; whiteToMove: boolean; castling: string }, Start];
  moves: [{ place: Place }, Moves];
  parse: [{ place: Place; text: string }, Step];
  analyse: [{ place: Place; lines: number; milliseconds: number }, Lines];
  prove: [{ place: Place; mate: boolean; milliseconds: number }, { text: string; steps: Step[] }];
  newGame: [{ seats: (string | number)[]; clock: string | null; start: Start | null; random: boolean; date: string }, PlayState];
  play: [{ text: string; spent: number; action: PlayAction }, PlayState];
  review: [{ text: string; milliseconds: number; threads: number }, Review];
  practise: [
    { exercise: Exercise; played: string[]; attempt: string | null },
    { verdict: "right" | "wrong" | "solved" | "shown"; steps: Step[] },
  ];
}
type PlayAction = "wait" | { move: string } | "engineMove" | "hint" | "undo" | "resign" | "offerDraw";

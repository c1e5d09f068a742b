// What a report's page defines for its scripts.

/** As src/page/replay.rs writes these two. */
type Change = [name: string, path: number[], cells: string, check: number | null, comment: string];
interface Replay {
  game: Game;
  tags: [string, string][];
  result: string | null;
  start: Position;
  number: number;
  comment: string;
  plies: Change[];
}

declare const reviewedGames: { replay: Replay; review: Review<Change[]> }[];

/** It is null until there are games enough. */
type Figure = number | null;
interface Estimate { elo: Figure; elo_margin: Figure; los: Figure }
interface Player extends Estimate {
  name: string;
  wins: number;
  draws: number;
  losses: number;
  pentanomial: number[] | null;
  depth: Figure;
  nps: Figure;
  seconds_per_move: Figure;
}
interface Sprt { llr: number; lower: number; upper: number; accepted: string | null }

declare const match: {
  results: { games: number; players: Player[]; sprt: Sprt | null };
  terms: [name: string, value: string][];
  endings: [name: string, count: number][];
  /** Losses, draws and wins. */
  crosstable: (number[] | null)[][];
  history: { games: number; estimates: Estimate[]; llr: Figure }[];
  /** The log-odds of winning that each hundredth of a score is worth. */
  steepness: Record<Game, number>;
};
declare const matchGames: Replay[];

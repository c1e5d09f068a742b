/** Chess speaks UCI, and checkers diarch's text protocol. */
export type Game = "chess" | "checkers";

export interface Engine {
  /** Sends a line at any time. `stop`, or `playnow` in checkers, ends a search, and `quit` the engine. */
  send(line: string): void;
  /** Ends the engine at once. */
  terminate(): void;
}

/**
 * Starts an engine in a worker, and loads the network of that game alone. The promise fails if a file cannot be loaded.
 *
 * @param onLine Gets each line that the engine sends.
 * @param onError Hears of a failure that ends the engine later on. Without it, the error is thrown.
 */
export function start(game: Game, onLine: (line: string) => void, onError?: (error: Error) => void): Promise<Engine>;

// What page.html defines for its scripts.
declare const data: Match;
declare const games: Replay[];

#!/usr/bin/env python3
"""Checks every line that diarch shows in random positions of four pieces, with any move counter.

Chess is checked against python-chess's Syzygy tables. Checkers is checked against `diarch endgame probe`,
which reads the databases without any search.
"""

import argparse
import functools
import random
import subprocess
from collections.abc import Iterator

import chess
import chess.engine
import chess.syzygy

NODES = 2000
# A score beyond this claims a win.
WIN = 19_000


def claimed(score: int) -> int | None:
    return None if 0 < abs(score) < WIN else (score > 0) - (score < 0)


def faults_of(scores: list[int], moves: list[str], played: str, truth: dict[str, int]) -> Iterator[str]:
    """`truth` has the result of each legal move for the mover: 1, 0 or -1."""
    for score, move in zip(scores, moves, strict=True):
        if claimed(score) != truth[move]:
            yield f"{move} scores {score}, and its result is {truth[move]}"
    if [truth[move] for move in moves] != sorted(truth.values(), reverse=True)[: len(moves)]:
        yield f"a better move than one of {moves} is left out"
    if scores != sorted(scores, reverse=True) or played != moves[0]:
        yield f"{played} is played, and the lines are {moves} with {scores}"


class Syzygy:
    def __init__(self, tables: chess.syzygy.Tablebase) -> None:
        self.tables = tables
        self.edges: dict[tuple[str, int], int] = {}

    def result(self, board: chess.Board) -> int:
        if board.is_checkmate():
            return -1
        dtz = self.tables.probe_dtz(board)
        plies, sign = abs(dtz) + board.halfmove_clock, (dtz > 0) - (dtz < 0)
        if plies != 100 or sign == 0:
            return sign if plies < 100 else 0
        # The DTZ may be a ply short, and here that ply decides.
        key = board.epd(), board.halfmove_clock
        if key not in self.edges:
            results = (self.result_of(board, move) for move in list(board.legal_moves))
            holds = any(it == 1 for it in results) if sign == 1 else all(it == -1 for it in results)
            self.edges[key] = sign * holds
        return self.edges[key]

    def result_of(self, board: chess.Board, move: chess.Move) -> int:
        board.push(move)
        result = -self.result(board)
        board.pop()
        return result


def random_board(rng: random.Random) -> chess.Board:
    while True:
        board = chess.Board.empty()
        symbols = ["K", "k", *rng.choices("QRBNPqrbnp", k=2)]
        for symbol, square in zip(symbols, rng.sample(chess.SQUARES, 4), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn, board.halfmove_clock = rng.choice(chess.COLORS), rng.randrange(100)
        if board.is_valid() and any(board.legal_moves):
            return board


def chess_faults(diarch: str, folder: str, count: int, rng: random.Random) -> Iterator[str]:
    with (
        chess.syzygy.open_tablebase(folder) as tables,
        chess.engine.SimpleEngine.popen_uci(diarch) as engine,
    ):
        engine.configure({"SyzygyPath": folder, "UCI_ShowWDL": True})
        syzygy = Syzygy(tables)
        for _ in range(count):
            board = random_board(rng)
            truth = {move.uci(): syzygy.result_of(board, move) for move in list(board.legal_moves)}
            search = engine.analysis(board, chess.engine.Limit(nodes=NODES), multipv=rng.randint(1, 5))
            played, lines = str(search.wait().move), search.multipv
            scores = [line["score"].relative.score(mate_score=30_000) for line in lines]
            moves = [line["pv"][0].uci() for line in lines]
            faults = list(faults_of(scores, moves, played, truth))
            for move, line in zip(moves, lines, strict=True):
                faults += line_faults(board, line, truth[move])
            yield from (f"{board.fen()}: {fault}" for fault in faults)


def line_faults(board: chess.Board, line: chess.engine.InfoDict, result: int) -> Iterator[str]:
    wdl, end = line["wdl"].relative, board.copy()
    for move in line["pv"]:
        end.push(move)
    if [wdl.draws, wdl.wins, wdl.losses][result] != 1000:
        yield f"{line['pv'][0]} has {wdl}, and its result is {result}"
    is_won = end.is_checkmate() and (end.turn != board.turn) == (result == 1)
    if result != 0 and not is_won and not line["score"].is_mate():
        yield f"the line of {line['pv'][0]} is not played out: it ends in {end.fen()}"


class Checkers:
    """A process that speaks the text protocol."""

    def __init__(self, diarch: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([diarch, "checkers"], stdin=pipe, stdout=pipe, text=True)
        self.statuses: list[list[str]] = []
        self.ask("set allscores 1")

    def ask(self, line: str) -> list[str]:
        """The words of the first reply that is no status."""
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        self.statuses = []
        while (reply := self.process.stdout.readline().split())[0] == "status":
            self.statuses.append(reply)
        return reply

    def moves(self, fen: str, history: list[str]) -> list[str]:
        assert self.ask(f"position fen {fen} moves {' '.join(history)}") == ["ok"]
        return self.ask("moves")[1:]


# Each side's squares, with whether the piece is a king.
Pieces = dict[str, dict[int, bool]]
OTHER = {"B": "W", "W": "B"}
CROWNING_ROW = {"B": range(29, 33), "W": range(1, 5)}


def fen_of(mover: str, pieces: Pieces) -> str:
    lists = (
        side + ",".join("K" * king + str(square) for square, king in pieces[side].items()) for side in "WB"
    )
    return ":".join([mover, *lists])


def jumped_square(start: int, end: int) -> int:
    return (start + end + ((start - 1) // 4 % 2 == 0)) // 2


def after(mover: str, pieces: Pieces, move: str) -> tuple[Pieces, bool]:
    """The pieces after a move, and whether it restarts the counter."""
    path = [int(square) for square in move.replace("x", "-").split("-")]
    ours, theirs = dict(pieces[mover]), dict(pieces[OTHER[mover]])
    is_king = ours.pop(path[0])
    ours[path[-1]] = is_king or path[-1] in CROWNING_ROW[mover]
    for start, end in zip(path, path[1:] if "x" in move else [], strict=False):
        del theirs[jumped_square(start, end)]
    return {mover: ours, OTHER[mover]: theirs}, "x" in move or not is_king


@functools.cache
def probe(diarch: str, fen: str, counter: int) -> int:
    words = subprocess.check_output([diarch, "endgame", "probe", fen], text=True).split()
    is_draw = words[0] == "draw" or counter + int(words[2]) > 80
    return 0 if is_draw else 1 if words[0] == "win" else -1


def random_game(engine: Checkers, rng: random.Random) -> tuple[str, list[str], str, Pieces]:
    """A start, king moves from it that repeat nothing, and the mover and the pieces at their end."""
    squares, blacks, mover = rng.sample(range(1, 33), 4), rng.randint(1, 3), rng.choice("BW")
    pieces = {
        side: {square: square in CROWNING_ROW[side] or rng.random() < 0.7 for square in own}
        for side, own in [("B", squares[:blacks]), ("W", squares[blacks:])]
    }
    start, history, seen = fen_of(mover, pieces), list[str](), [pieces]
    for _ in range(rng.randrange(80)):
        steps = {move: after(mover, pieces, move) for move in engine.moves(start, history)}
        fresh = [move for move, (later, restarts) in steps.items() if not restarts and later not in seen]
        rng.shuffle(fresh)
        # A capture would end the walk.
        calm = (move for move in fresh if "x" not in "".join(engine.moves(start, [*history, move])))
        if not (move := next(calm, "")):
            break
        history.append(move)
        mover, pieces = OTHER[mover], steps[move][0]
        seen.append(pieces)
    return start, history, mover, pieces


def checkers_faults(diarch: str, count: int, rng: random.Random) -> Iterator[str]:
    engine = Checkers(diarch)
    while count > 0:
        start, history, mover, pieces = random_game(engine, rng)
        truth = {}
        for move in engine.moves(start, history):
            later, restarts = after(mover, pieces, move)
            truth[move] = -probe(diarch, fen_of(OTHER[mover], later), 0 if restarts else len(history) + 1)
        if truth:
            count -= 1
            played, lines = engine.ask(f"getmove nodes {NODES}")[1], engine.statuses[-len(truth) :]
            scores = [int(line[line.index("score") + 1]) for line in lines]
            moves = [line[line.index("pv") + 1] for line in lines]
            faults = faults_of(scores, moves, played, truth)
            yield from (f"{start} moves {' '.join(history)}: {fault}" for fault in faults)
    engine.process.communicate("quit\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("--syzygy", help="check chess, with this folder of tables [default: checkers]")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    if arguments.syzygy:
        faults = list(chess_faults(arguments.diarch, arguments.syzygy, arguments.positions, rng))
    else:
        faults = list(checkers_faults(arguments.diarch, arguments.positions, rng))
    print(*faults, f"{len(faults)} faults in {arguments.positions} positions", sep="\n")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Plays won checkers endings against diarch's own best defence, and counts the wins."""

import argparse
import random
import statistics
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

FIRST_POSITION = "W:WK23,K27:B12,K28"
# By the most pieces: Black's and White's.
MATERIAL = {
    6: [(1, 1), (2, 1), (1, 2), (2, 2), (3, 2), (2, 3), (3, 3)],
    7: [(4, 3), (3, 4)],
    8: [(4, 3), (3, 4), (4, 4), (4, 4)],
}


class Engine:
    """A process that speaks the text protocol."""

    def __init__(self, diarch: str, databases: Path) -> None:
        pipe = subprocess.PIPE
        command = [diarch, "checkers"]
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self.ask("set hashsize 4")
        self.ask(f"set dbpath {databases}")

    def ask(self, line: str) -> str:
        """The first line of the reply that is no status."""
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        reply: str = next(r for r in self.process.stdout if not r.startswith("status"))
        if reply.startswith("error"):
            raise SystemExit(f"{line}: {reply}")
        return reply.strip()


def random_fen(rng: random.Random, most_pieces: int) -> str:
    """Each balance of material is as likely as another, and so are men and kings."""
    black, white = rng.choice(MATERIAL[most_pieces])
    squares = rng.sample(range(1, 33), black + white)

    def pieces(squares: list[int], crowning_row: range) -> str:
        crowns = ("K" if s in crowning_row or rng.random() < 0.5 else "" for s in squares)
        return ",".join(f"{crown}{s}" for crown, s in zip(crowns, squares, strict=True))

    white_pieces = pieces(squares[black:], range(1, 5))
    black_pieces = pieces(squares[:black], range(29, 33))
    return f"{rng.choice('BW')}:W{white_pieces}:B{black_pieces}"


def won_positions(diarch: str, databases: Path, pieces: int, seed: int) -> Iterator[str]:
    if pieces == 6:
        yield FIRST_POSITION
    rng = random.Random(seed)
    while True:
        fen = random_fen(rng, pieces)
        probe = [diarch, "endgame", "probe", fen, "--dir", str(databases)]
        if subprocess.check_output(probe).startswith(b"win"):
            yield fen


def play(winner: Engine, loser: Engine, fen: str, nodes: int) -> tuple[str, int]:
    """The result line, and the length of the game in plies."""
    winner.ask("newgame")
    loser.ask("newgame")
    moves: list[str] = []
    while True:
        engine = loser if len(moves) % 2 else winner
        engine.ask(f"position fen {fen} moves {' '.join(moves)}")
        result = engine.ask("result")
        if result != "result ongoing":
            return result, len(moves)
        moves.append(engine.ask(f"getmove nodes {nodes}").split()[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("databases", type=Path, help="a folder with that many pieces")
    parser.add_argument("--pieces", type=int, default=6, choices=MATERIAL, help="up to 6, just 7, or 7 and 8")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    winner, loser = (Engine(arguments.diarch, arguments.databases) for _ in range(2))

    lengths = []
    fens = won_positions(arguments.diarch, arguments.databases, arguments.pieces, arguments.seed)
    for fen in islice(fens, arguments.positions):
        result, plies = play(winner, loser, fen, arguments.nodes)
        if result == f"result {'black' if fen[0] == 'B' else 'white'} wins":
            lengths.append(plies)
        else:
            print(f"{fen}: {result} after {plies} plies")
    print(f"won {len(lengths)} of {arguments.positions}")
    print(f"plies: mean {statistics.mean(lengths):.1f}, most {max(lengths)}")
    raise SystemExit(len(lengths) != arguments.positions)


if __name__ == "__main__":
    main()

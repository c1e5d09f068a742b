#!/usr/bin/env python3
"""Tells a UCI engine each problem's length, with `go mate`, and counts its mates. It needs python-chess.

This is the companion of mates.sh, which hides the length. The same step takes the same problems.
"""

import argparse
import re
from pathlib import Path

import chess
import chess.engine

NODES = 1_000_000
HASH_MB = 32


def moves_to_mate(engine: chess.engine.SimpleEngine, board: chess.Board, length: int) -> int | None:
    """`length` is negative if the side to move is mated. A mate by the wrong side does not count."""
    # A new `game` clears the engine's hash.
    info = engine.analyse(board, chess.engine.Limit(mate=abs(length), nodes=NODES), game=object())
    moves = info["score"].relative.mate()
    return abs(moves) if moves is not None and moves * length > 0 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("matetrack", type=Path, help="an EPD file with `bm #N`")
    parser.add_argument("step", type=int)
    arguments = parser.parse_args()

    lines = arguments.matetrack.read_text().splitlines()[arguments.step - 1 :: arguments.step]
    found = shortest = 0
    with chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine:
        engine.configure({"Hash": HASH_MB})
        for line in lines:
            answer = re.search(r"bm #(-?\d+)", line)
            if answer is None:
                parser.error(f"there is no `bm #N` in: {line}")
            length = int(answer[1])
            moves = moves_to_mate(engine, chess.Board(" ".join(line.split()[:4])), length)
            found += moves is not None
            shortest += moves is not None and moves <= abs(length)
    print(f"{len(lines)} problems: {found} mates found, {shortest} as short as the file's")


if __name__ == "__main__":
    main()

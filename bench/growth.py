#!/usr/bin/env python3
"""Gives each reader a large input and one ten times as large, and compares time and memory. It needs GNU time."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

TAGS = '[White "a"]\n[Black "b"]\n[Result "1/2-1/2"]\n\n'
GAME = TAGS + "1. e4 {best by test} e5 (1... c5 2. Nf3) " + "Nf3 Nf6 Ng1 Ng8 " * 20 + "1/2-1/2\n\n"
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "
KINGS, KING_SHUFFLE = "B:WK32:BK1", "1-5 32-28 5-1 28-32 "


def long_game(plies: int) -> str:
    return TAGS + (SHUFFLE + "\n") * (plies // 4)


# What is read, the smaller size, the command, and how to make an input of a size.
CASES: list[tuple[str, int, str, Callable[[int], str]]] = [
    ("MB of PGN", 10, "ladder -", lambda size: GAME * (size * 10**6 // len(GAME))),
    ("plies", 50_000, "match -results - -pgnout out.pgn", long_game),
    ("plies", 1000, "analyse - --nodes 100 --threads 1 --report out.html", long_game),
    (
        "plies in UCI",
        100_000,
        "",
        lambda size: f"position startpos moves {SHUFFLE * (size // 4)}\ngo depth 2\n",
    ),
    (
        "plies",
        100_000,
        "checkers",
        lambda size: f"position fen {KINGS} moves {KING_SHUFFLE * (size // 4)}\nresult\n",
    ),
    ("searches in UCI", 3000, "", lambda size: "position startpos\ngo nodes 1\n" * size + "quit\n"),
    (
        "puzzles",
        200,
        "solve - --nodes 10 --threads 1",
        lambda size: "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8;\n" * size,
    ),
]


def measure(command: list[str], text: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        timed = ["/usr/bin/time", "--format=%U %S %M", "--output=cost", *command]
        subprocess.run(timed, input=text, text=True, cwd=folder, capture_output=True, check=True)
        user, system, kilobytes = map(float, Path(folder, "cost").read_text().split())
    return user + system, kilobytes / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch", type=Path)
    diarch = str(parser.parse_args().diarch.resolve())
    for what, size, words, make in CASES:
        small, large = (measure([diarch, *words.split()], make(count)) for count in (size, 10 * size))
        costs = f"{small[0]:.2f} s to {large[0]:.2f} s, {small[1]:.0f} MB to {large[1]:.0f} MB"
        print(f"diarch {words.partition(' ')[0]}: {size:,} to {10 * size:,} {what}: {costs}", flush=True)


if __name__ == "__main__":
    main()

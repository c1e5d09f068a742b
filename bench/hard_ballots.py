#!/usr/bin/env python3
"""Prints the playable ballots that diarch's book finds most lopsided, as openings for a match."""

import argparse
import csv
import subprocess
from pathlib import Path

ONLY_MOVE = "The only move is "


def advantage(diarch: str, moves: list[str]) -> int:
    """What the better side is ahead by after these moves, in hundredths of a man."""
    shown = subprocess.check_output([diarch, "book", "show", *moves], text=True)
    if shown.startswith(ONLY_MOVE):
        return advantage(diarch, [*moves, shown.removeprefix(ONLY_MOVE).rstrip(".\n")])
    _move, value, *_ = shown.splitlines()[1].split()
    return abs(int(value))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("ballots", type=Path, help="a TSV file with the columns moves, class, fen")
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_args()

    rows = csv.DictReader(options.ballots.read_text().splitlines(), delimiter="\t")
    playable = [row for row in rows if row["class"] != "barred"]
    playable.sort(key=lambda row: -advantage(options.diarch, row["moves"].split()))
    for row in playable[: options.count]:
        print(row["fen"])


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Fits the two numbers of engines/chess/src/wdl_model.rs to games of diarch against itself from `diarch match`."""

import argparse
import itertools
import math
import re
from collections import Counter
from pathlib import Path

# A move's number if it is White's, and the score in its comment.
MOVE = re.compile(r"\d+(\.+)\s+\S+\s+\{([+-]?\d+\.\d+)/")
RESULTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}


def samples(text: str, unit: int) -> Counter[tuple[int, int]]:
    """How often each score, in the network's units, went with each result for the side that gave it."""
    counts: Counter[tuple[int, int]] = Counter()
    for game in text.split("[Event ")[1:]:
        result = RESULTS[re.findall(r'\[Result "(.*)"\]', game)[0]]
        for dots, score in MOVE.findall(game):
            if abs(float(score)) < 4:
                counts[round(float(score) * unit), result if dots == "." else -result] += 1
    return counts


def surprise(counts: Counter[tuple[int, int]], even: int, spread: int) -> float:
    total = 0.0
    for (score, result), count in counts.items():
        win, loss = (1 / (1 + math.exp((even - side * score) / spread)) for side in (1, -1))
        total -= count * math.log(max((1 - win - loss, win, loss)[result], 1e-9))
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unit", type=int, help="EVEN_CHANCE in the build that played")
    parser.add_argument("games", type=Path, nargs="+")
    arguments = parser.parse_args()

    counts = samples("".join(path.read_text() for path in arguments.games), arguments.unit)
    candidates = itertools.product(range(100, 600, 10), range(30, 300, 10))
    even, spread = min(candidates, key=lambda pair: surprise(counts, *pair))
    print(f"EVEN_CHANCE {even}, SPREAD {spread}, from {counts.total()} moves")


if __name__ == "__main__":
    main()

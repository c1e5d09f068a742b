#!/usr/bin/env python3
"""Fits the numbers of engines/chess/src/wdl_model.rs to games of diarch against itself from `diarch match`."""

import argparse
import math
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

# The dots that tell whose move it is, the move, and the score in its comment unless that is a mate.
MOVE = re.compile(r"\d+(\.+)\s+(\S+)\s+\{([+-]?\d+\.\d+)?")
RESULTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}
MIDDLE_GAME_PIECES = 24


class Sample(NamedTuple):
    """The score is in the network's units. It and the result are for the side that gave it."""

    score: int
    pieces: int
    result: int


class Model(NamedTuple):
    even_chance: float = 250
    even_chance_per_piece: float = 0
    spread: float = 100
    spread_per_piece: float = 0


def samples(text: str, unit: int) -> Counter[Sample]:
    counts: Counter[Sample] = Counter()
    for game in text.split("[Event ")[1:]:
        result = RESULTS[re.findall(r'\[Result "(.*)"\]', game)[0]]
        board = re.search(r'\[FEN "(\S+)', game)
        pieces = sum(map(str.isalpha, board[1])) if board else 32
        for dots, move, score in MOVE.findall(game):
            if score and abs(float(score)) < 4:
                counts[Sample(round(float(score) * unit), pieces, result if dots == "." else -result)] += 1
            pieces -= "x" in move
    return counts


def surprise(counts: Counter[Sample], model: Model) -> float:
    total = 0.0
    for (score, pieces, result), count in counts.items():
        even = model.even_chance + model.even_chance_per_piece * (pieces - MIDDLE_GAME_PIECES)
        spread = max(model.spread + model.spread_per_piece * (pieces - MIDDLE_GAME_PIECES), 10)
        win, loss = (1 / (1 + math.exp((even - side * score) / spread)) for side in (1, -1))
        total -= count * math.log(max((1 - win - loss, win, loss)[result], 1e-9))
    return total


def fit(counts: Counter[Sample]) -> Model:
    """Moves one number at a time, for as long as that helps."""
    steps = Model(even_chance=5, even_chance_per_piece=0.5, spread=5, spread_per_piece=0.5)._asdict()
    model = Model()
    while True:
        neighbours = [
            model._replace(**{name: getattr(model, name) + way * step})
            for name, step in steps.items()
            for way in (1, -1)
        ]
        best = min([model, *neighbours], key=lambda candidate: surprise(counts, candidate))
        if best == model:
            return model
        model = best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "unit", type=int, help="the score that is shown as 1.00: UNIT in engines/chess/src/game.rs"
    )
    parser.add_argument("games", type=Path, nargs="+")
    arguments = parser.parse_args()

    counts = samples("".join(path.read_text() for path in arguments.games), arguments.unit)
    numbers = ", ".join(f"{name.upper()} {value}" for name, value in fit(counts)._asdict().items())
    print(f"{numbers}, from {counts.total()} moves")


if __name__ == "__main__":
    main()

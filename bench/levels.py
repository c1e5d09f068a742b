#!/usr/bin/env python3
"""Plays each level against the one below it. With --stockfish, plays some against its UCI_Elo instead."""

import argparse
import json
import subprocess
from pathlib import Path

# This holds back only level 20.
NODES = 150_000
# A weakened Stockfish chooses its move at a low depth, whatever it searches after that.
STOCKFISH_NODES = 30_000
# Each level with the rating that Stockfish is set to.
ANCHORS = [(6, 1350), (9, 1900), (12, 2400)]


def level(arguments: argparse.Namespace, number: int) -> list[str]:
    option = "Skill Level" if arguments.game == "chess" else "level"
    return ["-engine", f"name=level {number}", f"option.{option}={number}"]


def play(arguments: argparse.Namespace, engines: list[str]) -> None:
    flags = (
        f"match -game {arguments.game} -each nodes={NODES} -rounds {arguments.rounds} -concurrency 0 -json"
    )
    flags += " -srand 1 -draw movenumber=40 movecount=8 score=8"
    run = subprocess.run([arguments.diarch, *flags.split(), *engines], capture_output=True, check=True)
    first, second = json.loads(run.stdout)["players"]
    record = f"+{first['wins']} ={first['draws']} -{first['losses']}"
    elo = "" if first["elo_margin"] is None else f"{first['elo']:+.0f} ± {first['elo_margin']:.0f}"
    print(f"{first['name']:10} against {second['name']:16} {record:14} {elo}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch", type=Path)
    parser.add_argument("--game", choices=["chess", "checkers"], default="chess")
    parser.add_argument("--rounds", type=int, default=30, help="pairs of games")
    parser.add_argument("--levels", type=int, nargs="+", default=range(1, 21))
    parser.add_argument("--stockfish")
    arguments = parser.parse_args()
    arguments.diarch = arguments.diarch.resolve()

    if arguments.stockfish:
        for number, rating in ANCHORS:
            stockfish = ["-engine", f"cmd={arguments.stockfish}", f"name=Stockfish {rating}"]
            limited = [
                "option.UCI_LimitStrength=true",
                f"option.UCI_Elo={rating}",
                f"nodes={STOCKFISH_NODES}",
            ]
            play(arguments, level(arguments, number) + stockfish + limited)
    else:
        for number in arguments.levels:
            play(arguments, level(arguments, number) + level(arguments, number - 1))


if __name__ == "__main__":
    main()

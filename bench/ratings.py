#!/usr/bin/env python3
"""Rates a simulated league with diarch and with Ordo, and compares both with the truth."""

import argparse
import csv
import json
import random
import statistics
import subprocess
import tempfile
import textwrap
import time
from pathlib import Path

ADVANTAGE = 35
DRAWISHNESS = 0.5
# Sixty moves, since reading them is most of the work.
MOVES = textwrap.fill(" ".join(f"{2 * n + 1}. Nf3 Nf6 {2 * n + 2}. Ng1 Ng8" for n in range(30)), 79)


def simulate(path: Path, players: int, games: int) -> dict[str, float]:
    """Writes the games, and returns the true ratings, whose mean is 0."""
    chance = random.Random(1)
    truth = [chance.gauss(0, 200) for _ in range(players)]
    with path.open("w") as file:
        for _ in range(games):
            white, black = chance.sample(range(players), 2)
            score = 1 / (1 + 10 ** ((truth[black] - truth[white] - ADVANTAGE) / 400))
            half_draws, luck = DRAWISHNESS * min(score, 1 - score), chance.random()
            result = "1-0" if luck < score - half_draws else "1/2-1/2" if luck < score + half_draws else "0-1"
            file.write(f'[White "P{white}"]\n[Black "P{black}"]\n[Result "{result}"]\n\n{MOVES} {result}\n\n')
    mean = statistics.mean(truth)
    return {f"P{number}": elo - mean for number, elo in enumerate(truth)}


def timed(command: list[str]) -> tuple[str, float]:
    started = time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return output, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("ordo")
    parser.add_argument("--players", type=int, default=2000)
    parser.add_argument("--games", type=int, default=1_000_000)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        games, table = Path(folder, "league.pgn"), Path(folder, "ordo.csv")
        truth = simulate(games, arguments.players, arguments.games)
        output, our_seconds = timed([arguments.diarch, "ratings", str(games), "--json"])
        # -z puts Ordo on the Elo scale, and -W fits White's advantage. It gives no margins without -s.
        flags = ["-q", "-a", "0", "-z", "200.24", "-W", "-N", "2", "-p", str(games), "-c", str(table)]
        _, their_seconds = timed([arguments.ordo, *flags])
        theirs = {
            row["PLAYER"]: float(row["RATING"]) for row in csv.DictReader(table.read_text().splitlines())
        }
    ours = [json.loads(line) for line in output.splitlines()]
    covered = sum(abs(row["elo"] - truth[row["name"]]) <= row["margin"] for row in ours)
    print(
        f"Greatest difference from Ordo: {max(abs(row['elo'] - theirs[row['name']]) for row in ours):.2f} Elo"
    )
    print(f"The margins cover the truth for {100 * covered / len(ours):.1f}% of {len(ours)} players")
    print(f"diarch {our_seconds:.2f} s, Ordo {their_seconds:.2f} s, ratio {our_seconds / their_seconds:.2f}")


if __name__ == "__main__":
    main()

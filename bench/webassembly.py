#!/usr/bin/env python3
"""Runs `bench` in the npm package and in the native program's AVX2 kernel, turn about."""

import argparse
import os
import statistics
import subprocess


def bench(program: str, game: str) -> tuple[int, int]:
    """The nodes, and the nodes a second."""
    environment = {**os.environ, "DIARCH_SIMD": "avx2"}
    words = subprocess.check_output([program, "bench", "--game", game], env=environment).split()
    return int(words[-4]), int(words[-2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("native")
    parser.add_argument("npm", help="the installed package's command, node_modules/.bin/diarch")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    for game in ["chess", "checkers"]:
        runs = [(bench(arguments.native, game), bench(arguments.npm, game)) for _ in range(arguments.runs)]
        counts = {nodes for run in runs for nodes, _ in run}
        if len(counts) > 1:
            raise SystemExit(f"{game}: the node counts differ: {sorted(counts)}")
        ratios = [npm / native for (_, native), (_, npm) in runs]
        spread = f"{min(ratios):.0%} to {max(ratios):.0%}"
        print(
            f"{game}: {counts.pop()} nodes, at {statistics.median(ratios):.0%} of the native speed ({spread})"
        )


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Perft speed, start-up time and memory, beside Stockfish. Linux only."""

import argparse
import re
import statistics
import subprocess
import time
from pathlib import Path

PERFT_6 = 119_060_324
HASH_MB = 16
ROWS = [
    "start to uciok, ms",
    "to the first bestmove, ms",
    "perft 6, million a second",
    "memory beyond Hash, MB",
]


class Engine:
    """An engine that has answered `uci`."""

    def __init__(self, path: Path) -> None:
        self.started = time.perf_counter()
        self.process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("uci", "uciok")

    def age_ms(self) -> float:
        return 1000 * (time.perf_counter() - self.started)

    def ask(self, commands: str, last: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        return next(line for line in self.process.stdout if line.startswith(last))

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024


def measure(path: Path) -> tuple[float, float, float, float]:
    """A figure for each of the ROWS."""
    engine = Engine(path)
    to_uciok = engine.age_ms()
    engine.ask("go depth 1", "bestmove")
    to_bestmove = engine.age_ms()
    engine.ask(f"setoption name Hash value {HASH_MB}\nucinewgame\nisready", "readyok")
    started = time.perf_counter()
    count = int(engine.ask("go perft 6", "Nodes searched").split()[-1])
    speed = count / (time.perf_counter() - started) / 1e6
    assert count == PERFT_6
    engine.ask("go nodes 500000", "bestmove")
    memory = engine.peak_mb() - HASH_MB
    engine.process.communicate("quit\n")
    return to_uciok, to_bestmove, speed, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch", type=Path)
    parser.add_argument("stockfish", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()

    paths = arguments.diarch.resolve(), arguments.stockfish.resolve()
    rounds = [[measure(path) for path in paths] for _ in range(arguments.repeats)]
    print(f"{'median':28}{'diarch':>10}{'Stockfish':>10}{'ratio':>8}")
    for row, name in enumerate(ROWS):
        ours, theirs = (statistics.median(results[engine][row] for results in rounds) for engine in (0, 1))
        print(f"{name:28}{ours:10.1f}{theirs:10.1f}{ours / theirs:8.3f}")


if __name__ == "__main__":
    main()

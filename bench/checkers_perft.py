#!/usr/bin/env python3
"""Checkers perft on one thread: diarch beside Cake's own, in CPU time."""

import argparse
import ctypes
import re
import resource
import subprocess
import time
from pathlib import Path

# Cake reads no ranges.
START = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12"
KINGS = "B:WK10,K15,18,24,27,28:B12,16,20,K22,K25,K29"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def diarch_perft(diarch: str, fen: str, depth: int) -> tuple[int, float]:
    """Runs every depth up to `depth`, because Cake's command does."""
    before = children_seconds()
    for each in range(1, depth + 1):
        command = [diarch, "perft", str(each), "--game", "checkers"]
        command += ["--fen", fen, "--threads", "1"]
        output = subprocess.run(command, capture_output=True, check=True).stdout
    return int(output.split()[-1]), children_seconds() - before


def cake_perft(cake: ctypes.CDLL, fen: str, depth: int) -> tuple[int, float]:
    reply = ctypes.create_string_buffer(1024)
    command = ctypes.create_string_buffer(f"perft {fen} {depth}".encode(), 256)
    before = time.process_time()
    cake.enginecommand(command, reply)
    seconds = time.process_time() - before
    count = re.search(rb"returned (\d+)", reply.value)
    if count is None:
        raise SystemExit(f"Cake answered {reply.value!r}")
    return int(count[1]), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("cake", type=Path, help="Cake as a shared library")
    parser.add_argument("--runs", type=int, default=3, help="the best one counts")
    arguments = parser.parse_args()
    cake = ctypes.CDLL(str(arguments.cake.resolve()))

    print("position depth       count  diarch s  Cake s  ratio")
    for name, fen, depth in [("start", START, 12), ("kings", KINGS, 11)]:
        runs = range(arguments.runs)
        count, ours = min(diarch_perft(arguments.diarch, fen, depth) for _ in runs)
        expected, theirs = min(cake_perft(cake, fen, depth) for _ in runs)
        if count != expected:
            raise SystemExit(f"{name}: diarch counts {count} and Cake {expected}")
        times = f"{ours:9.2f} {theirs:7.2f} {theirs / ours:6.1f}"
        print(f"{name:8} {depth:5} {count:11} {times}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compares `bench` across builds and kernels, on Linux: the node counts must agree, and the speeds are shown."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys


def start(command: str, game: str, kernel: str = "") -> subprocess.Popen[str]:
    words = [*shlex.split(command), "bench", "--game", game]
    environment = {**os.environ, "DIARCH_SIMD": kernel}
    return subprocess.Popen(
        words, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def finish(run: subprocess.Popen[str]) -> tuple[int, float] | None:
    """Nodes and nodes for each second of CPU time, or None if the CPU lacks the kernel."""
    before = os.times().children_user
    said, _ = run.communicate()
    if "DIARCH_SIMD" in said:
        return None
    if run.returncode:
        sys.exit(said)
    nodes = int(said.splitlines()[-1].split()[0])
    return nodes, nodes / (os.times().children_user - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", help="the program from `cargo build --release`")
    parser.add_argument("other", help="a build with RUSTFLAGS='-C target-cpu=native', or from scripts/pgo.sh")
    parser.add_argument("--also", action="append", default=[], help="another command, such as an emulator's")
    parser.add_argument("--game", default="chess")
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()

    # The two builds run at once on one core, so that the host's swings in speed hit them alike.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    heats = [[("plain", arguments.plain, ""), ("other", arguments.other, "")]] * arguments.repeats
    kernels = ("avx512", "avxvnni", "avx2", "dotprod", "neon", "scalar")
    heats += [[(kernel, arguments.plain, kernel)] for kernel in kernels]
    heats += [[(command, command, "")] for command in arguments.also]
    results: dict[str, list[tuple[int, float]]] = {}
    for heat in heats:
        runs = {name: start(command, arguments.game, kernel) for name, command, kernel in heat}
        for name, run in runs.items():
            if result := finish(run):
                results.setdefault(name, []).append(result)

    for name, found in results.items():
        print(f"{found[0][0]} nodes {statistics.median(speed for _, speed in found):9.0f} nps  {name}")
    ratios = [
        other / plain for (_, plain), (_, other) in zip(results["plain"], results["other"], strict=True)
    ]
    print(f"other over plain: {statistics.median(ratios):.3f}, from {min(ratios):.3f} to {max(ratios):.3f}")
    if len({nodes for found in results.values() for nodes, _ in found}) > 1:
        sys.exit("the node counts differ")


if __name__ == "__main__":
    main()

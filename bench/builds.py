#!/usr/bin/env python3
"""Compares `bench` across kernels and builds: the node counts must agree, and the speeds are shown."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys


def bench(command: str, game: str, kernel: str = "") -> tuple[int, int] | None:
    """Nodes and nodes a second, or None if the CPU lacks the kernel."""
    environment = {**os.environ, "DIARCH_SIMD": kernel}
    words = [*shlex.split(command), "bench", "--game", game]
    result = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    if "DIARCH_SIMD" in result.stderr:
        return None
    result.check_returncode()
    nodes, _, speed, _ = result.stdout.splitlines()[-1].split()
    return int(nodes), int(speed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", help="the program from `cargo build --release`")
    parser.add_argument("native", help="the same, built with RUSTFLAGS='-C target-cpu=native'")
    parser.add_argument("--also", action="append", default=[], help="another command, such as an emulator's")
    parser.add_argument("--game", default="chess")
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()

    runs = [("plain", arguments.plain, ""), ("native", arguments.native, "")] * arguments.repeats
    runs += [(kernel, arguments.plain, kernel) for kernel in ("avx512", "avx2", "neon", "scalar")]
    runs += [(command, command, "") for command in arguments.also]
    results: dict[str, list[tuple[int, int]]] = {}
    for name, command, kernel in runs:
        if result := bench(command, arguments.game, kernel):
            results.setdefault(name, []).append(result)

    speeds = {name: statistics.median(speed for _, speed in found) for name, found in results.items()}
    for name, speed in speeds.items():
        print(
            f"{results[name][0][0]} nodes {speed:9.0f} nps {speed / speeds['native']:6.3f} of native  {name}"
        )
    if len({nodes for found in results.values() for nodes, _ in found}) > 1:
        sys.exit("the node counts differ")


if __name__ == "__main__":
    main()

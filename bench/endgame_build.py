#!/usr/bin/env python3
"""What it costs to build the checkers databases from nothing, one more piece at a time."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

MEGABYTE = 1e6
PEAK_MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024


def size(folder: Path, pattern: str) -> float:
    return sum(file.stat().st_size for file in folder.glob(pattern)) / MEGABYTE


def measure(diarch: str, folder: Path, most_pieces: int) -> None:
    print("pieces    positions   CPU s  ns/position  memory MB   wld MB  dtc MB")
    solved = 0
    for pieces in range(4, most_pieces + 1):
        values, distances = size(folder, "*.wld"), size(folder, "*.dtc")
        command = [diarch, "endgame", "build", "--pieces", str(pieces), "--dir", str(folder)]
        build = subprocess.Popen(command, stdout=subprocess.PIPE)
        _, status, usage = os.wait4(build.pid, 0)
        if status != 0:
            raise SystemExit(f"the build of {pieces} pieces failed")
        positions = int(build.communicate()[0].split()[0]) - solved
        solved += positions
        seconds = usage.ru_utime + usage.ru_stime
        memory = usage.ru_maxrss * PEAK_MEMORY_UNIT / MEGABYTE
        print(
            f"{pieces:6} {positions:12} {seconds:7.1f} {seconds / positions * 1e9:12.1f} {memory:10.0f}"
            f" {size(folder, '*.wld') - values:8.2f} {size(folder, '*.dtc') - distances:7.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("--pieces", type=int, default=6, choices=range(4, 9), help="the most")
    parser.add_argument("--dir", type=Path, help="a new folder, in which to keep the databases")
    arguments = parser.parse_args()
    if arguments.dir and arguments.dir.exists():
        parser.error(f"{arguments.dir} exists already")
    with tempfile.TemporaryDirectory() as temporary:
        measure(arguments.diarch, arguments.dir or Path(temporary), arguments.pieces)


if __name__ == "__main__":
    main()

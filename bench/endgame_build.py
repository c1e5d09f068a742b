#!/usr/bin/env python3
"""What it costs to build the checkers databases from nothing."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

MEGABYTE = 1e6
PEAK_MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(diarch: Path, pieces: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(diarch), "endgame", "build", "--pieces", str(pieces)]
        build = subprocess.Popen([*command, "--dir", folder], stdout=subprocess.PIPE)
        _, status, usage = os.wait4(build.pid, 0)
        if status != 0:
            raise SystemExit(f"the build of {pieces} pieces failed")
        positions = int(build.communicate()[0].split()[0])
        values, distances = (
            sum(file.stat().st_size for file in Path(folder).glob(pattern)) / MEGABYTE
            for pattern in ("*.wld", "*.dtc")
        )
    seconds = usage.ru_utime + usage.ru_stime
    memory = usage.ru_maxrss * PEAK_MEMORY_UNIT / MEGABYTE
    return (
        f"{pieces:6} {positions:11} {seconds:7.1f} {seconds / positions * 1e9:12.0f}"
        f" {memory:10.0f} {values:7.2f} {distances:7.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch", type=Path)
    parser.add_argument("--pieces", type=int, nargs="+", default=[4, 5, 6])
    arguments = parser.parse_args()
    print("pieces   positions   CPU s  ns/position  memory MB  wld MB  dtc MB")
    for pieces in arguments.pieces:
        print(measure(arguments.diarch, pieces), flush=True)


if __name__ == "__main__":
    main()

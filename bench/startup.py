#!/usr/bin/env python3
"""Prints the CPU time and the memory that each program takes to answer `uci` and `isready`. Linux only."""

import argparse
import os
import re
import statistics
import subprocess
from pathlib import Path

RUNS = 21


def start_up(program: str) -> tuple[float, int]:
    """The milliseconds of CPU time, and the most resident kilobytes."""
    process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
    assert process.stdin and process.stdout
    process.stdin.write("uci\nisready\n")
    next(line for line in process.stdout if line.startswith("readyok"))
    kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
    process.stdin.close()
    usage = os.wait4(process.pid, 0)[2]
    return 1000 * (usage.ru_utime + usage.ru_stime), int(kilobytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+")
    programs = parser.parse_args().programs
    rounds = [[start_up(program) for program in programs] for _ in range(RUNS)]
    for program, runs in zip(programs, zip(*rounds, strict=True), strict=True):
        time, memory = map(statistics.median, zip(*runs, strict=True))
        print(f"{time:6.1f} ms {memory / 1024:6.1f} MiB  {program}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Streams copies of a game file into diarch, and prints its peak memory and speed. Linux only."""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

COUNT = ["match", "--json", "--results"]


def measure(diarch: str, text: bytes, copies: int) -> str:
    pipe = subprocess.PIPE
    process = subprocess.Popen([diarch, *COUNT, "-"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    assert process.stdin and process.stdout
    for _ in range(copies):
        process.stdin.write(text + b"\n")
    process.stdin.flush()
    # The figure that comes with the exit status would include this script's own memory.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
    process.stdin.close()
    games = json.load(process.stdout)["games"]
    usage = os.wait4(process.pid, 0)[2]
    speed = games / (usage.ru_utime + usage.ru_stime)
    return f"{games:8} games  {int(peak) / 1024:5.1f} MiB  {speed:7.0f} games a CPU second"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("games", type=Path)
    arguments = parser.parse_args()
    once = subprocess.run([arguments.diarch, *COUNT, arguments.games], capture_output=True, check=False)
    in_file = json.loads(once.stdout)["games"] if once.stdout else 0
    if not in_file:
        sys.exit(f"{arguments.games} has no game that counts")
    for wanted in (10_000, 100_000):
        print(measure(arguments.diarch, arguments.games.read_bytes(), -(-wanted // in_file)))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times the start of a match on a very large EPD book, under diarch and under fastchess. Linux only."""

import argparse
import itertools
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def first_game(command: list[str], folder: str) -> tuple[float, float]:
    """The seconds until the first game starts, and the runner's peak memory in MB by then."""
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as runner:
        assert runner.stdout
        next(line for line in runner.stdout if line.startswith(b"Started game"))
        seconds = time.perf_counter() - started
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{runner.pid}/status").read_text())[0]
        runner.terminate()
    return seconds, int(peak) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("diarch", "fastchess", "openings"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--lines", type=int, default=2_600_000, help="the openings are repeated up to this")
    parser.add_argument("--rounds", default="100000")
    arguments = parser.parse_args()

    flags = ["-engine", "name=A", "-engine", "name=B", "-each", f"cmd={arguments.diarch}", "tc=10+0.1"]
    flags += ["-openings", "file=book.epd", "format=epd", "order=random", "-rounds", arguments.rounds]
    runners = {"diarch": [str(arguments.diarch), "match"], "fastchess": [str(arguments.fastchess)]}
    with tempfile.TemporaryDirectory() as folder:
        lines = itertools.cycle(arguments.openings.read_text().splitlines(keepends=True))
        Path(folder, "book.epd").write_text("".join(itertools.islice(lines, arguments.lines)))
        runs = [[first_game(command + flags, folder) for command in runners.values()] for _ in range(5)]
    for name, own in zip(runners, zip(*runs, strict=True), strict=True):
        seconds, memory = map(statistics.median, zip(*own, strict=True))
        print(f"{name:10} first game after {seconds:.2f} s, in {memory:.0f} MB")


if __name__ == "__main__":
    main()

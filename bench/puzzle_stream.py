#!/usr/bin/env python3
"""The wait for the first result from a CSV file of a million puzzles, and the memory as it goes. Linux only."""

import argparse
import itertools
import re
import subprocess
import tempfile
import time
from pathlib import Path

ROWS = 1_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch", type=Path)
    parser.add_argument("csv", type=Path, help="a Lichess file, whose rows are repeated")
    arguments = parser.parse_args()

    header, *rows = arguments.csv.read_text().splitlines(keepends=True)
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines([header, *itertools.islice(itertools.cycle(rows), ROWS)])
        file.flush()
        started = time.perf_counter()
        command = [arguments.diarch.resolve(), "solve", file.name, "--nodes", "10"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as solver:
            assert solver.stdout
            for count, _ in enumerate(solver.stdout):
                if count in (1, ROWS // 100, ROWS // 10, ROWS - 5000):
                    status = Path(f"/proc/{solver.pid}/status").read_text()
                    peak = int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024
                    print(
                        f"row {count:>7}: {time.perf_counter() - started:7.3f} s, {peak:.1f} MB", flush=True
                    )


if __name__ == "__main__":
    main()

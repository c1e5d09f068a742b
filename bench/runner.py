#!/usr/bin/env python3
"""Plays one fixed-node schedule under fastchess and under diarch. Linux only.

Checks that the games are the same, and prints each runner's own CPU time a game.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SCHEDULE = "-engine name=A nodes=1000 -engine name=B nodes=700 -repeat -pgnout file=games.pgn"
ADJUDICATION = "-resign movecount=3 score=400 -draw movenumber=40 movecount=8 score=10"


def cpu_seconds(command: list[str], folder: str) -> float:
    """Runs a command and returns the CPU time of its own threads, without its children's."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    # The totals can be read only while the finished process is still unreaped.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.wait() != 0:
        sys.exit(f"exit status {process.returncode}: {' '.join(command)}")
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def games(pgn: Path) -> list[tuple[str, ...]]:
    """Each game's players, result, termination and moves with scores and depths, in order."""
    blocks = pgn.read_text().strip().split("\n\n")
    found = []
    for tags, moves in zip(blocks[::2], blocks[1::2], strict=True):
        kept = sorted(re.findall(r"^\[(?:Round|White|Black|Result|Termination) .*", tags, re.MULTILINE))
        without_times = re.sub(r"\s\d+\.\d+s[^}]*", "", moves)
        found.append((*kept, *re.sub(r"\b\d+\.+\s", "", without_times).split()))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("diarch", "fastchess", "engine", "openings"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--rounds", default="25")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--adjudicate", action="store_true", help="add OpenBench's -resign and -draw")
    arguments = parser.parse_args()

    flags = ["-each", f"cmd={arguments.engine}", "option.Hash=1", "-rounds", arguments.rounds]
    flags += ["-openings", f"file={arguments.openings}", f"format={arguments.openings.suffix[1:]}"]
    flags += SCHEDULE.split()
    if arguments.adjudicate:
        flags += ADJUDICATION.split()
    runners = {"fastchess": [str(arguments.fastchess)], "diarch": [str(arguments.diarch), "match"]}

    played = {}
    costs: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(arguments.repeats):
        for name, command in runners.items():
            with tempfile.TemporaryDirectory() as folder:
                seconds = cpu_seconds(command + flags, folder)
                played[name] = games(Path(folder, "games.pgn"))
                costs[name].append(1000 * seconds / len(played[name]))
    for name, cost in costs.items():
        print(
            f"{name:10} {statistics.median(cost):.1f} ms of CPU a game ({min(cost):.1f} to {max(cost):.1f})"
        )
    same = sum(ours == theirs for ours, theirs in zip(played["diarch"], played["fastchess"], strict=True))
    print(f"{same} of {len(played['diarch'])} games are the same")
    sys.exit(0 if same == len(played["diarch"]) else 1)


if __name__ == "__main__":
    main()

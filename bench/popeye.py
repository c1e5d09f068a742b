#!/usr/bin/env python3
"""Solves a table of problems with diarch, checks the answers, and times it beside Popeye or on two threads.

The table is tab-separated, with the columns id, fen, stipulation, keys, solutions, short_solutions and
popeye_mode (plain or intelligent). Each problem gets a process of its own, whose start-up counts.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

Problem = dict[str, str]


def run(command: list[str], text: str = "") -> tuple[str, float, float]:
    """The output, the CPU seconds and the wall seconds."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return output, cpu, time.monotonic() - started


def solve(diarch: str, problem: Problem, hash_mb: int, threads: int) -> tuple[float, float]:
    """The CPU and wall seconds. It exits if the answer is not the table's."""
    flags = f"--json --time 600 --hash {hash_mb} --threads {threads} --stipulation {problem['stipulation']}"
    output, cpu, wall = run([diarch, "solve", problem["fen"], *flags.split()])
    proof = json.loads(output)["proof"]
    found = [" ".join(sorted(proof["keys"]))]
    found += [str(proof.get(field, "-")) for field in ("solution_count", "short_count")]
    if not proof["complete"] or found != [problem[name] for name in ("keys", "solutions", "short_solutions")]:
        sys.exit(f"{problem['id']}: the answer {found} is not the table's")
    return cpu, wall


def popeye_input(problem: Problem) -> str:
    board, _, castling, en_passant = problem["fen"].split()[:4]
    options = ["noboard"] + ["intelligent"] * (problem["popeye_mode"] == "intelligent")
    moved = "".join(
        at for right, at in zip("KQkq", ("h1", "a1", "h8", "a8"), strict=True) if right not in castling
    )
    options += [f"nocastling {moved}"] * bool(moved)
    if en_passant != "-":
        options.append(
            "enpassant " + "".join(en_passant[0] + rank for rank in ("234" if "3" in en_passant else "765"))
        )
    forsyth = board.replace("N", "S").replace("n", "s")
    return (
        f"begin\nforsyth {forsyth}\nstipulation {problem['stipulation']}\noption {' '.join(options)}\nend\n"
    )


def beside_popeye(diarch: str, popeye: str, problems: list[Problem], hash_mb: int) -> None:
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for problem in problems:
        ours = solve(diarch, problem, hash_mb, 1)[0]
        output, theirs, _ = run([popeye, "-maxmem", f"{hash_mb}M"], popeye_input(problem))
        if "1." not in output.partition("\n")[2].partition("solution finished")[0]:
            sys.exit(f"{problem['id']}: Popeye found no solution")
        print(f"{problem['id']} {problem['stipulation']:9} {ours:6.3f} {theirs:6.3f}", file=sys.stderr)
        times[problem["stipulation"].rstrip("0123456789.")].append((ours, theirs))
    times["all"] = [pair for pairs in times.values() for pair in pairs]
    print("kind    problems  diarch  Popeye  ratio")
    for kind, pairs in times.items():
        ours, theirs = map(sum, zip(*pairs, strict=True))
        print(f"{kind:7} {len(pairs):8} {ours:7.2f} {theirs:7.2f} {theirs / ours:6.1f}")


def on_two_threads(diarch: str, problems: list[Problem], hash_mb: int, least: float) -> None:
    pairs = []
    for problem in problems:
        one = solve(diarch, problem, hash_mb, 1)[1]
        if one >= least:
            pairs.append((one, solve(diarch, problem, hash_mb, 2)[1]))
            print(f"{problem['id']} {problem['stipulation']:9} {one:6.2f} {pairs[-1][1]:6.2f}")
    if not pairs:
        sys.exit(f"no problem takes {least} s")
    one, two = map(sum, zip(*pairs, strict=True))
    print(
        f"{len(pairs)} problems: {one:.2f} s on one thread, {two:.2f} s on two, {one / two:.2f} times as fast"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("problems", type=Path)
    parser.add_argument("--hash", type=int, default=256, metavar="MB")
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--popeye", metavar="PROGRAM", help="compare CPU time on one thread")
    mode.add_argument(
        "--two-threads", type=float, metavar="S", help="on problems that take S seconds; needs idle cores"
    )
    arguments = parser.parse_args()
    with arguments.problems.open(encoding="utf-8") as file:
        problems = list(csv.DictReader(file, delimiter="\t"))
    if arguments.popeye:
        beside_popeye(arguments.diarch, arguments.popeye, problems, arguments.hash)
    else:
        on_two_threads(arguments.diarch, problems, arguments.hash, arguments.two_threads)


if __name__ == "__main__":
    main()

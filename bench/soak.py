#!/usr/bin/env python3
"""Plays 2,000 very fast games of each game in long-lived engines, and watches their memory. Linux only."""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
import chess.engine

THREADS = {"chess": "option.Threads", "checkers": "option.searchthreads"}
# Lost time is no fault here, so that other work may go on beside the soak.
CLOCK = "tc=0.05+0.001 timemargin=5000"
STINTS = [(1, "nodes=300", 850), (4, "nodes=300", 850), (1, CLOCK, 100), (4, CLOCK, 100)]
LAST_GAMES = 100
MOST_GROWTH_MB = 2


def megabytes(pid: int | str) -> float:
    found = re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[0]) / 1024 if found else 0


def report(name: str, games: int, memory: list[float]) -> None:
    """The first games touch memory that was allocated at the start, so growth counts from halfway."""
    halfway, last = max(memory[: len(memory) // 2 + 1]), max(memory)
    print(f"{name}: {games} games, {halfway:.1f} MB by halfway and {last:.1f} by the end", flush=True)
    if last > halfway + MOST_GROWTH_MB:
        sys.exit("the memory grew")


def match(diarch: str, game: str, threads: int, limit: str, games: int) -> None:
    flags = f"-game {game} -each {limit} {THREADS[game]}={threads} -rounds {games // 2} -json -srand 1"
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as results:
        runner = subprocess.Popen(
            [diarch, "match", *flags.split()], cwd=folder, stdout=results, stderr=subprocess.DEVNULL
        )
        memory = []
        while runner.poll() is None:
            time.sleep(0.2)
            engines = subprocess.run(
                ["pgrep", "-P", str(runner.pid)], capture_output=True, text=True, check=False
            )
            try:
                memory.append(max(map(megabytes, engines.stdout.split()), default=0))
            except OSError:
                continue
        results.seek(0)
        # The runner keeps a log of every crash, hang and illegal move.
        faults = [log.read_text() for log in Path(folder).glob("*.faults/*")]
        if runner.returncode or faults:
            sys.exit(f"the match failed with status {runner.returncode}: {faults}")
        report(f"{game}, {threads} threads, {limit}", json.load(results)["games"], memory)


def ponder(diarch: str) -> None:
    """python-chess raises an error on an illegal move, to ponder on too, and on silence."""
    engines = [chess.engine.SimpleEngine.popen_uci(diarch) for _ in range(2)]
    engines[1].configure({"Threads": 4})
    limit, chance, memory = chess.engine.Limit(white_clock=0.02, black_clock=0.02), random.Random(1), []
    for game in range(LAST_GAMES):
        board = chess.Board()
        for _ in range(2):
            board.push(chance.choice(list(board.legal_moves)))
        while not board.is_game_over() and not board.is_repetition() and not board.is_fifty_moves():
            move = engines[(board.ply() + game) % 2].play(board, limit, game=game, ponder=True).move
            assert move
            board.push(move)
        memory.append(max(megabytes(engine.transport.get_pid()) for engine in engines))
    for engine in engines:
        engine.quit()
    report("chess, 1 thread against 4, pondering", LAST_GAMES, memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch", type=Path)
    diarch = str(parser.parse_args().diarch.resolve())
    for game in THREADS:
        for stint in STINTS:
            match(diarch, game, *stint)
    match(diarch, "checkers", 4, "st=0.001 timemargin=5000", LAST_GAMES)
    ponder(diarch)


if __name__ == "__main__":
    main()

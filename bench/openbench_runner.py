#!/usr/bin/env python3
"""Has OpenBench's own worker code build a match's command, run it with diarch, and read the results. Unix only.

It needs the packages in OpenBench's Client/requirements.txt. It contacts no server.
"""

import argparse
import importlib
import os
import queue
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace

ROUNDS = 10


def workload(book: str) -> dict[str, object]:
    side = {"options": "Threads=1 Hash=8", "engine": "diarch", "time_control": "N=2000"}
    test = {"id": 1, "type": "SPRT", "dev": side, "base": side | {"time_control": "0.5+0.01"}}
    test |= {"book": {"name": book}, "book_index": 3, "book_seed": 7}
    test |= {"win_adj": "movecount=3 score=400", "draw_adj": "movenumber=40 movecount=8 score=10"}
    test |= {"syzygy_adj": "DISABLED", "syzygy_wdl": "DISABLED"}
    distribution = {"concurrency-per": 2, "rounds-per-runner": ROUNDS}
    return {"test": test, "result": {"id": 2}, "distribution": distribution}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("diarch", "openbench", "book"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.openbench / "Client"))
    worker, pgn_util = map(importlib.import_module, ("worker", "pgn_util"))

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in ("Engines", "Books", "PGNs"):
            os.mkdir(name)
        for name in ("fastchess-ob", "Engines/dev", "Engines/base"):
            Path(name).symlink_to(arguments.diarch)
        Path("Books", arguments.book.name).symlink_to(arguments.book)
        version = worker.compare_versions("./fastchess-ob", "1.8.0")

        config = SimpleNamespace(workload=workload(arguments.book.name), syzygy_max=0)
        results: queue.Queue[dict[str, list[int]]] = queue.Queue()
        command = worker.build_runner_command(config, "dev", "base", 1.0, 0, 0)
        worker.run_and_parse_runner(config, command, 0, results, threading.Event())
        pairs = sum(sum(batch["pentanomial"]) for batch in results.queue)
        games = pgn_util.process_pgn_file(worker.MatchRunner.pgn_name(config, 0, 0), 1.0, compact=False)
    counts = (pairs, games.count("[Result "), games.count("{unknown}"))
    print(
        f"Version {version}; {counts[0]} pairs reported, {counts[1]} games read, {counts[2]} comments unread"
    )
    sys.exit(0 if version and counts == (ROUNDS, 2 * ROUNDS, 0) else 1)


if __name__ == "__main__":
    main()

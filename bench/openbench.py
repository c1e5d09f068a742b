#!/usr/bin/env python3
"""Has OpenBench's own client build the last commit, bench it and ask it for openings, with no server."""

import argparse
import importlib
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
COPIES, OPENINGS_EACH = 2, 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", type=Path, help="the Client folder of an OpenBench checkout")
    parser.add_argument("--network", type=Path, help="a network for it to embed")
    parser.add_argument("--nodes", type=int, help="the node count that it is to expect")
    arguments = parser.parse_args()
    network = arguments.network and str(arguments.network.resolve())
    sys.path.insert(0, str(arguments.client.resolve()))
    utils, bench, genfens = map(importlib.import_module, ["utils", "bench", "genfens"])

    # The client downloads a zip file of the sources, and after a time-out kills processes by their name.
    sources = subprocess.check_output(
        ["git", "archive", "--format=zip", "--prefix=diarch/", "HEAD"], cwd=ROOT
    )
    download = mock.patch.object(utils.requests, "get", return_value=SimpleNamespace(content=sources))
    with download, mock.patch.object(utils, "kill_process_by_name"), tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.mkdir("Engines")
        engine = os.path.join("Engines", utils.engine_binary_name("diarch", "0123abcd", None))
        utils.prepare_engine("diarch", network, "main", "", "", engine, False, "cargo")
        speed, nodes = bench.run_benchmark(engine, COPIES, 1, arguments.nodes)
        book = io.StringIO()
        terms = {"N": OPENINGS_EACH, "threads": COPIES, "seeds": range(COPIES), "book": "None", "extra": ""}
        genfens.create_genfens_opening_book({**terms, "engine": engine, "output": book})
        os.chdir(ROOT)
    print(f"{nodes} nodes, {speed} a second; {len(set(book.getvalue().splitlines()))} different openings")


if __name__ == "__main__":
    main()

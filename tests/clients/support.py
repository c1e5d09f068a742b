"""Where the programs and the shared data are."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

# The plug-in is neither to use nor to change the settings of whoever runs the tests.
os.environ["DIARCH_SETTINGS"] = ""

DIARCH = str(Path(os.environ["DIARCH"]).resolve())
STOCKFISH, PGN_EXTRACT, FAIRYMAX, HOICHESS = (
    shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games") or name
    for name in ("stockfish", "pgn-extract", "fairymax", "hoichess")
)


def data(name):
    path = Path(os.environ.get("DIARCH_DATA", "no data"), name)
    if not path.exists():
        pytest.skip(f"DIARCH_DATA does not hold {name}")
    return path.resolve()


def run(*arguments, **options):
    """What diarch prints, if it succeeds."""
    command = [DIARCH, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout

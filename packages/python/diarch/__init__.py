"""Where the diarch program and its CheckerBoard plug-in are installed."""

import sys
from importlib.metadata import distribution
from pathlib import Path

__all__ = ["path", "plugin_path"]

_PROGRAM = "diarch.exe" if sys.platform == "win32" else "diarch"
_PLUGINS = {"win32": "diarch_checkerboard.dll", "darwin": "libdiarch_checkerboard.dylib"}


def path() -> str:
    """The program, whether or not it is on PATH: `chess.engine.SimpleEngine.popen_uci(diarch.path())`."""
    recorded = [Path(str(file.locate())) for file in distribution("diarch").files or []]
    # `pip install --target` records a place from which it then moves the program.
    moved = Path(__file__).parent.parent / "bin" / _PROGRAM
    for file in [moved, *recorded]:
        if file.name == _PROGRAM and file.is_file():
            return str(file.resolve())
    raise FileNotFoundError(f"{_PROGRAM} is missing, so install the diarch package again")


def plugin_path() -> str:
    """The checkers engine as a CheckerBoard library, for pydraughts' `CheckerBoardEngine`."""
    return str(Path(__file__).resolve().with_name(_PLUGINS.get(sys.platform, "libdiarch_checkerboard.so")))

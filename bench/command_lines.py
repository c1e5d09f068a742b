#!/usr/bin/env python3
"""Runs other projects' match commands under diarch and under fastchess, and compares the games. Unix only.

COMMANDS has a command of fastchess or cutechess-cli on each line. Every engine and book that it names is made
a link to one of ours. Flags are added at its end that make it short and repeatable, and nothing is taken away.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from runner import games

ADDED = "-rounds 3 -concurrency 1 -srand 7 -pgnout file=compared.pgn min=true"


def run(runner: Path, words: list[str], files: dict[str, Path]) -> list[tuple[str, ...]] | None:
    """The games, or None if the command is refused."""
    with tempfile.TemporaryDirectory() as folder:
        engines_at = [word[4:] for word in words if word.startswith("dir=")] + ["."]
        for word in words[1:]:
            key, _, value = word.rpartition("=")
            places = [Path(folder, at, value) for at in (engines_at if key == "cmd" else ["."])]
            target = files["engine"] if key == "cmd" else files.get(Path(value).suffix)
            for place in places if key in ("cmd", "file", "book") or "/" in value and not key else []:
                place.parent.mkdir(parents=True, exist_ok=True)
                is_input = (
                    key != "file"
                    or "-openings" in [it for it in words[: words.index(word)] if it[0] == "-"][-1]
                )
                if target and key and is_input and not place.exists():
                    place.symlink_to(target)
        program = Path(folder, "bin", Path(words[0]).name)
        program.parent.mkdir(exist_ok=True)
        program.symlink_to(runner)
        limit = [] if re.search(r"(nodes|depth)=\d", " ".join(words)) else ["-each", "nodes=1500"]
        environment = os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}
        command = [str(program), *words[1:], *ADDED.split(), *limit]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
        return games(Path(folder, "compared.pgn")) if done.returncode == 0 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("diarch", "fastchess", "engine", "commands"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("books", nargs="+", type=lambda text: Path(text).resolve(), help=".epd, .pgn, .bin")
    arguments = parser.parse_args()
    files = {"engine": arguments.engine} | {book.suffix: book for book in arguments.books}

    verdicts = []
    for line in arguments.commands.read_text().splitlines():
        words = shlex.split(line)
        ours = run(arguments.diarch, words, files)
        theirs = run(arguments.fastchess, words, files) if "fastchess" in words[0] else None
        verdicts.append(
            "REFUSED" if not ours else "ran" if not theirs else "same" if ours == theirs else "OTHER"
        )
        print(f"{verdicts[-1]:8}{line[:100]}", flush=True)
    print(", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts))))
    sys.exit(any(verdict.isupper() for verdict in verdicts))


if __name__ == "__main__":
    main()

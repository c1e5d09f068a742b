#!/usr/bin/env python3
"""Builds a release archive: the program, the plug-in, the manual, shell completions and the licences."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COMPLETIONS = {"bash": "diarch.bash", "zsh": "_diarch", "fish": "diarch.fish", "powershell": "_diarch.ps1"}


def output(*command: str | Path) -> bytes:
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout


def file_names(target: str) -> tuple[str, str]:
    """Those of the program and of the plug-in."""
    if "windows" in target:
        return "diarch.exe", "diarch_checkerboard.dll"
    return "diarch", "libdiarch_checkerboard." + ("dylib" if "apple" in target else "so")


def notices(metadata: dict[str, Any]) -> str:
    """The licence files of every crate that the build takes from elsewhere."""
    used = {node["id"] for node in metadata["resolve"]["nodes"]}
    parts = []
    for crate in metadata["packages"]:
        if crate["source"] and crate["id"] in used:
            parts.append(f"==== {crate['name']} {crate['version']}: {crate['license']}")
            for file in sorted(Path(crate["manifest_path"]).parent.iterdir()):
                if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                    parts.append(file.read_text(encoding="utf-8", errors="replace"))
    return "\n\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", help="a Rust target other than this machine's")
    parser.add_argument("--runner", default="", help="what runs that target's programs, such as wine")
    parser.add_argument("--profile", default="release", choices=["release", "dev"])
    arguments = parser.parse_args()
    target = arguments.target or output("rustc", "--print", "host-tuple").decode().strip()

    # A network left over from a test must not get into a release.
    os.environ.pop("DIARCH_EVALFILE", None)
    cross = ["--target", target] if arguments.target else []
    output("cargo", "build", "--locked", "--profile", arguments.profile, *cross)
    metadata = json.loads(
        output("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target)
    )
    version = next(crate["version"] for crate in metadata["packages"] if crate["name"] == "diarch")
    builds = Path(metadata["target_directory"])
    built = builds / (arguments.target or "") / arguments.profile.replace("dev", "debug")

    folder = builds / "dist" / f"diarch-{version}-{target}"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "docs", folder / "docs")
    for file in [ROOT / "README.md", ROOT / "LICENSE", *(built / name for name in file_names(target))]:
        shutil.copy(file, folder)
    (folder / "THIRD-PARTY.txt").write_text(notices(metadata), encoding="utf-8")
    diarch: list[str | Path] = [*shlex.split(arguments.runner), folder / file_names(target)[0]]
    (folder / "diarch.1").write_bytes(output(*diarch, "man"))
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_bytes(output(*diarch, "completions", shell))
    print(
        shutil.make_archive(
            str(folder), "zip" if "windows" in target else "gztar", folder.parent, folder.name
        )
    )


if __name__ == "__main__":
    main()

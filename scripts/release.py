#!/usr/bin/env python3
"""Builds the packages of a release in target/dist, and prints their paths."""

import argparse
import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

import wasm
from wasm import BUILDS, ROOT

DIST = BUILDS / "dist"
PACKAGES = ["archive", "wheel", "npm", "site"]
COMPLETIONS = {"bash": "diarch.bash", "zsh": "_diarch", "fish": "diarch.fish", "powershell": "_diarch.ps1"}
MATURIN = "maturin==1.16.0"
# An import is a name with a zero after it.
C_RUNTIME_IMPORT = re.compile(
    rb"((?:vcruntime|msvc[pr]\d|ucrtbase|api-ms-win-crt-)[\w-]*\.dll)\0", re.IGNORECASE
)


def output(program: str | Path, *arguments: str | Path, folder: Path = ROOT) -> bytes:
    # Windows finds npm only by its full name.
    command = [shutil.which(program) or program, *arguments]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def cargo_metadata(target: str) -> Any:
    return json.loads(
        output("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target)
    )


def add_licences(folder: Path, target: str, package: str) -> None:
    """diarch's own, and those of every crate that `package` takes from elsewhere."""
    flags = ["--package", package, "--target", target, "--edges", "normal", "--prefix", "none"]
    used = {
        tuple(line.split()[:2]) for line in output("cargo", "tree", "--locked", *flags).decode().splitlines()
    }
    parts = []
    for crate in cargo_metadata(target)["packages"]:
        if crate["source"] and (crate["name"], "v" + crate["version"]) in used:
            parts.append(f"==== {crate['name']} {crate['version']}: {crate['license']}")
            for file in sorted(Path(crate["manifest_path"]).parent.iterdir()):
                if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                    parts.append(file.read_text(encoding="utf-8", errors="replace"))
    (folder / "THIRD-PARTY.txt").write_text("\n\n".join(parts), encoding="utf-8")
    shutil.copy(ROOT / "LICENSE", folder)


def refuse_c_runtime(file: Path) -> None:
    """A clean Windows has no Visual C++ runtime, and a program that imports it does not start there."""
    if found := C_RUNTIME_IMPORT.search(file.read_bytes()):
        sys.exit(f"error: {file} imports {found[1].decode()}")


def maturin() -> str | Path:
    if found := shutil.which("maturin"):
        return found
    environment = BUILDS / "tools" / "maturin"
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    if not shutil.which("maturin", path=programs):
        output(sys.executable, "-m", "venv", environment)
        output(programs / "pip", "install", "--disable-pip-version-check", MATURIN)
    return programs / "maturin"


def replace_once(file: Path, old: str, new: str) -> None:
    text = file.read_text(encoding="utf-8")
    if text.count(old) != 1:
        sys.exit(f"error: {file.name} must have {old} once")
    file.write_text(text.replace(old, new), encoding="utf-8")


class Release:
    """Each package's method fills an empty folder, and gives the file that it makes of that."""

    def __init__(self, target: str | None, profile: str, runner: str) -> None:
        self.target = target or output("rustc", "--print", "host-tuple").decode().strip()
        self.is_windows = "windows" in self.target
        self.profile, self.runner = profile, shlex.split(runner)
        self.built = BUILDS / (target or "") / profile.replace("dev", "debug")
        self.cargo_flags = ["--locked", "--profile", profile, *(["--target", target] if target else [])]
        crates = cargo_metadata(self.target)["packages"]
        self.version = next(crate["version"] for crate in crates if crate["name"] == "diarch")
        # A network left over from a test must not get into a release.
        os.environ.pop("DIARCH_EVALFILE", None)
        if self.is_windows:
            os.environ["RUSTFLAGS"] = os.environ.get("RUSTFLAGS", "") + " -C target-feature=+crt-static"

    @cached_property
    def native(self) -> tuple[Path, Path]:
        """The program and the plug-in."""
        output("cargo", "build", *self.cargo_flags)
        if not self.is_windows:
            suffix = "dylib" if "apple" in self.target else "so"
            return self.built / "diarch", self.built / f"libdiarch_checkerboard.{suffix}"
        files = self.built / "diarch.exe", self.built / "diarch_checkerboard.dll"
        for file in files:
            refuse_c_runtime(file)
        return files

    @cached_property
    def downloads(self) -> dict[str, bytes]:
        """The WebAssembly module and the networks, as packages/npm/download.js expects them."""
        module, engines = wasm.build(self.profile == "release"), ROOT / "engines"
        return {
            "diarch.wasm.gz": gzip.compress(module.read_bytes(), mtime=0),
            "chess.nnue.gz": (engines / "chess/network.nnue.gz").read_bytes(),
            "checkers.nnue.gz": gzip.compress((engines / "checkers/network.nnue").read_bytes(), mtime=0),
        }

    def add_engine(self, folder: Path, *left_out: str) -> None:
        ignored = shutil.ignore_patterns("tsconfig.json", *left_out)
        shutil.copytree(ROOT / "packages/npm", folder, ignore=ignored, dirs_exist_ok=True)
        for name, content in self.downloads.items():
            (folder / name).write_bytes(content)
        add_licences(folder, wasm.TARGET, "diarch-wasm")

    def archive(self, empty: Path) -> Path:
        folder = empty / f"diarch-{self.version}-{self.target}"
        shutil.copytree(ROOT / "docs", folder / "docs")
        for file in [ROOT / "README.md", *self.native]:
            shutil.copy(file, folder)
        add_licences(folder, self.target, "diarch")
        diarch: list[str | Path] = [*self.runner, self.native[0]]
        (folder / "diarch.1").write_bytes(output(*diarch, "man"))
        (folder / "completions").mkdir()
        for shell, name in COMPLETIONS.items():
            (folder / "completions" / name).write_bytes(output(*diarch, "completions", shell))
        kind = "zip" if self.is_windows else "gztar"
        return Path(shutil.make_archive(str(DIST / folder.name), kind, empty, folder.name))

    def wheel(self, folder: Path) -> Path:
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "packages/python", folder, ignore=ignored, dirs_exist_ok=True)
        replace_once(folder / "pyproject.toml", '"../../Cargo.toml"', json.dumps(str(ROOT / "Cargo.toml")))
        shutil.copy(self.native[1], folder / "diarch")
        add_licences(folder, self.target, "diarch")
        output(maturin(), "build", *self.cargo_flags, "--target-dir", BUILDS, "--out", "built", folder=folder)
        (wheel,) = (folder / "built").iterdir()
        return Path(shutil.copy(wheel, DIST))

    def npm(self, folder: Path) -> Path:
        self.add_engine(folder)
        replace_once(folder / "package.json", '"diarch",', f'"diarch",\n  "version": "{self.version}",')
        name = output("npm", "pack", "--silent", "--pack-destination", DIST, folder=folder)
        return DIST / name.decode().strip()

    def site(self, folder: Path) -> Path:
        """The site stays as a folder too, ready to be served."""
        ignored = shutil.ignore_patterns("*.ts", "tsconfig.json", "reports")
        shutil.copytree(ROOT / "web", folder, ignore=ignored, dirs_exist_ok=True)
        (folder / "static/socket.js").replace(folder / "app/socket.js")
        (folder / "static").rmdir()
        self.add_engine(folder / "engine", "cli.js", "index.*", "thread.js", "package.json", "README.md")
        shutil.rmtree(DIST / "site", ignore_errors=True)
        shutil.copytree(folder, DIST / "site")
        return Path(shutil.make_archive(str(DIST / f"diarch-{self.version}-site"), "zip", folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "packages", nargs="*", metavar="PACKAGE", help=f"of {', '.join(PACKAGES)}; or else all"
    )
    parser.add_argument("--target", help="a Rust target other than this machine's")
    parser.add_argument("--runner", default="", help="what runs that target's programs, such as wine")
    parser.add_argument("--profile", default="release", choices=["release", "dev"])
    arguments = parser.parse_args()
    if unknown := set(arguments.packages) - set(PACKAGES):
        parser.error(f"there is no package {unknown.pop()}")
    DIST.mkdir(parents=True, exist_ok=True)
    try:
        release = Release(arguments.target, arguments.profile, arguments.runner)
        for package in arguments.packages or PACKAGES:
            with tempfile.TemporaryDirectory() as temporary:
                # The temporary folder itself is closed to other users, and a copy of it would be too.
                (folder := Path(temporary, package)).mkdir()
                print(getattr(release, package)(folder), flush=True)
    except (subprocess.CalledProcessError, FileNotFoundError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Builds the WebAssembly module, and prints its path. docs/packages.md explains the steps."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILDS = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
TARGET = "wasm32-unknown-unknown"
RUSTFLAGS = "-C target-feature=+simd128 -C link-arg=--export=__stack_pointer"
# conda-forge has the target for this version of its own compiler.
CONDA_RUST = "1.96"

PAUSING_IMPORTS = ["pause", "sleep", "receive", "download_network"]
# Asyncify takes any dynamic call for one that may pause, and through these nearly every function makes one.
NEVER_PAUSING = ["*panic_fmt*", "*handle_alloc_error*"]
FEATURES = [
    "bulk-memory",
    "multivalue",
    "mutable-globals",
    "nontrapping-float-to-int",
    "reference-types",
    "sign-ext",
    "simd",
]


def has_target() -> bool:
    command = ["rustc", "--print", "target-libdir", "--target", TARGET]
    return Path(subprocess.check_output(command, cwd=ROOT, text=True).strip()).is_dir()


def from_conda(name: str, hint: str, *arguments: str) -> str:
    """The folder of programs in which micromamba has installed what `arguments` name."""
    prefix = BUILDS / "tools" / name
    if not (prefix / "bin" / name).exists():
        if not shutil.which("micromamba"):
            sys.exit(f"error: WebAssembly needs {hint}")
        command = [
            "micromamba",
            "create",
            "--quiet",
            "--yes",
            "--channel",
            "conda-forge",
            "--prefix",
            str(prefix),
        ]
        subprocess.run([*command, *arguments], stdout=sys.stderr, check=True)
    return str(prefix / "bin")


def tool_path() -> str:
    """PATH, with whatever it lacks."""
    folders = []
    if not has_target():
        host = subprocess.check_output(["rustc", "--print", "host-tuple"], cwd=ROOT, text=True).strip()
        packages = [f"{name}={CONDA_RUST}" for name in ["rust", f"rust-std-{host}", f"rust-std-{TARGET}"]]
        # Their dependencies are a C compiler and its libraries, which a machine with Rust has already.
        folders.append(from_conda("rustc", f"`rustup target add {TARGET}`", "--no-deps", *packages))
    if not shutil.which("wasm-opt"):
        folders.append(from_conda("wasm-opt", "Binaryen: `npm install --global binaryen`", "binaryen>=121"))
    return os.pathsep.join([*folders, os.environ["PATH"]])


def build(is_release: bool) -> Path:
    environment = {**os.environ, "PATH": tool_path(), "RUSTFLAGS": RUSTFLAGS}

    def run(program: str, *arguments: str | Path) -> None:
        found = shutil.which(program, path=environment["PATH"]) or program
        subprocess.run([found, *arguments], cwd=ROOT, env=environment, stdout=sys.stderr, check=True)

    # A folder apart, since the compiler may not be that of the other builds.
    where = ["--target", TARGET, "--target-dir", str(BUILDS / "wasm")]
    run(
        "cargo",
        "build",
        "--locked",
        "-p",
        "diarch-wasm",
        "--profile",
        "wasm" if is_release else "dev",
        *where,
    )
    linked = BUILDS / "wasm" / TARGET / ("wasm" if is_release else "debug") / "diarch_wasm.wasm"
    module = linked.with_name("diarch.wasm")
    if module.exists() and all(
        module.stat().st_mtime > it.stat().st_mtime for it in [linked, Path(__file__)]
    ):
        return module
    run(
        "wasm-opt",
        *(f"--enable-{feature}" for feature in FEATURES),
        "--asyncify",
        "--pass-arg=asyncify-imports@" + ",".join(f"host.{name}" for name in PAUSING_IMPORTS),
        "--pass-arg=asyncify-removelist@" + ",".join(NEVER_PAUSING),
        "-O2" if is_release else "-O1",
        linked,
        f"--output={module}",
    )
    return module


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="release", choices=["release", "dev"])
    print(build(parser.parse_args().profile == "release"))

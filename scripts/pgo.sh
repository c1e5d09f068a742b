#!/usr/bin/env bash
# Builds target/pgo/diarch with profile-guided optimisation. Only this CPU's kernels are profiled, so the
# program is for machines like this one.
set -euo pipefail
cd "$(dirname "$0")/.."

profdata=$(rustc --print target-libdir)/../bin/llvm-profdata
command -v "$profdata" >/dev/null || { echo "error: no llvm-profdata; run: rustup component add llvm-tools" >&2; exit 1; }
host=$(rustc --print host-tuple)
profiles=$(mktemp -d)
trap 'rm -r "$profiles"' EXIT

# Naming the target keeps the flag away from build scripts, whose runs would join the profile.
build() {
  RUSTFLAGS="${RUSTFLAGS:-} $1" cargo build --release --locked --package diarch --target "$host" --target-dir target/pgo
  cp "target/pgo/$host/release/diarch" target/pgo/diarch
}

build "-Cprofile-generate=$profiles"
for game in chess checkers; do
  target/pgo/diarch bench --game "$game" | tail -n 1
done
"$profdata" merge --output "$profiles/merged.profdata" "$profiles"/*.profraw
build "-Cprofile-use=$profiles/merged.profdata"

#!/usr/bin/env bash
# Fuzzes each parser, or those that are named, for FUZZ_SECONDS. It needs cargo-fuzz and a C++ compiler.
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || set -- fen epd pgn pdn uci checkers network database book

# The parsers are safe Rust, so no sanitizer is needed, and the stable toolchain will do.
for parser in "$@"; do
  mkdir -p "fuzz/corpus/$parser"
  DIARCH_FUZZ=$parser cargo fuzz run --sanitizer none parsers "fuzz/corpus/$parser" -- \
    -max_total_time="${FUZZ_SECONDS:-300}" -timeout=10 -rss_limit_mb=1024 -print_final_stats=1
done

#!/usr/bin/env bash
# The puzzle files of a data folder at their usual limits, beside any other chess engines.
set -euo pipefail
(($# >= 3)) || { echo "usage: $0 DIARCH DATA lichess|tactics|checkers [ENGINE...]" >&2; exit 2; }

engines=(--engine name=diarch)
for engine in "${@:4}"; do engines+=(--engine cmd="$engine" option.Hash=32); done
case $3 in
lichess) exec "$1" solve "$2"/chess/puzzles/*.csv --nodes 100000 "${engines[@]}" ;;
tactics)
  for suite in arasan2024 ecmgcp iq4; do "$1" solve "$2/chess/suites/$suite.epd" --time 1 "${engines[@]}"; done
  ;;
# The 8-piece databases are to be installed.
checkers) exec "$1" solve "$2"/checkers/problems/*.pdn --nodes 5000000 ;;
*) echo "there is no set '$3'" >&2 && exit 2 ;;
esac

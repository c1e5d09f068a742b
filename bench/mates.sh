#!/usr/bin/env bash
# Mates found at a million nodes with their length hidden, beside other engines. In the summary, "Solved"
# counts the mates that are as short as the file's. Every STEP-th problem is taken: an even step keeps to the
# even lines, which the mate search was not tuned on.
set -euo pipefail
(($# >= 3)) || { echo "usage: $0 DIARCH MATETRACK.epd STEP [ENGINE...]" >&2; exit 2; }

engines=(--engine name=diarch)
for engine in "${@:4}"; do engines+=(--engine cmd="$engine" option.Hash=32); done
awk -v step="$3" 'NR % step == 0' "$2" | "$1" solve - --mate 130 --nodes 1000000 "${engines[@]}"

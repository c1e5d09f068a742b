#!/usr/bin/env bash
# 200 games of two threads against one at 2+0.02, one at a time. Further arguments go to `diarch match`.
set -euo pipefail
(($# >= 2)) || { echo "usage: $0 DIARCH OPENINGS.pgn [FLAGS]" >&2; exit 2; }

exec "$1" match -engine cmd="$1" name=two option.Threads=2 -engine cmd="$1" name=one option.Threads=1 \
  -each tc=2+0.02 option.Hash=16 \
  -openings file="$2" order=random -srand 2 -rounds 100 \
  -resign movecount=3 score=400 twosided=true -draw movenumber=30 movecount=6 score=10 "${@:3}"

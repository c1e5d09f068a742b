#!/usr/bin/env bash
# 1,000 games against Stockfish at 2+0.02, two at a time. Further arguments go to `diarch match`, and override.
# With NETWORK set, diarch plays with that file: the teacher's measures search and speed alone.
set -euo pipefail
(($# >= 3)) || { echo "usage: $0 DIARCH STOCKFISH OPENINGS [FLAGS]" >&2; exit 2; }

exec "$1" match -engine cmd="$1" name=diarch ${NETWORK:+"option.EvalFile=$NETWORK"} -engine cmd="$2" name=Stockfish \
  -each tc=2+0.02 option.Hash=16 option.Threads=1 \
  -openings file="$3" order=random -srand 1 -rounds 500 -concurrency 2 \
  -resign movecount=3 score=500 twosided=true -draw movenumber=40 movecount=8 score=10 "${@:4}"

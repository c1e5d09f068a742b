#!/usr/bin/env bash
# 200 games of the npm package against a build from npm's `stockfish`, such as bin/stockfish-19-lite-single.js, at
# 5+0.05 and two at a time. Both run under Node. Further arguments go to `diarch match`, and override.
set -euo pipefail
(($# >= 4)) || { echo "usage: $0 DIARCH NPM_COMMAND STOCKFISH_JS OPENINGS [FLAGS]" >&2; exit 2; }

exec "$1" match -engine cmd="$2" name=diarch -engine cmd=node arg="$3" name=Stockfish \
  -each tc=5+0.05 option.Hash=16 \
  -openings file="$4" order=random -srand 1 -rounds 100 -concurrency 2 \
  -resign movecount=3 score=500 twosided=true -draw movenumber=40 movecount=8 score=10 "${@:5}"

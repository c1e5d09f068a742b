#!/usr/bin/env bash
# The 156 three-move ballots with both colours against Cake, with no book or database, two games at a time.
# DIARCH_SECONDS and CAKE_SECONDS are the times for a move. Compare the seconds a move in the final table, and correct
# CAKE_SECONDS if they differ: Cake does not keep to its time exactly. With ENDGAME set, diarch has that folder's
# databases. Further arguments go to `diarch match`.
set -euo pipefail
(($# >= 2)) || { echo "usage: $0 DIARCH CAKE_LIBRARY [FLAGS]" >&2; exit 2; }

databases=option.enable_wld=0
[[ -z ${ENDGAME:-} ]] || databases=option.dbpath=$ENDGAME

exec "$1" match -engine cmd="$1" arg=checkers name=diarch st="${DIARCH_SECONDS:-0.05}" "$databases" \
  -engine cmd="$2" name=Cake st="${CAKE_SECONDS:-0.05}" -each option.hashsize=16 option.book=0 \
  -rounds 156 -concurrency 2 -srand 3 -draw movenumber=30 movecount=10 score=8 "${@:3}"

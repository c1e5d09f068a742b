#!/usr/bin/env bash
# The 156 three-move ballots with both colours against a CheckerBoard plug-in such as Cake or GuiNN, two games at a time.
# The peer has no book. Nor has diarch, unless BOOK is one of its modes, and it has databases only if ENDGAME is their folder.
# DIARCH_SECONDS and PEER_SECONDS are the exact times for a move. Some engines keep to theirs loosely, so compare the seconds
# a move in the final table, and correct PEER_SECONDS if they differ. Further arguments go to `diarch match`.
set -euo pipefail
(($# >= 2)) || { echo "usage: $0 DIARCH PEER_LIBRARY [FLAGS]" >&2; exit 2; }

databases=option.enable_wld=0
[[ -z ${ENDGAME:-} ]] || databases=option.dbpath=$ENDGAME

exec "$1" match \
  -engine cmd="$1" arg=checkers name=diarch st="${DIARCH_SECONDS:-0.05}" option.book="${BOOK:-0}" "$databases" \
  -engine cmd="$2" st="${PEER_SECONDS:-0.05}" option.book=0 -each option.hashsize=16 \
  -rounds 156 -concurrency 2 -srand 3 -draw movenumber=30 movecount=10 score=8 "${@:3}"

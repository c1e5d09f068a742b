#!/usr/bin/env bash
# Trains a chess network with threat inputs on from the network START, and leaves it as FOLDER/network.nnue.
# Each stage takes about 3 core-hours, 6 GB of disk and 12 GB of memory. Run it again to resume, with a larger STAGES to
# go further. TEACHER is Stockfish 19's network, and the OPENINGS are books of standard chess and of Chess960.
set -euo pipefail
(($# >= 5)) || { echo "usage: $0 DIARCH TEACHER START FOLDER STAGES [OPENINGS...]" >&2; exit 2; }
diarch=$(realpath "$1") teacher=$(realpath "$2") before=$(realpath "$3") books=()
for book in "${@:6}"; do books+=(--openings "$(realpath "$book")"); done
mkdir -p "$4"
cd "$4"

# A stage learns from fresh games that the network before it plays, and from those of the stage before.
data=()
for stage in $(seq "$5"); do
  data=("${data[@]: -1}" "games-$stage")
  if [[ ! -f stage-$stage.done ]]; then
    "$diarch" train data --teacher "$teacher" --network "$before" --nodes 16 "${books[@]}" \
      --out "games-$stage" --chunks 200 --seed $((100000 * stage))
    "$diarch" train fit "${data[@]}" --from "$before" --out "stage-$stage.nnue" --resume \
      --width 512 --buckets 8 --threats compact --batch 32768 --rate 0.002 --samples 800000000
    touch "stage-$stage.done"
  fi
  before=$PWD/stage-$stage.nnue
done
cp "$before" network.nnue

#!/usr/bin/env bash
# Trains a chess network with threat inputs on from the network START, which may be packed with gzip as the shipped one is.
# It leaves FOLDER/network.nnue.gz. Each stage takes about 1.5 core-hours; the whole needs 16 GB of disk and 17 of memory.
# Run it again to resume, with a larger STAGES to go further. TEACHER is Stockfish 19's network, and the OPENINGS are
# books of standard chess and of endings. CHUNKS and SAMPLES set a stage's size, and RATE the first learning rate.
set -euo pipefail
(($# >= 5)) || { echo "usage: $0 DIARCH TEACHER START FOLDER STAGES [OPENINGS...]" >&2; exit 2; }
diarch=$(realpath "$1") teacher=$(realpath "$2") start=$(realpath "$3") stages=$5 books=()
chunks=${CHUNKS:-270} samples=${SAMPLES:-540000000} rate=${RATE:-0.0012}
for book in "${@:6}"; do books+=(--openings "$(realpath "$book")"); done
mkdir -p "$4"
cd "$4"
gzip --decompress --stdout --force "$start" >stage-0.nnue
# Another START gets other games.
seed=$(($(cksum <stage-0.nnue | cut -d ' ' -f 1) / 2))

# The stages are parts of one fit. Each learns from fresh games that the network so far plays, and from those of the stage before.
data=()
for stage in $(seq "$stages"); do
  before=$((stage - 1)) data=("${data[@]: -1}" "games-$stage")
  if [[ ! -f stage-$stage.nnue ]]; then
    "$diarch" train data --teacher "$teacher" --network "stage-$before.nnue" --nodes 16 "${books[@]}" \
      --out "games-$stage" --chunks "$chunks" --seed $((seed + 100000 * stage))
    "$diarch" train fit "${data[@]}" --from stage-0.nnue --out fit.nnue --resume \
      --width 512 --buckets 16 --threats full --batch 98304 --rate "$rate" \
      --samples $((stages * samples)) --stop-at $((stage * samples))
    mv fit.nnue "stage-$stage.nnue"
  fi
  rm -rf "games-$before"
done
gzip --best --no-name <"stage-$stages.nnue" >network.nnue.gz

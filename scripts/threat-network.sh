#!/usr/bin/env bash
# Trains a chess network with threat inputs on from the network START, which may be packed with gzip as the shipped one is.
# It leaves FOLDER/network.nnue.gz. Each stage takes about 3 core-hours, 8 GB of disk and up to 17 GB of memory.
# Run it again to resume, with a larger STAGES to go further. TEACHER is Stockfish 19's network, and the OPENINGS are
# books of standard chess and of Chess960. CHUNKS and SAMPLES set a stage's size.
set -euo pipefail
(($# >= 5)) || { echo "usage: $0 DIARCH TEACHER START FOLDER STAGES [OPENINGS...]" >&2; exit 2; }
diarch=$(realpath "$1") teacher=$(realpath "$2") start=$(realpath "$3") books=()
for book in "${@:6}"; do books+=(--openings "$(realpath "$book")"); done
mkdir -p "$4"
cd "$4"
gzip --decompress --stdout --force "$start" >stage-0.nnue
# Another START gets other games.
seed=$(($(cksum <stage-0.nnue | cut -d ' ' -f 1) / 2))

# A stage learns from fresh games that the network before it plays, and from those of the stage before.
data=()
for stage in $(seq "$5"); do
  before=stage-$((stage - 1)).nnue data=("${data[@]: -1}" "games-$stage")
  if [[ ! -f stage-$stage.done ]]; then
    "$diarch" train data --teacher "$teacher" --network "$before" --nodes 16 "${books[@]}" \
      --out "games-$stage" --chunks "${CHUNKS:-270}" --seed $((seed + 100000 * stage))
    "$diarch" train fit "${data[@]}" --from "$before" --out "stage-$stage.nnue" --resume \
      --width 512 --buckets 8 --threats full --batch 49152 --rate 0.0018 --samples "${SAMPLES:-1100000000}"
    touch "stage-$stage.done"
  fi
done
gzip --best --no-name <"stage-$5.nnue" >network.nnue.gz

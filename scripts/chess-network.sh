#!/usr/bin/env bash
# Makes FOLDER/network.nnue.gz from nothing, in about 38 core-hours, with 47 GB of disk and 18 GB of memory.
# Run it again to resume. STOCKFISH is the teacher: 15.1, 18 or 19. A later one makes a stronger network.
# The OPENINGS are books of positions from real games, and of Chess960.
set -euo pipefail
(($# >= 3)) || { echo "usage: $0 DIARCH STOCKFISH FOLDER [OPENINGS...]" >&2; exit 2; }
diarch=$(realpath "$1") stockfish=$(realpath "$2") scripts=$(dirname "$(realpath "$0")") books=() openings=()
for book in "${@:4}"; do books+=("$(realpath "$book")") openings+=(--openings "$(realpath "$book")"); done
mkdir -p "$3"
cd "$3"

[[ -f teacher.nnue ]] || echo "export_net teacher.nnue" | "$stockfish"
data() { "$diarch" train data --teacher teacher.nnue "$@"; }
fit() { "$diarch" train fit --resume "$@"; }

# Two small students, each good enough to play the games that the next network learns from.
data --out random --random --chunks 4
fit random --out student-0.nnue --width 128 --batch 4096 --samples 12000000
data --out games-1 --network student-0.nnue --nodes 25 --chunks 5 --seed 100
fit random games-1 --out student-1.nnue --width 128 --batch 4096 --samples 30000000

data --out games-2 --network student-1.nnue --nodes 20 --chunks 200 --seed 1000
fit games-2 --out stage-2.nnue --width 512 --buckets 4 --rate 0.002 --samples 520000000

# Each later stage starts from the network before it, and learns from fresh games that this network plays.
stage() {
  local number=$1 chunks=$2 seed=$3 before=stage-$(($1 - 1)).nnue
  data --out "games-$number" --network "$before" --nodes 16 "${openings[@]}" --chunks "$chunks" --seed "$seed"
  fit "games-$number" --from "$before" --out "stage-$number.nnue" --width 512 --buckets 8 "${@:4}"
}
stage 3 250 4000 --batch 32768 --samples 800000000
stage 4 334 20000 --batch 49152 --rate 0.0024 --samples 2750000000
# This fit also has the games of the stage before, which halves its passes over each.
stage 5 300 30000 games-4 --batch 65536 --rate 0.0024 --samples 5000000000

# So far the network has had hints, with which it trains more than twice as fast. Now threats take their place.
"$scripts/threat-network.sh" "$diarch" teacher.nnue stage-5.nnue threats 17 "${books[@]}"
cp threats/network.nnue.gz .

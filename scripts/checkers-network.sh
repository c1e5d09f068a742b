#!/usr/bin/env bash
# Makes a checkers network from nothing but the rules, in about nine core-hours and 20 GB of disk. Run it again to
# resume.
set -euo pipefail
(($# == 2)) || { echo "usage: $0 DIARCH FOLDER" >&2; exit 2; }
diarch=$(realpath "$1")
mkdir -p "$2"
cd "$2"

data() { "$diarch" train data --game checkers --endgame "endgame-$pieces" "$@"; }
fit() { "$diarch" train fit --resume --width 256 --result-weight 0.04 "$@"; }

pieces=6
"$diarch" endgame build --pieces 6 --dir endgame-6
data --out games-0 --random --chunks 1 --chunk-size 300000
fit games-0 --out 0.nnue --heads 4 --batch 2048 --samples 1500000

# Knowledge spreads back from the endings by some plies with each generation, so there are many short ones.
# Each learns from the later half of the games since the generation `first`.
generation=0
generations() {
  local count=$1 chunks=$2 nodes=$3
  for ((; count > 0; count--)); do
    local parent=$((generation++)).nnue
    data --out "games-$generation" --network "$parent" --nodes "$nodes" \
      --chunks "$chunks" --chunk-size 100000 --seed $((100 * generation))
    mapfile -t games < <(seq -f games-%g $(((first + generation) / 2)) $generation)
    # A checkpoint is more exact, but only a network can change its shape.
    ((generation == first)) || parent+=.checkpoint
    fit "${games[@]}" --from "$parent" --out $generation.nnue "${@:4}"
  done
}
first=1
generations 12 2 20 --heads 4 --batch 2048 --rate 0.003 --samples 1200000
generations 16 4 30 --heads 4 --batch 2048 --rate 0.002 --samples 2400000
generations 16 10 60 --heads 4 --batch 2048 --rate 0.0015 --samples 6000000

# The full shape needs more data than the first generations have.
first=$((generation + 1))
shape=(--heads 12 --buckets 32)
generations 22 15 40 "${shape[@]}" --batch 8192 --rate 0.0015 --samples 6000000
generations 10 15 60 "${shape[@]}" --batch 8192 --rate 0.0015 --samples 6000000
fit "${games[@]}" --from $generation.nnue.checkpoint --out longer.nnue "${shape[@]}" \
  --batch 32768 --rate 0.002 --samples 75000000
cp longer.nnue $((++generation)).nnue

# Eight pieces give exact labels much earlier in a game. But they score all wins alike, and all draws, which
# teaches no progress. So the last games have six again, and count twice.
"$diarch" endgame build --pieces 8 --dir endgame-8
first=$((generation + 1))
pieces=8 generations 12 60 60 "${shape[@]}" --batch 16384 --rate 0.0012 --samples 20000000
generations 8 60 60 "${shape[@]}" --batch 16384 --rate 0.0012 --samples 20000000
mapfile -t games < <(seq -f games-%g $((first + 3)) $generation && seq -f games-%g $((generation - 3)) $generation)
fit "${games[@]}" --from $generation.nnue.checkpoint --out exact.nnue "${shape[@]}" \
  --batch 32768 --rate 0.002 --samples 400000000
cp exact.nnue $((++generation)).nnue

# Deeper searches for the labels, in a few large generations. Each learns from all of them so far.
"$diarch" endgame build --pieces 7 --dir endgame-7
games=()
for _ in {1..5}; do
  parent=$((generation++)).nnue
  for part in 7:130 6:90; do
    pieces=${part%:*}
    games+=("games-$generation-$pieces")
    data --out "games-$generation-$pieces" --network "$parent" --nodes 200 \
      --chunks "${part#*:}" --chunk-size 100000 --seed $((10000 * generation + 1000 * pieces))
  done
  fit "${games[@]}" --from "$parent" --out $generation.nnue "${shape[@]}" \
    --batch 32768 --rate 0.0008 --samples 60000000
done
fit "${games[@]}" --from $generation.nnue.checkpoint --out network.nnue "${shape[@]}" \
  --batch 32768 --rate 0.0015 --samples 450000000

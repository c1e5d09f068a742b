#!/usr/bin/env bash
# Makes a checkers network from nothing but the rules, in about a core-hour. Run it again to resume.
set -euo pipefail
(($# == 2)) || { echo "usage: $0 DIARCH FOLDER" >&2; exit 2; }
diarch=$(realpath "$1")
mkdir -p "$2"
cd "$2"

data() { "$diarch" train data --game checkers --endgame endgame "$@"; }
fit() { "$diarch" train fit --resume --width 256 --heads 4 --result-weight 0.04 "$@"; }

"$diarch" endgame build --pieces 6 --dir endgame
data --out games-0 --random --chunks 1 --chunk-size 300000
fit games-0 --out 0.nnue --batch 2048 --samples 1500000

# Knowledge spreads back from the endings by some plies with each generation, so there are many short ones.
# Each learns from the later half of all games so far.
generation=0
generations() {
  local count=$1 chunks=$2 nodes=$3 rate=$4
  for ((; count > 0; count--)); do
    local parent=$((generation++)).nnue
    data --out "games-$generation" --network "$parent" --nodes "$nodes" \
      --chunks "$chunks" --chunk-size 100000 --seed $((100 * generation))
    mapfile -t games < <(seq -f games-%g $(((generation + 1) / 2)) $generation)
    fit "${games[@]}" --from "$parent.checkpoint" --out $generation.nnue \
      --batch 2048 --rate "$rate" --samples $((600000 * chunks))
  done
}
generations 12 2 20 0.003
generations 16 4 30 0.002
generations 16 10 60 0.0015
fit "${games[@]}" --from $generation.nnue.checkpoint --out network.nnue --batch 8192 --rate 0.0015 --samples 80000000

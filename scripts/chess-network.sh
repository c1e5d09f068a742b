#!/usr/bin/env bash
# Makes a chess network from nothing, in about four core-hours, with 13 GB of disk and 8 GB of memory.
# Run it again to resume. OPENINGS is a book of positions from real games: the shipped network had the UHO set.
set -euo pipefail
(($# == 3 || $# == 4)) || { echo "usage: $0 DIARCH STOCKFISH_15.1 FOLDER [OPENINGS]" >&2; exit 2; }
diarch=$(realpath "$1") stockfish=$(realpath "$2") openings=${4:+$(realpath "$4")}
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
data --out games-3 --network stage-2.nnue --nodes 16 ${openings:+--openings "$openings"} --chunks 250 --seed 4000
fit games-3 --from stage-2.nnue --out network.nnue --width 512 --buckets 8 --batch 32768 --samples 800000000

#!/usr/bin/env bash
# Makes a chess network from nothing, in about a core-hour and 6 GB of disk and memory. Run it again to resume.
set -euo pipefail
(($# == 3)) || { echo "usage: $0 DIARCH STOCKFISH_15.1 FOLDER" >&2; exit 2; }
diarch=$(realpath "$1") stockfish=$(realpath "$2")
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
fit games-2 --out network.nnue --width 512 --buckets 4 --rate 0.002 --samples 520000000

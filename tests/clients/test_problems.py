"""`solve` against Popeye's answers to published problems."""

import csv
import io
import json

import chess.pgn
from support import data, run


def problems():
    with data("chess/problems/orthodox.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    # bench/popeye.py checks the slower ones too.
    return [row for row in rows if row["solutions"] == "-" or float(row["popeye_cpu_s"]) < 0.08]


def lines(rows):
    return "".join(f"{row['fen']} {row['stipulation']}\n" for row in rows)


def test_keys_and_counts_are_popeyes():
    rows = problems()
    for row, line in zip(rows, run("solve", "-", "--json", input=lines(rows)).splitlines(), strict=True):
        proof = json.loads(line)["proof"]
        counts = [str(proof.get(field, "-")) for field in ("solution_count", "short_count")]
        found = (" ".join(sorted(proof["keys"])), *counts, proof["complete"])
        assert found == (row["keys"], row["solutions"], row["short_solutions"], True), row["id"]


def test_python_chess_reads_the_variations_and_the_main_lines_reach_their_goal(tmp_path):
    rows = [
        row for row in problems() if float(row["popeye_cpu_s"]) < 0.04 and "ser-s" not in row["stipulation"]
    ]
    run("solve", "-", "--out", tmp_path / "out.pgn", input=lines(rows))
    text = io.StringIO((tmp_path / "out.pgn").read_text())
    for row in rows:
        game = chess.pgn.read_game(text)
        end = game.end().board()
        assert (game.errors, game.headers["Stipulation"]) == ([], row["stipulation"])
        assert end.is_checkmate() if "#" in row["stipulation"] else end.is_stalemate(), row["id"]

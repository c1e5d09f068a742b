"""Real engines in the xboard protocol, and pondering."""

import json

import pytest
from support import FAIRYMAX, HOICHESS, STOCKFISH, run

# Black to move, and White may castle on one side only.
OPENING = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R b Kkq - 0 7\n"


@pytest.mark.parametrize(
    "engines",
    [
        f"-engine cmd={FAIRYMAX} proto=xboard depth=3 -engine cmd={HOICHESS} proto=xboard depth=3",
        f"-engine cmd={STOCKFISH} ponder nodes=3000 -engine ponder nodes=3000",
    ],
)
def test_games_end_without_a_forfeit(engines, tmp_path):
    (tmp_path / "book.epd").write_text(OPENING)
    flags = "-each tc=600+1 -openings book.epd -rounds 1 -pgnout g.pgn -log d.log engine=true -json"
    results = json.loads(run("match", *engines.split(), *flags.split(), cwd=tmp_path))
    assert [player["forfeits"] for player in results["players"]] == [{}, {}]
    assert results["mean_plies"] > 20 and all(player["depth"] > 1 for player in results["players"])
    assert ("ponderhit" in (tmp_path / "d.log").read_text()) == ("ponder" in engines)


@pytest.mark.parametrize("engine", [FAIRYMAX, HOICHESS])
def test_an_xboard_engine_solves_one_puzzle_after_another(engine, tmp_path):
    puzzles = tmp_path / "mates.epd"
    puzzles.write_text("6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\nr3k3/8/8/8/8/8/5PPP/6K1 b - - bm Ra1#;\n")
    flags = ["--engine", f"cmd={engine}", "proto=xboard", "--depth", 4, "--threads", 1, "--json"]
    assert [json.loads(line)["solved"] for line in run("solve", puzzles, *flags).splitlines()] == [True] * 2

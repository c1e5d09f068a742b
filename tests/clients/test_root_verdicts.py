"""The tablebases decide at the root in every mode, and elementary endings are won without them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import chess
import chess.engine
import pytest
from chess.engine import Cp, Limit, Mate, Wdl
from support import DIARCH, data, run

BENCH = Path(__file__).parents[2] / "bench"
TABLE_WIN = Cp(19_000)


@pytest.fixture
def engine():
    with chess.engine.SimpleEngine.popen_uci(DIARCH, timeout=60) as engine:
        engine.configure({"SyzygyPath": str(data("chess/syzygy")), "UCI_ShowWDL": True})
        yield engine


@pytest.fixture
def without_dtz(tmp_path):
    for table in data("chess/syzygy").glob("*.rtbw"):
        shutil.copyfile(table, tmp_path / table.name)
    return tmp_path


def lines(engine, fen, limit, count, **options):
    """The first move and the score of each line."""
    found = engine.analyse(chess.Board(fen), limit, multipv=count, **options)
    return [(line["pv"][0].uci(), line["score"].relative) for line in found]


def bench(script, *arguments):
    subprocess.run([sys.executable, BENCH / script, DIARCH, *map(str, arguments)], check=True)


def test_random_chess_positions():
    bench("root_verdicts.py", "--positions", 25, "--syzygy", data("chess/syzygy"))


def test_random_checkers_positions():
    bench("root_verdicts.py", "--positions", 40)


def test_elementary_endings_against_the_longest_defence():
    bench("elementary_endings.py", data("chess/syzygy"), "--starts", 10)


def test_multipv_is_sorted_by_result_and_distance(engine):
    found = lines(engine, "4n3/8/5K2/8/8/1R6/6k1/8 w", Limit(nodes=20_000), 3)
    assert [move for move, _ in found[:2]] == ["f6e7", "f6g5"]
    assert found[0][1] > found[1][1] > TABLE_WIN and found[2][1] == Cp(0)


def test_a_win_on_the_last_ply_of_the_counter(engine):
    found = lines(engine, "8/8/8/4k3/8/8/8/KBN5 w - - 41 80", Limit(depth=10), 4)
    assert {move for move, score in found if score > TABLE_WIN} == {"c1d3", "c1e2", "a1b2"}
    assert found[3][1] == Cp(0)


def test_a_table_draw_is_certain(engine):
    found = engine.analyse(chess.Board("8/8/1KP5/3r4/8/8/8/k7 w"), Limit(depth=6), multipv=4)
    assert [line["wdl"].relative for line in found] == [Wdl(1000, 0, 0)] + 3 * [Wdl(0, 1000, 0)]


def test_searchmoves_gets_the_result_of_its_own_moves(engine):
    moves = [chess.Move.from_uci(move) for move in ("f6f5", "f6g5")]
    fen = "4n3/8/5K2/8/8/1R6/6k1/8 w"
    assert lines(engine, fen, Limit(depth=3), 1, root_moves=moves[:1]) == [("f6f5", Cp(0))]
    assert lines(engine, fen, Limit(depth=3), 1, root_moves=moves)[0][0] == "f6g5"


def test_the_mate_mode_keeps_a_win_that_it_cannot_finish(engine):
    [(move, score)] = lines(engine, "4n3/8/5K2/8/8/1R6/6k1/8 w", Limit(mate=2, nodes=20_000), 1)
    assert move in ("f6e7", "f6g5") and score > TABLE_WIN


@pytest.mark.parametrize("fen", ["7k/8/5K2/8/8/8/8/R6r w", "8/k7/8/8/8/8/6R1/K4R2 w - - 60 80"])
def test_tables_hide_no_short_mate(engine, fen):
    with_tables = lines(engine, fen, Limit(nodes=100_000), 1)[0][1]
    engine.configure({"SyzygyProbeLimit": 0})
    assert with_tables == lines(engine, fen, Limit(nodes=100_000), 1)[0][1] >= Mate(3)


def test_the_50_move_rule_can_be_switched_off(engine):
    too_late = "8/8/8/3k4/8/8/8/KBN5 w - - 70 80"
    assert engine.options["Syzygy50MoveRule"].default is True
    for has_rule in (False, True):
        engine.configure({"Syzygy50MoveRule": has_rule})
        score = lines(engine, too_late, Limit(depth=4), 1)[0][1]
        assert score == Cp(0) if has_rule else score > TABLE_WIN


def test_wdl_files_alone(engine, without_dtz):
    engine.configure({"SyzygyPath": str(without_dtz)})
    fen = "8/8/8/5R2/8/8/3n4/1k3K2 w"
    assert lines(engine, fen, Limit(nodes=2000), 2)[0][1] > TABLE_WIN
    assert lines(engine, "8/8/8/3k4/8/8/8/KBN5 w - - 90 80", Limit(depth=12), 1)[0][1] < TABLE_WIN
    solution = json.loads(run("solve", fen, "--syzygy", without_dtz, "--nodes", 2000, "--json"))
    assert (solution["verdict"], solution["proven"]) == ("win", True)

    (without_dtz / "o.epd").write_text(f"{fen} - -\n")
    flags = ["-openings", without_dtz / "o.epd", "-pgnout", without_dtz / "g.pgn", "-tb", without_dtz]
    run("match", "-each", "depth=1", "-rounds", 1, *flags)
    assert (without_dtz / "g.pgn").read_text().count("White wins by adjudication: SyzygyTB") == 2


@pytest.mark.parametrize("fen", ["8/8/1KP5/3r4/8/8/8/k7 w", "4k3/8/8/3r4/8/3R4/3P4/3K4 w"])
@pytest.mark.parametrize("mode", [[], ["--prove"]])
def test_solve_plays_its_line_out(fen, mode):
    flags = ["--syzygy", data("chess/syzygy"), "--nodes", 20_000, "--json", *mode]
    board = chess.Board(fen)
    for move in json.loads(run("solve", fen, *flags))["line"]:
        board.push_uci(move)
    assert board.is_checkmate()


def test_solve_plays_a_checkers_line_out():
    fen = "W:W5,9,K23:BK2,K6"
    line = json.loads(run("solve", fen, "--nodes", 20_000, "--json"))["line"]
    assert run("checkers", input=f"position fen {fen} moves {' '.join(line)}\nresult\n").endswith(
        "white wins\n"
    )

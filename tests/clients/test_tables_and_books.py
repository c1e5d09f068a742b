"""Syzygy tables, Polyglot books and lichess-bot's options, with python-chess as the referee."""

import json
import os
import shutil
import subprocess

import chess
import chess.engine
import chess.pgn
import chess.polyglot
import chess.syzygy
import pytest
from chess.engine import Limit
from support import DIARCH, data, run


@pytest.fixture
def engine():
    with chess.engine.SimpleEngine.popen_uci(DIARCH, timeout=60) as engine:
        yield engine


def test_every_published_value():
    folder = data("chess/syzygy")
    lines = (folder / "endgame.epd").read_text().splitlines()
    rows = run("solve", folder / "endgame.epd", "--syzygy", folder, "--nodes", 300, "--json").splitlines()
    assert len(lines) == len(rows) == 200
    for line, row in zip(lines, map(json.loads, rows), strict=True):
        board, values = chess.Board.from_epd(line)
        verdict = {2: "win", -2: "loss"}.get(values["wdl"], "draw")
        assert (row["verdict"], row["proven"]) == (verdict, True), line
        assert run("endgame", "probe", board.fen(), "--dir", folder) == f"{verdict} dtz {values['dtz']}\n"


@pytest.mark.parametrize(
    "fen",
    ["8/8/8/3k4/8/8/8/KBN5 w - - 0 1", "8/8/2k5/3r4/8/8/8/KQ6 w - - 0 1", "8/8/8/3k4/8/8/8/KBN5 w - - 38 40"],
)
def test_hard_endings_are_won_at_depth_2_against_the_longest_defence(engine, tmp_path, fen):
    folder = data("chess/syzygy")
    engine.configure({"SyzygyPath": f"{tmp_path}{os.pathsep}{folder}"})
    board = chess.Board(fen)
    with chess.syzygy.open_tablebase(folder) as tables:
        assert 0 < tables.probe_dtz(board) <= 100 - board.halfmove_clock

        def delay(move):
            board.push(move)
            result = -tables.probe_wdl(board), tables.probe_dtz(board)
            board.pop()
            return result

        while not board.is_game_over(claim_draw=True):
            is_ours = board.turn == chess.WHITE
            board.push(
                engine.play(board, Limit(depth=2)).move if is_ours else max(board.legal_moves, key=delay)
            )
    assert board.is_checkmate()


def test_the_search_probes_within_its_limit_and_the_root_knows_the_50_move_rule(engine):
    engine.configure({"SyzygyPath": str(data("chess/syzygy"))})
    five_men = chess.Board("8/8/4k3/3r4/8/3R4/3P4/3K4 w - - 0 1")
    assert engine.analyse(five_men, Limit(depth=8))["tbhits"] > 0
    too_late = chess.Board("8/8/8/3k4/8/8/8/KBN5 w - - 70 80")
    assert engine.analyse(too_late, Limit(depth=4))["score"].white() == chess.engine.Cp(0)
    engine.configure({"SyzygyProbeLimit": 0})
    assert engine.analyse(five_men, Limit(depth=8))["tbhits"] == 0


def test_a_table_that_is_cut_short_is_named_once(tmp_path):
    shutil.copytree(data("chess/syzygy"), tmp_path / "tables", copy_function=shutil.copyfile)
    table = tmp_path / "tables/KQvKR.rtbw"
    table.write_bytes(table.read_bytes()[:80])
    command = [DIARCH, "solve", "8/8/2k5/3r4/8/8/8/KQ6 w", "--nodes", "50000", "--syzygy", table.parent]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "best move" in result.stdout and result.stderr.count("KQvKR") == 1


def test_a_match_is_adjudicated_by_the_tables(tmp_path):
    (tmp_path / "o.epd").write_text("8/8/8/3k4/8/8/8/KBN5 w - -\n8/8/8/3k4/8/8/8/KNN5 w - -\n")
    flags = ["-each", "depth=1", "-rounds", 2, "-openings", tmp_path / "o.epd", "-pgnout", tmp_path / "g.pgn"]
    run("match", *flags, "-tb", data("chess/syzygy"))
    games = (tmp_path / "g.pgn").read_text()
    assert (
        games.count("White wins by adjudication: SyzygyTB") == games.count("Draw by adjudication: Syz") == 2
    )


def new_book_moves(book, board):
    """A book can go round in a circle, which the engine does not follow."""
    moves = set()
    for entry in book.find_all(board.copy()):
        board.push(entry.move)
        if not board.is_repetition(2):
            moves.add(entry.move)
        board.pop()
    return moves


@pytest.mark.parametrize("name", ["book_small.bin", "performance.bin"])
def test_the_engine_plays_from_a_book_for_as_long_as_it_has_moves(engine, name):
    path = data("chess/books") / name
    engine.configure({"OwnBook": True, "BookFile": str(path)})
    with chess.polyglot.open_reader(path) as book:
        for _ in range(10):
            board = chess.Board()
            while (known := new_book_moves(book, board)) and board.ply() < 40:
                board.push(engine.play(board, Limit(depth=5)).move)
                assert board.peek() in known
            assert board.ply() > 0


def test_the_stock_configuration_of_lichess_bot_starts_it(engine):
    options = {
        "Move Overhead": 100,
        "Threads": 4,
        "Hash": 512,
        "SyzygyPath": "./syzygy/",
        "UCI_ShowWDL": True,
    }
    engine.configure(options)
    info = engine.play(chess.Board(), Limit(depth=5), info=chess.engine.INFO_ALL).info
    assert info["wdl"].white().total() == 1000

"""pydraughts hosts the CheckerBoard plug-in, and referees whole games."""

import ctypes
import os
import sys
from pathlib import Path

import draughts
import pytest
from draughts.engine import CheckerBoardEngine, Limit

LIBRARY = {"win32": "diarch_checkerboard.dll", "darwin": "libdiarch_checkerboard.dylib"}
FIRST_POSITION = "W:WK23,K27:B12,K28"
CLAIMS_WIN, CLAIMS_LOSS = 1, 2


@pytest.fixture
def engine(monkeypatch):
    if sys.platform != "win32":
        # pydraughts expects Windows, where alone these two exist.
        monkeypatch.setattr(ctypes, "windll", ctypes.cdll, raising=False)
        monkeypatch.setattr(os, "add_dll_directory", lambda _: None, raising=False)
    name = LIBRARY.get(sys.platform, "libdiarch_checkerboard.so")
    path = Path(os.environ["DIARCH"]).resolve().with_name(name)
    assert path.is_file()
    engine = CheckerBoardEngine(str(path))
    engine.configure({"hashsize": 8, "dbpath": ""})
    return engine


def play_out(engine, board, limit):
    """Plays both sides to the end, and gives each move's claim."""
    claims = []
    while not board.is_over():
        legal = [move.steps_move for move in board.legal_moves()]
        answer = engine.play(board, limit)
        assert answer.move.steps_move in legal
        board.push(answer.move)
        claims.append(answer.info["result"])
    return claims


def test_the_engine_has_a_name(engine):
    assert engine.id["name"].startswith("diarch ")


@pytest.mark.parametrize(
    "limit",
    [Limit(movetime=0.01), Limit(time=0.4, inc=0.01), Limit(time=33, inc=0)],
    ids=["exact", "average", "clock"],
)
def test_a_game_is_played_to_its_end(engine, limit):
    # pydraughts sends a real clock only above 32 s, so that game starts late.
    fen = FIRST_POSITION if limit.time == 33 else "startpos"
    board = draughts.Board("english", fen)
    assert len(play_out(engine, board, limit)) > 10


def test_first_position_is_won_and_claimed_all_the_way(engine):
    board = draughts.Board("english", FIRST_POSITION)
    claims = play_out(engine, board, Limit(movetime=0.01))
    assert set(claims[::2]) == {CLAIMS_WIN}
    assert set(claims[1::2]) == {CLAIMS_LOSS}
    assert board.winner() == draughts.WHITE


def test_a_kings_round_trip_is_read_from_the_move_record(engine):
    board = draughts.Board("english", "B:W6,7,14,15:BK2")
    move = engine.play(board, Limit(movetime=0.01)).move
    assert move.steps_move in ([2, 9, 18, 11, 2], [2, 11, 18, 9, 2])


def test_a_skipped_database_is_named_on_stderr(engine, tmp_path, capfd):
    (tmp_path / "0302.wld").write_text("DIARCHDB")
    engine.setoption("dbpath", str(tmp_path))
    assert "0302.wld: truncated" in capfd.readouterr().err

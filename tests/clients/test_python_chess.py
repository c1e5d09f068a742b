"""python-chess plays, ponders and analyses with the engine, and referees what it says."""

import logging

import chess
import chess.engine
import pytest
from chess.engine import Limit
from support import DIARCH


@pytest.fixture
def engine(caplog):
    with chess.engine.SimpleEngine.popen_uci(DIARCH, timeout=60) as engine:
        yield engine
    # The client logs whatever it cannot parse, illegal lines included.
    assert [record for record in caplog.get_records("call") if record.levelno >= logging.WARNING] == []


@pytest.mark.parametrize(
    "board", [chess.Board(), chess.Board.from_chess960_pos(700)], ids=["standard", "960"]
)
def test_plays_a_whole_game_while_pondering(engine, board):
    engine.configure({"Threads": 2, "Hash": 32, "Move Overhead": 20})
    limit = Limit(white_clock=0.4, black_clock=0.4, white_inc=0.02, black_inc=0.02)
    predictions = 0
    while not board.is_game_over(claim_draw=True):
        result = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL)
        assert result.info["pv"][0] == result.move
        board.push(result.move)
        # Every other prediction comes true, so that there are hits as well as misses.
        predictions += result.ponder is not None
        if result.ponder and predictions % 2:
            board.push(result.ponder)
    assert predictions > 5


def test_analyses_several_lines_until_it_is_stopped(engine):
    with engine.analysis(chess.Board(), multipv=3) as analysis:
        for info in analysis:
            if info.get("depth", 0) >= 9 and info.get("multipv") == 3:
                break
        analysis.stop()
        best = analysis.wait().move
    first_moves = [line["pv"][0] for line in analysis.multipv]
    assert len(set(first_moves)) == 3 and first_moves[0] == best


def test_reports_mates_and_keeps_to_root_moves(engine):
    board = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    info = engine.analyse(board, Limit(mate=2))
    assert info["score"].white() == chess.engine.Mate(2)
    for move in info["pv"]:
        board.push(move)
    assert board.is_checkmate()
    assert engine.play(board, Limit(depth=3)).move is None
    only = chess.Move.from_uci("h2h4")
    assert engine.play(chess.Board(), Limit(nodes=500), root_moves=[only]).move == only

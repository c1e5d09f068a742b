"""PyPI's `stockfish` wrapper drives the engine, and python-chess or Stockfish itself says what is right."""

import faulthandler

import chess
import pytest
from stockfish import Stockfish
from support import DIARCH, STOCKFISH

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
MATE_IN_TWO = "4r2k/6pp/7N/3Q4/8/8/6PP/7K w - - 0 1"
WHITE_IS_A_QUEEN_UP = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1"


@pytest.fixture
def engine():
    # The wrapper waits for ever for a line that does not come.
    faulthandler.dump_traceback_later(120, exit=True)
    engine = Stockfish(DIARCH, depth=10, num_nodes=50_000)
    yield engine
    engine.send_quit_command()
    faulthandler.cancel_dump_traceback_later()


def test_sees_the_board_as_it_sees_stockfishs(engine):
    def observations(wrapper):
        wrapper.set_fen_position(KIWIPETE)
        wrapper.make_moves_from_current_position(["a2a4"])
        seen = [
            [wrapper.get_board_visual(white) for white in (True, False)],
            [wrapper.get_what_is_on_square(square) for square in ("a1", "e7", "d4")],
            [wrapper.will_move_be_a_capture(move) for move in ("b4a3", "b4c3", "e8g8")],
            [wrapper.is_move_legal(move) for move in ("e8c8", "e8e7")],
            wrapper.get_perft(3),
            wrapper.get_fen_position(),
        ]
        wrapper.flip()
        return [*seen, wrapper.get_fen_position()]

    assert observations(engine) == observations(Stockfish(STOCKFISH))


def test_an_illegal_move_is_refused_and_play_goes_on(engine):
    engine.make_moves_from_start(["e2e4", "e7e5"])
    fen = engine.get_fen_position()
    with pytest.raises(ValueError, match="Incorrect move sequence"):
        engine.make_moves_from_current_position(["g1f3", "e5e4"])
    assert engine.get_fen_position() == fen
    assert chess.Move.from_uci(engine.get_best_move()) in chess.Board(fen).legal_moves
    assert engine.is_fen_valid(KIWIPETE)
    assert not engine.is_fen_valid("4k3/8/8/8/8/8/8/4RK2 w - - 0 1")


def test_finds_moves_under_every_limit(engine):
    engine.set_fen_position(MATE_IN_TWO)
    moves = [engine.get_best_move(), engine.get_best_move(wtime=9000), engine.get_best_move_time(500)]
    assert moves == ["d5g8"] * 3
    assert "score mate 2" in engine.raw_stockfish_output(engine.get_best_move)[-2]
    assert engine.get_evaluation() == {"type": "mate", "value": 2}
    assert engine.get_wdl_stats() == [1000, 0, 0]
    for nodes in 0, 50_000:
        top = engine.get_top_moves(3, verbose=True, num_nodes=nodes)
        assert [line["MultiPVNumber"] for line in top] == [1, 2, 3]
        assert (top[0]["Move"], top[0]["Mate"]) == ("d5g8", 2)
    engine.make_moves_from_current_position(["d5g8", "e8g8", "h6f7"])
    assert (engine.get_best_move(), engine.get_top_moves(), engine.get_wdl_stats()) == (None, [], None)
    assert (engine.get_evaluation(), engine.get_static_eval()) == ({"type": "mate", "value": 0}, None)


def test_scores_are_for_the_side_that_is_asked_for(engine):
    engine.set_fen_position(WHITE_IS_A_QUEEN_UP)
    assert engine.get_static_eval() < -2 and engine.get_evaluation()["value"] < -200
    engine.set_turn_perspective(False)
    assert engine.get_static_eval() > 2 and engine.get_evaluation(searchtime=100)["value"] > 200


def test_settings_reach_the_engine(engine):
    def depth_reached():
        engine.send_ucinewgame_command()
        engine.get_best_move()
        return int(engine.raw_stockfish_output(engine.get_best_move)[-2].split()[2])

    engine.update_engine_parameters({"Threads": 2, "Hash": 32, "Move Overhead": 30})
    for weaken in lambda: engine.set_skill_level(1), lambda: engine.set_elo_rating(1350):
        weaken()
        assert depth_reached() < 10
        engine.resume_full_strength()
        assert depth_reached() == 10
    engine.set_elo_rating(3190)
    assert depth_reached() == 10
    engine.reset_engine_parameters()
    engine.update_engine_parameters({"UCI_Chess960": True})
    engine.set_fen_position(KIWIPETE)
    assert engine.is_move_legal("e1h1") and not engine.is_move_legal("e1g1")


def test_the_benchmark_returns_its_speed(engine):
    assert int(engine.benchmark(Stockfish.BenchmarkParameters()).split()[-1]) > 0
    assert engine.get_fen_position() == chess.STARTING_FEN

"""`solve` and `analyse` in endings, against python-chess's reading of the Syzygy tablebases."""

import json
import random

import chess
import chess.pgn
import chess.syzygy
import pytest
from support import data, run

VERDICTS = {1: "win", 0: "draw", -1: "loss"}


@pytest.fixture
def tables():
    with chess.syzygy.open_tablebase(data("chess/syzygy")) as tables:
        yield tables


def rows_of(command, *flags, text):
    output = run(command, "-", "--json", "--syzygy", data("chess/syzygy"), *flags, input=text)
    return [json.loads(line) for line in output.splitlines()]


def random_ending(rng):
    while True:
        board = chess.Board(None)
        for square, letter in zip(rng.sample(chess.SQUARES, 4), ["K", "k", *rng.choices("QRBNPqrbnp", k=2)]):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = rng.choice(chess.COLORS)
        if board.is_valid() and not board.is_game_over():
            return board


def value(tables, board):
    """1, 0 or -1 for the side to move. No 4-man win is spoilt by the 50-move rule from a counter this low."""
    return int(tables.probe_wdl(board) / 2)


def value_of_move(tables, board, move):
    after = board.copy()
    after.push_uci(move)
    return -value(tables, after)


@pytest.mark.parametrize("flags", [["--multipv", 3], ["--mate", 2], ["--prove"]])
def test_every_line_has_the_tables_verdict_and_a_win_is_played_out(tables, flags):
    rng = random.Random(1)
    fens = [random_ending(rng).fen() for _ in range(60)] + ["8/8/1KP5/3r4/8/8/8/k7 w - - 0 1"]
    rows = rows_of("solve", "--nodes", 2000, *flags, text="\n".join(fens))
    assert len(rows) == len(fens)
    for row in rows:
        assert (row["verdict"], row["proven"]) == (VERDICTS[value(tables, chess.Board(row["fen"]))], True), (
            row
        )
        for line in row.get("lines", [row]):
            board = chess.Board(row["fen"])
            assert line["verdict"] == VERDICTS[value_of_move(tables, board, line["move"])], row
            for move in line["line"]:
                board.push_uci(move)
            assert board.is_checkmate() == (line["verdict"] != "draw"), row


def test_a_blunder_is_exactly_a_move_that_changes_the_result(tables):
    rng, games = random.Random(2), []
    for _ in range(40):
        board = random_ending(rng)
        while len(board.move_stack) < 6 and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        games.append(str(chess.pgn.Game.from_board(board)))
    rows = rows_of("analyse", "--nodes", 500, text="\n\n".join(games))
    moves = [move for row in rows for move in row["moves"]]
    assert len(rows) == len(games) and any(move["mark"] == "blunder" for move in moves)
    for move in moves:
        board = chess.Board(move["fen"])
        is_thrown = value_of_move(tables, board, move["move"]) < value(tables, board)
        assert (move["mark"] == "blunder") == is_thrown, move
        assert is_thrown or not move["mark"] or move["best"]["mate"], move


@pytest.mark.parametrize(("flags", "ending"), [([], "table_draw"), (["-tbignore50"], "table_loss")])
def test_a_win_that_the_counter_spoils_counts_only_with_tbignore50(flags, ending, tmp_path):
    (tmp_path / "book.epd").write_text("8/8/8/4k3/8/8/8/R3K3 w - - 90 80\n")
    terms = ["-openings", "book.epd", "-games", 1, "-json", "-tb", data("chess/syzygy")]
    assert json.loads(run("match", *terms, *flags, cwd=tmp_path))["endings"] == {ending: 1}

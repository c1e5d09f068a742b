"""The trainer's labels are the evaluations of the Stockfish whose network it reads."""

import os
import re
import struct
import subprocess

import chess
import pytest
from support import DIARCH, STOCKFISH, run

HEADER_BYTES = 32
UNITS_PER_PAWN = 361


def stockfish(script, program=STOCKFISH):
    return subprocess.run(program, input=script, capture_output=True, text=True, check=True).stdout


def samples(path):
    """Reads the data format as docs/formats.md gives it."""
    for occupied, pieces, score, _, mover in struct.iter_unpack("<Q16shbB", path.read_bytes()[HEADER_BYTES:]):
        board = chess.Board(None)
        board.turn = mover == 0
        for place, square in enumerate(chess.SquareSet(occupied)):
            number = pieces[place // 2] >> 4 * (place % 2) & 15
            board.set_piece_at(square, chess.Piece(number // 2 + 1, number % 2 == 0))
        yield board, score if board.turn else -score


def labels_and_evaluations(folder, program, pattern=r"NNUE evaluation +([-+]\S+)", more_files="smaller.nnue"):
    """Some boards, their labels by the program's network, and its own evaluations."""
    teacher = folder / "teacher.nnue"
    stockfish(f"export_net {teacher} {more_files and folder / more_files}\n", program)
    options = ["--teacher", teacher, "--out", folder, "--chunks", "1", "--chunk-size", "1000"]
    subprocess.run([DIARCH, "train", "data", *options], check=True)

    boards, labels = zip(*samples(folder / "chess-000000.samples"), strict=True)
    output = stockfish("".join(f"position fen {board.fen()}\neval\n" for board in boards), program)
    assert len(labels) > 1000
    return boards, labels, [float(score) for score in re.findall(pattern, output)]


def test_labels_equal_stockfishs_evaluations(tmp_path):
    if "Stockfish 15.1" not in stockfish("quit\n"):
        pytest.skip("the teacher is the network of Stockfish 15.1, and this is another version")
    _, labels, expected = labels_and_evaluations(tmp_path, STOCKFISH)
    assert [label / UNITS_PER_PAWN for label in labels] == pytest.approx(expected, abs=0.0051)


def units_per_pawn_in_18(board):
    material = sum((0, 1, 3, 3, 5, 9, 0)[piece.piece_type] for piece in board.piece_map().values())
    share = min(max(material, 17), 78) / 58
    return ((-72.3257 * share + 185.9383) * share - 144.5886) * share + 416.4495


def test_labels_are_seven_eighths_of_stockfish_18s_evaluations(tmp_path):
    if "STOCKFISH_18" not in os.environ:
        pytest.skip("STOCKFISH_18 does not name that program")
    boards, labels, expected = labels_and_evaluations(tmp_path, os.environ["STOCKFISH_18"])
    pawns = [label * 8 / 7 / units_per_pawn_in_18(board) for board, label in zip(boards, labels, strict=True)]
    assert pawns == pytest.approx(expected, abs=0.012)


def test_labels_are_73_hundredths_of_stockfish_19s_evaluations(tmp_path):
    if "STOCKFISH_19" not in os.environ:
        pytest.skip("STOCKFISH_19 does not name that program")
    exact = r"NNUE evaluation +([-+]\d+) \(side to move"
    boards, labels, expected = labels_and_evaluations(tmp_path, os.environ["STOCKFISH_19"], exact, "")
    for_the_mover = [label if board.turn else -label for board, label in zip(boards, labels, strict=True)]
    assert for_the_mover == [int(score * 73 / 100) for score in expected]


def test_the_engine_searches_with_the_teachers_network(tmp_path):
    if "Stockfish 15.1" not in stockfish("quit\n"):
        pytest.skip("the teacher is the network of Stockfish 15.1, and this is another version")
    teacher = tmp_path / "teacher.nnue"
    stockfish(f"export_net {teacher}\n")
    kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
    said = run(input=f"setoption name EvalFile value {teacher}\nposition fen {kiwipete}\neval\ngo depth 8\n")
    assert "evaluation -1.45 for white" in said
    assert "bestmove e2a6" in said or "bestmove d5e6" in said

#!/usr/bin/env python3
"""Has diarch, with no tablebases, mate a bare king that defends by them, and counts the mates."""

import argparse
import random
import statistics
from dataclasses import dataclass

import chess
import chess.engine
import chess.syzygy


@dataclass
class Trial:
    pieces: str
    # None is full strength.
    rating: int | None


TRIALS = [Trial("Q", 1000), Trial("R", 1400), Trial("BN", None)]
NODES = 50_000


def random_win(pieces: str, tables: chess.syzygy.Tablebase, rng: random.Random) -> chess.Board:
    """A position in which the side with the pieces is to move, and wins."""
    while True:
        board = chess.Board.empty()
        symbols = "Kk" + pieces
        for symbol, square in zip(symbols, rng.sample(chess.SQUARES, len(symbols)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid() and tables.probe_wdl(board) == 2:
            return board if rng.random() < 0.5 else board.mirror()


def longest_defence(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    def resistance(move: chess.Move) -> tuple[bool, int, int]:
        board.push(move)
        result = board.is_repetition(), -tables.probe_wdl(board), tables.probe_dtz(board)
        board.pop()
        return result

    return max(board.legal_moves, key=resistance)


def play(engine: chess.engine.SimpleEngine, board: chess.Board, tables: chess.syzygy.Tablebase) -> None:
    attacker, game = board.turn, object()
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        if board.turn == attacker:
            move = engine.play(board, chess.engine.Limit(nodes=NODES), game=game).move
            assert move
            board.push(move)
        else:
            board.push(longest_defence(board, tables))


def run(arguments: argparse.Namespace, trial: Trial) -> int:
    """The number of mates."""
    rng, lengths = random.Random(arguments.seed), []
    with (
        chess.syzygy.open_tablebase(arguments.syzygy) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.diarch) as engine,
    ):
        if trial.rating:
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": trial.rating})
        for _ in range(arguments.starts):
            board = random_win(trial.pieces, tables, rng)
            play(engine, board, tables)
            if board.is_checkmate():
                lengths.append((len(board.move_stack) + 1) // 2)
            else:
                print(f"drawn: {board.root().fen()} ended in {board.fen()}")
    player = f"UCI_Elo {trial.rating}" if trial.rating else f"{NODES} nodes"
    moves = (
        f", in {statistics.mean(lengths):.1f} moves on average and {max(lengths)} at most" if lengths else ""
    )
    print(f"K{trial.pieces}K at {player}: {len(lengths)} of {arguments.starts} mated{moves}", flush=True)
    return len(lengths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diarch")
    parser.add_argument("syzygy", help="a folder with the tables of up to four pieces")
    parser.add_argument("--starts", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pieces", help="only this ending, such as BB")
    parser.add_argument("--rating", type=int, help="with --pieces, the UCI_Elo [default: full strength]")
    arguments = parser.parse_args()
    trials = [Trial(arguments.pieces, arguments.rating)] if arguments.pieces else TRIALS
    raise SystemExit(min(run(arguments, trial) for trial in trials) < 0.9 * arguments.starts)


if __name__ == "__main__":
    main()

"""Game files: ours as other programs read them, and other programs' as we do."""

import io
import json
import re
import subprocess

import chess.pgn
import draughts
import pytest
from draughts.PDN import PDNReader
from support import DIARCH, PGN_EXTRACT, STOCKFISH, data


def match(folder, *words, status=0):
    run = subprocess.run(
        [DIARCH, "match", "-json", *words], cwd=folder, capture_output=True, text=True, check=False
    )
    assert run.returncode == status, run.stderr
    return json.loads(run.stdout), run.stderr


def chess_games(path):
    text = io.StringIO(path.read_text(encoding="utf-8-sig"))
    games = list(iter(lambda: chess.pgn.read_game(text), None))
    assert not any(game.errors for game in games)
    return games


def tree(game):
    """Everything that python-chess sees in the moves."""
    return game.accept(chess.pgn.StringExporter(headers=False, columns=None)).split()


def extracted(path):
    run = subprocess.run([PGN_EXTRACT, "-s", path], capture_output=True, text=True, check=True)
    assert run.stderr == ""
    return run.stdout.count("[Event ")


def replayed(game):
    board = draughts.Board("english", game.tags.get("FEN", "startpos"))
    for move in game.moves:
        board.push(draughts.Move(board, pdn_move=move))
    return board


@pytest.mark.parametrize("variant", ["standard", "fischerandom"])
def test_chess_games_end_as_python_chess_says(tmp_path, variant):
    engines = [
        "-engine",
        f"cmd={STOCKFISH}",
        "nodes=400",
        'name=a "b" \\',
        "-engine",
        f"cmd={STOCKFISH}",
        "depth=3",
    ]
    results, _ = match(
        tmp_path, *engines, "-rounds", "4", "-srand", "1", "-variant", variant, "-pgnout", "g.pgn", "pv"
    )
    games = chess_games(tmp_path / "g.pgn")
    assert len(games) == extracted(tmp_path / "g.pgn") == results["games"] == 8
    for game in games:
        board = game.end().board()
        assert board.chess960 == (variant != "standard")
        claimed = "1/2-1/2" if board.is_repetition() or board.is_fifty_moves() else "*"
        assert game.headers["Result"] == (board.result() if board.is_game_over() else claimed)
        board.pop()
        assert not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves())


def test_annotations_survive(tmp_path):
    (tmp_path / "in.pgn").write_text(
        "{Hi} 1.e4! {a} (1.d4 $14 d5 ({or} 1...f5?! {b}) 2.c4) (1.c4) e5 $22 2.Nf3 *"
    )
    match(tmp_path, "-results", "in.pgn", "-pgnout", "out.pgn")
    assert tree(chess_games(tmp_path / "out.pgn")[0]) == tree(chess_games(tmp_path / "in.pgn")[0])
    assert extracted(tmp_path / "out.pgn") == 1


def test_chess_files_are_read_as_python_chess_reads_them(tmp_path):
    refused = {"antichess-programfox.pgn": "Antichess", "saturs-jannlee-zh-lichess.pgn": "Crazyhouse"}
    files = sorted(data("chess/games").glob("*.pgn"))
    assert files
    for file in files:
        _, messages = match(
            tmp_path, "-results", file, "-pgnout", file.name, status=2 if file.name in refused else 0
        )
        if file.name in refused:
            assert f"{file.name}:1: the variant '{refused[file.name]}'" in messages
            continue
        ours, theirs = chess_games(tmp_path / file.name), chess_games(file)
        assert [tree(game) for game in ours] == [tree(game) for game in theirs]
        assert [game.headers["Result"] for game in ours] == [game.headers["Result"] for game in theirs]


@pytest.mark.parametrize(
    ("name", "results", "plies"),
    [
        ("OCA_2.0", [9, 11, 23], 2280),
        ("inferno", [0, 3, 65], 3306),
        ("principles_of_strategy", [1, 1, 14], 594),
    ],
)
def test_checkers_files_are_read_and_pydraughts_reads_our_copy(tmp_path, name, results, plies):
    match(tmp_path, "-results", data(f"checkers/games/{name}.pdn"), "-pgnout", "out.pdn")
    games = PDNReader(filename=str(tmp_path / "out.pdn")).games
    assert [sum(game.tags["Result"] == it for game in games) for it in ("1-0", "0-1", "1/2-1/2")] == results
    assert sum(len(game.moves) for game in games) == plies
    assert len(replayed(games[0]).move_stack) == len(games[0].moves)


def test_the_one_illegal_game_of_the_tinsley_file_is_named(tmp_path):
    _, messages = match(
        tmp_path, "-results", data("checkers/games/tinsley.pdn"), "-pgnout", "out.pdn", status=2
    )
    assert re.search(r"tinsley.pdn:\d+: '32-28' is illegal", messages)
    assert (tmp_path / "out.pdn").read_text().count("[Event ") == 723


def test_pydraughts_replays_a_checkers_match(tmp_path):
    engines = ["-engine", "depth=6", "-engine", "depth=1", "-game", "checkers"]
    match(tmp_path, *engines, "-rounds", "2", "-srand", "1", "-pgnout", "g.pdn")
    games = PDNReader(filename=str(tmp_path / "g.pdn")).games
    assert len(games) == 4
    for game in games:
        board = replayed(game)
        assert len(board.move_stack) == int(game.tags["PlyCount"])
        loss = "0-1" if board.fen.startswith("B") else "1-0"
        assert game.tags["Result"] == ("1/2-1/2" if board.legal_moves() else loss)


def placement(fen):
    return frozenset((side[0], square) for side in fen.split(":")[1:] for square in side[1:].split(","))


def opened_games(folder, count, plies, *flags):
    flags = ["-game", "checkers", "-each", "depth=1", "-games", "1", "-maxmoves", "1", *flags]
    match(folder, *flags, "-rounds", str(count), "-pgnout", "g.pdn")
    games = PDNReader(filename=str(folder / "g.pdn")).games
    for game in games:
        del game.moves[plies:]
    return games


def acf_ballots():
    return [line.split("\t") for line in data("checkers/ballots/3move.tsv").read_text().splitlines()[1:]]


def test_the_generated_ballots_are_the_tournament_deck(tmp_path):
    assert {placement(replayed(game).fen) for game in opened_games(tmp_path, 156, 3)} == {
        placement(fen) for _, _, kind, fen in acf_ballots() if kind != "barred"
    }


@pytest.mark.parametrize(("deck", "kinds"), [(144, ["standard"]), (174, ["standard", "mail", "barred"])])
def test_a_deck_is_in_the_order_of_the_acfs_numbers(tmp_path, deck, kinds):
    games = opened_games(tmp_path, deck, 3, "-openings", f"deck={deck}")
    assert [" ".join(game.moves) for game in games] == [row[1] for row in acf_ballots() if row[2] in kinds]

"""What `solve` and `analyse` write, read back by python-chess and pydraughts."""

import io
import json
import subprocess
from xml.etree import ElementTree

import chess
import chess.pgn
import pytest
from draughts.PDN import PDNReader
from support import DIARCH, STOCKFISH, data, run


def test_every_claimed_mate_replays(tmp_path):
    lines = data("chess/suites/matetrack-odd.epd").read_text().splitlines()[::150]
    (tmp_path / "m.epd").write_text("\n".join(lines))
    flags = ["--mate", 130, "--nodes", 20_000, "--json", "--svg", tmp_path / "m.svg"]
    rows = [
        row for row in map(json.loads, run("solve", tmp_path / "m.epd", *flags).splitlines()) if row["mate"]
    ]
    assert len(rows) > 3
    for row in rows:
        board = chess.Board(row["fen"])
        for move in row["line"]:
            board.push_uci(move)
        assert board.is_checkmate() and (len(row["line"]) + 1) // 2 == abs(row["mate"])
    assert ElementTree.parse(tmp_path / "m.svg").getroot().tag.endswith("svg")


def test_only_the_known_flaws_are_found_in_the_published_files():
    files = [
        *data("chess/suites").iterdir(),
        *data("chess/puzzles").iterdir(),
        *data("checkers/problems").iterdir(),
    ]
    files = [file for file in files if not file.name.startswith(("STS1-STS15_LAN_v3", "mated"))]
    command = [DIARCH, "solve", *files, "--nodes", "1", "--json"]
    rows = map(json.loads, subprocess.run(command, capture_output=True, check=False).stdout.splitlines())
    flawed = sorted(row["id"].rsplit("/", 1)[1].split(":")[0] for row in rows if "error" in row)
    assert flawed == ["borderclassics.pdn", "bridges.pdn", *["kaufman.epd"] * 5]


def test_stockfish_takes_the_same_test(tmp_path):
    (tmp_path / "p.epd").write_text("4r2k/6pp/7N/3Q4/8/8/6PP/7K w - - bm Qg8+;")
    row = json.loads(
        run("solve", tmp_path / "p.epd", "--depth", 12, "--json", "--engine", f"cmd={STOCKFISH}")
    )
    assert (row["solved"], row["mate"], row["proven"]) == (True, 2, False)


def test_the_losing_move_of_a_miniature_is_found():
    text = run("analyse", data("chess/games/molinari-bordais-1979.pgn"), "--nodes", 20_000)
    nodes = list(chess.pgn.read_game(io.StringIO(text)).mainline())
    assert [node.san() for node in nodes if chess.pgn.NAG_BLUNDER in node.nags] == ["g3"]
    assert nodes[-2].eval().black().mate() == 1 and len(nodes[-2].parent.variations) == 2


def test_a_players_mistakes_come_back_as_puzzles(tmp_path):
    game = '[Event "A; B"]\n[White "Ann"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxh7 Rxh7 0-1'
    for name in ("p.epd", "p.pgn"):
        run("analyse", "-", "--nodes", 4000, "--player", "ann", "--puzzles", tmp_path / name, input=game)
    board, fields = chess.Board.from_epd((tmp_path / "p.epd").read_text())
    assert [board.san(move) for move in fields["bm"] + fields["am"]] == ["Qxf7#", "Qxh7"]
    assert "Event: A; B" in fields["c1"]
    puzzle = chess.pgn.read_game(io.StringIO((tmp_path / "p.pgn").read_text()))
    assert [node.san() for node in puzzle.variations] == ["Qxf7#", "Qxh7"]
    assert (puzzle.board().fen(), puzzle.headers["White"]) == (board.fen(), "Ann")


def test_a_repetition_that_nobody_claimed_costs_the_winner_nothing():
    games = data("checkers/games/tinsley.pdn").read_text().split("[Event ")
    game = "[Event " + next(game for game in games if game.startswith('"London 1992, game 5"'))
    moves = json.loads(run("analyse", "-", "--nodes", 30_000, "--json", input=game))["moves"]
    repeating = moves[71:81:2]
    assert {move["move"] for move in repeating} == {"6-2", "2-6"}
    assert all(move["cp"] > 30 and move["mark"] != "blunder" for move in repeating)


@pytest.mark.parametrize("name", ["anastasian-lewis.pgn", "cutechess-fischerrandom.pgn"])
def test_analysed_chess_keeps_its_moves(name):
    path = data("chess/games") / name
    before, after = io.StringIO(path.read_text()), io.StringIO(run("analyse", path, "--nodes", 300))
    while game := chess.pgn.read_game(before):
        analysed = chess.pgn.read_game(after)
        assert not analysed.errors and list(analysed.mainline_moves()) == list(game.mainline_moves())
        assert analysed.next().eval() is not None


def test_analysed_checkers_keeps_its_moves():
    moves = ["11-15", "24-20", "15-19", "23x16", "12x19", "27-23", "19-24", "28x19", "9-13"]
    text = run("analyse", "-", "--nodes", 3000, input=" ".join(moves))
    assert "19-24 $" in text and "(" in text
    assert PDNReader(pdn_text=text).games[0].moves == moves

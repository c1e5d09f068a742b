"""pydraughts hosts the CheckerBoard plug-in, and referees whole games."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

import draughts
import pytest
from draughts.engine import CheckerBoardEngine, Limit
from support import DIARCH, run

LIBRARY = {"win32": "diarch_checkerboard.dll", "darwin": "libdiarch_checkerboard.dylib"}
PLUG_IN = Path(DIARCH).with_name(LIBRARY.get(sys.platform, "libdiarch_checkerboard.so"))
FIRST_POSITION = "W:WK23,K27:B12,K28"
CLAIMS_WIN, CLAIMS_LOSS = 1, 2


@pytest.fixture
def engine(monkeypatch):
    if sys.platform != "win32":
        # pydraughts expects Windows, where alone these two exist.
        monkeypatch.setattr(ctypes, "windll", ctypes.cdll, raising=False)
        monkeypatch.setattr(os, "add_dll_directory", lambda _: None, raising=False)
    assert PLUG_IN.is_file()
    engine = CheckerBoardEngine(str(PLUG_IN))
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


HOST = """
import ctypes, os, sys
library, reply = ctypes.CDLL(sys.argv[1]), ctypes.create_string_buffer(1024)
for command in sys.argv[2:]:
    library.enginecommand(os.fsencode(command), reply)
    print(reply.value.decode())
"""


def in_a_new_host(home, *commands):
    command = [sys.executable, "-c", HOST, PLUG_IN, *commands]
    return subprocess.check_output(command, env={"HOME": home}, cwd=home, text=True).splitlines()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep settings elsewhere")
def test_settings_outlast_the_host_and_a_match_leaves_them_alone(tmp_path):
    (tmp_path / "Jürgen").mkdir()
    in_a_new_host(tmp_path, "set hashsize 3", "set level 7", b"set dbpath J\xfcrgen")
    kept = tmp_path / ".config/diarch/checkerboard.txt"
    before = kept.read_text()
    match = ["match", "-engine", f"cmd={PLUG_IN}", "option.hashsize=1", "-each", "st=0.01", "-maxmoves", "1"]
    run(*match, "-rounds", "1", env={"HOME": tmp_path})
    assert kept.read_text() == before

    kept.write_text(before.replace("level 7", " Level  7\n\nbook 9"), encoding="utf-16", newline="\r\n")
    *values, page, complaint = in_a_new_host(
        tmp_path, "get hashsize", "get level", "get dbpath", "help", "about"
    )[:5]
    assert values == ["3", "7", str(tmp_path / "Jürgen")]
    assert "<title>diarch" in Path(page).read_text()
    assert "checkerboard.txt, line 5: book must be" in complaint


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_thread_outlives_a_search(engine):
    before = set(os.listdir("/proc/self/task"))
    engine.setoption("searchthreads", 3)
    engine.play(draughts.Board("english", FIRST_POSITION), Limit(movetime=0.01))
    # Linux may list a thread for a moment after it has been joined.
    time.sleep(0.2)
    assert set(os.listdir("/proc/self/task")) <= before

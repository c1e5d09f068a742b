"""Each package of a release works from its built file, for someone who has no Rust."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import chess
import chess.engine
import pytest
from support import DIARCH, run

ROOT = Path(__file__).resolve().parents[2]
NODE = shutil.which("node")
MATE_IN_ONE = "7k/8/6K1/8/8/8/8/R7 w - - 0 1"
CHECKERS_WIN = "W:WK14,K18:BK1"


def built(pattern):
    """DIARCH_DIST is the folder that scripts/release.py has filled."""
    version = run("--version").split()[1]
    (file,) = Path(os.environ["DIARCH_DIST"]).resolve().glob(pattern.format(version))
    return file


class User:
    """Has a folder, and nothing on PATH but `programs`."""

    def __init__(self, folder, programs):
        self.folder = folder
        self.terms = {"cwd": folder, "env": {"PATH": str(programs), "HOME": str(folder)}, "text": True}

    def tries(self, *command, typed=""):
        return subprocess.run(
            command, input=typed, capture_output=True, timeout=300, check=False, **self.terms
        )

    def runs(self, *command, typed=""):
        result = self.tries(*command, typed=typed)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def plays_and_solves(self):
        assert '"move":"a1a8"' in self.runs("diarch", "solve", MATE_IN_ONE, "--json")
        assert '"verdict":"win"' in self.runs("diarch", "solve", CHECKERS_WIN, "--json")
        for game in ["chess", "checkers"]:
            assert '"games":2' in self.runs(
                *f"diarch match -game {game} -each nodes=50 -rounds 1 -json".split()
            )


def examples(package, language):
    text = (ROOT / "packages" / package / "README.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_archive_plays_and_solves_both_games(tmp_path):
    with tarfile.open(built("diarch-{}-*.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    (folder,) = tmp_path.iterdir()
    assert {"diarch.1", "libdiarch_checkerboard.so", "LICENSE"} <= {file.name for file in folder.iterdir()}
    assert "encoding_rs" in (folder / "THIRD-PARTY.txt").read_text()
    subprocess.run(["bash", "-n", folder / "completions/diarch.bash"], check=True)

    (alone := tmp_path / "alone").mkdir()
    shutil.copy(folder / "diarch", alone)
    User(alone, alone).plays_and_solves()


@pytest.fixture(scope="module")
def pip_user(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--no-index", built("diarch-{}-*.whl")], check=True)
    return User(folder, folder / "bin")


def test_the_wheel_plays_and_solves_both_games(pip_user):
    pip_user.plays_and_solves()
    assert pip_user.runs("python", "-m", "diarch", "--version") == run("--version")


def test_the_wheels_examples_give_a_move(pip_user):
    # python-chess and pydraughts are borrowed from this environment.
    borrow = f"import sys; sys.path.append({str(Path(chess.__file__).parent.parent)!r})\n"
    in_chess, in_checkers = (
        pip_user.runs("python", "-c", borrow + code) for code in examples("python", "python")
    )
    assert chess.Move.from_uci(in_chess.strip()) in chess.Board().legal_moves
    assert re.fullmatch(r"(9|1[0-2])-1[3-6]\n", in_checkers)


def install_npm_package(folder):
    flags = ["--offline", "--no-audit", "--no-fund", "--prefix", folder]
    subprocess.run(["npm", "install", *flags, built("diarch-{}.tgz")], check=True)
    (folder / "node_modules/.bin/node").symlink_to(NODE)
    return User(folder, folder / "node_modules/.bin")


@pytest.fixture(scope="module")
def npm_user(tmp_path_factory):
    return install_npm_package(tmp_path_factory.mktemp("npm"))


@pytest.mark.parametrize(
    ("arguments", "typed"),
    [
        ([], "position startpos moves e2e4 c7c5\ngo nodes 20000\n"),
        ([], f"position fen {MATE_IN_ONE}\ngo mate 1\n"),
        (["checkers"], "position start moves 11-15\ngetmove nodes 50000\n"),
        (["checkers"], f"position fen {CHECKERS_WIN}\ngetmove depth 9\n"),
    ],
)
def test_webassembly_searches_as_the_native_program_does(npm_user, arguments, typed):
    def last_words(output):
        return re.sub(r" (nps|time) \d+", "", output).splitlines()[-2:]

    native = npm_user.runs(DIARCH, *arguments, typed=typed)
    assert " pv " in native
    assert last_words(npm_user.runs("diarch", *arguments, typed=typed)) == last_words(native)


def test_long_lines_fit_the_stack_once_node_has_optimised_the_search(npm_user):
    optimised = ["node", "--no-liftoff", "node_modules/diarch/cli.js"]
    blocked_pawns = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"
    output = npm_user.runs(*optimised, typed=f"position fen {blocked_pawns}\ngo nodes 300000\n")
    assert max(map(int, re.findall(r"seldepth (\d+)", output))) >= 35


@pytest.mark.parametrize(("game", "words"), [("chess", []), ("checkers", ["arg=checkers"])])
def test_the_npm_command_plays_whole_games(npm_user, game, words):
    match = [DIARCH, "match", "-game", game, "-engine", "cmd=diarch", "name=npm", *words, "-each", "nodes=50"]
    npm_user.runs(*match, "-rounds", "1", "-pgnout", f"{game}.txt")
    games = (npm_user.folder / f"{game}.txt").read_text()
    assert games.count('"npm"') == 2
    assert not re.search(r"illegal|disconnect|stall|abandon|forfeit", games)


def test_stop_ends_a_search(npm_user):
    with chess.engine.SimpleEngine.popen_uci("diarch", env=npm_user.terms["env"], timeout=60) as engine:
        with engine.analysis(chess.Board()) as analysis:
            next(info for info in analysis if info.get("depth", 0) >= 5)
        assert analysis.wait().move in chess.Board().legal_moves


def test_a_hash_that_the_host_cannot_give_is_refused(npm_user):
    in_256_mb = ["node", "--wasm-max-mem-pages=4096", "node_modules/diarch/cli.js"]
    output = npm_user.runs(*in_256_mb, typed="setoption name Hash value 1024\ngo depth 1\n")
    assert re.search(r"info string .*memory.*\nbestmove", output, re.DOTALL), output
    output = npm_user.runs(*in_256_mb, "checkers", typed="set hashsize 1024\ngetmove depth 1\n")
    assert re.search(r"error .*memory.*\nmove ", output, re.DOTALL), output


def test_the_npm_example_runs_and_its_types_are_found(npm_user):
    (npm_user.folder / "example.mjs").write_text(examples("npm", "js")[0])
    output = npm_user.runs("node", "example.mjs")
    assert re.search(r"^bestmove ", output, re.MULTILINE)
    assert re.search(r"^move ", output, re.MULTILINE)
    options = {"noEmit": True, "allowJs": True, "checkJs": True, "strict": True, "module": "nodenext"}
    (npm_user.folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    subprocess.run([ROOT / ".ci/node_modules/.bin/tsc", "--project", npm_user.folder], check=True)


def test_a_damaged_network_is_named_and_the_other_game_plays_on(tmp_path):
    user = install_npm_package(tmp_path)
    network = tmp_path / "node_modules/diarch/chess.nnue.gz"
    network.write_bytes(network.read_bytes()[:1000])
    failure = user.tries("diarch", typed="go depth 1\n")
    assert failure.returncode == 2
    assert "chess.nnue.gz: it is damaged or cut short" in failure.stderr
    assert "\nmove " in user.runs("diarch", "checkers", typed="getmove depth 1\n")

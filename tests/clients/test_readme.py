"""The README's commands work as they stand, for someone who has nothing but the checkout."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from support import STOCKFISH

ROOT = Path(__file__).resolve().parents[2]
BLOCKS = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
COMMANDS = [line.split("  #")[0].strip() for block in BLOCKS for line in block.splitlines()]


def shell(command, folder, programs, typed=""):
    path = os.pathsep.join([str(programs), str(Path(STOCKFISH).parent), os.environ["PATH"]])
    terms = {"cwd": folder, "env": {**os.environ, "PATH": path, "XDG_DATA_HOME": str(folder)}, "input": typed}
    return subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True, check=True, **terms).stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The quick build has been made already, and a release one would take minutes."""
    root = tmp_path_factory.mktemp("root")
    install, test = (command for command in COMMANDS if command.startswith("cargo"))
    assert test in (ROOT / ".ci/run").read_text()
    subprocess.run([*install.split(), "--debug", "--root", root], cwd=ROOT, check=True)
    return root / "bin"


def test_each_command_runs_in_an_empty_folder(installed, tmp_path):
    commands = [command for command in COMMANDS if not command.startswith("cargo")]
    assert len(commands) >= 5
    for command in commands:
        assert shell(command, tmp_path, installed, typed="help\nquit\n"), command
    picture = re.search(r"!\[.*?\]\((.*?)\)", (ROOT / "README.md").read_text())[1]
    assert (tmp_path / Path(picture).name).read_text() == (ROOT / picture).read_text()


def test_every_link_leads_to_a_page_and_a_heading():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text()):
            headings = re.findall(r"^#+ (.*)", (page.parent / (file or page)).read_text(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{page.name}: {file}#{anchor}"

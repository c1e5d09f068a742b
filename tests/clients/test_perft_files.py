"""Published perft counts. `PERFT_LIMIT` raises the largest count that is checked."""

import os
import re
import subprocess

import pytest
from support import DIARCH, data

LIMIT = int(os.environ.get("PERFT_LIMIT", "100000"))
FILES = [
    "standard",
    "fischer",
    "perft",
    "perft-marcel",
    "ferdy_perft_enpassant_1",
    "ferdy_perft_double_checks",
]


@pytest.mark.parametrize("name", FILES)
def test_every_count_up_to_the_limit(name):
    cases = [
        (line.split(";")[0], depth, count)
        for line in data(f"chess/perft/{name}.epd").read_text().splitlines()
        for depth, count in re.findall(r"D(\d+) +(\d+)", line)
        if int(count) <= LIMIT
    ]
    script = "".join(f"position fen {fen}\ngo perft {depth}\n" for fen, depth, _ in cases)
    output = subprocess.run(DIARCH, input=script, capture_output=True, text=True, check=True).stdout
    assert cases and re.findall("info string.*", output) == []
    counted = re.findall(r"Nodes searched: (\d+)", output)
    assert [case for case, count in zip(cases, counted, strict=True) if case[2] != count] == []
    print(f"{name}: {len(cases)} counts")

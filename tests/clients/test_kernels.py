"""`bench` counts the same nodes with each SIMD kernel that this CPU has."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import DIARCH, run


def kernels():
    """The program lists them when it refuses one."""
    environment = {**os.environ, "DIARCH_SIMD": "none"}
    refusal = subprocess.run([DIARCH, "bench"], env=environment, capture_output=True, text=True, check=False)
    return re.findall(r"\w+", refusal.stderr.split("offers only")[1])


@pytest.mark.parametrize("game", ["chess", "checkers"])
def test_every_kernel_has_the_same_bench(game):
    def node_counts(kernel):
        report = run("bench", "--game", game, env={**os.environ, "DIARCH_SIMD": kernel})
        return [int(line.split()[0]) for line in report.splitlines()]

    with ThreadPoolExecutor() as pool:
        counts = dict(zip(kernels(), pool.map(node_counts, kernels()), strict=True))
    assert all(own == counts["scalar"] for own in counts.values()), counts

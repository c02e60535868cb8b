"""The simulation, run short; and proof that it replays, and that it can fail."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from faults.simulation.run import simulate

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]


def simulation(*flags, **env):
    command = [sys.executable, "-m", "faults.simulation", *flags]
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, env=os.environ | env)


def test_every_promise_is_kept_through_200_crashes():
    done = simulation("--crashes", "200")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "crashes 200," in done.stdout


def test_a_seed_gives_the_same_run_in_another_process():
    done = simulation("--seed", "7", "--log", PYTHONHASHSEED="1")
    assert f"Seed 7 gave {simulate(7).digest}." in done.stdout


@pytest.mark.parametrize(
    ("mend", "problem"),
    [
        ("stalls", "A clock lost time"),
        ("antes", "Stuck unseen"),
        ("batches", "sound match got 503"),
    ],
)
def test_it_fails_with_a_mend_undone(mend, problem):
    assert any(problem in each for seed in range(12) for each in simulate(seed, mend).problems)

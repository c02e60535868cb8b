"""The deck-builder example passes its own tests, `parlour check` and a strict type check."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.kit.developing import pytest_in
from tests.serving import parlour

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples/deckbuilder"


def test_its_own_tests_pass():
    summary = pytest_in(EXAMPLE)
    assert summary.split()[1:3] == ["passed", "in"], summary


def test_check_finds_no_fault():
    done = parlour("check", EXAMPLE, "--matches", 1, "--steps", 10)
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_is_strictly_typed():
    command = [sys.executable, "-m", "mypy", "--strict", EXAMPLE / "deckbuilder"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
